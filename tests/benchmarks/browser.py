"""Times the editor in Chromium, from a real mouse event to the frame that paints its outcome.

uv run python -m tests.benchmarks.browser MODEL_FILE...
"""

import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.driver import Editor, launch
from tests.browser.server import Server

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


def measure(editor, path):
    figures = {"open the file, to all bars painted (ms)": median(opening(editor, path) for _ in range(3))}
    model = editor.model()
    names = random.Random(1).sample(model.names, min(ROUNDS, len(model.names)))
    figures["pan the whole model (frames/s)"] = frame_rate(editor, (8, 400))
    figures["click a state (ms)"] = median(state_clicks(editor, names))
    figures["click a node (ms)"] = median(node_clicks(editor, names))
    if hasattr(model, "topological_order"):
        figures["add an edge (ms)"] = median(added_edges(editor, model, names))
    fly_to(editor, names[0])
    figures["drag a node (frames/s)"] = frame_rate(editor, editor.header(names[0]))
    return figures


def main(paths):
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        context = launch(playwright).new_context(viewport={"width": 1440, "height": 900})
        editor = Editor(context, server.owner_url, watch_paint=False).select("lung").press("Escape")
        editor.page.evaluate(_WATCH)
        for path in map(Path, paths):
            print(path.name)
            for what, figure in measure(editor, path).items():
                print(f"  {what:42}{figure:8.0f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
