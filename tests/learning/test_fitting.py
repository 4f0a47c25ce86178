import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

import pgm_engine as pgm
from pgm_engine import generators
from pgm_engine.examples import asia, misconception
from pgm_engine.learning import sweeps
from pgm_engine.model.edits.cells import define
from pgm_engine.model.edits.variables import with_factors
from pgm_engine.model.tables import normalised
from tests import enumeration, strategies
from tests.pump import pump
from webapp.cli import main

SHARED = Path(__file__).parents[3] / "shared" / "data"
GAPS = st.sampled_from([0, 0.3])
few = settings(max_examples=40)


def blanked(data, gaps, hidden=()):
    """The first row stays whole, so that only a hidden variable is never seen."""
    blanks = (np.random.default_rng(0).random((len(data), data.rows)) < gaps) & (np.arange(data.rows) > 0)
    pairs = zip(data, blanks, strict=True)
    return {name: np.where(blank, "?", data[name]).tolist() for name, blank in pairs if name not in hidden}


def drawn(model, rows, gaps, hidden=()):
    assume(enumeration.joint(model).any())
    return blanked(pgm.sample(model, rows, seed=1), gaps, hidden)


def findings(data):
    rows = zip(*data.values(), strict=True)
    return [{name: state for name, state in zip(data, row, strict=True) if state != "?"} for row in rows]


def over(model, weights, scope):
    return np.einsum(weights, list(range(weights.ndim)), [model.index(name) for name in scope])


def brute_force(model, data):
    """The log-likelihood, and the cases expected in each cell of the joint table."""
    joints = [enumeration.joint(model, row) for row in findings(data)]
    total = enumeration.joint(model).sum()
    return sum(np.log(each.sum() / total) for each in joints), sum(each / each.sum() for each in joints)


def emptied(model):
    return replace(model, factors=[pgm.Factor(f.scope, normalised(f.values * 0)) for f in model.factors])


@few
@given(strategies.bayesian_networks(max_size=5), GAPS, st.sampled_from([0, 0.5, 2]), st.booleans())
def test_a_fit_is_a_fixed_point_of_em_by_enumeration(model, gaps, pseudo_count, hides):
    data = drawn(model, 25, gaps, hidden=model.names[1:2] if hides else ())
    result = pgm.fit(model, data, pseudo_count)
    log_likelihood, expected = brute_force(result.model, data)
    assert result.log_likelihood == pytest.approx(log_likelihood, abs=1e-9)
    assert (np.diff(result.history) >= 0).all()
    for index in result.fitted:
        table = result.model.factors[index]
        counts = over(model, expected, table.scope)
        assert np.allclose(result.counts[index], counts)
        backed = counts.sum(axis=-1) + pseudo_count > 0.01
        assert np.allclose(table.values[backed], normalised(counts + pseudo_count)[backed], atol=1e-4)


@few
@given(strategies.markov_networks(max_size=5), GAPS, st.sampled_from([0.5, 4]), st.booleans())
def test_proportional_fitting_matches_the_marginals_of_the_data(model, gaps, pseudo_count, locks):
    data, locked = drawn(model, 25, gaps), model.factors[:locks]
    result = pgm.fit(model, data, pseudo_count, locked=locked)
    log_likelihood, expected = brute_force(result.model, data)
    assert result.log_likelihood == pytest.approx(log_likelihood, abs=1e-9)
    assert (np.diff(result.history) >= 0).all()
    assert result.model.factors[:locks] == locked
    fitted, even = (enumeration.joint(m) for m in (result.model, replace(model, factors=locked)))
    wanted = (expected + pseudo_count * even / even.sum()) / (25 + pseudo_count)
    for factor in model.factors[locks:]:
        assert np.allclose(over(model, fitted / fitted.sum() - wanted, factor.scope), 0, atol=1e-4)


