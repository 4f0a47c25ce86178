"""Each analysis against the whole joint table, on random models with every kind of finding."""

import math
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

import pgm_engine as pgm
from pgm_engine.analysis.parameters import with_parameter
from pgm_engine.analysis.sensitivity import WHOLE_RANGE
from pgm_engine.inference import planner
from pgm_engine.model.tables import normalised
from tests import strategies
from tests.analysis import oracle
from tests.analysis.oracle import cases, quick


def close(expected):
    return pytest.approx(expected, abs=1e-8)


def possible(case):
    model, evidence, *_ = case
    table = oracle.weights(model, evidence)
    assume(table.any())
    return pgm.Inference(model), table


@quick
@given(cases())
def test_marginals_and_the_weight_under_every_kind_of_finding(case):
    model, evidence, *_ = case
    table, engine = oracle.weights(model, evidence), pgm.Inference(model)
    if not table.any():
        with pytest.raises(pgm.ImpossibleEvidence):
            engine.posterior(evidence)
        return
    posterior = engine.posterior(evidence)
    assert posterior.log10_z == close(math.log10(table.sum()))
    for name in model.names:
        assert posterior.array(name) == close(oracle.marginal(model, table, [name]) / table.sum())


@quick
@given(cases(), st.data())
def test_joint_posteriors_and_mutual_information(case, data):
    (engine, table), (model, evidence, *_) = possible(case), case
    names = data.draw(st.permutations(model.names))[:3]
    expected = oracle.marginal(model, table, names) / table.sum()
    assert pgm.joint_posterior(engine, names, evidence).values == close(expected)
    with mock.patch.object(planner, "_NOT_WORTH_A_SEARCH", 0):  # As on a larger model, with a pruned tree.
        assert pgm.Inference(model).joint(names, evidence, progress=float) == close(expected)
    if len(names) == 3:
        averaged = sum(part.sum() * oracle.bits(part) for part in expected if part.any())
        assert pgm.mutual_information(engine, names[1:2], names[2:], names[:1], evidence) == close(averaged)


@quick
@given(cases())
def test_the_best_explanation(case):
    (engine, table), (model, evidence, *_) = possible(case), case
    best = pgm.best_explanation(engine, evidence)
    assert best.probability == close(table.max() / table.sum())
    chosen = oracle.marginal(model, table, list(best.assignment))
    assert chosen[tuple(model.variable(n).index(s) for n, s in best.assignment.items())] == close(table.max())


@quick
@given(cases())
def test_the_value_of_information(case):
    (engine, table), (model, evidence, target, _) = possible(case), case
    ranking = pgm.value_of_information(engine, target, evidence)
    others = [n for n in model.names if n != target and not isinstance(evidence.get(n), str | pgm.Do)]
    assert ranking == close({n: oracle.bits(oracle.marginal(model, table, [target, n])) for n in others})
    assert list(ranking.values()) == close(sorted(ranking.values(), reverse=True))


@pytest.mark.parametrize("most_held", [0, 1])
@quick
@given(data=st.data())
def test_the_impact_of_each_finding(data, most_held):
    case = data.draw(cases(strategies.networks(), most_held=most_held, least=5))
    (engine, _), (model, evidence, *target) = possible(case), case
    impacts = pgm.finding_impacts(engine, *target, evidence)
    rest = {name: {n: f for n, f in evidence.items() if n != name} for name in evidence}
    expected = {name: oracle.chance(model, others, *target) for name, others in rest.items()}
    assert impacts.probability == close(oracle.chance(model, evidence, *target))
    assert impacts.without == close({name: p for name, p in expected.items() if p is not None})


@quick
@given(cases(most_held=0))
def test_the_conflict(case):
    (engine, table), (model, evidence, *_) = possible(case), case
    forced = {name: finding for name, finding in evidence.items() if isinstance(finding, pgm.Do)}
    whole = oracle.weights(model, forced).sum()
    apart = [oracle.weights(model, forced | {n: f}).sum() / whole for n, f in evidence.items()]
    assert pgm.conflict(engine, evidence) == close(math.log2(math.prod(apart) * whole / table.sum()))


