"""The editor as a user handles it: with the mouse and the keys. Reading goes by what is painted."""

import json
import shutil

from playwright.sync_api import expect

import pgm_engine as pgm
from webapp.pages import PAGES

_BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
_CY = "document.getElementById('canvas')._cyreg.cy"
_HEADER, _ROW = 28, 20

# Records each text that the painter draws in its latest frame, with its place and colour.
_WATCH_PAINT = """
window.painted = [];
const prototype = CanvasRenderingContext2D.prototype;
const { fillText, resetTransform } = prototype;
prototype.resetTransform = function () {
  if (this.canvas.id === "paint") window.painted = [];
  resetTransform.call(this);
};
prototype.fillText = function (text, x, y) {
  if (this.canvas.id === "paint") {
    const at = this.getTransform().transformPoint({ x, y });
    const ratio = devicePixelRatio;
    painted.push({ text, x: at.x / ratio, y: at.y / ratio, color: this.fillStyle });
  }
  fillText.call(this, text, x, y);
};
"""


def launch(playwright):
    """A Chrome or Chromium found on the machine, or else Playwright's own."""
    found = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if found:
        return playwright.chromium.launch(executable_path=found)
    try:
        return playwright.chromium.launch(channel="chrome")
    except Exception:
        return playwright.chromium.launch()


class Editor:
    def __init__(self, context, url, watch_paint=True, settled=True):
        self.page = context.new_page()
        self.mouse, self.keyboard = self.page.mouse, self.page.keyboard
        self.errors, self.requests = [], []
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        if watch_paint:
            self.page.add_init_script(_WATCH_PAINT)
        self.page.goto(url)
        if settled:
            self.settle()

    def settle(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        # Waiting for the selector itself would look only twice a second.
        is_idle = "() => document.querySelector('#editor[data-busy=false]') !== null"
        self.page.wait_for_function(is_idle, polling=15, timeout=90_000)
        return self

    def until(self, condition, tries=200):
        for _ in range(tries):
            if condition():
                return
            self.page.wait_for_timeout(50)
        assert condition()

    # What is on screen

    def names(self, kind="variable"):
        return self.page.evaluate(f"{_CY}.nodes('[kind=\"{kind}\"]').map(node => node.data('label'))")

    def edges(self):
        ends = "edge => [edge.source().data('label'), edge.target().data('label')]"
        return {tuple(pair) for pair in self.page.evaluate(f"{_CY}.edges().map({ends})")}

    def selected(self):
        return self.page.evaluate(f"{_CY}.nodes(':selected').map(node => node.data('label'))")

    def box(self, name):
        """A node's centre and size on the page, and the zoom."""
        return self.page.evaluate(
            f"""name => {{
              const cy = {_CY};
              const frame = cy.container().getBoundingClientRect();
              const node = cy.nodes().filter(node => node.data('label') === name)[0];
              const {{ x, y }} = node.renderedPosition();
              const {{ left, top }} = frame, width = node.renderedWidth(), height = node.renderedHeight();
              const at = node.position();
              return {{ x: left + x, y: top + y, left, top, width, height, at, zoom: cy.zoom() }};
            }}""",
            name,
        )

    def painted(self, name=None):
        """The texts of the last frame, or those on one node and its tags."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        texts = self.page.evaluate("painted")
        if name is None:
            return texts
        box = self.box(name)
        return [
            text
            for text in texts
            if abs(text["x"] + box["left"] - box["x"]) <= box["width"] / 2
            and 0 <= text["y"] + box["top"] - box["y"] + box["height"] / 2 <= box["height"] + 12 * box["zoom"]
        ]

    def texts(self, name=None):
        return [text["text"] for text in self.painted(name)]

    def bars(self, name):
        return [text for text in self.texts(name) if text.endswith("%")]

    def chart(self, series="Prior"):
        """The numbers in the Plotly chart."""
        self.page.wait_for_selector("#chart .bars")
        traces = self.page.evaluate("document.querySelector('#chart .js-plotly-plot').data")
        return next(trace["x"] for trace in traces if trace["name"] == series)

    def legend(self):
        return self.page.locator("#legend li").all_inner_texts()

    def notice(self, text):
        expect(self.page.locator(".notice", has_text=text).first).to_be_visible()

    def cell(self, row, column):
        return self.page.locator(f'#grid [row-index="{row}"] [col-id="value-{column}"]')

    # Gestures

    def header(self, name):
        box = self.box(name)
        return box["x"], box["y"] - box["height"] / 2 + _HEADER / 2 * box["zoom"]

    def state(self, name, index):
        box = self.box(name)
        return box["x"], box["y"] - box["height"] / 2 + (_HEADER + 4 + _ROW * (index + 0.5)) * box["zoom"]

    def rim(self, name):
        box = self.box(name)
        return box["x"], box["y"] + box["height"] / 2 + 1

    def between(self, a, b):
        first, second = self.box(a), self.box(b)
        return (first["x"] + second["x"]) / 2, (first["y"] + second["y"]) / 2

    def click(self, point, **options):
        self.mouse.click(*point, **options)
        return self.settle()

    def select(self, *names):
        self.click(self.header(names[0]))
        self.keyboard.down("Shift")
        for name in names[1:]:
            self.click(self.header(name))
        self.keyboard.up("Shift")
        return self

    def observe(self, name, index):
        return self.click(self.state(name, index))

    def drag(self, start, end):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*end, steps=4)
        self.mouse.up()
        return self.settle()

    def add(self, name, x, y):
        self.mouse.dblclick(x, y)
        self.keyboard.type(name + "\n")
        return self.settle()

    def connect(self, source, target):
        return self.drag(self.rim(source), self.header(target))

    def press(self, *keys):
        for key in keys:
            self.keyboard.press(key)
        return self.settle()

    def enter(self, *texts):
        """Type into the cells of the grid, from the first and in reading order."""
        self.cell(0, 0).click()
        for index, text in enumerate(texts):
            self.keyboard.type(str(text))
            self.keyboard.press("Tab" if index < len(texts) - 1 else "Enter")
        self.press("Escape")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    def push(self, name):
        self.button(name).click()
        return self.settle()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).first.fill(text)
        return self.press("Enter")

    def choose(self, label, option):
        self.page.locator("label", has=self.page.get_by_text(label, exact=True)).locator(
            "select"
        ).select_option(label=option)
        return self.settle()

    def menu(self, title, item):
        self.page.locator("summary", has_text=title).click()
        self.page.locator("details[open]").get_by_role("button", name=item, exact=True).click()
        self.settle()
        return self.press("Escape") if self.page.locator("details[open]").count() else self

    def show(self, title):
        """Open the page of the side panel whose title starts so."""
        self.push(next(page.tab for page in PAGES if page.title.startswith(title)))
        self.page.locator(".page-link", has_text=title).first.click()
        return self.settle()

    def open(self, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.menu("File", "Open a file…")
        chooser.value.set_files(paths)
        return self.settle()

    def download(self, button):
        """Download from the export dialog, which is opened if need be."""
        if not self.page.locator("#dialog-export").is_visible():
            self.push("Export")
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value

    def model(self):
        """The model as the server has it."""
        body = {"model": self.page.url.rpartition("/")[2], "tab": {}, "download": {"type": "ModelFile"}}
        reply = self.page.request.post(
            self.page.url.partition("/m/")[0] + "/api/download", data=json.dumps(body)
        )
        return pgm.formats.read(reply.body(), "model.pgm.json").model
