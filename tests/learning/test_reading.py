import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import pgm_engine as pgm
from pgm_engine.learning import dataset, delimited, reading
from pgm_engine.learning.reading import read_bytes
from pgm_engine.learning.starting import bin_names, cuts_of

MODEL = pgm.MarkovNetwork(
    [
        pgm.Variable("wet road", ["yes", "no"]),
        pgm.Variable("Time", ["tôt", "tard", "NA", "None"]),
        pgm.Variable("fare", bin_names([2.5, 1000])),
    ]
)
CLEAN = "wet road,Time,fare\nyes,tôt,1.5\nno,NA,1200\n,None,2.5\nyes,?,*\n"
ROWS = [
    {"wet road": "yes", "Time": "tôt", "fare": "< 2.5"},
    {"wet road": "no", "Time": "NA", "fare": "≥ 1000"},
    {"Time": "None", "fare": "[2.5, 1000)"},
    {"wet road": "yes"},
]


def matching_of(data, **corrections):
    data = data.encode() if isinstance(data, str) else data
    return pgm.match_data(MODEL, read_bytes(data, "cases.csv", MODEL), **corrections)


def rows_of(matching):
    matching.check()
    return [matching.evidence(row) for row in range(matching.data.rows)]


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_numbers": True}) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for corner, text in cells.items():
                for row, line in enumerate(text.splitlines()):
                    sheet.write_row(corner[0] + row, corner[1], line.split(","))
    return file.getvalue()


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "bars": CLEAN.replace(",", "|"),
    "spaces": '"wet road" Time  fare\nyes tôt 1.5\nno NA 1200\n? None 2.5\nyes ? *\n',
    "R": '"wet road" "Time" "fare"\n"1" yes tôt 1.5\n"2" no NA 1200\n"3" NA None 2.5\n"4" yes ? NA\n',
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.encode("utf-16"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Roads, times and fares, 2024\nsep=,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "case and spaces": CLEAN.upper().replace(",", " , ").replace("WET ", "WET_"),
    "quoted after a space": CLEAN.replace(",tôt", ', "tôt"'),
    "trailing separators": CLEAN.replace("5\n", "5,\n"),
    "short row": CLEAN.replace(",?,*", ""),
    "order and extras": ',fare,note,Time,wet road\n0,1.5,"a,\nb",tôt,TRUE\n1,"1,200",,NA,FALSE\n'
    "2,2.50,,None,na\n3,,,,yes\n",
    "excel": workbook(About={(0, 0): "a,b,c,d\n" * 9}, Cases={(0, 0): "Survey", (2, 1): CLEAN}),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way):
    assert rows_of(matching_of(SAVED[way])) == ROWS


@pytest.mark.parametrize("way", ["title", "excel", "semicolons and decimal commas", "empty rows", "spaces"])
def test_the_header_is_found_without_a_model(way):
    data = SAVED[way] if way != "excel" else workbook(Cases={(0, 0): "Survey", (2, 1): CLEAN})
    found = read_bytes(data.encode() if isinstance(data, str) else data, "cases")
    assert (list(found), found.rows) == (["wet road", "Time", "fare"], 4)


def test_a_merged_cell_stands_in_each_row_and_an_error_is_a_value():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Time", "fare"])
        sheet.merge_range(1, 0, 2, 0, "tard")
        sheet.write_formula(2, 1, "=1/0", None, "#DIV/0!")
    assert dict(read_bytes(file.getvalue(), "cases")) == {"Time": ["tard", "tard"], "fare": ["", "#DIV/0!"]}


@pytest.mark.parametrize("size", [20, 150])
def test_batches_of_lines_join_up(monkeypatch, size):
    monkeypatch.setattr(delimited, "_BATCH_BYTES", size)
    assert rows_of(matching_of(CLEAN + CLEAN.partition("\n")[2] * 9)) == ROWS * 10


def test_frames_with_gaps_categories_and_mixed_cells():
    frame = pd.DataFrame(
        {
            "wet road": [True, "no", pd.NA, "yes"],
            "Time": pd.Categorical(["tôt", "NA", "None", None]),
            "fare": [1.5, 1200, 2.5, np.nan],
        }
    )
    assert rows_of(pgm.match_data(MODEL, frame)) == ROWS
    assert rows_of(pgm.match_data(MODEL, frame.to_dict("list"))) == ROWS


def test_states_that_are_numbers_go_by_name_and_not_by_place():
    model = pgm.MarkovNetwork([pgm.Variable("x", ["1", "0", "-1"])])
    rows = rows_of(pgm.match_data(model, {"x": ["0", "1.0", "−1"]}))
    assert [row["x"] for row in rows] == ["0", "1", "-1"]


