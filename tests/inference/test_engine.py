"""Worked examples, messages, and the promises that an engine makes to its callers."""

import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import pgm_engine as pgm
from pgm_engine.examples import asia, misconception
from pgm_engine.generators import grid
from pgm_engine.graph import triangulation

A = pgm.Factor(["A"], [0.2, 0.8])
B = pgm.Factor(["A", "B"], [[0.9, 0.1], [0.3, 0.7]])


def network(*factors, kind=pgm.BayesianNetwork, states=("y", "n")):
    names = dict.fromkeys(name for factor in factors for name in factor.scope)
    return kind([pgm.Variable(name, states) for name in names], factors)


def test_asia():
    engine = pgm.Inference(asia())
    assert engine.posterior().log10_z == 0
    assert engine.posterior()["dysp"]["yes"] == pytest.approx(0.435971, abs=1e-6)
    posterior = engine.posterior({"asia": "yes", "dysp": "yes"})
    assert 10**posterior.log10_z == pytest.approx(0.004501375)
    found = [posterior[name]["yes"] for name in ("tub", "lung", "bronc", "smoke")]
    assert found == pytest.approx([0.087751, 0.099525, 0.811402, 0.625920], abs=1e-6)
    assert posterior["dysp"] == {"yes": 1, "no": 0}


def test_misconception():
    engine = pgm.Inference(misconception())
    assert 10 ** engine.posterior().log10_z == pytest.approx(7_201_840)
    joint = engine.joint(engine.model.names[:2]).ravel()
    assert joint == pytest.approx([0.124972, 0.694475, 0.138895, 0.041657], abs=1e-6)
    best = engine.most_probable()
    assert "".join(best.assignment.values()) == "0110"
    assert 10**best.log10_weight == pytest.approx(5_000_000)


def test_unconnected_empty_and_lone():
    apart = network(A, B, pgm.Factor(["C"], [0.5, 0.5]), pgm.Factor(["C", "D"], B.values))
    assert pgm.Inference(apart).posterior({"D": "y"})["B"]["y"] == pytest.approx(0.42)
    assert pgm.Inference(network(A)).posterior() == {"A": {"y": 0.2, "n": 0.8}}
    for empty in (pgm.BayesianNetwork(), pgm.MarkovNetwork()):
        for budget in (0, 10**6):
            posterior = pgm.Inference(empty, memory_budget=budget).posterior()
            assert (len(posterior), posterior.log10_z) == (0, 0)


def test_equal_tables_and_equal_scopes_both_count():
    table = [[0.8, 0.2], [0.1, 0.9]]
    twins = network(A, pgm.Factor(["A", "B"], table), pgm.Factor(["A", "C"], table))
    assert pgm.Inference(twins).posterior({"B": "y", "C": "y"})["A"]["y"] == pytest.approx(16 / 17)
    assert pgm.Inference(network(A, A, kind=pgm.MarkovNetwork)).posterior()["A"]["y"] == pytest.approx(1 / 17)


def test_a_state_is_found_by_name_and_not_by_number():
    assert list(pgm.Inference(network(A, states=["1", "0"])).posterior({"A": "0"}).array("A")) == [0, 1]


def test_the_most_probable_assignment_is_not_that_of_the_marginals():
    engine = pgm.Inference(network(pgm.Factor(["X", "Y"], [[5, 0], [3, 4]]), kind=pgm.MarkovNetwork))
    assert engine.most_probable().assignment == {"X": "y", "Y": "y"}
    assert engine.posterior()["X"]["n"] == pytest.approx(7 / 12)


def test_impossible_evidence_names_only_the_findings_that_clash():
    engine = pgm.Inference(asia())
    with pytest.raises(pgm.ImpossibleEvidence) as raised:
        engine.posterior({"smoke": "yes", "tub": "yes", "xray": "no", "either": "no"})
    assert str(raised.value) == (
        "either = no and tub = yes cannot both hold: P(either = no | tub = yes) is 0. Retract one of them."
    )
    assert engine.posterior({"tub": "yes"})["either"]["yes"] == 1
    copied = network(A, pgm.Factor(["A", "B"], [[1, 0], [0, 1]]), pgm.Factor(["B", "C"], B.values))
    with pytest.raises(pgm.ImpossibleEvidence) as raised:
        pgm.Inference(copied).posterior({"A": "y", "B": "n"})
    assert set(raised.value.variables) == {"A", "B"}


