"""The misconception and the Asia lessons, with the textbooks' numbers."""

import re

import pytest
from playwright.sync_api import expect

import pgm_engine as pgm
from tests.browser.lesson_steps import ASIA_ORDER, pick, rows, shows

AT, TLE, LEB = "{asia, tub}", "{tub, lung, either}", "{lung, bronc, either}"
SLB, EBD, EX = "{smoke, lung, bronc}", "{bronc, either, dysp}", "{either, xray}"
# Given asia and dysp. The axes are in declared order, so bronc comes before either.
ASIA_MESSAGES = {
    f"m({AT} → {TLE})": [0.0005, 0.0095],
    f"m({TLE} → {LEB})": [0.01, 0, 0.0005, 0.0095],
    f"m({SLB} → {LEB})": [0.0315, 0.0235, 0.4185, 0.5265],
    f"m({EX} → {EBD})": [1, 1],
    f"m({EBD} → {LEB})": [0.9, 0.8, 0.7, 0.1],
    f"m({LEB} → {TLE})": [0.0448, 0.02755, 0.7452, 0.38745],
    f"m({TLE} → {AT})": [0.79, 0.43225],
    f"m({LEB} → {SLB})": [0.009, 0.007, 0.00805, 0.0013],
    f"m({LEB} → {EBD})": [0.00052425, 0.00397575, 0.00049825, 0.00500175],
    f"m({EBD} → {EX})": [0.0008206, 0.00368078],
}


def table(editor):
    return {label: numbers for label, *numbers in rows(editor, ".data-table tbody tr")}


def saved(editor, button):
    with editor.page.expect_download() as download:
        editor.push(button)
    return download.value.path().read_text("utf-8")


def assert_beliefs(editor, state, **expected):
    shown = table(editor)
    assert {name: shown[f"{name} = {state}"] for name in expected} == {n: [p, p] for n, p in expected.items()}


def test_the_misconception_from_factors_to_probabilities(editor):
    editor.menu("File", "Misconception")
    editor.show("From factors to probabilities")
    shows(editor, "7,201,840", "5 × 100 × 100 × 100 = 5,000,000", "0, 1, 1, 0: 5,000,000, or P = 0.694267")
    assert {"φ(A, B)", "5000000", "0.694267"} <= set(re.findall(r">([^<]+)<", saved(editor, "SVG")))
    assert saved(editor, "CSV").splitlines()[7].startswith('"0","1","1","0",')
    editor.push("Factor").push("φ(A, B)")
    shows(editor, "The factor peaks at (0, 0), and the marginal at (0, 1)")
    assert [*table(editor).values()] == [
        ["30", "0.124972"],
        ["5", "0.694475"],
        ["1", "0.138895"],
        ["10", "0.041657"],
    ]
    editor.observe("C", 0).push("Bayes’ rule").push("B")
    shows(editor, "P(B | e) = α Σ[A, D] φ(A, B) · φ(B, C) · φ(C, D) · φ(D, A)", "0.059379")
    shows(editor.push("A"), "0.646701")
    expect(editor.page.locator("#weight")).to_contain_text("P(evidence) = 0.236205")
    editor.push("Clear 1 finding")

    editor.show("Pass the messages").push("Last step")
    assert_beliefs(editor, 1, A="0.180552", B="0.736133", C="0.763795", D="0.208437")
    editor.push("Factor graph").push("Last step")
    shows(editor, "have converged")
    assert table(editor)["A = 1"] == ["0.434442", "0.180552"]

    editor.show("Convert")
    shows(editor, "⊥")
    editor.push("Open as a Bayesian network")
    assert len(editor.edges()) == 5
    assert pgm.Inference(editor.model()).posterior()["A"]["1"] == pytest.approx(0.180552, abs=1e-6)