@pytest.mark.parametrize("tail", ["", "no\n"])
def test_an_unknown_value_is_reported_with_its_row_until_it_is_explained(tail):
    text = f"Title\n\n{CLEAN}\nmaybe,tard,3\nmaybe,tard,3\n{tail}"
    with pytest.raises(pgm.PgmError, match='row 9 and 1 more: "maybe" is no state of "wet road"'):
        pgm.fit(MODEL, matching_of(text))
    assert rows_of(matching_of(text, values={"wet road": {"maybe": "no"}}))[4]["wet road"] == "no"
    assert rows_of(matching_of(text, missing=["maybe"]))[4] == {"Time": "tard", "fare": "[2.5, 1000)"}


def test_columns_can_be_chosen_and_rivals_must_be():
    text = "Time,time,rain\ntôt,tard,yes\n"
    with pytest.raises(pgm.PgmError, match='"Time", "time" all fit "Time"'):
        matching_of(text).check()
    chosen = matching_of(text, columns={"time": "Time", "rain": "wet road"})
    assert rows_of(chosen) == [{"Time": "tard", "wet road": "yes"}]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "cases.csv: The file is empty"),
        ("wet road,Time\n", "no rows of data"),
        ("yes,tôt\nno,tard\n", "No column of cases.csv is named after a variable"),
        (CLEAN + "yes,tard,1,200\n", "Row 6 has 4 cells, but the header has 3"),
        ('Time,note\ntard,"open\ntard,b\ntard,c\n', "quotation mark in row 2 is not closed"),
        ('Time,fare\ntard,"1,234"\n', '"1,234" is no state'),
        (b"\x89PNG\0\0\0\x81\x8d", "not text"),
        (SAVED["excel"][:500], "no Excel workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "no Excel workbook"),
        (workbook(Stray={(0, 0): CLEAN, (1_000_000, 16_000): "x"}), "The sheets span"),
        ("a," * 26_000 + "\n" + "1," * 26_000, "26,001 columns; the limit is 25,000"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(pgm.PgmError, match=message):
        matching_of(data).check()


def test_limits_are_checked_before_the_work(monkeypatch):
    monkeypatch.setattr(dataset, "MAX_CELLS", 11)
    with pytest.raises(pgm.PgmError, match="12 cells; the limit is 11"):
        matching_of(CLEAN)
    monkeypatch.setattr(reading, "MAX_DATA_BYTES", 10)
    with pytest.raises(pgm.PgmError, match="which is the limit"):
        matching_of(CLEAN)


def test_another_kind_of_archive_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(pgm.PgmError, match="Save it as one, or as CSV"):
        matching_of(file.getvalue())


@pytest.mark.parametrize("name", ["cases.csv", "cases.tsv"])
def test_saved_data_runs_no_formula_and_reads_back(tmp_path, name):
    states = ["=1+1", "+", "-", "-1", 'a "b", c', "é;", "NA", "?", "A", "a"]
    model = pgm.MarkovNetwork([pgm.Variable("@x", states), pgm.Variable("y", ["0"])])
    drawn = pgm.sample(model, 200)
    drawn.save(tmp_path / name)
    assert "\n=" not in (tmp_path / name).read_text("utf-8")
    assert [row["@x"] for row in rows_of(pgm.match_data(model, tmp_path / name))] == drawn["@x"]


def test_a_model_starts_from_data():
    random = np.random.default_rng(0)
    data = {
        "name": [f"person {number}" for number in range(400)],
        "age": random.uniform(0, 80, 400).round(1),
        "class": random.choice(["10", "2", "2.0", "?"], 400),
        "port": random.choice(["S", "s ", "None", "NA", "C"], 400, p=[0.5, 0.1, 0.1, 0.1, 0.2]),
    }
    model, left_out = pgm.model_from_data(data)
    assert (model.names, list(left_out), model.edges) == (("age", "class", "port"), ["name"], ())
    assert [float(state) for state in model.variable("class").states] == [2, 10]
    assert model.variable("port").states == ("C", "None", "S")
    assert np.allclose(pgm.fit(model, data).model.table("age").values, 0.25, atol=0.025)
    assert cuts_of(model.variable("port")) == []
    cut = pgm.model_from_data(data, {"age": [65, 18]}).model
    assert cuts_of(cut.variable("age")) == ["18", "65"]
    assert pgm.fit(cut, data, 0).model.table("age").values[0] == pytest.approx(np.mean(data["age"] < 18))
