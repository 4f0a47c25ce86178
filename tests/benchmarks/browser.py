"""Times the editor in Chromium, from a real mouse event to the frame that paints its outcome.

uv run python -m tests.benchmarks.browser MODEL...

A MODEL is the file of a Bayesian network, or a number of variables to generate.
"""

import random
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.features import case_of, milliseconds, options, print_table
from tests.browser.driver import Editor, launch
from tests.browser.server import Server
from webapp.pages import PAGES

ROUNDS = 11

# A frame counts once the reply that it shows had its bars, and ends when the browser has finished with it.
_WATCH = """
() => {
  window.timing = { start: 0, end: 0, hasBars: false, frames: [] };
  const begin = (event) => Object.assign(timing, { start: event.timeStamp, end: 0, hasBars: false });
  for (const type of ["pointerup", "change"]) document.addEventListener(type, begin, true);
  const json = Response.prototype.json;
  Response.prototype.json = async function () {
    const reply = await json.call(this);
    if (reply.scene) timing.hasBars = !reply.is_pending;
    return reply;
  };
  document.getElementById("paint").addEventListener("paint", () => {
    timing.frames.push(performance.now());
    if (timing.hasBars) setTimeout(() => timing.end ||= performance.now());
  });
}
"""


def timed(editor, gesture):
    gesture()
    editor.page.wait_for_function("timing.end", polling=200)
    elapsed = editor.page.evaluate("timing.end - timing.start")
    editor.settle().page.wait_for_timeout(250)
    return elapsed


def click(editor, point):
    editor.mouse.move(*point)
    editor.page.wait_for_timeout(100)
    return timed(editor, lambda: editor.mouse.click(*point))


def fly_to(editor, name):
    editor.fill("Find a node", name).press("Escape").page.wait_for_timeout(300)


def state_clicks(editor, names):
    for name in names:
        fly_to(editor, name)
        yield click(editor, editor.state(name, 0))
        editor.press("0")


def node_clicks(editor, names):
    for name in names:
        fly_to(editor, name)
        yield click(editor, editor.header(name))


def added_edges(editor, model, names):
    """From a node to a new neighbour that is on screen with it."""
    for name in names:
        fly_to(editor, name)
        x, y = model.variable(name).position
        order = model.topological_order
        later = [
            v
            for v in map(model.variable, order[order.index(name) + 1 :])
            if name not in model.parents(v.name)
        ]
        near = [v.name for v in later if abs(v.position[0] - x) < 900 and abs(v.position[1] - y) < 500]
        editor.press("-", "-")
        near = [
            other
            for other in near
            if 20 < editor.header(other)[0] < 1040 and 110 < editor.header(other)[1] < 820
        ]
        if near and 110 < editor.rim(name)[1] < 820:
            editor.mouse.move(*editor.rim(name))
            editor.mouse.down()
            editor.mouse.move(*editor.header(near[0]), steps=3)
            yield timed(editor, editor.mouse.up)
            editor.press("Control+z")


def frame_rate(editor, start):
    """Moves the mouse faster than frames come, for two seconds."""
    session = editor.page.context.new_cdp_session(editor.page)
    editor.mouse.move(*start)
    editor.mouse.down()
    editor.page.evaluate("timing.frames = []")
    for step in range(120):
        event = {"x": start[0] + step, "y": start[1] + step % 40, "button": "left", "buttons": 1}
        session.send("Input.dispatchMouseEvent", {"type": "mouseMoved", **event})
    frames = editor.page.evaluate("timing.frames")
    editor.mouse.up()
    editor.settle()
    return 1000 * (len(frames) - 1) / (frames[-1] - frames[0])


def opening(editor, path):
    before = editor.page.url
    started = time.perf_counter()
    editor.page.set_input_files("#file-picker", path)
    editor.page.wait_for_function("url => location.href !== url && timing.end", arg=before)
    elapsed = 1000 * (time.perf_counter() - started)
    editor.settle()
    return elapsed


