"""At every stop of the tour, nothing is clipped and an automated check finds no serious barrier."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.tour import tour

# Whatever reaches past the window or its panel, and is in no part that scrolls sideways.
_CLIPPED = """() => [...document.querySelectorAll(":is(#toolbar, #stage, #pages, dialog[open], .menu) *")]
  .filter((each) => each.checkVisibility())
  .filter((each) => !each.closest(".data-table *, #grid *, svg *, #canvas, #notices"))
  .filter((each) => {
    const [box, frame] = [each, each.closest("#pages, dialog, body")].map((e) => e.getBoundingClientRect());
    const isOverfull = each.matches("button") && each.scrollWidth > each.clientWidth + 1;
    return isOverfull || box.left < frame.left - 1 || box.right > frame.right + 1;
  })
  .map((each) => each.outerHTML.slice(0, 120))"""


def barriers(editor, options):
    run = "options => axe.run({ resultTypes: ['violations'], ...options }).then((found) => found.violations)"
    return [
        f"{violation['id']} at {node['target']}"
        for violation in editor.page.evaluate(run, options)
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize(("width", "height", "is_dark"), [(1280, 720, False), (1920, 1080, True)])
def test_no_stop_has_a_serious_fault(visit, tmp_path, width, height, is_dark):
    editor = visit(viewport={"width": width, "height": height})
    editor.page.evaluate(Axe().axe_script)
    options = {"runOnly": ["color-contrast"]} if is_dark else {}  # A theme changes nothing else.
    faults = [
        f"{stop}: {fault}"
        for stop in tour(editor, tmp_path, is_dark)
        for fault in (*barriers(editor, options), *editor.page.evaluate(_CLIPPED))
    ]
    assert not faults, "\n".join(faults)
