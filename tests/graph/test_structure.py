"""Moral graphs, blankets and cliques."""

from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given

import pgm_engine as pgm
from pgm_engine.examples import asia
from tests import strategies


def test_asia_marries_two_pairs():
    added = {frozenset(pair): children for pair, children in pgm.marriages(asia()).items()}
    assert added == {frozenset({"tub", "lung"}): ["either"], frozenset({"bronc", "either"}): ["dysp"]}


@given(strategies.networks())
def test_the_moral_graph_joins_each_scope_and_gives_the_blankets(model):
    expected = {frozenset(pair) for factor in model.factors for pair in combinations(factor.scope, 2)}
    assert sorted(map(sorted, pgm.moral_edges(model))) == sorted(map(sorted, expected))
    graph = pgm.moral_graph(model)
    for name in model.names:
        assert sorted(pgm.markov_blanket(model, name).members) == sorted(graph[name])
    found = pgm.maximal_cliques(model)
    assert found.complete
    assert sorted(map(sorted, found.cliques)) == sorted(map(sorted, nx.find_cliques(graph)))


def test_a_list_of_billions_of_cliques_is_cut():
    variables = [pgm.Variable(f"v{i}", ["0"]) for i in range(60)]
    pairs = [(a, b) for a, b in combinations(range(60), 2) if a // 3 != b // 3]
    model = pgm.MarkovNetwork(variables, [pgm.Factor([f"v{a}", f"v{b}"], [[1]]) for a, b in pairs])
    found = pgm.maximal_cliques(model, limit=100)
    assert (len(found.cliques), found.complete) == (100, False)


def test_the_blanket_of_an_unknown_variable_is_an_error():
    with pytest.raises(pgm.PgmError, match="no variable"):
        pgm.markov_blanket(asia(), "nothing")
