from tests.browser.lesson_steps import ASIA_ORDER, pick


def take(editor, folder):
    def save(name):
        editor.mouse.move(880, 120)
        editor.page.wait_for_timeout(800)  # until a message has arrived
        editor.page.screenshot(path=folder / f"lesson-{name}.png")

    pick(editor.show("Is X independent"), "tub", "smoke", "dysp")
    save("independence")
    editor.push("Inspect").observe("asia", 0).observe("dysp", 0)
    pick(editor.show("Build the junction tree"), *ASIA_ORDER[:5])
    save("elimination")
    pick(editor, *ASIA_ORDER[5:])
    editor.show("Pass the messages").button("Step forward").click(click_count=8)
    editor.settle()
    save("messages")

    editor.menu("File", "Misconception")
    editor.show("From factors to probabilities")
    save("joint")
    pick(editor.show("From factors to independence"), "B", "D")
    save("split")
