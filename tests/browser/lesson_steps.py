"""Handling the lessons, for their tests and their pictures."""

from playwright.sync_api import expect

ASIA_ORDER = ["xray", "dysp", "asia", "tub", "either", "lung", "bronc", "smoke"]


def pick(editor, *names):
    for name in names:
        box = editor.box(name)
        editor.click((box["x"], box["y"]))
    return editor


def shows(editor, *texts):
    for text in texts:
        expect(editor.page.locator("#pages")).to_contain_text(text, use_inner_text=True)


def rows(editor, selector):
    """The texts of the cells of each row."""
    lines = editor.page.locator(f"#pages {selector}")
    return lines.evaluate_all("lines => lines.map(line => [...line.children].map(cell => cell.textContent))")
