"""Working on the canvas all day: keys, the clipboard, arranging, notes, themes and touch."""

import time
from itertools import combinations, count

import pytest
from playwright.sync_api import expect

import pgm_engine as pgm
from tests.pump import CAUSED, PRIORS


def overlapping(editor):
    boxes = {name: editor.box(name) for name in editor.names()}
    return [
        (a, b)
        for (a, p), (b, q) in combinations(boxes.items(), 2)
        if all(abs(p[at] - q[at]) < (p[size] + q[size]) / 2 for at, size in (("x", "width"), ("y", "height")))
    ]


def test_the_pump_model_is_built_from_nothing_by_keyboard_alone(editor):
    keys = editor.keyboard
    editor.button("Bayesian network").press("Enter")
    editor.settle()
    for name, prior in PRIORS.items():
        keys.type(f"n{name}\nt{prior}\t=\n")
        editor.press("Escape")
    for name, (leak, weights) in CAUSED.items():
        keys.type(f"n{name}\np{', '.join(weights)}\n")
        keys.type("ot" + "".join(f"{number}\n" for number in (*weights.values(), leak)))
        editor.press("Escape")
    editor.press("l")
    assert overlapping(editor) == []

    for name in ("Vibration", "LowFlow"):
        keys.type(f"/{name}\n1")
    expect(editor.page.locator("#weight")).to_contain_text("P(evidence) = 0.05482")
    model = editor.model()
    posterior = pgm.Inference(model).posterior({"Vibration": "yes", "LowFlow": "yes"})
    found = [posterior[name]["yes"] for name in ("Bearing", "Clog", "Cavitation")]
    assert found == pytest.approx([0.293607, 0.481868, 0.789865], abs=1e-6)
    assert all(isinstance(model.table(name).definition, pgm.NoisyMax) for name in CAUSED)


def test_subgraphs_are_duplicated_and_pasted_into_another_model_with_their_tables(editor):
    editor.select("smoke", "lung").press("Control+c", "Control+d")
    assert editor.selected() == ["smoke2", "lung2"]
    assert editor.model().table("lung2").values.tolist() == [[0.1, 0.9], [0.01, 0.99]]
    editor.until(lambda: overlapping(editor) == [])  # once the view has flown to them
    editor.menu("File", "Sprinkler").press("Control+v", "f")
    assert editor.bars("lung") == ["5.5%", "94.5%"]


def test_an_arc_is_reversed_from_the_context_menu_and_the_marginals_stay(editor):
    editor.click(editor.between("smoke", "bronc"), button="right")
    editor.page.get_by_role("menuitem", name="Reverse the arc").click()
    assert ("bronc", "smoke") in editor.settle().edges()
    assert editor.bars("dysp")[0] == "43.6%"


def test_aligning_distributing_and_automatic_layout_are_one_step_each(editor):
    original = editor.model()
    editor.select("asia", "lung", "dysp").push("Align left edges")
    assert {editor.box(name)["at"]["x"] for name in ("asia", "lung", "dysp")} == {0}
    editor.push("Distribute down")
    assert editor.box("lung")["at"]["y"] == 210
    editor.push("Automatic layout (L)")
    assert overlapping(editor) == []
    assert editor.press("Control+z", "Control+z", "Control+z").model() == original


def test_find_flies_to_a_node_of_a_generated_model(editor):
    editor.menu("File", "Generate a model…")
    editor.fill("Steps", "100")
    assert len(editor.names()) == 200
    assert "Y77" not in editor.texts()
    editor.fill("Find a node", "y77")
    editor.until(lambda: "Y77" in editor.texts() and editor.box("Y77")["zoom"] == 1)
    assert editor.selected() == ["Y77"]


def test_notes_colours_descriptions_compact_nodes_and_the_dark_theme_survive_a_reload(editor):
    editor.click((820, 150), button="right")
    editor.page.get_by_role("menuitem", name="Add a note").click()
    editor.keyboard.type("Ask about travel\n")
    editor.settle().select("asia").push("Green").fill("Label", "Visit to Asia")
    editor.page.get_by_label("Description").fill("In the last year")
    editor.menu("Overlays", "Compact nodes").menu("Overlays", "Dark theme")
    editor.page.reload()
    assert {"Ask about travel", "Visit to Asia"} <= set(editor.settle().texts())
    assert editor.bars("lung") == []
    expect(editor.page.locator("html")).to_have_attribute("data-theme", "dark")
    asia = editor.model().variable("asia")
    assert (asia.color, asia.description) == ("#009e73", "In the last year")


def test_a_long_name_and_a_hundred_states_stay_legible(editor, tmp_path):
    states = [f"level {index}" for index in range(100)]
    wide = pgm.Variable("A name that goes on for a good deal longer than most do", states)
    pgm.save(pgm.MarkovNetwork([wide]), tmp_path / "wide.pgm.json")
    editor.open(tmp_path / "wide.pgm.json")
    assert editor.box(wide.name)["zoom"] > 0.8
    assert set(states) <= set(editor.texts())
    assert wide.name in " ".join(editor.texts())


def test_the_shortcut_sheet_opens_and_closes(editor):
    editor.press("?")
    expect(editor.page.get_by_role("dialog")).to_contain_text("Reverse the arc")
    editor.press("Escape")
    expect(editor.page.get_by_role("dialog")).to_be_hidden()


def test_drawing_by_touch_on_a_dense_screen(visit):
    editor = visit(has_touch=True, device_scale_factor=2)
    assert editor.page.evaluate("paint.width / paint.clientWidth") == 2
    editor.page.touchscreen.tap(*editor.state("xray", 0))
    assert editor.settle().bars("lung")[0] == "48.9%"

    screen, clock = editor.page.context.new_cdp_session(editor.page), count(time.time(), 0.05)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y} for x, y in points]
        screen.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers, "timestamp": next(clock)}
        )

    for _ in range(2):
        touch("touchStart", (820, 560))
        touch("touchEnd")
    editor.keyboard.type("cough\n")
    touch("touchStart", editor.settle().rim("bronc"))
    touch("touchMove", editor.header("cough"))
    touch("touchEnd")
    assert ("bronc", "cough") in editor.settle().edges()