def test_the_misconception_and_hammersley_clifford(editor):
    editor.menu("File", "Misconception").push("Structure")
    shows(editor, "4 cliques.")
    pick(editor.show("Is X independent"), "A", "C", "B")
    shows(editor, "Not separated", "A – D – C", "0.110972 bits")
    shows(editor.push("Use as Z"), "A ⊥ C | B, D, whatever", "Separator: D is given", "0 bits")
    shows(editor.push("B ⊥ D | A, C"), "B ⊥ D | A, C, whatever")

    shows(editor.show("Cliques and decompositions"), "not decomposable", "has no chord")
    shows(editor.select("A", "B"), "A maximal clique")
    pick(editor.push("A decomposition"), "A", "C", "B", "D")
    shows(editor, "C is not complete: no edge joins B – D")

    pick(editor.show("From factors to independence"), "B", "D").choose("B", "1")
    shows(editor, "f(A, B, D) = φ(A, B) · φ(D, A)", "g(C, B, D) = φ(B, C) · φ(C, D)")
    assert table(editor) == {
        "g": ["", "1", "10,000"],
        "0": ["500", "500", "5,000,000"],
        "1": ["10", "10", "100,000"],
    }

    shows(
        editor.show("From independence to factors"),
        "−3.1783",
        "They vanish off the cliques",
        "On the 7 sets",
    )
    found = table(editor)
    assert [found.pop(name) for name in ("Pairwise", "Local", "Global")] == [["holds", "holds"]] * 3
    assert {title: value for title, (_, value) in found.items()} == {
        "ψ(A)": "−8.0064",
        "ψ(B)": "−6.3969",
        "ψ(A, B)": "4.0943",
        "ψ(B, C)": "9.2103",
        "ψ(A, D)": "9.2103",
        "ψ(C, D)": "−9.2103",
    }
    shows(editor.choose("B", "1").choose("C", "1"), "−0.3649")
    editor.push("Open as a Markov network")
    assert pgm.Inference(editor.model()).posterior()["B"]["1"] == pytest.approx(0.736133, abs=1e-6)

    editor.show("From independence to factors").push("A typed table")
    possible = ["0000", "1000", "1100", "1110", "0001", "0011", "0111", "1111"]
    text = "\n".join(["A\tB\tC\tD\tp", *("\t".join([*row, "1/8"]) for row in possible)])
    editor.page.get_by_label("Joint table").fill(text)
    shows(editor.push("Read the table"), "strictly positive", "No product over the cliques")
    assert table(editor)["Global"] == ["holds", "holds"]
    editor.push("Open Moussouris’s example").show("From independence to factors")
    shows(editor, "A – B, A – D, B – C, C – D", "The row 0, 0, 1, 0 has probability 0")


def test_asia_separation_and_bayes_rule(editor):
    pick(editor.show("Is X independent"), "tub", "smoke")
    shows(editor, "tub ⊥ smoke, whatever", "Collider: neither either nor a descendant is given")
    assert "collider" in editor.texts("either")
    shows(
        pick(editor, "dysp"), "tub → either ← lung ← smoke", "either is not given, but its descendant dysp is"
    )
    shows(pick(editor, "either", "dysp"), "does not imply tub ⊥ smoke | either.")
    shows(pick(editor, "lung"), "tub ⊥ smoke | either, lung, whatever", "Chain: lung is given")

    shows(editor.show("From factors to probabilities"), "18 parameters", "255 parameters")
    shows(editor.observe("xray", 0).push("Bayes’ rule").push("lung"), "0.488711")
    shows(editor.observe("tub", 0), "0.055000")
    shows(editor.observe("either", 1), "cannot both hold")
    editor.push("Clear 3 findings").observe("bronc", 0)
    shows(editor.push("smoke"), "0.666667")
    shows(editor.push("dysp"), "0.807967")

    shows(editor.show("Convert"), "tub ⊥ lung", "bronc ⊥ either | ")
    editor.push("Open as a Markov network").push("Clear 1 finding")
    priors = {"tub": "0.010400", "lung": "0.055000", "bronc": "0.450000", "either": "0.064828"}
    editor.show("Pass the messages").push("Last step")
    assert_beliefs(editor, "yes", **priors, xray="0.110290", dysp="0.435971")


def test_asia_junction_tree_and_messages(editor):
    editor.observe("asia", 0).observe("dysp", 0)
    shows(
        editor.show("Build the junction tree").push("Step forward"),
        "tub – lung (for either), bronc – either",
    )
    shows(pick(editor, "either"), "adds tub – bronc", "has 64 cells")
    shows(
        pick(editor, "tub", "lung", "asia"), "If the engine does the rest\n192 cells", "own order\n40 cells"
    )
    pick(editor.push("First step"), *ASIA_ORDER)
    shows(editor, f"{LEB}, adds lung – bronc", "Cost\n40 cells")
    shows(editor.push("Step forward"), "6 cliques with 40 cells")
    shows(editor.push("Step forward"), "a separator of weight 2")
    shows(editor.push("Last step").push("lung"), "lung: 3 cliques, 2 separators")
    assert {f"{{{name}}}" for name in editor.names("clique")} == {AT, TLE, LEB, SLB, EBD, EX}

    shows(pick(editor.show("Pass the messages"), "asia, tub"), f"Messages flow in to {AT}")
    editor.choose("Root", LEB).push("Play")
    expect(editor.page.locator(".player")).not_to_contain_text("1 of 17")
    editor.push("Pause").push("First step")
    editor.button("Step forward").click(click_count=5)
    shows(editor.settle(), "Request", "6 of 17")
    messages = {}
    for _ in ASIA_MESSAGES:
        editor.push("Step forward")
        title = editor.page.locator(".maths").inner_text().partition(" = ")[0]
        messages[title] = [float(value) for _, value in rows(editor, "button.cell")]
    assert messages == {title: pytest.approx(cells, rel=1e-5) for title, cells in ASIA_MESSAGES.items()}
    editor.page.locator("button.cell").last.click()
    shows(editor.settle(), "The sum behind (no)", " × ")
    shows(editor.push("Step forward"), "P(e) = 0.00450138")
    assert_beliefs(editor, "yes", tub="0.087751", lung="0.099525", bronc="0.811402", smoke="0.625920")

    solution = saved(editor, "HTML page")
    assert all(title in solution for title in ASIA_MESSAGES)
    assert ">root<" in editor.download("SVG").path().read_text("utf-8")