@few
@given(strategies.networks(max_size=5), GAPS, st.data())
def test_scores_and_row_posteriors_agree_with_enumeration(model, gaps, choices):
    data, target = drawn(model, 12, gaps), choices.draw(st.sampled_from(model.names))
    assert pgm.score(model, data).log_likelihood == pytest.approx(brute_force(model, data)[0], abs=1e-9)
    rows = [{name: state for name, state in row.items() if name != target} for row in findings(data)]
    expected = [enumeration.marginals(model, row)[target] for row in rows]
    assert np.allclose(pgm.row_posteriors(model, data, target).probabilities, expected)


@few
@given(strategies.networks(max_size=5), st.data())
def test_a_sample_follows_the_posterior(model, choices):
    evidence = choices.draw(strategies.findings(model))
    weights = enumeration.joint(model, evidence)
    if not weights.any():
        with pytest.raises(pgm.ImpossibleEvidence):
            pgm.sample(model, 1, evidence)
        return
    found, wanted = np.zeros_like(weights), weights / weights.sum()
    np.add.at(found, tuple(c.codes for c in pgm.sample(model, 20_000, evidence).columns), 1 / 20_000)
    assert not found[wanted == 0].any()
    assert (np.abs(found - wanted) <= 5 * np.sqrt(wanted / 20_000) + 1e-4).all()


def test_a_sample_honours_every_kind_of_finding():
    def share(model, name, evidence):
        return pytest.approx(pgm.sample(model, 50_000, evidence)[name].count("yes") / 50_000, abs=0.01)

    assert share(asia(), "smoke", {"bronc": "yes"}) == 2 / 3
    assert share(asia(), "smoke", {"bronc": pgm.Do("yes")}) == 0.5
    assert share(asia(), "smoke", {"bronc": pgm.RuledOut("no")}) == 2 / 3
    found, weights = {"Vibration": "yes", "LowFlow": "yes"}, {"no": 0.2, "yes": 0.8}
    assert share(pump(), "Noise", {**found, "Noise": pgm.Held(weights)}) == 0.8
    assert share(pump(), "Noise", {**found, "Noise": pgm.Likelihood(weights)}) == 0.92069
    with pytest.raises(pgm.ImpossibleEvidence, match="either = no"):
        share(asia(), "smoke", {"either": "no", "tub": "yes"})


