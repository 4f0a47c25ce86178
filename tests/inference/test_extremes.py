"""Weights and evidence far outside the range of a float."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, strategies as st

import pgm_engine as pgm
from pgm_engine.generators import chain, grid
from pgm_engine.inference import conditioning
from tests import strategies

YES_NO = ["y", "n"]
FOR, AGAINST = [[0.99, 0.01], [0.01, 0.99]], [[0.01, 0.99], [0.99, 0.01]]


def votes(tables, copies):
    """P(A0 = y) = 0.3, copied down a chain. The findings hang from the copies in turn."""
    hidden = [f"A{i}" for i in range(copies)]
    factors = [pgm.Factor(["A0"], [0.3, 0.7]), *(pgm.Factor(pair, np.eye(2)) for pair in pairwise(hidden))]
    factors += [pgm.Factor([hidden[i * copies // len(tables)], f"F{i}"], t) for i, t in enumerate(tables)]
    model = pgm.BayesianNetwork([pgm.Variable(factor.scope[-1], YES_NO) for factor in factors], factors)
    return model, {f"F{i}": "y" for i in range(len(tables))}


@pytest.mark.parametrize("copies", [1, 2, 7, 1000])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_thousand_findings_cancel_wherever_they_sit(copies, shuffled):
    tables = np.array([FOR] * 500 + [AGAINST] * 500)
    model, evidence = votes(np.random.default_rng(0).permutation(tables) if shuffled else tables, copies)
    engine = pgm.Inference(model)
    posterior = engine.posterior(evidence)
    for name in ("A0", f"A{copies // 2}", f"A{copies - 1}"):
        assert posterior[name]["y"] == pytest.approx(0.3, abs=1e-12)
    assert posterior.log10_z == pytest.approx(500 * math.log10(0.0099), rel=1e-13)
    assert engine.most_probable(evidence).assignment["A0"] == "n"


@pytest.mark.parametrize("copies", [1, 7])
@pytest.mark.parametrize("most_rows", [0, 1000], ids=["own tree", "conditioning"])
def test_a_joint_leaves_out_barren_variables_among_a_thousand_findings(copies, most_rows, monkeypatch):
    monkeypatch.setattr(conditioning, "_MOST_ROWS", most_rows)
    model, evidence = votes([FOR] * 500 + [AGAINST] * 500, copies)
    del evidence["F0"], evidence["F1"], evidence["F998"], evidence["F999"]
    joint = pgm.Inference(model).joint(["F1", "A0"], evidence)
    assert joint == pytest.approx(np.array(FOR) * [0.3, 0.7], abs=1e-11)


@pytest.mark.parametrize("memory_budget", [0, 10**8])
def test_a_state_that_is_all_but_ruled_out_can_still_be_observed(memory_budget):
    model, evidence = votes([FOR] * 400, copies=3)
    posterior = pgm.Inference(model, memory_budget=memory_budget).posterior({**evidence, "A0": "n"})
    assert posterior["A2"] == {"y": 0, "n": 1}
    assert posterior.log10_z == pytest.approx(math.log10(0.7) - 800)


def test_opposed_likelihoods_cancel():
    model, evidence = votes([np.eye(2)] * 400, copies=1)
    soft = [pgm.Likelihood({"y": 0.99, "n": 0.01})] * 200 + [pgm.Likelihood({"y": 0.01, "n": 0.99})] * 200
    posterior = pgm.Inference(model).posterior(dict(zip(evidence, soft, strict=True)))
    assert posterior["A0"]["y"] == pytest.approx(0.3, abs=1e-12)


@pytest.mark.parametrize("scale", [100, 1e300, 1e-300])
@pytest.mark.parametrize("model", [chain(400), grid(5, 5)], ids=["chain", "grid"])
def test_scaling_every_weight_changes_only_z(model, scale):
    scaled = pgm.MarkovNetwork(
        model.variables, [pgm.Factor(f.scope, f.values * scale) for f in model.factors]
    )
    evidence = {model.names[3]: "1"}
    plain, found = pgm.Inference(model).posterior(evidence), pgm.Inference(scaled).posterior(evidence)
    assert found.log10_z == pytest.approx(plain.log10_z + len(model.factors) * math.log10(scale))
    for name in model.names:
        assert found.array(name) == pytest.approx(plain.array(name), abs=1e-12)


def exact_weights(model, evidence):
    choices = [
        [v.index(evidence[v.name])] if v.name in evidence else range(len(v.states)) for v in model.variables
    ]
    return {
        cell: math.prod(
            Fraction(f.values[tuple(cell[model.index(n)] for n in f.scope)]) for f in model.factors
        )
        for cell in product(*choices)
    }


def log10(fraction):
    return math.log10(fraction.numerator) - math.log10(fraction.denominator)


@given(strategies.markov_networks(max_size=5), st.sampled_from([30, 100, 307]), st.integers(0, 99), st.data())
def test_any_weights_agree_with_rational_arithmetic(model, digits, seed, data):
    random = np.random.default_rng(seed)
    powers = [0, digits, -digits, -digits - 15]
    spread = [
        pgm.Factor(f.scope, f.values * 10.0 ** random.choice(powers, f.values.shape)) for f in model.factors
    ]
    model, evidence = replace(model, factors=spread), data.draw(strategies.findings(model))
    engine, weights = pgm.Inference(model), exact_weights(model, evidence)
    if not (z := sum(weights.values())):
        with pytest.raises(pgm.ImpossibleEvidence):
            engine.posterior(evidence)
        return
    posterior, best = engine.posterior(evidence), engine.most_probable(evidence)
    assert posterior.log10_z == pytest.approx(log10(z), abs=1e-9)
    for axis, variable in enumerate(model.variables):
        totals = [
            sum(w for cell, w in weights.items() if cell[axis] == i) for i in range(len(variable.states))
        ]
        assert posterior.array(variable.name) == pytest.approx([float(t / z) for t in totals], abs=1e-12)
        assert engine.joint(model.names[: axis + 1], evidence).sum(tuple(range(axis))) == pytest.approx(
            posterior.array(variable.name), abs=1e-11
        )
    chosen = weights[tuple(v.index(best.assignment[v.name]) for v in model.variables)]
    assert [log10(chosen), best.log10_weight] == pytest.approx([log10(max(weights.values()))] * 2, abs=1e-9)
    assert math.isfinite(pgm.Inference(model, memory_budget=0).posterior(evidence).log10_z)
