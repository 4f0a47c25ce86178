"""A walk through every view, page, dialog, empty state and error. It yields the name of each stop."""

import numpy as np

import pgm_engine as pgm
from pgm_engine.examples import asia
from tests.browser.lesson_steps import ASIA_ORDER, pick
from webapp.pages import PAGES, first_page


def tour(editor, folder, is_dark=False):
    if is_dark:
        editor.menu("Overlays", "Dark theme")
    for part in _editing, _views, _dialogs, _lessons, _analyses, _data, _markov, _empty:
        for stop in part(editor, folder):
            editor.settle()
            yield stop


def _editing(editor, _):
    yield "first screen"
    for title in "File", "Overlays":
        editor.page.locator("summary", has_text=title).click()
        yield f"{title} menu"
        editor.press("Escape")
    editor.observe("xray", 0).select("lung").chart()
    yield "a node"
    editor.click(editor.header("dysp"), button="right")
    yield "context menu"
    editor.press("Escape").select("dysp").enter(0.5)
    yield "an unbalanced row"
    editor.press("Control+z").select("dysp").press("o")
    yield "noisy-OR"
    editor.press("Control+z").select("either").choose("Defined as", "OR")
    yield "a gate"
    editor.press("Control+z").select("tub", "lung", "bronc")
    yield "several nodes"
    editor.click(editor.between("smoke", "bronc"))
    yield "an arc"
    editor.press("Escape").connect("dysp", "smoke")
    yield "a refused cycle"
    editor.press("Escape")


def _views(editor, _):
    editor.push("Structure").menu("Overlays", "Of the moral graph")
    yield "cliques"
    editor.menu("Overlays", "Of the moral graph")
    for view in "Moral graph", "Triangulated graph", "Junction tree", "Factor graph":
        editor.choose("View", view).push("Inspect")
        yield view
    editor.choose("View", "Network").menu("Overlays", "Compact nodes")
    yield "compact nodes"
    editor.menu("Overlays", "Compact nodes").press("f")


def _dialogs(editor, _):
    for item in "My models…", "Generate a model…":
        editor.menu("File", item)
        yield item
        editor.press("Escape")
    for button in "Share", "Export", "Keyboard shortcuts (?)":
        editor.push(button)
        yield button
        editor.press("Escape")
    editor.select("bronc").press("e")
    yield "other evidence"
    editor.press("Escape").press("Escape")


def _lessons(editor, _):
    editor.push("Learn")
    yield "Learn"
    pick(editor.show("Is X independent"), "tub", "smoke", "dysp")
    yield "independence"
    editor.show("From factors to probabilities")
    yield "the joint table"
    editor.push("Bayes’ rule").push("lung")
    yield "Bayes' rule"
    editor.show("Cliques and decompositions")
    yield "decompositions"
    pick(editor.show("Build the junction tree"), *ASIA_ORDER[:5])
    yield "elimination"
    editor.push("Last step")
    yield "the built tree"
    editor.show("Pass the messages").button("Step forward").click(click_count=8)
    yield "a message"
    editor.push("Factor graph").push("Last step")
    yield "loopy propagation"
    pick(editor.show("From factors to independence"), "either", "bronc")
    yield "a split"
    editor.show("Convert")
    yield "conversion"


def _analyses(editor, _):
    editor.push("Analyse").press("f")
    yield "Analyse"
    editor.show("Scenarios").fill("New scenario", "X-ray").observe("smoke", 0).fill("New scenario", "Smoker")
    editor.select("tub", "lung")
    for page in PAGES:
        if page.tab == "Analyse":
            editor.show(page.title)
            yield page.name
    editor.push("P(lung = yes | smoke = yes)")
    editor.fill("Bring the target to", "20%")
    yield "a parameter"
    editor.observe("tub", 0).observe("either", 1).push("Why?")
    yield "impossible evidence"
    editor.push("Clear")


def _data(editor, folder):
    data = pgm.sample(asia(), 300)
    cells = np.array(list(data.values()), object).T
    cells[::7, 2], cells[5, 4] = "?", "maybe"
    (folder / "clinic.csv").write_text("\n".join(map(",".join, [data, *cells])))
    (folder / "broken.bif").write_text("network a {}\nvariable x { type discrete [ 2 ] { y }; }")
    editor.push("Data").open(folder / "broken.bif").notice("broken.bif")
    yield "a broken file"
    editor.open(folder / "clinic.csv").push("Show")
    yield "an unknown value"
    editor.choose("maybe", "yes").push("Fit the tables").select("tub")
    yield "a fit"
    editor.show("Rows as evidence").push("Next")
    yield "rows"
    editor.show("Sample")
    yield "a sample"


def _markov(editor, _):
    editor.menu("File", "Misconception").push("Inspect").click(editor.between("A", "B"))
    yield "a factor"
    editor.show("From independence to factors")
    yield "canonical potentials"
    editor.push("A typed table")
    yield "a typed table"


def _empty(editor, _):
    """All pages that need nodes look alike."""
    editor.menu("File", "New Bayesian network")
    for page in (PAGES[2], *(page for page in PAGES if not page.needs_nodes)):
        editor.push(page.tab) if first_page(page.tab) == page.name else editor.show(page.title)
        yield f"empty {page.name}"