def test_seeds_decide_samples_and_starts():
    assert pgm.sample(asia(), 50, seed=1) == pgm.sample(asia(), 50, seed=1) != pgm.sample(asia(), 50, seed=2)
    data = blanked(pgm.sample(asia(), 300), 0, hidden=["bronc"])
    first, again, other = (pgm.fit(asia(), data, seed=seed).history for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("make", [asia, misconception])
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_a_large_sample_gives_back_the_model(make, gaps):
    result = pgm.fit(emptied(make()), blanked(pgm.sample(make(), 60_000, seed=1), gaps))
    found, wanted = enumeration.joint(result.model), enumeration.joint(make())
    assert np.abs(found / found.sum() - wanted / wanted.sum()).sum() < 0.02


def test_a_hidden_class_is_found_from_empty_tables():
    variables = [pgm.Variable(name, ["0", "1"]) for name in "Cwxyz"]
    tables = [pgm.Factor(["C", name], [[0.9, 0.1], [0.2, 0.8]]) for name in "wxyz"]
    model = pgm.BayesianNetwork(variables, [pgm.Factor(["C"], [0.3, 0.7]), *tables])
    result = pgm.fit(emptied(model), blanked(pgm.sample(model, 20_000), 0, hidden=["C"]))
    assert sorted(result.model.table("C").values) == pytest.approx([0.3, 0.7], abs=0.02)
    assert (result.method, result.converged, result.parameters) == ("EM", True, 9)
    assert result.bic == pytest.approx(result.log_likelihood - 4.5 * np.log(20_000))


def test_tables_that_the_data_says_nothing_of_are_kept():
    result = pgm.fit(asia(), {"smoke": ["yes"] * 3, "lung": ["no"] * 3, "xray": ["?"] * 3}, 0)
    assert result.method == "counting"
    assert np.allclose(result.model.table("lung").values, [[0, 1], [0.01, 0.99]])
    assert result.cases("lung").tolist() == [3, 0]
    assert result.model.table("xray") == asia().table("xray")
    assert "says nothing" in result.notices[0]


@pytest.mark.parametrize("smoke", ["yes", "?"])
def test_deterministic_nodes_start_locked_and_a_row_against_them_is_named(smoke):
    data = {name: ["no", "no"] for name in ("asia", "lung", "either")}
    data |= {"tub": ["no", "yes"], "smoke": ["no", smoke]}
    model = asia()
    model = with_factors(model, [define(model, "either", "deterministic")])
    with pytest.raises(pgm.PgmError, match='Row 2 cannot occur under the locked table of "either"'):
        pgm.fit(model, data)
    assert pgm.score(asia(), data).log_likelihood == -np.inf
    result = pgm.fit(model, data, unlocked=["either"], locked=["tub"])
    assert result.model.table("either").definition is None
    assert result.model.table("tub") == asia().table("tub")
    assert pgm.row_posteriors(asia(), data, "dysp").table()["most probable dysp"] == ["no", "impossible row"]


def test_a_model_too_wide_as_a_whole_is_fitted_row_by_row(monkeypatch):
    data = blanked(pgm.sample(asia(), 30, seed=1), 0.2)
    fitted, posteriors = pgm.fit(asia(), data), pgm.row_posteriors(asia(), data, "lung").probabilities
    monkeypatch.setattr(sweeps, "MEMORY_BUDGET", 0)
    assert pgm.fit(asia(), data).log_likelihood == pytest.approx(fitted.log_likelihood)
    assert np.allclose(pgm.row_posteriors(asia(), data, "lung").probabilities, posteriors)


def test_a_wide_markov_network_is_refused_clearly():
    grid = generators.grid(30, 30)
    with pytest.raises(pgm.PgmError, match="too wide"):
        pgm.sample(grid, 1)
    with pytest.raises(pgm.PgmError, match="too wide"):
        pgm.fit(grid, {variable.name: variable.states[:1] for variable in grid.variables})


def test_progress_can_cancel():
    def cancel(climbing):
        if len(climbing.history) > 1:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        pgm.fit(asia(), {"dysp": ["yes", "no", "no"]}, progress=cancel)


@pytest.mark.parametrize(
    "options", [{"pseudo_count": -1}, {"pseudo_count": np.nan}, {"seed": -1}, {"locked": ["x"]}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(pgm.PgmError):
        pgm.fit(asia(), {"smoke": ["yes"]}, **options)


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared data")
def test_the_worked_example():
    result = pgm.fit(asia(), SHARED / "asia_missing.csv")
    assert result.log_likelihood == pytest.approx(-3906.680, abs=5e-4)
    assert result.cases("tub")[0] == pytest.approx(13.079, abs=1e-3)
    assert result.thin("tub").tolist() == [True, False]
    for name, expected in json.loads((SHARED / "asia_em_expected.json").read_text()).items():
        table = result.model.table(name)
        wanted = np.transpose(expected["table"], [expected["axes"].index(axis) for axis in table.scope])
        assert np.allclose(table.values, wanted, rtol=0, atol=1e-6)


def test_the_command_line(tmp_path, capsys):
    model, data, out = (str(tmp_path / name) for name in ("asia.pgm.json", "cases.csv", "out.bif"))
    pgm.save(asia(), model)
    Path(data).write_text("id;Smoker;lung\n1;yes;no\n2;Y;no\n3;no;no\n4;n/a;no\n")
    command = ["fit", model, data, out, "--column", "Smoker", "smoke", "--pseudo-count", "0"]
    assert main(command) == 1
    assert 'cases.csv, row 3: "Y" is no state of "smoke"' in capsys.readouterr().err
    assert not Path(out).exists()
    assert main([*command, "--value", "smoke", "Y", "yes", "--missing", "n/a"]) == 0
    printed = capsys.readouterr()
    assert "Fitted 2 tables to 4 rows by EM" in printed.out
    assert 'not used: "id"' in printed.err
    assert pgm.load(out).table("smoke").values == pytest.approx([2 / 3, 1 / 3], abs=1e-5)
    assert main(["fit", model, data, data]) == 1
    assert "would overwrite the data" in capsys.readouterr().err
