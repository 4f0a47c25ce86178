"""What comes back from each writer, and what each says it left out."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import pgm_engine as pgm
from pgm_engine import examples, formats
from pgm_engine.formats.naming import IDENTIFIER, NameRule, mapped
from pgm_engine.model.tables import normalised
from tests.enumeration import joint
from tests.formats.models import NAMES, TEXTS, garden, pump, read, reopened, tricky_chain
from tests.strategies import bayesian_networks, networks

LOSSLESS = ["native", "bif", "xmlbif", "net", "xdsl"]


@st.composite
def annotated_networks(draw):
    model = draw(bayesian_networks(NAMES, max_size=4))
    variables = []
    for index, variable in enumerate(model.variables):
        label = draw(TEXTS.filter(lambda text, name=variable.name: text != name))
        position = draw(st.none() | st.tuples(st.just(7 * index - 9), st.integers(-999, 999)))
        variables.append(replace(variable, label=label, description=draw(TEXTS), position=position))
    return replace(model, variables=variables, name="m" + draw(NAMES) + "m", description=draw(TEXTS))


@settings(max_examples=80)
@given(annotated_networks())
def test_awkward_models_come_back_the_same(model):
    for name in LOSSLESS:
        back = reopened(model, name)
        assert (back.variables, back.factors) == (model.variables, model.factors), name
        if name != "net" or '"' not in model.name + model.description:
            assert back == model, name


@pytest.mark.parametrize("name", LOSSLESS)
def test_every_tricky_name_comes_back(name):
    assert reopened(tricky_chain(), name) == tricky_chain()


@settings(max_examples=60)
@given(networks(NAMES, max_size=5))
def test_either_kind_through_native_uai_dagitty_and_dot(model):
    assert reopened(model, "native") == replace(model, name="model")
    numbered = reopened(model, "uai")
    assert type(numbered) is type(model)
    assert np.array_equal(joint(numbered), joint(model))

    graph = reopened(model, "dagitty")
    renamed = dict(zip(model.names, graph.names, strict=True))
    assert type(graph) is type(model)
    assert set(graph.edges) == {(renamed[a], renamed[b]) for a, b in model.edges}
    assert all(old == new or "\\" in old or old == "graph" for old, new in renamed.items())

    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*"', "S", formats.write(model, "dot").text).split("\n")
    edge = "  S -> S;" if isinstance(model, pgm.BayesianNetwork) else "  S -- S;"
    assert outside_strings[1:] == ["  S [label=S];"] * len(model.names) + [edge] * len(model.edges) + [
        "}",
        "",
    ]


@given(st.lists(NAMES, unique=True))
def test_mapped_names_are_valid_and_distinct(names):
    result = mapped(names, NameRule(IDENTIFIER.pattern, ignore_case=True), "x")
    assert all(map(IDENTIFIER.allows, result))
    assert len({name.lower() for name in result}) == len(names)


@pytest.mark.parametrize("name", LOSSLESS)
def test_wet_road(name):
    model = pgm.BayesianNetwork(
        [pgm.Variable("wet road", ["[0,5)", "[5,9]"])], [pgm.Factor(["wet road"], [5e-324, 1])], "m"
    )
    assert reopened(model, name) == model
    exported = formats.write(model, name)
    assert any('"wet road" as "wet_road"' in notice for notice in exported.notices) == (
        name in ("bif", "net", "xdsl")
    )
    assert "wet road" in exported.text


@pytest.mark.parametrize("name", [*LOSSLESS, "uai", "dagitty"])
def test_an_empty_model(name):
    assert reopened(pgm.BayesianNetwork(name="model"), name) == pgm.BayesianNetwork(name="model")


def without_drafts(model):
    return replace(model, factors=[replace(factor, draft=None) for factor in model.factors])


def test_xdsl_keeps_definitions_colours_notes_and_order():
    assert reopened(pump(), "xdsl") == without_drafts(pump())


@settings(max_examples=30)
@given(st.permutations(range(3)), st.integers(0, 3), st.integers(0, 2**32))
def test_any_noisy_max_through_xdsl(levels, off, seed):
    random = np.random.default_rng(seed)
    effect = normalised(random.random((4, 3)))
    effect[off] = np.eye(3)[levels[0]]
    definition = pgm.NoisyMax([effect], normalised(random.random(3)), levels, [off])
    model = pgm.BayesianNetwork(
        [pgm.Variable("A", list("abcd")), pgm.Variable("B", list("xyz")), pgm.Variable("C", list("uv"))],
        [
            pgm.Factor(["A"], [0.1, 0.2, 0.3, 0.4]),
            pgm.Factor(["A", "B"], definition.table((4, 3)), definition),
            pgm.Factor(["B", "C"], normalised(random.random((3, 2)))),
        ],
        "m",
    )
    assert reopened(model, "xdsl") == model
    # What another tool sees, which knows nothing of our properties, is the same distribution.
    foreign = read(re.sub("<property .*", "", formats.write(model, "xdsl").text), "xdsl").model
    order = [foreign.variable("B").index(state) for state in "xyz"]
    assert joint(foreign)[:, order] == pytest.approx(joint(model))


def test_xdsl_follows_the_rules_of_genie():
    root = ElementTree.fromstring(formats.write(pump(), "xdsl").text)
    declared = []
    for node in root.find("nodes"):
        assert set(node.findtext("parents", "").split()) <= set(declared)
        declared.append(node.get("id"))
    assert all(IDENTIFIER.allows(element.get("id")) for element in root.iterfind(".//*[@id]"))
    assert all(number.isdecimal() for box in root.iter("position") for number in box.text.split())
    bearing = root.find("nodes/noisymax[@id='Bearing']")
    assert [state.get("id") for state in bearing.iter("state")] == ["yes", "no"]
    assert bearing.findtext("strengths") == "1 0 0 2 1"
    assert bearing.findtext("parameters") == "0.75 0.25 0.0 1.0 0.5 0.5 0.875 0.125 0.0 1.0 0.25 0.75"


def test_edits_in_another_tool_win_over_the_kept_originals():
    text = formats.write(pump(), "xdsl").text.replace('<state id="low"', '<state id="empty"')
    text = text.replace("<name>fluid état", "<name>Oil").replace("0.5 0.5 0.5 0.5", "0.5 0.5 0.1 0.9")
    model = read(
        re.sub("<resultingstates>yes no yes yes", "<resultingstates>no no yes yes", text), "xdsl"
    ).model
    assert model.variable("fluid état").states == ("empty", "ok", "s0_5")
    assert model.variable("fluid état").label == "Oil"
    assert not model.table("Unfilled").placeholder
    assert model.table("Either").definition == pgm.Deterministic()


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("native", []),
        ("bif", ['as "fluid_etat"', "the notes.", "plain table", "as typed"]),
        ("xmlbif", ["the notes.", "plain table", "as typed"]),
        ("net", ["colours and notes", "plain table", "as typed"]),
        ("xdsl", ["strongest to absent", "as typed"]),
        ("uai", ["no names", "labels, descriptions, positions", "not filled in", "as typed"]),
        ("dagitty", ["structure only", "labels"]),
        ("dot", ["structure only", "the notes."]),
        ("pgmpy", ["labels", "plain table", "as typed"]),
        ("pyagrum", ["labels", "plain table", "as typed"]),
    ],
)
def test_a_writer_tells_what_it_cannot_keep(name, told):
    notices = " ".join(formats.write(pump(), name).notices)
    assert [words for words in told if words in notices] == told
    assert bool(notices) == bool(told)


def test_positions_in_dagitty_and_dot():
    assert [v.position for v in reopened(garden(), "dagitty").variables] == [(100, 50), (300, 50), (200, 200)]
    assert (
        '"Lawn" [label="The lawn", tooltip="Seen at dawn.", pos="200,-200"];'
        in formats.write(garden(), "dot").text
    )


@pytest.mark.parametrize(
    "format", [f for f in formats.FORMATS if f.writable and f.directed_only], ids=lambda f: f.name
)
def test_a_markov_network_in_a_directed_format(format):
    with pytest.raises(pgm.PgmError, match=f"{format.title} holds only Bayesian networks"):
        formats.write(examples.misconception(), format.name)


def test_a_file_past_the_limits_is_told(monkeypatch):
    monkeypatch.setattr("pgm_engine.formats.files.MAX_FILE_BYTES", 100)
    assert "may pass the limits" in formats.write(garden(), "native").notices[0]
