"""An automated check of every page and dialog, in both themes."""

from axe_playwright_python.sync_playwright import Axe

from webapp.pages import PAGES, first_page


def serious_faults(editor, place):
    violations = Axe().run(editor.page).response["violations"]
    return [
        f"{place}: {violation['id']} at {node['target']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def test_no_page_or_dialog_has_a_serious_fault(editor):
    faults = serious_faults(editor, "first screen")
    editor.observe("xray", 0).select("dysp").enter(0.5).chart()
    faults += serious_faults(editor, "a node with an unbalanced row")
    faults += serious_faults(editor.menu("Overlays", "Dark theme"), "the same, dark")
    editor.press("Control+z").menu("Overlays", "Dark theme")
    for page in PAGES:
        editor.push(page.tab)
        if first_page(page.tab) != page.name:
            editor.page.locator(".page-link", has_text=page.title).first.click()
        faults += serious_faults(editor.settle(), page.name)
    editor.push("Inspect")
    for item in ("My models…", "Generate a model…"):
        faults += serious_faults(editor.menu("File", item), item)
        editor.press("Escape")
    for button in ("Share", "Export", "Keyboard shortcuts (?)"):
        faults += serious_faults(editor.push(button), button)
        editor.press("Escape")
    assert not faults, "\n".join(faults)
