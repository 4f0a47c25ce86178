"""The main job, from an empty canvas to an exported picture."""

from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

import pgm_engine as pgm


def svg_texts(download):
    return [text.strip() for text in ElementTree.parse(download.path()).getroot().itertext() if text.strip()]


def test_a_bayesian_network_is_drawn_filled_in_observed_and_exported(editor):
    editor.push("Bayesian network")
    expect(editor.page.get_by_text("Double-click to add a node")).to_be_visible()
    editor.add("Rain", 300, 200).add("Wet", 500, 450)
    assert "no table yet" in editor.texts("Wet")
    editor.connect("Rain", "Wet")
    assert editor.edges() == {("Rain", "Wet")}

    editor.select("Rain").enter("20%", "4/5")
    editor.select("Wet").enter("0.9", "0,1", "0.3", "=")
    assert editor.bars("Wet") == ["42.0%", "58.0%"]
    assert "no table yet" not in editor.texts()

    editor.observe("Wet", 0)
    assert editor.bars("Rain") == ["42.9%", "57.1%"]
    expect(editor.page.locator("#weight")).to_have_text("P(evidence) = 0.42")
    titles = {text["text"]: text["color"] for text in editor.painted()}
    assert titles["Wet"] != titles["Rain"]

    assert {"Rain", "42.9%", "Given Wet = yes"} <= set(svg_texts(editor.download("SVG")))
    assert min(Image.open(editor.download("PNG").path()).size) > 300
    saved = editor.download("Download")
    assert saved.suggested_filename == "Untitled.pgm.json"
    model = pgm.formats.read(saved.path().read_bytes(), saved.suggested_filename).model
    assert model.table("Wet").values.tolist() == [[0.9, 0.1], [0.3, 0.7]]

    editor.press("Escape").observe("Wet", 0)
    assert editor.bars("Rain") == ["20.0%", "80.0%"]


def test_the_misconception_network_is_drawn_filled_in_observed_and_exported(editor):
    editor.push("Markov network")
    for name, point in {"A": (200, 200), "B": (650, 200), "C": (650, 520), "D": (200, 520)}.items():
        editor.add(name, *point)
    factors = {"AB": (30, 5, 1, 10), "BC": (100, 1, 1, 100), "CD": (1, 100, 100, 1), "DA": (100, 1, 1, 100)}
    for (a, b), weights in factors.items():
        editor.connect(a, b).click(editor.between(a, b)).enter(*weights)

    expect(editor.page.locator("#weight")).to_have_text("Z = 7,201,840")
    editor.select("A", "B", "C", "D")
    assert editor.chart()[1::2] == pytest.approx([0.180552, 0.736133, 0.763795, 0.208437], abs=1e-6)
    editor.observe("C", 0)
    expect(editor.page.locator("#weight")).to_contain_text("P(evidence) = 0.236205")
    assert editor.chart("Posterior")[1:4:2] == pytest.approx([0.646701, 0.059379], abs=1e-6)

    editor.select("A")
    assert [name for name in "ABCD" if "neighbour" in editor.texts(name)] == ["B", "D"]
    editor.menu("Overlays", "Of the graph as drawn")
    legend = "Maximal cliques of the graph as drawn (4)"
    assert legend in editor.legend()
    assert {legend, "64.7%", "neighbour"} <= set(svg_texts(editor.download("SVG")))


def test_a_cycle_is_refused_and_shown(editor):
    before = editor.edges()
    editor.connect("xray", "smoke")
    editor.notice("xray → smoke → lung → either → xray is a cycle")
    assert editor.legend() == ["The cycle that this arc would close"]
    assert editor.edges() == before
    expect(editor.button("Undo")).to_be_disabled()


def test_moving_box_selecting_renaming_and_deleting_can_be_undone_and_redone(editor):
    original = editor.model()
    x, y = editor.state("asia", 0)
    editor.drag((x, y), (x - 60, y + 10))
    assert editor.model().variable("asia").position[0] < -40
    assert editor.bars("asia") == ["1.0%", "99.0%"]

    editor.mouse.dblclick(*editor.header("smoke"))
    editor.keyboard.type("Smoker\n")
    editor.settle().press("Escape")
    assert "Smoker" in editor.texts("Smoker")

    xray = editor.box("xray")
    editor.keyboard.down("Shift")
    editor.drag((20, xray["y"] - xray["height"] * 0.7), (890, xray["y"] + xray["height"] * 0.55))
    editor.keyboard.up("Shift")
    assert sorted(editor.selected()) == ["dysp", "xray"]
    editor.press("Delete")
    edited = editor.model()
    assert len(edited.variables) == len(editor.names()) == 6

    editor.press("Control+z", "Control+z", "Control+z")
    assert editor.model() == original
    assert editor.box("asia")["at"] == {"x": 0, "y": 0}
    assert editor.edges() == set(original.edges)
    editor.press("Control+Shift+z", "Control+y", "Control+y")
    assert editor.model() == edited


def test_twenty_edits_in_one_burst_all_land_in_order(editor):
    editor.push("Bayesian network")
    names = [f"n{index}" for index in range(20)]
    for index, name in enumerate(names):
        editor.mouse.dblclick(100 + 180 * (index % 5), 160 + 130 * (index // 5))
        editor.keyboard.type(f"{name}\n")
    editor.settle()
    assert list(editor.model().names) == editor.names() == names
    editor.press(*["Control+z"] * 19)
    assert editor.names() == ["n0"]


def test_a_refused_name_leaves_the_old_one_in_its_field(editor):
    editor.select("lung").fill("Name", "tub")
    editor.notice('There is already a variable named "tub"')
    expect(editor.page.get_by_label("Name", exact=True)).to_have_value("lung")
