"""The analyses on the pump and Asia, and at their edges."""

import csv
from dataclasses import replace

import pytest

import pgm_engine as pgm
from pgm_engine import generators
from pgm_engine.analysis.sensitivity import WHOLE_RANGE
from pgm_engine.examples import asia
from tests.pump import pump

S1 = {"Vibration": "yes", "LowFlow": "yes"}
S4 = S1 | {"OilDebris": "yes", "FilterDP": "no"}


def near(expected, within=1e-6):
    return pytest.approx(expected, abs=within)


@pytest.fixture(scope="module")
def engine():
    return pgm.Inference(pump())


def pair(*rows, prior=0.5, name="A"):
    variables = [pgm.Variable(each, ["y", "n"]) for each in (name, "B")]
    return pgm.BayesianNetwork(
        variables, [pgm.Factor([name], [prior, 1 - prior]), pgm.Factor([name, "B"], rows)]
    )


def test_a_likelihood_is_not_a_held_distribution(engine):
    weights = {"no": 0.2, "yes": 0.8}
    scenarios = [
        pgm.Scenario(kind.__name__, S1 | {"Noise": kind(weights)}) for kind in (pgm.Likelihood, pgm.Held)
    ]
    compared = pgm.compare_scenarios(engine, ["Noise", "Bearing", "Clog", "Cavitation"], scenarios)
    assert [series.values for series in compared.chart().series] == [
        near((0.920690, 0.276714, 0.472257, 0.849145)),
        near((0.8, 0.288235, 0.478812, 0.808714)),
    ]


def test_doing_is_not_seeing():
    scenarios = [pgm.Scenario("see", {"bronc": "yes"}), pgm.Scenario("do", {"bronc": pgm.Do("yes")})]
    compared = pgm.compare_scenarios(pgm.Inference(replace(asia(), scenarios=scenarios)), ["smoke", "dysp"])
    assert [s.values for s in compared.chart().series] == [near((0.666667, 0.807967)), near((0.5, 0.806483))]


def test_the_pumps_explanation_ranking_and_evidence(engine):
    best = pgm.best_explanation(engine, S1)
    assert [name for name, state in best.assignment.items() if state == "yes"] == [
        "LowTank",
        "Cavitation",
        "Noise",
    ]
    assert best.probability == near(0.159246)
    ranking = pgm.value_of_information(engine, "Bearing", S1)
    assert list(ranking)[:4] == ["OilDebris", "Hot", "Cavitation", "Overdue"]
    assert list(ranking.values())[:4] == near([0.568330, 0.296262, 0.242548, 0.106824])
    assert pgm.finding_impacts(engine, "Bearing", "yes", S4).without == near(
        {"Vibration": 0.688830, "LowFlow": 0.954224, "OilDebris": 0.201278, "FilterDP": 0.903786}
    )
    odd = {"Vibration": "no", "OilDebris": "yes", "Hot": "no", "Noise": "yes"}
    assert [pgm.conflict(engine, S4), pgm.conflict(engine, odd)] == near([-1.756, 1.626], 5e-4)


def test_the_pumps_tornado(engine):
    found = pgm.sensitivity(engine, "Bearing", "yes", S1)
    swings = {swing.parameter.name: swing[1:] for swing in found.tornado()}
    assert next(iter(swings.items())) == (
        "Cavitation = yes → Vibration = yes",
        near((0.48, 0.72, 0.334681, 0.261946)),
    )
    assert swings["Bearing = yes → Vibration = yes"] == near((0.68, 1, 0.262815, 0.318715))
    assert not any("Puddle" in name for name in swings)
    prior = found.parameter({"LowTank": "yes"})
    assert (prior.value_for(0.2), prior.value_for(0.9)) == (near(0.3130, 5e-5), None)
    assert found.parameter({"Vibration": "yes"}).name == "Leak → Vibration = yes"
    assert found.parameter({"Vibration": "yes", "Cavitation": "yes"}).value == 0.6


def test_a_zero_has_its_exact_curve_even_if_the_target_is_impossible():
    found = pgm.sensitivity(pgm.Inference(pair([0, 1], [0.5, 0.5])), "A", "y", {"B": "y"})
    zero = found.parameter({"A": "y", "B": "y"})
    assert (found.probability, zero.derivative, zero.target_at(0.25)) == near((0, 2, 1 / 3), 1e-13)
    assert [swing.parameter.name for swing in found.tornado(WHOLE_RANGE)] == [zero.name]


def test_zeros_stay_exact_beside_evidence_that_is_nearly_impossible():
    found = pgm.sensitivity(pgm.Inference(pair([0, 1], [1e-80, 1])), "A", "y", {"B": "y"})
    assert found.parameter({"A": "y", "B": "y"}).target_at(1e-80) == near(0.5, 1e-12)
    assert found.parameter({"A": "y"}).target_at(0.9) == near(0, 1e-12)


