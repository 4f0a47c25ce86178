"""Findings and scenarios through edits, files, storage and pictures."""

from dataclasses import replace

import pytest

import pgm_engine as pgm
from pgm_engine import formats, generators
from pgm_engine.examples import asia
from pgm_engine.formats import FORMATS
from pgm_engine.model.edits.variables import remove_variables, rename_variables, set_states
from webapp.commands import perform
from webapp.commands.state import State
from webapp.document import document_of
from webapp.history import started
from webapp.storage.parts import assembled, difference, encoded
from webapp.tab import Tab

FINDINGS = {
    "asia": "yes",
    "smoke": pgm.RuledOut("no"),
    "bronc": pgm.Do("yes"),
    "xray": pgm.Likelihood({"yes": 0.8, "no": 0.2}),
    "dysp": pgm.Held({"yes": 0.25, "no": 0.75}),
}
MODEL = replace(asia(), scenarios=[pgm.Scenario("Every kind", FINDINGS), pgm.Scenario("None", {})])


def performed(*commands):
    state = State(started(document_of(MODEL, FINDINGS)), Tab(), "tab", str)
    for command in commands:
        state = perform(state, command)
    return state


def key(name):
    return MODEL.variable(name).key


def weighed(kind, typed):
    return performed(
        {"type": "Weigh", "key": key("tub"), "kind": kind, "states": ["yes", "no"], "fields": typed}
    )


def test_the_native_file_and_the_database_keep_them():
    assert formats.read(formats.write(MODEL, "native").text.encode(), "m.pgm.json").model == MODEL
    document = document_of(MODEL, FINDINGS)
    assert assembled({k: encoded(part) for k, part in difference(None, document).written.items()}) == document


@pytest.mark.parametrize("name", [each.name for each in FORMATS if each.writable and each.name != "native"])
def test_other_formats_say_that_they_drop_scenarios(name):
    assert any("scenarios" in notice for notice in formats.write(MODEL, name).notices)


def test_a_rename_or_a_deletion_carries_through():
    model = remove_variables(rename_variables(MODEL, {"asia": "xray", "xray": "asia"}), ["smoke", "dysp"])
    assert model.scenarios[0].findings == {"xray": "yes", "bronc": pgm.Do("yes"), "asia": FINDINGS["xray"]}
    renames = [
        {"type": "RenameState", "key": key(n), "state": s, "value": s[0]}
        for n in FINDINGS
        for s in ("yes", "no")
    ]
    state = performed(*renames)
    assert state.document.evidence == state.model.scenarios[0].findings
    assert list(state.document.evidence.values()) == [
        "y",
        pgm.RuledOut("n"),
        pgm.Do("y"),
        pgm.Likelihood({"y": 0.8, "n": 0.2}),
        pgm.Held({"y": 0.25, "n": 0.75}),
    ]
    state = performed(*({"type": "RemoveState", "key": key(name), "state": "yes"} for name in FINDINGS))
    assert state.document.evidence == state.model.scenarios[0].findings
    assert state.document.evidence == {"xray": pgm.Likelihood({"no": 0.2}), "dysp": pgm.Held({"no": 1})}
    assert set_states(MODEL, "smoke", ["no", "yes"], [1, 0]).scenarios == MODEL.scenarios


@pytest.mark.parametrize(
    ("findings", "message"),
    [
        ({"nobody": "yes"}, 'scenario "S": The model has no variable'),
        ({"asia": pgm.Do("maybe")}, "has no state"),
        ({"asia": pgm.RuledOut("yes", "no")}, "Not every state"),
        ({"asia": 0}, "states are text"),
    ],
)
def test_a_scenario_must_fit_its_model(findings, message):
    with pytest.raises(pgm.PgmError, match=message):
        replace(MODEL, scenarios=[pgm.Scenario("S", findings)])


def test_a_markov_network_has_no_do():
    grid = generators.grid(2, 2)
    with pytest.raises(pgm.PgmError, match="no arcs to cut"):
        pgm.value_of_information(pgm.Inference(grid), "X2_2", {"X1_1": pgm.Do(grid.variables[0].states[0])})


@pytest.mark.parametrize("typed", [["80%", "20%"], ["80", "20"], ["0,8", ""], ["", "1/5"], ["80%", "20"]])
def test_a_distribution_is_held_as_people_type_it(typed):
    assert weighed("held", typed).document.evidence["tub"].weights == pytest.approx({"yes": 0.8, "no": 0.2})


@pytest.mark.parametrize(
    ("kind", "typed", "message"),
    [
        ("held", ["80", "30"], "sum to 110%"),
        ("held", ["", ""], "sum to 0%"),
        ("likelihood", ["1", ""], 'for "no" too'),
        ("likelihood", ["0", "0"], "at least one above 0"),
        ("likelihood", ["-1", "2"], "negative"),
    ],
)
def test_numbers_that_make_no_finding_are_refused(kind, typed, message):
    state = weighed(kind, typed)
    assert message in state.notices[0].text
    assert state.document.evidence == FINDINGS


def test_saving_switching_updating_and_undoing():
    state = performed(
        {"type": "ApplyScenario", "value": "None"},
        {"type": "Observe", "key": key("tub"), "state": "no"},
        {"type": "SaveScenario", "value": " Healthy "},
        {"type": "UpdateScenario", "name": "None"},
        {"type": "RenameScenario", "name": "None", "value": "Healthy"},
        {"type": "DeleteScenario", "name": "Every kind"},
        {"type": "Undo"},
    )
    assert [notice.text for notice in state.notices] == ['There is already a scenario named "Healthy".']
    assert state.model.scenarios == (
        MODEL.scenarios[0],
        *(pgm.Scenario(n, {"tub": "no"}) for n in ("None", "Healthy")),
    )


@pytest.mark.parametrize("view", ["network", "factor-graph"])
def test_a_figure_shows_each_kind_and_the_cut(tmp_path, view):
    pgm.render(MODEL, tmp_path / "asia.svg", evidence=FINDINGS, view=view)
    picture = (tmp_path / "asia.svg").read_text(encoding="utf-8")
    for text in ">do(yes)<", ">not no<", ">likelihood<", ">held<", ">25.0%<", "Cut by do()":
        assert text in picture
    assert picture.count("stroke-dasharray") == 2  # smoke → bronc, and the legend's sample
