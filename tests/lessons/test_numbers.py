"""The lessons' numbers, against enumeration, the fast engine and the textbooks."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

import pgm_engine as pgm
from pgm_engine import generators
from pgm_engine.examples import asia, burglary, misconception, moussouris
from pgm_engine.lessons.messages import Trace
from tests import enumeration, strategies

quick = settings(max_examples=50)


@st.composite
def cases(draw):
    model = draw(strategies.networks(max_size=6))
    evidence = draw(strategies.findings(model))
    assume(enumeration.joint(model, evidence).any())
    return model, evidence


def probabilities(model):
    weights = enumeration.joint(model)
    return weights / weights.sum()


def positive(model):
    return pgm.MarkovNetwork(model.variables, [pgm.Factor(f.scope, f.values + 0.1) for f in model.factors])


def table_model(weights):
    names = "ABCDE"[: weights.ndim]
    return pgm.MarkovNetwork(
        [pgm.Variable(name, ["0", "1"]) for name in names], [pgm.Factor([*names], weights)]
    )


def drawn(model, *edges):
    return pgm.MarkovNetwork(model.variables, [pgm.Factor([*edge], np.ones((2, 2))) for edge in edges])


@quick
@given(cases())
def test_the_joint_table_and_bayes_rule(case):
    model, evidence = case
    table, weights = pgm.joint_table(model, evidence), enumeration.joint(model, evidence)
    agreeing = weights[tuple(table.fixed.get(name, slice(None)) for name in model.names)]
    assert [math.exp(row.log_product) for row in table.rows()] == pytest.approx(np.ravel(agreeing))
    for name in table.scope[:1]:
        rule = pgm.bayes_rule(model, name, evidence)
        by_hand = [sum(math.exp(row.log_product + rule.log_alpha) for row in s.rows()) for s in rule.sums]
        assert by_hand == pytest.approx(enumeration.marginals(model, evidence)[name])
        assert by_hand == pytest.approx(list(rule.posterior.values()))


@quick
@given(cases(), st.data())
def test_separated_variables_share_no_information(case, data):
    model = case[0]
    assume(len(model.names) > 1)
    x, y, *zs = data.draw(st.permutations(model.names))[: data.draw(st.integers(2, 4))]

    assert (
        not pgm.separation(model, x, y, zs) or pgm.mutual_information(pgm.Inference(model), [x], [y], zs) == 0
    )


@quick
@given(cases())
def test_a_conversion_keeps_the_joint_and_names_what_is_lost(case):
    model = case[0]
    there = pgm.to_markov_network(model)
    for conversion in there, pgm.to_bayesian_network(there.model):
        assert probabilities(conversion.model) == pytest.approx(probabilities(model))
        assert len(conversion.model.edges) == len(conversion.source.edges) + len(conversion.added)
        for lost in conversion.lost():
            assert pgm.separation(conversion.source, lost.xs, lost.ys, lost.given)
            assert not pgm.separation(conversion.model, lost.xs, lost.ys, lost.given)


@quick
@given(cases(), st.data())
def test_final_beliefs_equal_the_engines_whatever_the_order_and_root(case, data):
    model, evidence = case
    order = data.draw(st.permutations(model.names))
    if order[0] not in evidence:
        states = model.variable(order[0]).states
        evidence[order[0]] = pgm.Likelihood({state: rank + 0.5 for rank, state in enumerate(states)})
    posterior = pgm.Inference(model).posterior(evidence)
    traces = [
        pgm.junction_tree_trace(model, evidence, order, data.draw(st.sampled_from(order))),
        pgm.factor_graph_trace(model, evidence, order[0]),
    ]
    for trace in (each for each in traces if isinstance(each, Trace)):
        assert trace.log_z / math.log(10) == pytest.approx(posterior.log10_z, abs=1e-9)
        for name in model.names:
            assert trace.marginal(name) == pytest.approx(posterior.array(name))
        for message in filter(None, (move.message for move in trace.moves)):
            for number, value in enumerate(message.weights.values.flat):
                rows = message.cell(model, number).rows()
                assert sum(math.exp(row.log_product) for row in rows) == pytest.approx(value)


@pytest.mark.parametrize("finding", [pgm.Do("yes"), pgm.RuledOut("no"), pgm.Held({"yes": 0.8, "no": 0.2})])
def test_every_kind_of_finding_is_honoured(finding):
    evidence = {"bronc": finding, "xray": "yes"}
    engine, plain = pgm.resolved(pgm.Inference(asia()), evidence)
    expected = pytest.approx(engine.posterior(plain).array("smoke"))
    assert pgm.junction_tree_trace(asia(), evidence).marginal("smoke") == expected
    assert list(pgm.bayes_rule(asia(), "smoke", evidence).posterior.values()) == expected


def test_forcing_is_not_seeing():
    trace = pgm.junction_tree_trace(asia(), {"bronc": pgm.Do("yes")})
    assert [trace.marginal(name)[0] for name in ("smoke", "dysp")] == pytest.approx([0.5, 0.806483], abs=1e-6)


def test_a_polytree_is_exact_on_its_factor_graph():
    trace = pgm.factor_graph_trace(burglary(), {"JohnCalls": "yes", "MaryCalls": "yes"}, root="Burglary")
    assert (trace.roots, trace.marginal("Burglary")[0]) == ((0,), pytest.approx(0.284172, abs=1e-6))


def test_messages_neither_overflow_nor_underflow():
    variables = [pgm.Variable(f"X{i}", ["0", "1"]) for i in range(400)]
    pairs = [pgm.Factor([f"X{i}", f"X{i + 1}"], [[300, 100], [100, 100]]) for i in range(399)]
    model = pgm.MarkovNetwork(variables, pairs)
    expected = pytest.approx(pgm.Inference(model).posterior().array("X7"))
    assert pgm.junction_tree_trace(model).marginal("X7") == expected
    assert pgm.Inference(pgm.to_bayesian_network(model).model).posterior().array("X7") == expected


@pytest.mark.parametrize("lesson", [pgm.junction_tree_trace, pgm.factor_graph_trace])
def test_impossible_evidence_is_refused(lesson):
    with pytest.raises(pgm.ImpossibleEvidence):
        lesson(asia(), {"either": "no", "tub": "yes"})


@pytest.mark.parametrize(
    "lesson", [pgm.joint_table, pgm.junction_tree_trace, pgm.canonical_potentials, pgm.to_bayesian_network]
)
def test_a_wide_model_is_refused_with_the_limit(lesson):
    with pytest.raises(pgm.PgmError, match="the limit"):
        lesson(generators.grid(24, 24))


@quick
@given(cases(), st.data())
def test_with_a_separator_fixed_the_joint_is_an_outer_product(case, data):
    model = case[0]
    split = pgm.split_factors(model, data.draw(st.sets(st.sampled_from(model.names), max_size=2)))
    states = dict.fromkeys(split.separator, 0)
    f, g = (split.product(model, side, states).products.values for side in (split.first, split.second))
    order = [*split.separator, *split.first.variables, *split.second.variables]
    weights = enumeration.joint(model).transpose([*map(model.index, order)])[tuple(states.values())]
    assert np.multiply.outer(f, g) == pytest.approx(weights)


@quick
@given(strategies.networks(max_size=6).map(positive), st.data())
def test_canonical_potentials_vanish_off_the_cliques_and_give_the_joint_back(model, data):
    reference = {v.name: data.draw(st.sampled_from(v.states)) for v in model.variables}
    form = pgm.canonical_potentials(model, reference)
    assert form.largest_elsewhere < 1e-9
    assert set(form.network().edges) == set(form.graph.edges) <= set(model.edges)
    assert enumeration.joint(form.network()) * math.exp(form.constant) == pytest.approx(probabilities(model))
    assert pgm.markov_properties(model, form.graph).global_.holds
    for edge in form.graph.factors:
        thinner = pgm.MarkovNetwork(model.variables, [f for f in form.graph.factors if f is not edge])
        assert pgm.markov_properties(model, thinner).pairwise.holds is False


def test_moussouris_has_the_independences_of_a_cycle_but_no_factors_on_it():
    model = moussouris()
    cycle = pgm.minimal_markov_graph(model)
    assert pgm.markov_properties(model, cycle).global_.holds
    assert pgm.unexplained_zero(model, cycle) is not None
    assert pgm.unexplained_zero(asia(), asia()) is None
    with pytest.raises(pgm.PgmError, match=r"strictly positive.* 8 of the 16"):
        pgm.canonical_potentials(model)


def test_zeros_tell_the_three_properties_apart():
    def verdicts(model, *edges):
        found = pgm.markov_properties(model, drawn(model, *edges))
        return found.pairwise.holds, found.local.holds, found.global_.holds

    def copies(count):
        weights = np.zeros([2] * count)
        weights.flat[[0, -1]] = 1
        return table_model(weights)

    assert verdicts(copies(3), "BC") == (True, False, False)
    assert verdicts(copies(4), "AB", "CD") == (True, True, False)
    assert verdicts(copies(4), *combinations("ABCD", 2)) == (True, True, True)


def test_a_rounded_table_needs_a_tolerance():
    rounded = table_model(probabilities(misconception()).round(9))
    assert len(pgm.minimal_markov_graph(rounded).edges) == 6
    assert set(pgm.minimal_markov_graph(rounded, 1e-3).edges) == set(misconception().edges)
