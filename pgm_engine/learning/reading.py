"""Records of cases from a file or a data frame."""

import os
from pathlib import Path
from typing import Any, TypeAlias

from pgm_engine.errors import PgmError
from pgm_engine.formats.files import file_bytes, naming
from pgm_engine.learning.dataset import MAX_DATA_BYTES, Dataset, RawColumn, assembled, check_size, coded
from pgm_engine.learning.spelling import loose
from pgm_engine.model import Network

Source: TypeAlias = Any
"""A path, a `Dataset`, a pandas or Polars frame, or a mapping from each column's name to its cells."""

DATA_EXTENSIONS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls")

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_data(source: Source, model: Network | None = None) -> Dataset:
    """The records in a CSV, TSV or Excel file, or in a frame. A `model` helps to find the header.

    >>> read_data({"rain": ["yes", None, "no "], "wind": [1, 2, 3]})["rain"]
    ['yes', '', 'no']
    """
    if isinstance(source, Dataset):
        return source
    if isinstance(source, str | os.PathLike):
        return read_bytes(file_bytes(source, MAX_DATA_BYTES), Path(source).name, model)
    if hasattr(source, "items"):
        return _from_columns(list(source.items()))
    if hasattr(source, "columns"):
        return _from_columns([(name, source[name]) for name in source.columns])
    raise PgmError(
        f"Data is a file's path, a data frame or a dict of columns, not a {type(source).__name__}."
    )


def read_bytes(data: bytes, filename: str, model: Network | None = None) -> Dataset:
    from pgm_engine.learning.delimited import read_delimited
    from pgm_engine.learning.workbooks import read_workbook

    names = {loose(text) for v in (model.variables if model else ()) for text in (v.name, v.title)}
    with naming(filename):
        if len(data) > MAX_DATA_BYTES:
            raise PgmError(f"The file is larger than {MAX_DATA_BYTES // 10**6} MB, which is the limit.")
        read = read_workbook if data.startswith(_WORKBOOK_SIGNATURES) else read_delimited
        return read(data, filename, names)


def _from_columns(columns: list[tuple[object, Any]]) -> Dataset:
    """Its rows count from 1."""
    lengths = {len(c) if hasattr(c, "__len__") and not isinstance(c, str | dict) else -1 for _, c in columns}
    if len(lengths) != 1 or -1 in lengths:
        raise PgmError("The data needs at least one column, and each must list the same number of cells.")
    check_size(lengths.pop(), len(columns))
    return assembled("The data", [name for name, _ in columns], [_raw(cells) for _, cells in columns], 1)


def _raw(cells: Any) -> RawColumn:
    import pyarrow as pa

    from pgm_engine.learning.delimited import raw_column

    try:
        array = pa.chunked_array([pa.array(cells, from_pandas=True)]).combine_chunks()
        plain = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
        # As a double, a single-precision 0.1 would no longer read as 0.1.
        plain = plain.cast(pa.string()) if pa.types.is_float32(plain.type) else plain
        return raw_column(plain.dictionary_encode(null_encoding="encode"))
    except (pa.ArrowException, TypeError, OverflowError):  # Cells of several types.
        gaps = cells.isna() if hasattr(cells, "isna") else [False] * len(cells)
        return coded(([None if is_gap else cell] for cell, is_gap in zip(cells, gaps, strict=True)), 1)[0]
