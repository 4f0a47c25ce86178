"""An analyst diagnoses the pump, and explains impossible evidence in Asia."""

import pytest
from playwright.sync_api import expect

import pgm_engine as pgm
from tests.pump import pump


def near(expected):
    return pytest.approx(expected, abs=1e-6)


def plotted(editor, name):
    """The traces of a Plotly chart, once it is drawn."""
    editor.page.wait_for_selector(f"#{name} .cartesianlayer .xtick")
    return editor.page.evaluate(f"document.querySelector('#{name} .js-plotly-plot').data")


def bars(editor, name):
    """Where the bars end, by series and label."""
    return {
        trace["name"]: {
            label: trace["base"] + x for label, x in zip(trace["hovertext"], trace["x"], strict=True)
        }
        for trace in plotted(editor, name)
    }


def saved(editor, label):
    with editor.page.expect_download() as download:
        editor.page.locator("#side").get_by_role("button", name=label, exact=True).click()
    return download.value.path().read_bytes()


def test_the_pump_journey(editor, tmp_path):
    pgm.save(pump(), tmp_path / "pump.pgm.json")
    page = editor.open(tmp_path / "pump.pgm.json").page
    editor.show("Scenarios").fill("New scenario", "S0")
    editor.observe("Vibration", 1).observe("LowFlow", 1).fill("New scenario", "S1")

    editor.select("Noise").press("e")
    page.get_by_label("Likelihood no").fill("0.2")
    editor.fill("Likelihood yes", "0.8")
    expect(page.locator(".kinds .now")).to_have_text(["7.9%", "92.1%"])
    editor.press("Escape").fill("New scenario", "Heard").select("Noise").press("e").fill("Hold at yes", "80")
    expect(page.locator(".kinds .now")).to_have_text(["20.0%", "80.0%"])
    editor.press("Escape").fill("New scenario", "Held")
    assert "held" in editor.texts("Noise")
    editor.push("Switch to S1").observe("OilDebris", 1).observe("FilterDP", 0).fill("New scenario", "S4")
    editor.select("Bearing", "Clog").fill("Add a variable", "Cavitation")
    assert {name: list(each.values()) for name, each in bars(editor, "comparison").items()} == {
        "S0": near([0.073312, 0.088012, 0.084333]),
        "S1": near([0.293607, 0.481868, 0.789865]),
        "Heard": near([0.276714, 0.472257, 0.849145]),
        "Held": near([0.288235, 0.478812, 0.808714]),
        "S4": near([0.850639, 0.080633, 0.513503]),
    }
    assert b'"Bearing","yes",0.0733' in saved(editor, "CSV")
    assert [scenario.name for scenario in editor.model().scenarios] == ["S0", "S1", "Heard", "Held", "S4"]

    (heat,) = plotted(editor.show("Joint query"), "joint")
    assert sum(map(sum, heat["z"][2:])) == near(0.850639)
    expect(page.locator(".data-table tbody tr")).to_have_count(8)

    editor.show("Explain the evidence").fill("Target", "Bearing")
    expect(page.locator("#conflict")).to_have_text("−1.756 bits")
    assert bars(editor, "impacts")[""] == near(
        {
            "OilDebris = yes": 0.201278,
            "Vibration = yes": 0.688830,
            "LowFlow = yes": 0.954224,
            "FilterDP = no": 0.903786,
        }
    )

    editor.choose("Scenario", "S1").show("Most probable explanation")
    expect(page.locator("#explanation-probability")).to_have_text("0.159246")
    tagged = {name for name in editor.names() if editor.texts(name).count("yes") == 2}
    assert tagged == {"LowTank", "Cavitation", "Noise"}
    assert b"with probability 0.159246" in saved(editor, "SVG")

    ranking = bars(editor.show("What to observe next"), "ranking")[""]
    assert dict(list(ranking.items())[:4]) == near(
        {"OilDebris": 0.568330, "Hot": 0.296262, "Cavitation": 0.242548, "Overdue": 0.106824}
    )
    assert "0.568 bits" in editor.texts("OilDebris")

    low, high = bars(editor.show("Sensitivity"), "tornado").values()
    widest, capped = "Cavitation = yes → Vibration = yes", "Bearing = yes → Vibration = yes"
    assert next(iter(low)) == widest
    assert [low[widest], high[widest], low[capped], high[capped]] == near(
        [0.334681, 0.261946, 0.262815, 0.318715]
    )
    assert widest in saved(editor, "SVG").decode()
    editor.push("P(LowTank = yes)").fill("Bring the target to", "20%")
    expect(page.locator("#needed")).to_contain_text("0.31")
    assert [trace["x"] for trace in plotted(editor, "curve")[1:]] == [
        [0.1],
        [pytest.approx(0.3130, abs=5e-5)],
    ]
    assert editor.push("Use it").bars("Bearing") == ["80.0%", "20.0%"]
    editor.push("P(LowTank = yes)")
    expect(editor.cell(0, 1)).to_contain_text("0.31")


def test_intervening_and_impossible_evidence(editor):
    page = editor.page
    editor.select("bronc").push("Other evidence…").push("Force yes").press("Escape")
    assert (editor.bars("smoke")[0], editor.bars("dysp")[0]) == ("50.0%", "80.6%")
    assert "Cut by do()" in editor.legend()
    editor.select("either").press("e").push("Rule out yes").press("Escape").observe("tub", 0).push("Why?")
    expect(page.locator(".finding .clashing")).to_have_text(["either ≠ yes", "tub = yes"])
    editor.push("P(either = no | tub = yes, lung = no)")
    expect(page.locator("#grid .active")).to_have_attribute("col-id", "value-1")
    for title in "Joint query", "Most probable explanation", "What to observe next", "Sensitivity":
        editor.select("lung", "dysp").show(title)
        expect(page.locator("#side .error")).to_contain_text("cannot both hold")
    editor.show("Explain the evidence").push("Retract tub").push("Clear")
    assert editor.bars("bronc")[0] == "45.0%"
