"""Excel workbooks, read with calamine."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection
from functools import reduce
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pgm_engine.errors import PgmError
from pgm_engine.learning.dataset import MAX_DATA_BYTES, Dataset, assembled, coded
from pgm_engine.learning.headers import HEAD_ROWS, find_header

MAX_SHEET_CELLS = 10_000_000

_CELL = re.compile(rb"""\br\s*=\s*["']([A-Za-z]+)(\d+)["'](?:[^<>]*[^<>/])?>""")
_SAVE_AS_CSV = "Save the sheet as CSV, which may be larger."


def read_workbook(data: bytes, filename: str, names: Collection[str]) -> Dataset:
    """The visible sheet whose header has most of the `names`, or else the largest."""
    try:
        if data.startswith(b"PK"):
            _check_extent(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = [
            s for title in titles if (s := book.get_sheet_by_name(title, load_merged_cells=True)).height
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise PgmError(f"This is no Excel workbook that can be read: {error}.") from error
    if not sheets:
        raise PgmError("The workbook is empty.")
    headers = {sheet.name: find_header(sheet.to_python(nrows=HEAD_ROWS), names) for sheet in sheets}
    sheet = max(sheets, key=lambda each: (headers[each.name].hits, each.height * each.width))
    row, top = headers[sheet.name].row, sheet.start[0] if sheet.start else 0
    headings, *rows = _rows(sheet, row)
    notices = [f'Of {len(sheets)} sheets, "{sheet.name}" was read.'] if len(sheets) > 1 else []
    return assembled(filename, headings, coded(rows, len(headings)), top + row + 2, notices)


def _rows(sheet: CalamineSheet, first: int) -> list[list[Any]]:
    """An error such as #REF! is a value, and a cell that is merged downwards stands in each of its rows."""
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    top, left = sheet.start or (0, 0)
    for (start, column), (end, _) in sheet.merged_cell_ranges or ():
        if first < start - top < len(rows) and 0 <= column - left < sheet.width:
            for row in rows[start - top : end - top + 1]:
                row[column - left] = rows[start - top][column - left]
    return [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows[first:]]


def _check_extent(data: bytes) -> None:
    """calamine allocates the whole rectangle around a sheet's cells, however few they are."""
    archive, cells = zipfile.ZipFile(io.BytesIO(data)), 0
    if "xl/workbook.xml" not in archive.namelist():
        raise PgmError("This is no .xlsx workbook. Save it as one, or as CSV.")
    if sum(entry.file_size for entry in archive.infolist()) > MAX_DATA_BYTES:
        raise PgmError(
            f"Unpacked, the workbook passes the limit of {MAX_DATA_BYTES // 10**6} MB. {_SAVE_AS_CSV}"
        )
    for entry in archive.infolist():
        places = (found.groups() for found in _CELL.finditer(archive.read(entry)))
        letters, rows = set[bytes](), 0
        for column, row in places:
            letters.add(column)
            rows = max(rows, int(row[:12]))
        cells += rows * max(map(_column_number, letters), default=0)
    if cells > MAX_SHEET_CELLS:
        raise PgmError(f"The sheets span {cells:,} cells; the limit is {MAX_SHEET_CELLS:,}. {_SAVE_AS_CSV}")


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters[:8].upper(), 0)
