"""Asia's marginals and structure, as the first screen shows them."""

import pytest
from playwright.sync_api import expect

import pgm_engine as pgm
from pgm_engine import generators


def test_the_first_screen_has_a_live_example_and_the_gestures(editor):
    expect(editor.page.get_by_text("Double-click the canvas")).to_be_visible()
    priors = {
        "tub": 0.0104,
        "lung": 0.055,
        "bronc": 0.45,
        "either": 0.064828,
        "xray": 0.11029,
        "dysp": 0.435971,
    }
    assert [editor.bars(name)[0] for name in priors] == [f"{prior:.1%}" for prior in priors.values()]
    assert editor.select(*priors).chart()[::2] == pytest.approx(list(priors.values()), abs=1e-6)


def test_evidence_moves_the_bars_and_the_chart(editor):
    editor.observe("asia", 0).observe("dysp", 0).select("tub", "lung", "bronc", "smoke")
    assert editor.chart("Posterior")[::2] == pytest.approx([0.087751, 0.099525, 0.811402, 0.62592], abs=1e-6)
    expect(editor.page.locator("#weight")).to_have_text("P(evidence) = 0.00450138")
    editor.push("Clear 2 findings")
    assert editor.bars("bronc")[0] == "45.0%"


def test_a_blanket_tells_its_roles_apart_and_dims_the_rest(editor):
    editor.select("lung")
    roles = {"smoke": "parent", "either": "child", "tub": "co-parent"}
    assert all(role in editor.texts(name) for name, role in roles.items())
    colors = {text["text"]: text["color"] for text in editor.painted()}
    assert {name for name in editor.names() if colors[name] == colors["lung"]} == {"lung", *roles}


def test_overlays_and_the_junction_tree(editor):
    editor.menu("Overlays", "Of the moral graph")
    assert editor.legend() == ["Moral edges (2)", "Maximal cliques of the moral graph (6)"]
    editor.menu("Overlays", "Of the triangulated graph")
    assert editor.legend()[1:] == ["Fill-in edges (1)", "Maximal cliques of the triangulated graph (6)"]
    editor.push("Structure")
    expect(editor.page.get_by_text("tub – lung, bronc – either")).to_be_visible()

    editor.choose("View", "Junction tree")
    assert "6 cliques with 40 cells in all" in editor.legend()
    assert (len(editor.names("clique")), len(editor.names("separator"))) == (6, 5)
    clique = next(name for name in editor.names("clique") if "xray" in name)
    assert "4 cells" in editor.texts(clique)
    editor.click(editor.header(clique)).choose("View", "Network")
    assert "The selected clique" in editor.legend()


def test_impossible_evidence_is_named_and_the_editor_goes_on(editor):
    editor.observe("either", 1).observe("smoke", 0).observe("tub", 0)
    expect(editor.page.locator("#weight")).to_have_text("P(evidence) = 0")
    assert {name for name in editor.names() if "clashes" in editor.texts(name)} == {"either", "tub"}
    assert not any("nan" in text.lower() for text in editor.texts())
    editor.observe("tub", 0)
    assert editor.bars("lung") == ["0%", "100%"]


def test_a_grid_too_wide_for_exact_inference_says_so_and_stays_editable(editor, tmp_path):
    pgm.save(generators.grid(40, 40), tmp_path / "wide.pgm.json")
    editor.open(tmp_path / "wide.pgm.json")
    expect(editor.page.locator(".banner")).to_contain_text("Approximate")
    editor.fill("Find a node", "X20_20").press("Delete")
    assert len(editor.names()) == 1599
