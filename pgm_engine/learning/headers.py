"""Where a table starts, when a title or notes may stand above it."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from pgm_engine.learning.dataset import cell_text
from pgm_engine.learning.spelling import is_missing, loose, numbers_in

HEAD_ROWS = 100
"""The header is looked for in so many rows."""
_MOST_NOTES = 8


class Header(NamedTuple):
    """`hits` counts its cells that name a variable."""

    row: int
    hits: int


def find_header(rows: Sequence[Sequence[object]], names: Collection[str]) -> Header:
    """The row that has most of the `names`, spelled loosely; or else the first that is as full as the data.

    >>> find_header([["Survey", ""], [], ["age", "sex"], ["31", "f"], ["", "m"]], ())
    Header(row=2, hits=0)
    """
    texts = [[cell_text(cell) for cell in row] for row in rows]
    filled = [sum(map(bool, row)) for row in texts]
    sizes = sorted(filter(None, filled)) or [0]
    usual = sizes[3 * len(sizes) // 4]
    # A frame's index, as pandas and R write it, has no heading.
    full = (at for at, row in enumerate(texts) if filled[at] and filled[at] + (not row[0]) >= usual)
    first_full = next(full, 0)
    # A title, or a few lines of notes, may be as wide as the table. An empty row then sets them apart.
    under_gap = next((at for at in islice(full, _MOST_NOTES) if not filled[at - 1]), None)
    if under_gap and _is_heading(texts[under_gap], [*texts[first_full:under_gap], *texts[under_gap + 1 :]]):
        first_full = under_gap
    # Under the wrong separator a whole line is one cell, which is slow to spell loosely and no name.
    longest = 3 * max(map(len, names)) + 10 if names else -1
    hits = [
        len({key for cell in set(row) if len(cell) <= longest and (key := loose(cell)) in names})
        for row in texts
    ]
    best = max(range(len(texts)), key=lambda at: (hits[at], at == first_full), default=0)
    # One name may be a title above the header, or a value below it.
    is_likelier = hits and (hits[best] > 1 or (hits[best] and best < first_full and filled[best] > 1))
    row = best if is_likelier else first_full
    return Header(row, hits[row] if hits else 0)


def _is_heading(row: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    """Unlike a row of data, it has no gap and no number, and none of its cells comes again."""
    cells = {cell for other in others for cell in other}
    is_plain = cells.isdisjoint(row) and not any(map(is_missing, row)) and np.isnan(numbers_in(row)).all()
    return bool(is_plain) and sum(map(any, others)) > 4
