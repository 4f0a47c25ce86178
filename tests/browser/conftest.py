import os

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.driver import Editor, launch
from tests.browser.server import Server

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            launched = launch(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip(
                "No Chrome or Chromium found. Install one, or run: uv run playwright install chromium"
            )
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens the editor in a fresh browser, or in another tab `beside` an editor. None may log an error."""
    editors = []

    def opened(url=None, beside=None, settled=True, **options):
        options = {"viewport": {"width": 1280, "height": 720}, **options}
        context = beside.page.context if beside else browser.new_context(**options)
        editors.append(Editor(context, url or server.url, settled=settled))
        return editors[-1]

    yield opened
    for editor in editors:
        editor.page.context.close()
    for editor in editors:
        assert editor.errors == []
        assert all(url.startswith(("http://127.0.0.1:", "blob:", "data:")) for url in editor.requests)


@pytest.fixture
def editor(visit):
    """A newcomer's first screen, which shows Asia."""
    return visit()
