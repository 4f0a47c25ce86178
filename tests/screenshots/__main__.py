"""Remakes the manual's pictures: uv run python -m tests.screenshots

Each other module here has `take(editor, folder)`, and starts from the first screen.
"""

import tempfile
from importlib import import_module
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import Editor, launch
from tests.browser.server import Server

HERE = Path(__file__).parent
FOLDER = HERE.parents[1] / "docs" / "images"


def main():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for module in sorted(HERE.glob("[a-z]*.py")):
            with tempfile.TemporaryDirectory() as data, Server(data) as server:
                context = browser.new_context(viewport={"width": 1280, "height": 720})
                import_module(f"tests.screenshots.{module.stem}").take(
                    Editor(context, server.owner_url), FOLDER
                )
                context.close()
    for picture in FOLDER.glob("*.png"):
        Image.open(picture).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(
            picture, optimize=True
        )


if __name__ == "__main__":
    main()