def painting(editor, file):
    """Rows of the table, each with a function that measures it."""
    model = editor.model()
    names = random.Random(1).sample(model.names, min(ROUNDS, len(model.names)))

    def dragging():
        fly_to(editor, names[0])
        return frame_rate(editor, editor.header(names[0]))

    return {
        "open the file, to all bars painted": lambda: median(opening(editor, file) for _ in range(3)),
        "pan the whole model (frames/s)": lambda: frame_rate(editor, (8, 400)),
        "click a state, to all bars painted": lambda: median(state_clicks(editor, names)),
        "click a node, to its blanket painted": lambda: median(node_clicks(editor, names)),
        "add an edge, to all bars painted": lambda: median(added_edges(editor, model, names)),
        "drag a node (frames/s)": dragging,
    }


def settling(editor, case):
    """The other features: what to do beforehand, the gesture, and what to do afterwards."""
    (target, first, last), press = case.names, editor.press

    def find(*names):
        editor.push("Inspect").press("Escape")
        for name in names:
            editor.page.locator("#find").fill(name)
            press("Shift+Enter")

    def observe():
        for name, state in case.evidence.items():
            find(name)
            editor.push(f"Observe {state}")

    def page(title, *names):
        def prepare():
            find(*names)
            editor.push(next(each.tab for each in PAGES if each.title.startswith(title)))

        return prepare, editor.page.locator(".page-link", has_text=title).click, None

    def view(title):
        return find, lambda: editor.choose("View", title), lambda: editor.choose("View", "Network")

    def undo():
        press("Control+z")

    return {
        "select a node, to its table and chart": (find, lambda: editor.fill("Find a node", target), None),
        "type in a table": (lambda: (find(target), press("t")), lambda: press("0", "Enter"), undo),
        "rename a node": (lambda: (find(target), press("F2")), lambda: press("x", "Enter"), undo),
        "delete a node": (lambda: find(target), lambda: press("Delete"), None),
        "undo": (None, undo, None),
        "select all": (find, lambda: press("Control+a"), None),
        "move all": (lambda: press("Control+a"), lambda: press("ArrowDown"), undo),
        "duplicate all": (lambda: press("Control+a"), lambda: press("Control+d"), undo),
        "automatic layout": (find, lambda: press("l"), None),
        **{title.lower(): view(title) for title in ("Triangulated graph", "Junction tree", "Factor graph")},
        "Structure": (find, lambda: editor.push("Structure"), None),
        "reload the page": (observe, editor.page.reload, lambda: editor.page.evaluate(_WATCH)),
        **{
            each.title: page(each.title, *([first, last] * (each.name == "joint")), target)
            for each in PAGES
            if each.tab in ("Learn", "Analyse") or each.name == "sample"
        },
        "pick X and Y": (
            lambda: editor.show("Is X independent").fill("Add to X by name", first),
            lambda: editor.fill("Add to Y by name", last),
            None,
        ),
        "step the messages": (lambda: editor.show("Pass the"), lambda: editor.push("Step forward"), None),
        "open the data": (find, lambda: editor.page.set_input_files("#file-picker", case.data), None),
        "fit the tables": (None, lambda: editor.push("Fit the tables"), None),
        "export as SVG": (find, lambda: editor.download("SVG"), lambda: press("Escape")),
    }


def until_settled(editor, before, gesture, after):
    if before:
        before()
    started = time.perf_counter()
    gesture()
    editor.settle()
    elapsed = 1000 * (time.perf_counter() - started)
    is_refused = editor.page.locator("#panel-navigation-progress .error, .notice.error").count()
    if after:
        after()
    return f"{'refused in ' * bool(is_refused)}{milliseconds(elapsed)}"


def measure(editor, case, only):
    opening(editor, case.file)
    column = {
        name: milliseconds(job()) for name, job in painting(editor, case.file).items() if only.search(name)
    }
    steps = settling(editor, case).items()
    return column | {name: until_settled(editor, *parts) for name, parts in steps if only.search(name)}


def main():
    chosen = options(__doc__)
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        context = launch(playwright).new_context(viewport={"width": 1440, "height": 900})
        context.set_default_timeout(120_000)
        editor = Editor(context, server.owner_url, watch_paint=False).select("lung").press("Escape")
        editor.page.evaluate(_WATCH)
        columns = [measure(editor, case_of(source, Path(folder)), chosen.only) for source in chosen.models]
    print_table(chosen.models, columns)
    assert not editor.errors, editor.errors


if __name__ == "__main__":
    main()
