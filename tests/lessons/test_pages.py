"""Every Learn page stands up to any clicks and edits, on odd models too."""

import random

import pytest

import pgm_engine as pgm
from pgm_engine import generators
from pgm_engine.examples import asia, burglary, misconception
from tests.lessons.pages import Visit
from webapp.pages import pages_under

PAGES = [page.name for page in pages_under("Learn")]


def odd():
    """Unconnected parts, a variable of one state, one that no factor covers, and a constant."""
    variables = [pgm.Variable("<b>", ["x"]), *(pgm.Variable(name, ["0", "1"]) for name in "PQRS")]
    tables = {("<b>", "P"): [[1, 0]], ("Q", "R"): [[1, 2], [0, 4]], ("R", "Q"): [[1, 1], [2, 1]], (): 3}
    return pgm.MarkovNetwork(variables, [pgm.Factor(scope, values) for scope, values in tables.items()])


def act(visit, chance):
    model, roll = visit.state.model, chance.random()
    variable = chance.choice(model.variables) if model.variables else None
    if roll < 0.5 and visit.commands():
        visit.send(**chance.choice(visit.commands()))
    elif roll < 0.8 and visit.scene.nodes:
        visit.send("Select", keys=[chance.choice([*visit.scene.nodes])])
    elif roll < 0.9 and variable:
        visit.send("Observe", key=variable.key, state=chance.choice(variable.states))
    elif roll < 0.96 and variable:
        visit.send("Delete", keys=[variable.key])
    else:
        visit.send("Undo")


@pytest.mark.parametrize("page", PAGES)
def test_a_page_survives_any_clicks_and_edits(page):
    for seed, make in enumerate([asia, burglary, misconception, odd, pgm.BayesianNetwork]):
        visit, chance = Visit(make(), page), random.Random(seed)
        for _ in range(25 if visit.state.model.variables else 3):
            act(visit, chance)
        assert "<b>" not in visit.svg()


def test_a_wide_model_gets_the_graphs_answers_and_plain_refusals():
    model = generators.grid(30, 30)
    visit = Visit(model, "independence").click(model.names[0], model.names[-1])
    assert "Not separated" in visit.text
    assert "too wide" in visit.text
    for page in "probabilities", "messages", "factorising", "converting":
        assert "the limit is" in visit.send("ShowPage", page=page).text


def test_the_joint_of_a_selection_is_offered_past_the_limit():
    visit = Visit(generators.chain(20), "probabilities")
    assert "1,048,576 rows; the limit is 65,536" in visit.text
    assert "Show the joint of a selection" in visit.text
    visit.send("Choose", field="topic", value="selection")
    visit.send("Select", keys=[v.key for v in visit.state.model.variables[:2]])
    assert visit.sight.outcome.result.marginal.shape == (2, 2)


def test_a_click_after_the_engines_steps_keeps_them():
    visit = Visit(asia(), "building").send("Step", by=3, last=16)
    first, second, *_, last = visit.sight.outcome.result.tree.order
    assert visit.click(first, last).sight.outcome.result.tree.order[:3] == (first, second, last)


def test_a_typed_table_is_tested_against_the_drawing():
    rows = [f"{a} {b} {c} {d} {1 + (a == c)}" for a, b, c, d in (f"{row:04b}" for row in range(16))]
    visit = Visit(misconception(), "factorising").send("Choose", field="source", value="table")
    visit.send("Choose", field="text", value="\n".join(["a b c d weight", *rows]))
    assert "The drawn graph claims A ⊥ C | B, D, which is false." in visit.text
    assert [entry.text for entry in visit.scene.legend] == ["Needed, but not drawn", "Drawn, but not needed"]


def test_the_five_views_share_one_selection():
    def lit():
        return {visit.scene.nodes[key].name for key in visit.scene.accents}

    visit = Visit(asia(), "structure").click("xray").send("SetView", setting="kind", value="junction-tree")
    assert lit() == {"either, xray"}
    visit.send("Select", keys=[*visit.scene.accents])
    for kind in "network", "moral", "triangulated", "factor-graph":
        visit.send("SetView", setting="kind", value=kind)
        assert lit() == {"either", "xray"}
    assert "asia, smoke, tub, lung, bronc, either, xray, dysp" in visit.text


def test_the_pages_take_every_kind_of_finding():
    evidence = {"bronc": pgm.Do("yes"), "xray": pgm.Held({"yes": 0.8, "no": 0.2}), "asia": pgm.RuledOut("no")}
    visit = Visit(asia(), "probabilities", evidence).click("smoke")
    expected = f"{visit.sight.answer.results.posterior['smoke']['yes']:.6f}"
    for topic in "bayes", "selection":
        assert expected in visit.send("Choose", field="topic", value=topic).text
    assert "do(bronc)" in visit.send("ShowPage", page="messages").text
    assert visit.send("Step", by=16, last=16).text.count(expected) == 2
