"""Separation, chordality and the construction of a junction tree, against networkx and brute force."""

from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import pgm_engine as pgm
from pgm_engine import generators
from pgm_engine.examples import asia, misconception
from tests import strategies

ASIA_ORDER = ["xray", "dysp", "asia", "tub", "either", "lung", "bronc", "smoke"]


@st.composite
def graphs(draw):
    """Models of one-state variables, denser than the usual ones, since only the edges count."""
    names = draw(st.permutations("abcdefg"))
    edges = [pair for pair in combinations(names, 2) if draw(st.integers(0, 2)) == 1]
    variables = [pgm.Variable(name, ["x"]) for name in sorted(names)]
    if draw(st.booleans()):
        return pgm.MarkovNetwork(variables, [pgm.Factor(edge, [[1]]) for edge in edges])
    families = [[a for a, b in edges if b == name] + [name] for name in names]
    return pgm.BayesianNetwork(
        variables, [pgm.Factor(scope, np.ones([1] * len(scope))) for scope in families]
    )


@st.composite
def questions(draw):
    model = draw(graphs())
    names, x, y, z = draw(st.permutations(model.names)), *(draw(st.integers(low, 2)) for low in (1, 1, 0))
    return model, names[:x], names[x : x + y], names[x + y : x + y + z]


def graph_of(model, kind=nx.Graph):
    graph = nx.empty_graph(model.names, kind)
    graph.add_edges_from(model.edges)
    return graph


def blockers(model, trail, zs):
    """Where a trail is blocked, by the definition."""
    dag = graph_of(model, nx.DiGraph)
    for a, node, b in zip(trail, trail[1:], trail[2:], strict=False):
        if isinstance(model, pgm.BayesianNetwork) and dag.has_edge(a, node) and dag.has_edge(b, node):
            if not {node, *nx.descendants(dag, node)} & set(zs):
                yield node
        elif node in zs:
            yield node


def trails(model, xs, ys):
    return [trail for x in xs for y in ys for trail in nx.all_simple_paths(graph_of(model), x, y)]


@settings(max_examples=150)
@given(questions())
def test_separation_agrees_with_every_trail(question):
    model, xs, ys, zs = question
    found, every = pgm.separation(model, xs, ys, given=zs), trails(model, xs, ys)
    open_ones = [trail for trail in every if not any(blockers(model, trail, zs))]
    assert found.separated == (not open_ones)
    if open_ones:
        assert list(found.trail) in open_ones
        assert len(found.trail) == min(map(len, open_ones))
    else:
        named = {block.node for block in found.passages}
        assert all(named & set(blockers(model, trail, zs)) for trail in every)
        assert all(any(blockers(model, (b.before, b.node, b.after), zs)) for b in found.passages)
    others = set(model.names) - {*xs, *zs}
    assert set(found.reachable) == {name for name in others if not pgm.separation(model, xs, name, zs)}


@given(questions())
def test_the_smallest_separator_is_the_smallest(question):
    model, xs, ys, _ = question
    others = [name for name in model.names if name not in xs + ys]
    subsets = (zs for size in range(len(others) + 1) for zs in combinations(others, size))
    best = next((zs for zs in subsets if pgm.separation(model, xs, ys, zs)), None)
    found = pgm.smallest_separator(model, xs, ys)
    assert (found is None) == (best is None)
    assert found is None or (len(found) == len(best) and pgm.separation(model, xs, ys, found))


@settings(max_examples=40)
@given(graphs())
def test_local_independences_are_separations(model):
    assert all(pgm.separation(model, s.xs, s.ys, s.given) for s in pgm.local_independences(model))


def test_asia():
    model = asia()
    sets = [[], ["dysp"], ["either"], ["either", "lung"]]
    assert [pgm.separation(model, "tub", "smoke", zs).separated for zs in sets] == [True, False, False, True]
    assert pgm.separation(model, "tub", "smoke", "dysp").passages[0].opened_by == "dysp"
    assert pgm.Independence(("lung",), ("asia", "tub", "bronc"), ("smoke",)) in pgm.local_independences(model)
    built = pgm.construct_junction_tree(model, ASIA_ORDER)
    assert (built.tree.fill_edges, built.tree.cells) == ((("lung", "bronc"),), 40)


def test_a_grid_with_countless_paths_is_answered():
    model = generators.grid(30, 30)
    wall = pgm.smallest_separator(model, model.names[0], model.names[-1])
    assert len(wall) == len(pgm.separation(model, model.names[0], model.names[-1], wall).passages) == 2


@pytest.mark.parametrize(
    ("sets", "message"),
    [(("A", "A"), "two of the sets"), (("A", []), "at least one"), (("A", "B", "c"), 'Did you mean "C"')],
)
def test_bad_sets_are_refused(sets, message):
    with pytest.raises(pgm.PgmError, match=message):
        pgm.separation(misconception(), *sets)


@given(graphs())
def test_a_chordless_cycle_is_found_just_if_there_is_one(model):
    graph, cycle = pgm.moral_graph(model), pgm.chordless_cycle(model)
    assert nx.is_chordal(graph) == (not cycle)
    if cycle:
        assert graph.subgraph(cycle).number_of_edges() == len(cycle) >= 4
        assert all(graph.has_edge(*pair) for pair in pairwise([*cycle, cycle[0]]))


@given(questions())
def test_cliques_and_decompositions(question):
    model, a, _, c = question
    graph, b = pgm.moral_graph(model), [name for name in model.names if name not in a + c]
    assert pgm.completeness(model, a + c).is_maximal_clique == ({*a, *c} in map(set, nx.find_cliques(graph)))
    is_complete = all(graph.has_edge(*pair) for pair in combinations(c, 2))
    is_cut = not any(graph.has_edge(x, y) for x in a for y in b)
    assert pgm.decomposition(model, a, b, c).is_proper == (is_complete and is_cut)
    assert not pgm.decomposition(model, a, b[1:], c).holds
    assert not pgm.decomposition(model, [], a + b, c).is_proper


@given(graphs() | strategies.networks(), st.data())
def test_any_order_builds_a_junction_tree_of_heaviest_separators(model, data):
    order = data.draw(st.permutations(model.names))[: data.draw(st.integers(0, 7))]
    built = pgm.construct_junction_tree(model, order)
    tree, graph = built.tree, pgm.moral_graph(model)
    graph.add_edges_from(edge for removal in built.removals for edge in removal.fill)
    assert list(tree.order[: len(order)]) == order
    assert nx.is_chordal(graph)
    assert sorted(map(sorted, tree.cliques)) == sorted(map(sorted, nx.find_cliques(graph)))
    forest = nx.empty_graph(len(tree.cliques))
    forest.add_edges_from(tree.edges)
    assert nx.is_forest(forest)
    for name in model.names:
        assert nx.is_connected(forest.subgraph(i for i, clique in enumerate(tree.cliques) if name in clique))
    weights = [len(tree.separators[join]) for join in built.joins]
    assert weights == sorted(map(len, tree.separators), reverse=True)