@st.composite
def with_noisy_nodes(draw):
    model = draw(strategies.bayesian_networks(max_size=5))
    factors = []
    for factor in model.factors:
        *parents, child = map(model.variable, factor.scope)
        if draw(st.booleans()):
            levels = draw(st.permutations(range(len(child.states))))
            off = [draw(st.integers(0, len(parent.states) - 1)) for parent in parents]
            effects = [normalised(draw(strategies.weights([parent, child]))) for parent in parents]
            for effect, state in zip(effects, off, strict=True):
                effect[state] = np.arange(len(levels)) == levels[0]
            rule = pgm.NoisyMax(effects, normalised(draw(strategies.weights([child]))), levels, off)
            factor = pgm.Factor(factor.scope, rule.table(factor.values.shape), rule)
        factors.append(factor)
    return replace(model, factors=factors)


@pytest.mark.parametrize("models", [with_noisy_nodes(), strategies.markov_networks(max_size=5)])
@quick
@given(data=st.data())
def test_sensitivity_is_what_editing_each_parameter_does(data, models):
    case = data.draw(cases(models, most_held=1))
    (engine, _), (model, evidence, *target) = possible(case), case
    found = pgm.sensitivity(engine, *target, evidence)

    def edited(parameter, value):
        factor = model.factors[parameter.table]
        changed = with_parameter(model, factor, parameter.row, parameter.column, value)
        chance = oracle.chance(changed, evidence, *target)
        assume(chance is not None)  # At its very end, a parameter can rule out a held state.
        return chance

    is_directed = isinstance(model, pgm.BayesianNetwork)
    tornado = found.tornado(data.draw(st.sampled_from([0.2, WHOLE_RANGE if is_directed else 1])))
    widths = [abs(swing.at_high - swing.at_low) for swing in tornado]
    assert widths == pytest.approx(sorted(widths, reverse=True), rel=1e-6)
    for swing in tornado[:3] + tornado[-2:]:
        assert [swing.at_low, swing.at_high] == close([edited(swing.parameter, x) for x in swing[1:3]])
        middle = (swing.at_low + swing.at_high) / 2
        assert edited(swing.parameter, swing.parameter.value_for(middle)) == close(middle)
    for table, factor in enumerate(model.factors):
        *parents, width = factor.values.shape
        row = sum(parents) if factor.definition else data.draw(st.integers(0, math.prod(parents) - 1))
        parameter = found.cell(table, row, data.draw(st.integers(0, width - 1)))
        if width > 1:
            assert parameter.target_at(0.37) == close(edited(parameter, 0.37))


@st.composite
def sparse_networks(draw):
    model, random = draw(strategies.networks(max_size=5)), np.random.default_rng(draw(st.integers(0, 99)))
    tables = [f.values * (random.random(f.values.shape) < 0.6) for f in model.factors]
    return replace(
        model,
        factors=[pgm.Factor(f.scope, normalised(t)) for f, t in zip(model.factors, tables, strict=True)],
    )


@quick
@given(cases(sparse_networks(), most_held=0, least=4))
def test_a_clash_needs_each_of_its_findings_and_zeros(case):
    model, evidence, *_ = case
    found = pgm.clash(pgm.Inference(model), evidence)
    assert (found is None) == oracle.weights(model, evidence).any()
    if found is None:
        return

    def holds(findings, zeros):
        tables = [np.ones_like(factor.values) for factor in model.factors]
        for zero in zeros:
            assert model.factors[zero.table].values[zero.cell] == 0
            tables[zero.table][zero.cell] = 0
        factors = [pgm.Factor(f.scope, t) for f, t in zip(model.factors, tables, strict=True)]
        return oracle.weights(pgm.MarkovNetwork(model.variables, factors), findings).any()

    assert not holds(found.findings, found.zeros)
    for zero in found.zeros:
        assert holds(found.findings, set(found.zeros) - {zero})
    for name in found.findings:
        assert holds({n: f for n, f in found.findings.items() if n != name}, found.zeros)
