"""File names, encodings, gzip, the native file and safe saving."""

import gzip
import os
import subprocess
import sys
from dataclasses import replace

import pytest

import pgm_engine as pgm
from pgm_engine import examples, formats
from pgm_engine.formats import records
from tests.formats.models import SAMPLES, garden, pump, read, sample

NAMED = ["bif", "dsc", "net", "dne", "xmlbif", "xdsl"]


@pytest.mark.parametrize("extension", NAMED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(extension, encoding, line_end):
    text = sample(extension).replace("spring", "tôt").replace("summer", "cœur").replace("\n", line_end)
    model = formats.read(text.encode(encoding), f"a.{extension}").model
    assert model.variable("Season").states == ("tôt", "cœur", "autumn")
    assert model.factors == garden().factors


def test_a_declared_encoding():
    text = sample("xdsl").replace("ISO-8859-1", "windows-1251").replace("The lawn", "Газон")
    assert formats.read(text.encode("cp1251"), "a.xdsl").model.variable("Lawn").label == "Газон"


@pytest.mark.parametrize("extension", NAMED)
@pytest.mark.parametrize("filename", ["a.bif", "a.xml", "a.txt", "a", "a.NET.GZ"])
def test_the_content_wins_over_a_wrong_extension(extension, filename):
    assert formats.read(gzip.compress(sample(extension).encode()), filename).model == garden()


@pytest.mark.parametrize(
    ("filename", "name"),
    [("a.PGM (1).Json", "native"), ("a.py", "pgmpy"), ("a.pyagrum.py", "pyagrum"), ("a.bif(2).gz", "bif")],
)
def test_format_by_extension(filename, name):
    assert formats.format_of(filename).name == name


@pytest.mark.parametrize("name", ["unknown", '""'])
def test_a_model_without_a_name_takes_the_stem(name):
    text = sample("bif").replace("network garden", f"network {name}")
    assert formats.read(text.encode(), "my.lawn (1).BIF.gz").model.name == "my.lawn"


@pytest.mark.parametrize(
    ("data", "filename", "message"),
    [
        (b" \n", "a.bif", "empty"),
        (b"hello", "a.bif", "not BIF"),
        (b"a,b\n1,2", "a.csv", "known format"),
        (b"\x89PNG\0\0\x01", "a.net", "not text"),
        (b"\x1f\x8b\x08", "a.bif.gz", "gzip"),
        (b"digraph { a -> b }", "a.dot", "not opened"),
        (b'{"a": 1}', "a.json", "not a pgm-editor model"),
        (b"<svg/>", "a.xml", "not a model"),
    ],
)
def test_what_is_no_model(data, filename, message):
    with pytest.raises(pgm.PgmError, match=message):
        formats.read(data, filename)


def test_load_leaves_an_evidence_file_alone(tmp_path):
    (tmp_path / "garden.uai").write_text(sample("uai"))
    (tmp_path / "garden.uai.evid").write_text("1 2 0")
    assert pgm.load(str(tmp_path / "garden.uai")) == pgm.load(SAMPLES / "garden.uai")


@pytest.mark.parametrize("filename", ["a.pgm.json", "a.XDSL", "a.bif.gz"])
def test_save_and_load(tmp_path, filename):
    assert pgm.save(garden(), tmp_path / filename) == ()
    assert pgm.load(tmp_path / filename) == garden()
    assert (tmp_path / filename).read_bytes().startswith(b"\x1f\x8b") == filename.endswith(".gz")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.bif"
    path.write_text("old")
    with pytest.raises(pgm.PgmError, match="only Bayesian networks"):
        pgm.save(examples.misconception(), path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(pgm.PgmError, match="No space left"):
        pgm.save(garden(), path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.bif", "old")]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")
def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    (tmp_path / "real.bif").touch(0o600)
    (tmp_path / "link.bif").symlink_to("real.bif")
    pgm.save(garden(), tmp_path / "link.bif")
    assert pgm.load(tmp_path / "real.bif") == garden()
    assert (tmp_path / "real.bif").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["missing/a.bif", "folder.bif", "a.dne", "a.docx"])
def test_bad_paths(tmp_path, name):
    (tmp_path / "folder.bif").mkdir()
    with pytest.raises(pgm.PgmError, match=name.split("/")[-1]):
        pgm.save(garden(), tmp_path / name)
    with pytest.raises(pgm.PgmError, match="Cannot open"):
        pgm.load(tmp_path / name)


def test_formats_are_imported_only_when_used():
    code = "import sys, pgm_engine; print({'charset_normalizer', 'pgm_engine.formats.bif'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_version_1_files_open_whole():
    """These files stand for what users have saved. Never edit them."""
    assert pgm.load(SAMPLES / "version1.pgm.json") == pump()
    markov = pgm.load(SAMPLES / "version1-markov.pgm.json")
    assert markov.factors == (
        pgm.Factor(["B", "A"], [[30, 5], [0, 1e300]]),
        pgm.Factor([], 2),
        pgm.Factor(["A", "B"], [[1, 1], [1, 1]], placeholder=True),
    )
    assert isinstance(markov, pgm.MarkovNetwork)


def test_the_native_text_is_stable():
    assert formats.write(pump(), "native").text == (SAMPLES / "version1.pgm.json").read_text(encoding="utf-8")


def test_one_changed_row_changes_one_line():
    model = garden()
    values = model.table("Lawn").values.copy()
    values[1, 0] = 0.25, 0.75
    edited = replace(model, factors=[*model.factors[:2], pgm.Factor(model.table("Lawn").scope, values)])
    before, after = (formats.write(m, "native").text.splitlines() for m in (model, edited))
    assert [b.strip() for a, b in zip(before, after, strict=True) if a != b] == ["[0.25, 0.75],"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2, "more": 1', "A newer pgm-editor saved this file"),
        ('"label"', '"lable"', "unknown field `lable`"),
        ("[0.8, 0.2],", "[0.8, 0.2]", "line 23: JSON is malformed"),
        ("[0.8, 0.2],\n      [0.1, 0.9]", "[0.8], [0.2, 0.1, 0.9]", "needs 6 rows of 2 numbers"),
        ("[0.8, 0.2]", "[0.8, 0.3]", "sums to 1.1"),
    ],
)
def test_a_bad_native_file(old, new, message):
    with pytest.raises(pgm.PgmError, match=message):
        read(formats.write(garden(), "native").text.replace(old, new), "pgm.json")


def test_each_part_has_a_record_of_its_own():
    model = pump()
    for parts, encode, decode in [
        (model.variables, records.encode_variable, records.decode_variable),
        (model.factors, records.encode_factor, records.decode_factor),
        (model.notes, records.encode_note, records.decode_note),
    ]:
        for part in parts:
            decoded = decode(encode(part), "the key")
            assert (decoded, decoded.key) == (part, "the key")
        with pytest.raises(pgm.PgmError, match="damaged"):
            decode(b"{", "key")
