"""Past the memory budget: exact pieces first, and then the approximation."""

import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, strategies as st

import pgm_engine as pgm
from pgm_engine.examples import asia, misconception
from pgm_engine.generators import grid, hidden_markov
from pgm_engine.inference import loopy, pieces, planner
from tests import enumeration, strategies
from tests.inference.test_against_enumeration import check_marginals, check_other_queries, evidence_for

EITHER = [[[0.9, 0.1], [0.2, 0.8]], [[0.2, 0.8], [0.1, 0.9]]]


def effects_of_every_pair(count):
    """Its moral graph joins all the causes."""
    causes = [f"c{i}" for i in range(count)]
    factors = [pgm.Factor([cause], [0.5, 0.5]) for cause in causes]
    factors += [pgm.Factor([a, b, a + b], EITHER) for a, b in combinations(causes, 2)]
    return pgm.BayesianNetwork([pgm.Variable(factor.scope[-1], ["0", "1"]) for factor in factors], factors)


@given(strategies.bayesian_networks(max_size=9), st.data())
def test_pieces_agree_with_enumeration(model, data):
    pruned = pieces.Cutter.pruned
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planner, "_PRUNING_PAYS", -1)
        patch.setattr(pieces.Cutter, "pruned", lambda *given: pruned(*given[:-1], np.inf))
        patch.setattr(pieces, "_GROUPS", 2)
        patch.setattr(pieces, "overhead", lambda _: 0)
        engine = pgm.Inference(model)
        check_marginals(engine, data.draw(evidence_for(model)))
        check_other_queries(engine, data.draw(evidence_for(model)), model.names[:2])


def test_barren_variables_are_pruned():
    engine, fractions = pgm.Inference(effects_of_every_pair(45)), []
    assert engine.junction_tree.cells > 2**45
    posterior = engine.posterior({"c0c1": "1"}, progress=fractions.append)
    assert posterior.exact
    assert (posterior["c0"]["1"], posterior["c7c8"]["1"]) == pytest.approx((1.7 / 2.6, 0.65))
    assert 10**posterior.log10_z == pytest.approx(0.65)
    assert fractions[-1] == pytest.approx(1)
    assert engine.joint(["c2", "c3"]) == pytest.approx(np.full((2, 2), 0.25))
    with pytest.raises(pgm.PgmError, match="too wide"):
        engine.most_probable()


def test_evidence_cuts_a_wide_grid_into_exact_strips():
    engine = pgm.Inference(grid(40, 40))
    prior = engine.posterior()
    assert (prior.exact, prior.converged) == (False, True)
    walls = {f"X{row}_{column}": "1" for row in range(5, 41, 5) for column in range(1, 41)}
    posterior = engine.posterior(walls)
    strip = pgm.Inference(grid(5, 40)).posterior({name: "1" for name in walls if name.startswith("X5_")})
    assert posterior.exact
    assert posterior["X2_9"] == pytest.approx(strip["X2_9"], abs=1e-12)


@pytest.mark.parametrize("budget", [3_000_000, 30_000_000])
def test_memory_stays_within_the_budget(budget):
    engine = pgm.Inference(grid(14, 14), memory_budget=budget)
    pgm.inference.warm_up()
    tracemalloc.start()
    exact = [engine.posterior(e).exact for e in ({}, {"X1_1": pgm.Likelihood({"0": 1, "1": 2})}, {})]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert exact == [budget > 3_000_000] * 3
    assert engine.nbytes <= budget
    assert peak <= budget + 2_000_000  # The search for a tree is not counted.


def test_loopy_propagation_converges_to_the_wrong_answer_on_a_cycle():
    model = misconception()
    posterior = pgm.Inference(model, memory_budget=0).posterior()
    assert (posterior.exact, posterior.converged) == (False, True)
    assert posterior.array(model.names[0])[1] == pytest.approx(0.434442, abs=1e-5)


def test_loopy_propagation_is_right_on_a_tree():
    model, evidence = hidden_markov(30), {"Y3": "1", "X9": "0", "Y20": pgm.Likelihood({"0": 1, "1": 4})}
    exact, found = (pgm.Inference(model, memory_budget=budget).posterior(evidence) for budget in (10**6, 0))
    assert found.log10_z == pytest.approx(exact.log10_z, abs=1e-6)
    for name in model.names:
        assert found.array(name) == pytest.approx(exact.array(name), abs=1e-6)


def test_loopy_propagation_says_when_it_has_not_settled(monkeypatch):
    monkeypatch.setattr(loopy, "_FEWEST_SWEEPS", 5)
    monkeypatch.setattr(loopy, "_MOST_SWEEPS", 5)
    assert not pgm.Inference(misconception(), memory_budget=0).posterior().converged


@given(strategies.networks(), st.data())
def test_loopy_propagation_rules_out_only_the_impossible(model, data):
    evidence = data.draw(strategies.findings(model))
    try:
        posterior = pgm.Inference(model, memory_budget=0).posterior(evidence)
    except pgm.ImpossibleEvidence:
        assert not enumeration.joint(model, evidence).any()
    else:
        assert [posterior.array(name).sum() for name in posterior] == pytest.approx([1] * len(posterior))


def test_loopy_propagation_names_a_clash():
    with pytest.raises(pgm.ImpossibleEvidence, match="either = no and tub = yes"):
        pgm.Inference(asia(), memory_budget=0).posterior({"tub": "yes", "either": "no", "dysp": "yes"})
