"""From a dropped file to fitted tables, and from a model back to cases."""

import base64
import csv

import numpy as np
import pytest
from playwright.sync_api import expect

import pgm_engine as pgm
from pgm_engine.examples import asia

_DROP = """([name, encoded]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))], name));
  document.getElementById("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def drop(editor, name, text):
    editor.page.evaluate(_DROP, [name, base64.b64encode(text.encode("cp1252")).decode()])
    expect(side(editor)).to_contain_text(name)
    editor.settle()


def side(editor):
    return editor.page.locator("#pages")


def entry(editor, text):
    side(editor).locator(".entry", has_text=text).first.click()
    editor.settle()


def downloaded(editor):
    with editor.page.expect_download() as download:
        editor.button("Download CSV").click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_a_messy_file_is_matched_fitted_and_used(editor):
    data = pgm.sample(asia(), 400)
    cells = np.array(list(data.values()), object).T
    cells[np.random.default_rng(1).random(cells.shape) < 0.1] = "?"
    cells[5, 4] = "sí"
    lines = ["Clinic", "", ";".join(data).replace("smoke", "Smoker").upper(), *map(";".join, cells)]
    drop(editor, "clinic.csv", "\r\n".join(lines))
    expect(editor.button("Fit the tables")).to_be_disabled()
    assert "no column" in editor.texts("smoke")
    editor.push("Show")
    expect(side(editor)).to_contain_text("row 9")
    editor.choose("sí", "yes")
    entry(editor, "SMOKER")
    editor.choose("Variable", "smoke").push("Fit the tables")

    editor.push("Lock P(either | tub, lung)").fill("Pseudo-count", "0,5")
    cells[5, 4] = "yes"
    wanted = pgm.fit(asia(), dict(zip(data, cells.T, strict=True)), 0.5, locked=["either"])
    for number in (wanted.log_likelihood, wanted.bic):
        expect(side(editor)).to_contain_text(f"{-number:,.3f}")
    editor.page.wait_for_selector("#convergence .scatterlayer .trace")
    editor.select("tub")
    expect(side(editor).locator("td .thin")).to_have_text(f"{wanted.cases('tub')[0]:.1f}".removesuffix(".0"))
    assert editor.model().factors == asia().factors
    assert editor.push("Apply").model().factors == wanted.model.factors
    assert editor.press("Control+z").model().factors == asia().factors

    editor.show("Rows as evidence")
    editor.select("lung").push("Next").push("Next")
    found = {
        name: state for name, state in zip(data, cells[1], strict=True) if state != "?" and name != "lung"
    }
    chance = pgm.Inference(asia()).posterior(found)["lung"]["yes"]
    expect(side(editor)).to_contain_text(f"{chance:.6f}")
    rows = downloaded(editor)
    assert (len(rows), rows[1]["row"]) == (400, "5")
    assert float(rows[1]["P(lung = yes)"]) == pytest.approx(chance)

    editor.show("Sample")
    editor.fill("Rows", "50").fill("Seed", "3")
    assert [row["lung"] for row in downloaded(editor)] == pgm.sample(asia(), 50, found, seed=3)["lung"]


def test_a_model_starts_from_data(editor):
    ages = np.random.default_rng(0).integers(1, 80, 300)
    lines = ["Name,Age,Saved", *(f"p{at},{age},{'yes' if age < 18 else 'no'}" for at, age in enumerate(ages))]
    drop(editor, "voyage.csv", "\n".join(lines))
    editor.push("Start a new model from it").notice('"Name" has more than 100 different values')
    assert editor.names() == ["Age", "Saved"]
    entry(editor, "Age")
    editor.fill("Cut into bins at", "18, 65").connect("Age", "Saved").push("Fit the tables")
    model = editor.fill("Pseudo-count", "0").push("Apply").model()
    assert model.variable("Age").states == ("< 18", "[18, 65)", "≥ 65")
    assert model.table("Saved").values.tolist() == [[0, 1], [1, 0], [1, 0]]
