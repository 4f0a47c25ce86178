"""Tables are read-only float64 arrays. In a conditional table the last axis is the child's."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pgm_engine.errors import PgmError

Table = NDArray[np.float64]

MAX_TABLE_CELLS = 10_000_000
MAX_MODEL_CELLS = 30_000_000
MAX_AXES = 60  # NumPy stops at 64, and only one-state variables can get that far.
ROW_TOLERANCE = 1e-9


def check_shape(shape: Iterable[int], place: str) -> None:
    """Refuse a table that is too large. Call it before allocating."""
    sizes = tuple(shape)
    if len(sizes) > MAX_AXES:
        raise PgmError(f"{place} would cover {len(sizes):,} variables; the limit is {MAX_AXES}.")
    if (cells := math.prod(sizes)) > MAX_TABLE_CELLS:
        count = f"{cells:,}" if cells < 10**15 else "more than 10^15"
        raise PgmError(f"{place} would have {count} cells; the limit is {MAX_TABLE_CELLS:,}.")


def frozen_table(values: ArrayLike, place: str) -> Table:
    """A private, read-only copy of finite, non-negative numbers."""
    try:
        table = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise PgmError(f"{place} must be numbers, in rows of equal length.") from error
    check_shape(table.shape, place)
    if table.size and not (table.min() >= 0 and table.max() < np.inf):
        bad = table[~(np.isfinite(table) & (table >= 0))].flat[0]
        raise PgmError(f"{place} holds {bad:g}, but its numbers must be finite and not negative.")
    table.flags.writeable = False
    return table


def unbalanced_rows(table: Table) -> NDArray[np.bool_]:
    """For each combination of parent states, whether its row fails to sum to 1."""
    with np.errstate(over="ignore"):
        return np.asarray(np.abs(table.sum(axis=-1) - 1) > ROW_TOLERANCE)


def normalised(table: Table) -> Table:
    """Each row scaled to sum to 1. A row of zeros becomes uniform.

    >>> normalised(np.array([[1.0, 3.0], [0.0, 0.0]])).tolist()
    [[0.25, 0.75], [0.5, 0.5]]
    """
    # Scaling by a power of two is exact, and keeps the sum of huge weights finite.
    _, exponents = np.frexp(table.max(axis=-1, keepdims=True))
    rows = np.ldexp(table, -exponents)
    rows += ~rows.any(axis=-1, keepdims=True)
    return np.asarray(rows / rows.sum(axis=-1, keepdims=True))


def uniform(shape: tuple[int, ...]) -> Table:
    return np.full(shape, 1 / shape[-1])


def aligned(table: Table, scope: Sequence[str], wider: Sequence[str]) -> Table:
    """A table over `scope` with an axis for each name in `wider`, of length 1 where it has none."""
    sizes = dict(zip(scope, table.shape, strict=True))
    axes = [scope.index(name) for name in wider if name in sizes]
    return table.transpose(axes).reshape([sizes.get(name, 1) for name in wider])
