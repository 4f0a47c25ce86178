"""Files in and out, the list of models, and share links."""

import gzip

from playwright.sync_api import expect

import pgm_engine as pgm
from tests.browser.test_canvas import overlapping
from tests.pump import pump


def test_a_dropped_file_without_positions_is_laid_out_and_answers(editor):
    data = gzip.compress(pgm.formats.write(pump(), "bif").text.encode())
    transfer = editor.page.evaluate_handle(
        """bytes => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], "pump.bif.gz"));
          return transfer;
        }""",
        list(data),
    )
    editor.page.dispatch_event("#stage", "drop", {"dataTransfer": transfer})
    assert len(editor.settle().names()) == 15
    assert overlapping(editor) == []
    assert all(editor.box(parent)["y"] < editor.box(child)["y"] for parent, child in editor.edges())
    assert editor.bars("Bearing")[1] == "7.3%"


def test_a_damaged_file_is_explained_and_the_open_model_is_untouched(editor, tmp_path):
    (tmp_path / "cut.bif").write_text(
        "network n {}\nvariable A { type discrete [2] {y, n}; }\nprobability (A) {\ntable 1; }"
    )
    before = editor.page.url, editor.model()
    editor.open(tmp_path / "cut.bif").notice("cut.bif, line")
    assert (editor.page.url, editor.model()) == before


def test_what_an_import_changed_is_told_and_an_evidence_file_is_entered(editor, tmp_path):
    (tmp_path / "thirds.bif").write_text(
        "network n {} variable A { type discrete [3] {a, b, c}; }"
        "probability (A) { table 0.333, 0.333, 0.333; }"
    )
    editor.open(tmp_path / "thirds.bif").notice("thirds.bif: ")
    (tmp_path / "pair.uai").write_text("MARKOV 2 2 2 1 2 0 1 4 1 2 3 4")
    (tmp_path / "pair.uai.evid").write_text("1 1 0")
    (tmp_path / "other.evid").write_text("1 1 1")
    assert editor.open(tmp_path / "pair.uai", tmp_path / "pair.uai.evid").bars("0") == ["25.0%", "75.0%"]
    assert editor.open(tmp_path / "other.evid").bars("0") == ["33.3%", "66.7%"]


def test_every_export_downloads(editor):
    starts = {"PDF": b"%PDF", "TikZ": b"\\documentclass", "Tables as CSV": b"", "Marginals as LaTeX": b""}
    editor.push("Export").choose("Nodes", "Circles").choose("Tables", "Beside")
    files = {button: editor.download(button).path().read_bytes() for button in starts}
    assert all(files[button].startswith(start) for button, start in starts.items())
    assert b"0.98" in files["TikZ"]
    assert b"0.98" in files["Tables as CSV"]
    assert b"dysp" in files["Marginals as LaTeX"]
    editor.choose("Format", "GeNIe XDSL (.xdsl)")
    assert editor.download("Download").suggested_filename == "Asia.xdsl"


def test_models_are_listed_renamed_duplicated_deleted_and_restored(editor):
    asia = editor.page.url
    editor.menu("File", "Sprinkler")
    assert editor.page.url != asia
    editor.menu("File", "My models…").push("Duplicate Sprinkler")
    expect(editor.page).to_have_title("Sprinkler (copy) – pgm-editor")

    editor.menu("File", "My models…")
    names = editor.page.locator(".listing input")
    names.last.fill("Chest clinic")
    editor.press("Enter")
    editor.push("Delete Chest clinic")
    expect(names).to_have_count(2)
    editor.push("Restore")
    expect(names).to_have_count(3)
    editor.page.goto(asia)
    expect(editor.page).to_have_title("Chest clinic – pgm-editor")


def test_a_share_link_gives_a_copy_until_it_is_revoked(editor, visit):
    editor.observe("xray", 0).push("Share").push("Create a link")
    link = editor.page.locator("#share-link").inner_text()
    editor.press("Escape").add("solution", 820, 560)

    student = visit(link)
    assert student.page.url != editor.page.url
    assert student.bars("lung")[0] == "48.9%"
    assert "solution" not in student.names()
    student.select("asia").press("Delete")
    assert "asia" in editor.model().names

    editor.push("Share").push("Revoke the link")
    late = visit(link)
    late.notice("revoked")
    assert late.bars("lung")[0] == "5.5%"