def test_hundreds_of_opposed_findings_do_not_underflow():
    children = [f"C{i}" for i in range(400)]
    tables = [pgm.Factor(["A", child], [[0.99, 0.01], [0.01, 0.99]]) for child in children]
    model = pgm.BayesianNetwork(
        [pgm.Variable(n, ["y", "n"]) for n in ["A", *children]], [pgm.Factor(["A"], [0.3, 0.7]), *tables]
    )
    evidence = {child: "yn"[i >= 200] for i, child in enumerate(children)}
    impacts = pgm.finding_impacts(pgm.Inference(model), "A", "y", evidence)
    assert (impacts.probability, impacts.without["C0"]) == near((0.3, 0.003 / (0.003 + 0.693)), 1e-9)
    assert pgm.sensitivity(pgm.Inference(model), "A", "y", evidence).parameter({"A": "y"}).derivative == near(
        1
    )


@pytest.mark.parametrize(
    ("evidence", "message", "zeros"),
    [
        ({"either": "no", "smoke": "no", "tub": "yes"}, "either = no and tub = yes cannot both", 2),
        ({"either": "no", "tub": pgm.Do("yes")}, "either = no and do(tub = yes) cannot both", 2),
        ({"either": pgm.RuledOut("yes"), "tub": "yes"}, "either ≠ yes and tub = yes cannot both", 2),
        ({"either": "no", "tub": pgm.Held({"yes": 0.1, "no": 0.9})}, "either = no and tub held at", 2),
        (
            {"either": pgm.Held({"yes": 0.1, "no": 0.9}), "tub": pgm.Held({"yes": 0.5, "no": 0.5})},
            "held at",
            0,
        ),
    ],
)
def test_a_clash_names_the_findings_as_they_were_given(evidence, message, zeros):
    found = pgm.clash(pgm.Inference(asia()), evidence)
    assert message in found.message
    assert (set(found.findings), len(found.zeros)) == ({"either", "tub"}, zeros)


def test_a_model_too_wide_is_refused_and_never_approximated():
    engine = pgm.Inference(generators.grid(4, 4), memory_budget=0)
    state = engine.model.variables[0].states[0]
    seen = {"X1_1": state}
    for ask in (
        lambda: pgm.value_of_information(engine, "X2_2", seen),
        lambda: pgm.sensitivity(engine, "X2_2", state, seen),
        lambda: pgm.finding_impacts(engine, "X2_2", state, seen),
        lambda: pgm.conflict(engine, seen),
        lambda: pgm.best_explanation(engine, seen),
        lambda: pgm.joint_posterior(engine, ["X2_2", "X4_4"], seen),
    ):
        with pytest.raises(pgm.PgmError, match="too wide"):
            ask()
    compared = pgm.compare_scenarios(engine, ["X2_2"], [pgm.Scenario("Seen", seen)])
    assert compared.listing().header[-1] == "Seen (approximate)"


def test_every_result_saves_as_numbers_and_as_a_picture(tmp_path):
    name = "=<b>A</b>"
    engine = pgm.Inference(pair([0.9, 0.1], [0.3, 0.7], prior=0.2, name=name))
    for result, number in [
        (pgm.joint_posterior(engine, [name, "B"]), 0.18),
        (pgm.sensitivity(engine, name, "y").tornado(), 0.24),
        (pgm.value_of_information(engine, "B"), pgm.mutual_information(engine, [name], ["B"])),
        (pgm.best_explanation(engine), 0.8),
        (pgm.compare_scenarios(engine, [name], [pgm.Scenario("S", {"B": "y"})]), 3 / 7),
        (pgm.finding_impacts(engine, "B", "y", {name: "y"}), 0.42),
    ]:
        pgm.save_result(result, tmp_path / "result.csv")
        with (tmp_path / "result.csv").open(encoding="utf-8-sig") as file:
            cells = [cell for row in csv.reader(file, quoting=csv.QUOTE_NONNUMERIC) for cell in row]
        assert near(number) in cells
        assert not any(str(cell).startswith("=") for cell in cells)
        pgm.save_result(result, tmp_path / "result.svg")
        assert "=&lt;b&gt;A&lt;/b&gt;" in (tmp_path / "result.svg").read_text(encoding="utf-8")
    with pytest.raises(pgm.PgmError, match="must end in"):
        pgm.save_result(result, tmp_path / "result.xls")


def test_a_held_variable_keeps_its_distribution_while_a_parameter_varies():
    engine, held = pgm.Inference(asia()), {"xray": pgm.Held({"yes": 0.8, "no": 0.2})}
    smoking = pgm.sensitivity(engine, "lung", "yes", held).parameter({"smoke": "yes"})
    factors = [
        pgm.Factor(f.scope, [x := smoking.value_for(0.5), 1 - x]) if f.scope == ("smoke",) else f
        for f in engine.model.factors
    ]
    edited = pgm.Inference(pgm.BayesianNetwork(engine.model.variables, factors))
    assert edited.posterior(held)["lung"]["yes"] == pytest.approx(0.5, abs=1e-9)
    assert smoking.value_for(0.9) is None
    assert not pgm.sensitivity(engine, "xray", "yes", held).tornado()
    with pytest.raises(pgm.PgmError, match="both held"):
        pgm.sensitivity(engine, "lung", "yes", held | {"dysp": held["xray"]})
