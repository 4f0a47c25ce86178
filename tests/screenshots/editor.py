def take(editor, folder):
    editor.observe("xray", 0).select("lung").chart()
    editor.mouse.move(880, 120)
    editor.page.screenshot(path=folder / "editor.png")
    editor.press("Escape", "0").menu("Overlays", "Of the triangulated graph").push("Structure")
    editor.mouse.move(880, 120)
    editor.page.screenshot(path=folder / "cliques.png")
