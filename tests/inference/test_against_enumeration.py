"""Every query, by every route, against the whole joint table."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

import pgm_engine as pgm
from pgm_engine.inference import conditioning, plan
from tests import enumeration, strategies


@st.composite
def evidence_for(draw, model):
    evidence = draw(strategies.findings(model))
    for variable in draw(st.lists(st.sampled_from(model.variables), max_size=2)):
        weights = draw(strategies.weights([variable]))
        if weights.any() and draw(st.booleans()):
            evidence[variable.name] = pgm.Likelihood(dict(zip(variable.states, weights, strict=True)))
    return evidence


def weights_given(model, evidence):
    soft = {name: finding for name, finding in evidence.items() if isinstance(finding, pgm.Likelihood)}
    likelihoods = [pgm.Factor([name], list(finding.weights.values())) for name, finding in soft.items()]
    hard = {name: state for name, state in evidence.items() if name not in soft}
    return enumeration.joint(pgm.MarkovNetwork(model.variables, [*model.factors, *likelihoods]), hard)


def posterior_over(model, weights, scope):
    return np.einsum(weights, range(weights.ndim), [model.index(name) for name in scope]) / weights.sum()


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12, strict=True)


def check_marginals(engine, evidence):
    model, weights = engine.model, weights_given(engine.model, evidence)
    if not weights.any():
        with pytest.raises(pgm.ImpossibleEvidence) as raised:
            engine.posterior(evidence)
        clash = {name: evidence[name] for name in raised.value.variables}
        assert not weights_given(model, clash).any()
        for spared in clash:
            assert weights_given(model, {name: clash[name] for name in clash if name != spared}).any()
        return
    posterior = engine.posterior(evidence)
    assert posterior.exact
    assert posterior.log10_z == pytest.approx(np.log10(weights.sum()), abs=1e-12)
    for name in model.names:
        assert_close(posterior.array(name), posterior_over(model, weights, [name]))


def check_other_queries(engine, evidence, scope):
    model, weights = engine.model, weights_given(engine.model, evidence)
    if not weights.any():
        with pytest.raises(pgm.ImpossibleEvidence):
            engine.most_probable(evidence)
        with pytest.raises(pgm.ImpossibleEvidence):
            engine.joint(scope, evidence)
        return
    best = engine.most_probable(evidence)
    cell = tuple(variable.index(best.assignment[variable.name]) for variable in model.variables)
    assert weights[cell] == pytest.approx(weights.max(), rel=1e-12)
    assert best.log10_weight == pytest.approx(np.log10(weights.max()), abs=1e-12)
    beliefs = engine.factor_posteriors(evidence)
    assert beliefs.log10_z == pytest.approx(np.log10(weights.sum()), abs=1e-12)
    for factor, table in zip(model.factors, beliefs.tables, strict=True):
        assert_close(table, posterior_over(model, weights, factor.scope))
    assert_close(engine.joint(scope, evidence), posterior_over(model, weights, scope))
    with patch.object(conditioning, "_MOST_ROWS", 0):
        assert_close(engine.joint(scope, evidence), posterior_over(model, weights, scope))


@settings(max_examples=150)
@given(strategies.networks(), st.data())
def test_one_engine_answers_a_run_of_queries(model, data):
    engine = pgm.Inference(model)
    for _ in range(3):
        check_marginals(engine, data.draw(evidence_for(model)))
    scope = data.draw(st.lists(st.sampled_from(model.names), max_size=3, unique=True))
    check_other_queries(engine, data.draw(evidence_for(model)), scope)
    check_marginals(engine, {})


@given(strategies.markov_networks(), st.data())
def test_old_and_new_engines_both_answer_after_a_table_changes(model, data):
    assume(model.factors)
    old, evidence = pgm.Inference(model), data.draw(evidence_for(model))
    check_marginals(old, evidence)
    factors = list(model.factors)
    index = data.draw(st.integers(0, len(factors) - 1))
    scope = factors[index].scope
    factors[index] = pgm.Factor(
        scope, data.draw(strategies.weights([model.variable(name) for name in scope]))
    )
    new = old.updated(replace(model, factors=factors))
    for engine in (new, old, new):
        check_marginals(engine, evidence)


@pytest.mark.parametrize("seed", range(25))
def test_cliques_of_many_blocks(seed):
    random = np.random.default_rng(seed)
    sizes = random.choice([1, 2, 2, 2, 3, 3, 5, 9], 14)
    sizes = sizes[np.cumprod(sizes) < 100_000]
    variables = [pgm.Variable(f"v{i}", list(map(str, range(size)))) for i, size in enumerate(sizes)]
    scopes = [random.choice(len(sizes), random.integers(0, 5), replace=False) for _ in range(4 + seed)]
    factors = [pgm.Factor([f"v{i}" for i in scope], random.uniform(0.1, 2, sizes[scope])) for scope in scopes]
    engine = pgm.Inference(pgm.MarkovNetwork(variables, factors))
    for observed in (variables[:0], variables[:2], variables[1:2]):
        check_marginals(engine, {variable.name: variable.states[-1] for variable in observed})
    check_other_queries(engine, {"v1": "0"}, ["v4", "v0", "v1"])


@pytest.mark.parametrize("seed", range(25))
def test_large_cliques_with_zeros_and_barren_variables_in_dirty_memory(seed, monkeypatch):
    """The inner loops read a little beyond each run, which must never show."""
    allocate = plan.allocate

    def allocate_dirty(layout):
        memory, scratch = allocate(layout)
        memory.values[: -scratch.block] = np.nan
        return memory, scratch

    monkeypatch.setattr(plan, "allocate", allocate_dirty)
    random = np.random.default_rng(seed)
    sizes = random.choice([1, 2, 2, 3, 3, 5, 7], 14)
    sizes = sizes[np.cumprod(sizes) < 200_000]
    variables = [pgm.Variable(f"v{i}", list(map(str, range(size)))) for i, size in enumerate(sizes)]
    factors = []
    for child in range(len(sizes)):
        scope = [*random.permutation(child)[: random.integers(1, 7)], child]
        table = random.random(sizes[scope])
        table[table < table.max(axis=-1, keepdims=True) * random.choice([0, 0.7, 1])] = 0
        factors.append(pgm.Factor([f"v{i}" for i in scope], table / table.sum(axis=-1, keepdims=True)))
    engine = pgm.Inference(pgm.BayesianNetwork(variables, factors))
    for observed in ([], [-1], [-1, 2], [2], []):
        check_marginals(engine, {variables[i].name: variables[i].states[0] for i in observed})
    check_other_queries(engine, {}, ["v4", "v0"])
    check_other_queries(engine, {"v3": "0"}, ["v5", "v3", "v1"])
    check_marginals(engine, {})