def test_a_model_without_any_weight_is_not_blamed_on_the_evidence():
    void = network(pgm.Factor(["A"], [1, 0]), pgm.Factor(["A"], [0, 1]), kind=pgm.MarkovNetwork)
    with pytest.raises(pgm.ImpossibleEvidence, match="every assignment the weight 0") as raised:
        pgm.Inference(void).posterior({"A": "y"})
    assert raised.value.variables == ()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda engine: engine.posterior({"Lung": "yes"}), 'Did you mean "lung"'),
        (lambda engine: engine.posterior({"lung": "maybe"}), "Its states are yes, no"),
        (lambda engine: engine.posterior({"lung": 0}), "states are text"),
        (lambda engine: engine.posterior(["lung"]), "Evidence maps variables to states"),
        (lambda engine: engine.posterior({"lung": pgm.Likelihood({"maybe": 1})}), 'no state "maybe"'),
        (lambda engine: engine.posterior()["Lung"], 'Did you mean "lung"'),
        (lambda engine: engine.joint(["lung", "lung"]), "twice"),
        (lambda _: pgm.Likelihood({"yes": -1}), "not negative"),
        (lambda _: pgm.Likelihood({"yes": math.nan}), "finite"),
        (lambda _: pgm.Likelihood({"yes": 0}), "above 0"),
        (lambda _: pgm.Inference("asia.bif"), "needs a model"),
    ],
)
def test_bad_queries_are_explained(ask, message):
    with pytest.raises(pgm.PgmError, match=message):
        ask(pgm.Inference(asia()))


def test_a_posterior_is_a_mapping_that_later_queries_leave_alone():
    engine = pgm.Inference(asia())
    prior = engine.posterior()
    engine.posterior({"smoke": "yes"})
    assert list(prior) == list(engine.model.names)
    assert prior["lung"]["yes"] == pytest.approx(0.055)
    assert prior.get("nothing") is None
    assert not prior.array("lung").flags.writeable


def test_threads_share_an_engine():
    model = grid(9, 9)
    queries = [{name: "1"} for name in model.names]
    engine = pgm.Inference(model)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(engine.posterior, queries))
    assert found == [pgm.Inference(model).posterior(query) for query in queries]


def test_only_a_new_structure_is_triangulated_again(monkeypatch):
    engine, searches, search = pgm.Inference(network(A, B)), [], triangulation.eliminate
    monkeypatch.setattr(triangulation, "eliminate", lambda *given: searches.append(1) or search(*given))
    engine.posterior()
    edited = engine.updated(replace(engine.model, factors=[pgm.Factor(["A"], [1, 0]), B]))
    assert edited.posterior()["B"]["y"] == pytest.approx(0.9)
    assert not searches
    assert engine.updated(network(A, pgm.Factor(["B"], [0.5, 0.5]))).posterior()["B"]["y"] == 0.5
    assert searches
    assert engine.posterior()["B"]["y"] == pytest.approx(0.42)


def test_progress_rises_to_one_and_may_cancel():
    engine, fractions = pgm.Inference(grid(17, 17)), []

    def cancel(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        engine.posterior({"X1_1": "1"}, progress=cancel)
    assert engine.posterior(progress=fractions.append)["X1_1"]["1"] == pytest.approx(0.5)
    assert len(fractions) > 1
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_importing_is_light_and_cached_kernels_need_no_compiler():
    pgm.inference.warm_up()
    script = """
import sys, pgm_engine as pgm, pgm_engine.examples
assert "numba" not in sys.modules
pgm.Inference(pgm.examples.asia()).posterior()
assert not {"networkx", "numba.np.linalg"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
