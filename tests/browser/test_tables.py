"""The grid, used as a spreadsheet."""

import numpy as np
import pytest
from playwright.sync_api import expect

import pgm_engine as pgm

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def paste(editor, text):
    editor.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    editor.press("Control+v")


def rows(editor, name):
    values = editor.model().table(name).typed
    return values.reshape(-1, values.shape[-1]).tolist()


def test_every_cell_is_labelled_by_its_states(editor):
    editor.select("dysp")
    expect(editor.page.locator("#grid .ag-header-cell-text")).to_have_text(["bronc", "either", "yes", "no"])
    expect(editor.page.locator('#grid [row-index="1"] .ag-cell')).to_have_text(["yes", "no", "0.8", "0.2"])


def test_a_row_that_does_not_sum_to_one_is_marked_kept_and_fixed_in_one_click(editor):
    editor.select("smoke").enter("1.5")
    expect(editor.page.locator("#grid .sum.unbalanced")).to_have_text("2")
    expect(editor.page.locator(".banner")).to_contain_text("The marginals ignore what is typed for smoke")
    assert editor.bars("smoke") == ["50.0%", "50.0%"]
    editor.page.reload()
    expect(editor.settle().cell(0, 0)).to_have_text("1.5")
    editor.page.locator("#grid .sum.unbalanced").click()
    assert editor.settle().bars("smoke") == ["75.0%", "25.0%"]
    expect(editor.page.locator(".banner")).to_have_count(0)


def test_text_that_is_no_number_is_refused_and_the_cell_keeps_its_value(editor):
    editor.select("smoke").enter("often")
    editor.notice('"often" is not a number')
    expect(editor.cell(0, 0)).to_have_text("0.5")


def test_states_and_parents_change_without_changing_the_meaning(editor):
    editor.connect("asia", "dysp").select("dysp").push("Move either up").select("lung")
    editor.push("Move yes down").fill("State 2", "cancer").fill("Add a state", "scarred")
    assert editor.model().variable("lung").states == ("no", "cancer", "scarred")
    assert editor.model().parents("dysp") == ("either", "bronc", "asia")
    assert editor.bars("lung") == ["94.5%", "5.5%", "0%"]
    assert editor.bars("dysp")[0] == "43.6%"
    editor.push("Remove cancer")
    expect(editor.page.get_by_text("2 rows do not sum to 1")).to_be_visible()
    editor.push("Normalise all")
    assert editor.bars("lung") == ["100%", "0%"]


def test_ranges_are_copied_pasted_and_filled(visit):
    editor = visit(**CLIPBOARD).select("dysp")
    editor.cell(0, 0).click()
    editor.press("Shift+ArrowRight", "Shift+ArrowDown", "Control+c")
    assert editor.page.evaluate("navigator.clipboard.readText()") == "0.9\t0.1\n0.8\t0.2"

    editor.cell(2, 0).click()
    paste(editor, "0,25\t75%\r\n1/8\t\r\n")
    assert rows(editor, "dysp")[2:] == [[0.25, 0.75], [0.125, 0.875]]

    editor.cell(1, 0).hover()
    editor.mouse.down()
    editor.cell(3, 1).hover()
    editor.mouse.up()
    editor.press("Control+d")
    assert rows(editor, "dysp") == [[0.9, 0.1], *[[0.8, 0.2]] * 3]
    editor.push("Uniform")
    assert rows(editor, "dysp") == [[0.9, 0.1], *[[0.5, 0.5]] * 3]

    editor.cell(3, 0).click()
    paste(editor, "1\t0\n0\t1")
    editor.notice("do not fit")
    editor.press("Control+z")
    assert rows(editor, "dysp")[3] == [0.8, 0.2]


def test_a_table_of_100000_cells_scrolls_and_takes_a_paste(visit, tmp_path):
    variables = [pgm.Variable(name, list("0123456789")) for name in "abcde"]
    tables = [pgm.Factor(scope, np.full((10,) * len(scope), 0.1)) for scope in (*"abcd", list("abcde"))]
    pgm.save(pgm.BayesianNetwork(variables, tables), tmp_path / "large.pgm.json")
    editor = visit(**CLIPBOARD).open(tmp_path / "large.pgm.json").select("e")
    editor.cell(0, 0).click()
    pasted = np.eye(10)[np.arange(10_000) % 7]
    paste(editor, "\n".join("\t".join(f"{cell:g}" for cell in row) for row in pasted))
    editor.press("Control+End")
    expect(editor.cell(9_999, 9)).to_be_visible()
    assert rows(editor, "e") == pasted.tolist()


def test_a_deterministic_node_stays_so_through_edits(editor):
    editor.select("either").choose("Defined as", "OR").connect("bronc", "either")
    assert editor.model().table("either").definition == pgm.Gate("or", (0, 0, 0, 0))
    editor.select("either").choose("Defined as", "Deterministic")
    editor.cell(7, 0).click()
    assert editor.settle().bars("either") == ["100%", "0%"]
    assert editor.model().table("either").definition == pgm.Deterministic()


def test_markov_factors_of_any_arity_and_deleting_an_edge_that_one_covers(editor):
    editor.menu("File", "Misconception").select("A").push("Add φ(A)").enter(1, 3)
    editor.select("A").push("Add φ(A)").enter(1, 2)
    weight = 0.180552 * 6
    assert editor.select("A").chart()[1] == pytest.approx(weight / (weight + 0.819448), abs=1e-5)

    editor.select("A", "B", "C").push("Add a factor")
    assert ("A", "C") in editor.edges()
    editor.click(editor.between("A", "C")).press("Delete")
    editor.notice("φ(A, B, C) covers the edge A – C")
    assert ("A", "C") in editor.edges()
    editor.push("Delete and split")
    assert [factor.scope for factor in editor.model().factors[-2:]] == [("A", "B"), ("B", "C")]
