"""Records of cases as text, held as each column's distinct values and a code for each cell."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pgm_engine.errors import PgmError
from pgm_engine.formats.files import replace_file
from pgm_engine.formats.spreadsheets import inert

Codes: TypeAlias = NDArray[np.integer[Any]]

MAX_DATA_BYTES = 500_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 25_000
MAX_CELLS = 100_000_000

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SPECIAL = frozenset(',;\t|"\r\n')


def check_size(rows: int, columns: int) -> None:
    for count, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise PgmError(f"The data has {count:,} {what}; the limit is {limit:,}.")


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`. `name` is the `heading`, made unique within its data set."""

    name: str
    heading: str
    values: Sequence[str]
    codes: Codes

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.values))

    def cells(self) -> list[str]:
        return list(np.array(self.values, object)[self.codes].tolist())


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Mapping[str, list[str]]):
    """A mapping from each column's name to its cells, so `pandas.DataFrame(dict(data))` makes a frame.

    `numbers` has each row's number as a spreadsheet shows it. `notices` tell what reading passed over.
    """

    name: str
    columns: tuple[Column, ...]
    numbers: Codes
    notices: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.numbers)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name not in self:
            raise PgmError(f'{self.name} has no column "{name}". Its columns are {quoted(list(self))}.')
        return self._by_name[name]

    def __getitem__(self, name: str) -> list[str]:
        return self._by_name[name].cells()

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[str]:
        return (column.name for column in self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {self.rows:,} rows, {len(self.columns):,} columns>"

    def encoded(self, separator: str = ",") -> bytes:
        """As CSV or TSV in UTF-8, with nothing that a spreadsheet would run as a formula."""
        header = separator.join(map(_field, self))
        fields = [np.array(list(map(_field, column.values)), object) for column in self.columns]
        lengths = (np.array(list(map(len, values))) + 1 for values in fields)
        if sum(c.counts() @ n for c, n in zip(self.columns, lengths, strict=True)) > 2 * MAX_DATA_BYTES:
            raise PgmError(f"The file would pass {2 * MAX_DATA_BYTES // 10**6:,} MB, which is the limit.")
        # Excel reads UTF-8 only after this mark, which other readers may take for part of a name.
        is_ascii = header.isascii() and all("".join(values).isascii() for values in fields)
        parts, step = [(header if is_ascii else f"\ufeff{header}").encode()], 1 + 10**6 // len(fields)
        for start in range(0, self.rows, step):
            cells = (
                values[column.codes[start : start + step]].tolist()
                for values, column in zip(fields, self.columns, strict=True)
            )
            parts.append("\n".join(map(separator.join, zip(*cells, strict=True))).encode())
        return b"\n".join([*parts, b""])

    def save(self, path: str | os.PathLike[str]) -> None:
        target = Path(path)
        if target.suffix.lower() not in _SEPARATORS:
            raise PgmError(f"{target.name}: The name must end in .csv or .tsv.")
        replace_file(target, self.encoded(_SEPARATORS[target.suffix.lower()]))


def _field(value: str) -> str:
    """Quoted if it holds any usual separator, so that no reader splits it."""
    text = inert(value)
    return text if _SPECIAL.isdisjoint(text) else '"' + text.replace('"', '""') + '"'


def quoted(names: Sequence[str], most: int = 8) -> str:
    """
    >>> quoted(["a", "b", "c"], most=2)
    '"a", "b" and 1 more'
    """
    shown = ", ".join(f'"{name[:60]}"' for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def narrowed(codes: Codes, count: int) -> Codes:
    """The same codes in the smallest type that holds `count` of them."""
    return codes.astype(np.min_scalar_type(max(count - 1, 0)), copy=False)


def cell_text(cell: object) -> str:
    """
    >>> [cell_text(cell) for cell in (" a ", 2.0, 0.5, None, float("nan"), True)]
    ['a', '2', '0.5', '', '', 'True']
    """
    if isinstance(cell, float):
        return "" if cell != cell else repr(float(cell)).removesuffix(".0")
    text = "" if cell is None else str(cell).strip()
    # A quotation mark that comes after a space opens no quoted field, so readers leave it in.
    return text[1:-1].strip() if text != cell and len(text) > 1 and text[0] == text[-1] == '"' else text


RawColumn: TypeAlias = tuple[list[Any], Codes]
"""Distinct values as a reader gives them, and a code for each cell."""


def coded(rows: Iterable[Sequence[object]], width: int) -> list[RawColumn]:
    """The columns of rows that all have this width. Only a batch of rows is held at a time."""
    known: list[dict[str, int]] = [{} for _ in range(width)]
    batches: list[list[Codes]] = [[np.empty(0, np.uint8)] for _ in range(width)]
    remaining, count = iter(rows), 0
    while batch := list(islice(remaining, 1 + 200_000 // width)):
        check_size(count := count + len(batch), width)
        for cells, codes, parts in zip(zip(*batch, strict=True), known, batches, strict=True):
            texts = [cell if type(cell) is str else cell_text(cell) for cell in cells]
            for text in dict.fromkeys(texts):
                codes.setdefault(text, len(codes))
            parts.append(narrowed(np.fromiter(map(codes.__getitem__, texts), np.int32), len(codes)))
    return [(list(codes), np.concatenate(parts)) for codes, parts in zip(known, batches, strict=True)]


def assembled(
    name: str,
    headings: Sequence[object],
    raw: Sequence[RawColumn],
    first_row: int,
    notices: Sequence[str] = (),
) -> Dataset:
    """Tidy what a reader gave: no stray spaces, no empty rows, and no empty columns without a heading."""
    tidy = [_tidied(*column) for column in raw]
    is_filled = np.zeros(len(raw[0][1]) if raw else 0, bool)
    for values, codes in tidy:
        is_filled |= codes != values.index("") if "" in values else True
    if not is_filled.any():
        raise PgmError("There are no rows of data under the header.")
    kept = slice(None) if is_filled.all() else is_filled
    columns = []
    for place, (cell, (values, codes)) in enumerate(zip(headings, tidy, strict=True), 1):
        heading = " ".join(cell_text(cell).split())
        if heading or any(values):
            columns.append(Column(heading or f"Column {place}", heading, values, codes[kept]))
    if first_row > 2:
        notices = [*notices, f"The header is in row {first_row - 1:,}. What stands above it is left out."]
    numbers = (np.flatnonzero(is_filled) + first_row).astype(np.uint32)
    return Dataset(name, uniquely_named(columns), numbers, tuple(notices))


def uniquely_named(columns: Iterable[Column]) -> tuple[Column, ...]:
    """A name that is in use gets the column's place after it."""
    named: dict[str, Column] = {}
    for place, column in enumerate(columns, 1):
        name = column.name
        while name in named:
            name += f" ({place})"
        named[name] = replace(column, name=name)
    return tuple(named.values())


def _tidied(values: list[Any], codes: Codes) -> tuple[list[str], Codes]:
    with suppress(TypeError):  # A shortcut for clean text, such as a million identifiers.
        if list(map(str.strip, values)) == values:
            return values, codes
    merged: dict[str, int] = {}
    places = [merged.setdefault(cell_text(value), len(merged)) for value in values]
    if len(merged) < len(places):
        codes = np.array(places, np.int32)[codes]
    return list(merged), narrowed(codes, len(merged))
