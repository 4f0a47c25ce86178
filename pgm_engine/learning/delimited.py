"""CSV and TSV. Python's reader looks at the first rows, and Arrow's reads the rest if they are regular."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from pgm_engine.errors import PgmError
from pgm_engine.formats.text import text_of
from pgm_engine.learning.dataset import (
    MAX_DATA_BYTES,
    Dataset,
    RawColumn,
    assembled,
    check_size,
    coded,
    narrowed,
)
from pgm_engine.learning.headers import HEAD_ROWS, Header, find_header

_SEPARATORS = "\t;|, "  # Of those that fit equally well, the first wins.
_HEAD_BYTES = 1_000_000
_BATCH_BYTES, _BLOCK_BYTES = 1 << 25, 1 << 21
_MOST_DISTINCT = 0.7


class _Layout(NamedTuple):
    separator: str
    header: Header
    headings: list[str]
    regularity: float

    @property
    def merit(self) -> tuple[int, float]:
        return self.header.hits, self.regularity


def read_delimited(data: bytes, filename: str, names: Collection[str]) -> Dataset:
    head = data[:_HEAD_BYTES]
    if not (data.isascii() and b"\0" not in data and b"\n" in head and head.strip()):
        data = text_of(data, MAX_DATA_BYTES).encode()
    layouts = [_layout(data[:_HEAD_BYTES], separator, names) for separator in _SEPARATORS]
    layout = max(layouts, key=lambda each: each.merit)
    if not layout.regularity:  # One column, in whose values a space parts nothing.
        layout = max(layouts[:-1], key=lambda each: each.merit)
    skipped, width = layout.header.row + 1, len(layout.headings)
    check_size(data.count(b"\n") - skipped, width)
    notices: list[str] = []
    if (columns := _regular_columns(data, layout)) is None:
        columns = coded(_evened_rows(data, layout, notices), width)
        _check_quotes(columns, layout)
    return assembled(filename, layout.headings, columns, skipped + 1, notices)


def _rows(data: bytes, separator: str) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", "replace", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _layout(head: bytes, separator: str, names: Collection[str]) -> _Layout:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # Under the wrong separator, a quotation mark may never close.
        rows.extend(islice(_rows(head, separator), HEAD_ROWS))
    if len(rows) > 2 and [rows[1][:1], rows[2][:1]] == [["1"], ["2"]] and _lacks_a_cell(rows):
        rows[0].insert(0, "")  # R numbers its rows, and writes no heading over the numbers.
    header = find_header(rows, names)
    headings, *body = rows[header.row :] or [[""]]
    widths = Counter(len(row) for row in body if row)
    share = (1 + widths[len(headings)]) / (1 + widths.total())
    is_split = len(headings) > 1 and (separator != " " or share == 1)
    return _Layout(separator, header, headings or [""], share * is_split * (0.1 if separator == " " else 1))


def _lacks_a_cell(rows: Sequence[Sequence[str]]) -> bool:
    return bool(rows[0]) and all(len(row) == len(rows[0]) + 1 and row[-1] for row in rows[1:3])


def _regular_columns(data: bytes, layout: _Layout) -> list[RawColumn] | None:
    """None unless each row is one line of the header's width.

    Discrete cases repeat a lot, so a line is parsed only once in each batch, for as long as that pays.
    """
    lines, skipped = io.BytesIO(data), layout.header.row + 1
    top = list(_rows(b"".join(islice(lines, skipped)) + b"\n", layout.separator))
    if layout.separator == " " or len(top) != skipped + 1 or top[-1]:
        return None
    tables, places, parsed, repeats = [], [], 0, True
    while lines.tell() < len(data):
        known: dict[bytes, int] = {}
        if repeats:
            batch = [known.setdefault(line, len(known)) for line in lines.readlines(_BATCH_BYTES)]
        table = _parsed(b"".join(known) or lines.read(_BATCH_BYTES) + lines.readline(), layout)
        if table is None or (repeats and table.num_rows != len(known)):
            return None
        tables.append(table)
        places.append((np.array(batch) if repeats else np.arange(table.num_rows)) + parsed)
        parsed, repeats = parsed + table.num_rows, repeats and len(known) < _MOST_DISTINCT * len(batch)
    columns = pa.concat_tables(tables).columns if tables else []
    distinct = [raw_column(column.combine_chunks()) for column in columns]
    if not distinct or any("\n" in "".join(values) for values, _ in distinct):
        return None
    rows = np.concatenate(places)
    return [(values, codes.take(rows)) for values, codes in distinct] if parsed < len(rows) else distinct


def _parsed(lines: bytes, layout: _Layout) -> Any:
    """Arrow's table, or None."""
    # Arrow gets a copy: if one of its threads lets go of Python's bytes while Python exits, that aborts.
    copy = pa.BufferOutputStream()
    copy.write(lines)
    names = [str(place) for place in range(len(layout.headings))]
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(copy.getvalue()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(delimiter=layout.separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
            ),
        )
    except pa.ArrowInvalid:
        return None


def raw_column(array: Any) -> RawColumn:
    """From Arrow's dictionary array without nulls. Its own `to_numpy` would import pandas."""
    values = array.dictionary.to_pylist()
    return values, narrowed(np.asarray(np.from_dlpack(array.indices), np.int32), len(values))


def _evened_rows(data: bytes, layout: _Layout, notices: list[str]) -> Iterator[Sequence[str]]:
    """The rows under the header, cut or filled to its width."""
    width, number = len(layout.headings), layout.header.row + 1
    try:
        for row in islice(_rows(data, layout.separator), number, None):
            number += 1
            if len(row) > width and "".join(row[width:]).strip():
                raise PgmError(
                    f"Row {number:,} has {len(row):,} cells, but the header has {width:,}. "
                    f"Put a value that holds {layout.separator!r} in quotation marks."
                )
            if len(row) < width and not notices and "".join(row).strip():
                notices.append(f"Short rows, such as row {number:,}, are taken to end in empty cells.")
            yield row if len(row) == width else (row + [""] * width)[:width]
    except csv.Error as error:
        raise _unclosed(number + 1) from error


def _check_quotes(columns: Sequence[RawColumn], layout: _Layout) -> None:
    """A quotation mark that is left open swallows the rows after it, and no reader complains."""
    for values, codes in columns:
        for code, value in enumerate(map(str, values)):
            _, *later = value.splitlines() if "\n" in value or "\r" in value else [""]
            if any(line.count(layout.separator) == len(columns) - 1 for line in later):
                raise _unclosed(layout.header.row + 2 + int(np.argmax(codes == code)))


def _unclosed(row: int) -> PgmError:
    return PgmError(f"A quotation mark in row {row:,} is not closed, and takes in the rows after it.")
