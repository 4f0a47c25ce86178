"""Junction trees are valid, small, and the same every time."""

import math
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import pgm_engine as pgm
from pgm_engine.generators import grid, naive_bayes
from pgm_engine.graph import search
from pgm_engine.graph.junction_tree import join_cliques
from pgm_engine.graph.scopes import scopes_of
from pgm_engine.graph.triangulation import following, triangulate
from tests import strategies


def random_model(count, edges, seed, fewest_states=1):
    sizes = np.random.default_rng(seed).integers(fewest_states, 6, count)
    variables = [pgm.Variable(str(i), list(map(str, range(size)))) for i, size in enumerate(sizes)]
    pairs = nx.gnm_random_graph(count, edges, seed).edges
    return pgm.MarkovNetwork(
        variables, [pgm.Factor([str(a), str(b)], np.ones(sizes[[a, b]])) for a, b in pairs]
    )


def check_tree(model, tree):
    filled = pgm.moral_graph(model)
    assert not any(filled.has_edge(*edge) for edge in tree.fill_edges)
    filled.add_edges_from(tree.fill_edges)
    assert sorted(map(sorted, tree.cliques)) == sorted(map(sorted, nx.find_cliques(filled)))
    assert tree.sizes == tuple(math.prod(model.shape(clique)) for clique in tree.cliques)
    forest = nx.empty_graph(len(tree.cliques))
    forest.add_edges_from(tree.edges)
    assert len(tree.edges) == len(tree.cliques) - nx.number_connected_components(filled)
    for (i, j), separator in zip(tree.edges, tree.separators, strict=True):
        assert set(separator) == set(tree.cliques[i]) & set(tree.cliques[j])
    assert sorted(tree.order) == sorted(model.names)
    for name in tree.order:
        assert nx.is_tree(forest.subgraph(i for i, clique in enumerate(tree.cliques) if name in clique))
        assert all(filled.has_edge(a, b) for a, b in combinations(filled[name], 2))
        filled.remove_node(name)


@given(strategies.networks(max_size=9))
def test_small_trees_are_valid(model):
    check_tree(model, pgm.junction_tree(model))


@pytest.mark.parametrize("seed", range(12))
def test_searched_trees_are_valid_and_the_engines_own(seed):
    model = random_model(20 + 5 * seed, 35 + 8 * seed, seed)
    tree = pgm.junction_tree(model)
    check_tree(model, tree)
    assert tree == pgm.Inference(model).junction_tree


@pytest.mark.parametrize("seed", range(4))
def test_a_thorough_search_finds_the_best_order(seed):
    model = random_model(6, 9, seed, fewest_states=2)
    orders = (search.Elimination(np.array(order), 6, 0) for order in permutations(range(6)))
    fewest = min(join_cliques(model, following(scopes_of(model), order)).cells for order in orders)
    assert pgm.junction_tree(model, thorough=True).cells == fewest


def test_a_tree_too_large_for_memory_is_still_counted():
    tree = pgm.junction_tree(grid(40, 40))
    assert 41 <= max(map(len, tree.cliques)) <= 42
    assert tree.cells == sum(2 ** len(clique) for clique in tree.cliques)


def test_a_hopeless_graph_ends_in_one_clique():
    model = random_model(90, 900, 0)
    found = triangulate(scopes_of(model), search.QUICK)
    assert found.elimination.eliminated < 90
    check_tree(model, join_cliques(model, found))


def test_a_hub_and_an_empty_model():
    assert pgm.junction_tree(naive_bayes(5000)).cells == 20_000
    assert pgm.junction_tree(pgm.MarkovNetwork()).cliques == ()


@pytest.mark.parametrize("seed", range(10))
def test_a_rooted_search_ends_with_the_last_factor(seed):
    model = random_model(30, 60, seed)
    found = triangulate(scopes_of(model)._replace(is_rooted=True), search.USUAL)
    tree = join_cliques(model, found)
    check_tree(model, tree)
    assert set(tree.order[-2:]) == set(model.factors[-1].scope)
