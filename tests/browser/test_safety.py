"""Nothing lost, nobody let in."""

import json
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser.server import Server


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path / "data") as running:
        yield running


def forgive_failed_requests(editor):
    editor.errors[:] = [
        error for error in editor.errors if "Failed to load resource" not in error and "Callback" not in error
    ]


def test_edits_land_exactly_once_across_a_killed_server(visit, own_server):
    editor = visit(own_server.owner_url).select("asia")
    for count in range(20):
        editor.keyboard.press("ArrowRight")
        if count == 8:
            own_server.kill()
    editor.mouse.dblclick(820, 560)
    editor.keyboard.type("late\n")
    expect(editor.page.locator("#saved")).to_contain_text("Offline")

    own_server.start()
    expect(editor.page.locator("#saved")).to_have_text("Saved", timeout=60_000)
    assert editor.settle().box("asia")["at"] == {"x": 200, "y": 0}
    assert editor.bars("late") == ["50.0%", "50.0%"]
    forgive_failed_requests(editor)

    elsewhere = visit(own_server.owner_url)
    assert elsewhere.model() == editor.model()
    assert elsewhere.names().count("late") == 1


def test_an_edit_whose_reply_is_lost_lands_once_and_one_never_sent_survives_a_reload(editor):
    def lose_reply(route):
        route.fetch()
        route.abort()

    editor.select("asia")
    editor.page.route("**/api/sync", lose_reply)
    editor.keyboard.press("ArrowRight")
    expect(editor.page.locator("#saved")).to_contain_text("Offline")
    editor.page.route("**/api/sync", lambda route: route.abort())
    editor.keyboard.press("ArrowDown")
    editor.page.on("dialog", lambda dialog: dialog.accept())
    editor.page.reload()
    editor.page.unroute_all(behavior="ignoreErrors")
    assert editor.settle().box("asia")["at"] == {"x": 10, "y": 10}
    forgive_failed_requests(editor)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux to limit another process's files")
def test_a_failed_write_is_shown_and_lands_when_there_is_room(visit, own_server):
    editor = visit(own_server.owner_url)
    import resource

    unlimited = resource.prlimit(own_server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(own_server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited[1]))
    editor.mouse.click(*editor.state("xray", 0))
    expect(editor.page.locator("#saved")).to_have_text("Not saved, 1 waiting")
    expect(editor.page.locator("#trouble")).to_contain_text("disk")

    resource.prlimit(own_server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    expect(editor.page.locator("#saved")).to_have_text("Saved")
    assert editor.settle().bars("lung")[0] == "48.9%"
    forgive_failed_requests(editor)


def test_two_tabs_end_up_the_same_and_an_overlap_is_told(editor, visit):
    other = visit(editor.page.url, beside=editor)
    editor.add("first", 820, 560)
    other.add("second", 820, 150)
    editor.until(lambda: "second" in editor.names())
    assert editor.names() == other.names()

    other.select("smoke")
    other.page.route("**/api/sync", lambda route: route.abort())
    editor.select("smoke").enter(0.1, 0.9)
    other.cell(0, 0).click()
    other.keyboard.type("0.3\t0.7\n")
    other.page.unroute_all(behavior="ignoreErrors")
    other.notice("Another tab had just changed P(smoke)")
    editor.until(lambda: editor.bars("smoke") == other.bars("smoke") == ["30.0%", "70.0%"])
    forgive_failed_requests(other)


def test_another_browser_can_neither_list_nor_open_my_model(editor, visit):
    editor.fill("Model name", "Secret").add("hidden", 820, 560)
    stranger = visit(editor.page.url)
    stranger.notice("belongs to another browser")
    assert "hidden" not in stranger.names()
    expect(stranger.page.get_by_text("If you started the server")).to_be_visible()
    stranger.menu("File", "My models…")
    expect(stranger.page.locator(".listing input")).to_have_value("Asia")


def test_a_page_of_another_origin_cannot_act_for_me(editor, server, tmp_path):
    site = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=site.serve_forever, daemon=True).start()
    page = editor.page.context.new_page()
    page.goto(f"http://127.0.0.1:{site.server_port}")
    action = {"type": "Manage", "verb": "delete", "model": editor.page.url.rpartition("/")[2]}
    request = {
        "method": "POST",
        "mode": "no-cors",
        "credentials": "include",
        "body": json.dumps({"action": action}),
    }
    page.evaluate("args => fetch(...args).catch(() => {})", [f"{server.url}/api/action", request])
    site.shutdown()
    site.server_close()
    assert editor.model().name == "Asia"


def test_awkward_names_stay_text(editor):
    names = ["<script>x()</script>", "constructor", "=1+1", "__proto__", "<b>a</b>"]
    editor.push("Bayesian network").fill("Model name", names[0])
    for index, name in enumerate(names):
        editor.add(name, 150 + 300 * (index % 3), 200 + 250 * (index // 3))
    editor.connect(names[0], names[1]).select(names[1]).fill("State 1", names[4])
    assert set(names) <= set(editor.texts())
    expect(editor.page.locator("#grid .ag-header-cell-text").first).to_have_text(names[0])
    expect(editor.page.locator("#chart .ytick").first).to_have_text(names[4])
    assert "&lt;script&gt;" in editor.download("SVG").path().read_text()
    cells = (
        editor.download("Marginals as CSV")
        .path()
        .read_text(encoding="utf-8-sig")
        .replace("\n", ",")
        .split(",")
    )
    assert not any(cell.strip('"').startswith("=") for cell in cells)
    assert list(editor.model().names) == names
