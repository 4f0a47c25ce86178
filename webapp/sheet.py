"""A table laid out for the grid, with every row and column labelled by its states."""

from itertools import count
from math import prod

import numpy as np
from msgspec import Struct

from pgm_engine import BayesianNetwork, Factor, Gate, Network, NoisyMax
from pgm_engine.model.edits.cells import editable_rows, off_rows
from pgm_engine.model.tables import unbalanced_rows
from webapp.commands.tables import FillRows, SetCells, table_ref
from webapp.document import Document

MAX_SHEET_CELLS = 1_000_000


class Labels(Struct, frozen=True):
    """A column of row labels: each of `texts` stands for `run` rows, and then they repeat."""

    title: str
    texts: tuple[str, ...]
    run: int = 1


class Sheet(Struct, frozen=True):
    """`cells` run row by row, and `full` is the value with the darkest shade.

    The cursor begins at `start`. `sums` has the rows that do not sum to 1.
    The browser completes `edit` and `fix` with a place.
    """

    labels: tuple[Labels, ...]
    heading: str
    columns: tuple[str, ...]
    cells: list[float]
    full: float
    sums: dict[int, float] | None
    fixed_rows: list[int]
    start: tuple[int, int]
    is_read_only: bool
    is_choice: bool
    edit: SetCells
    fix: FillRows


def sheet_of(document: Document, factor: Factor) -> Sheet:
    model, rows, table = document.model, editable_rows(factor), table_ref(document, factor)
    conditional, rule = isinstance(model, BayesianNetwork), factor.definition
    unbalanced = np.flatnonzero(unbalanced_rows(rows))
    return Sheet(
        labels=_cause_labels(model, factor) if isinstance(rule, NoisyMax) else _state_labels(model, factor),
        heading=factor.scope[-1] if factor.scope else "",
        columns=tuple(model.variable(factor.scope[-1]).states) if factor.scope else ("weight",),
        cells=rows.ravel().tolist(),
        full=1 if conditional else float(rows.max()) or 1,
        sums=dict(zip(unbalanced.tolist(), rows[unbalanced].sum(axis=1).tolist(), strict=True))
        if conditional
        else None,
        fixed_rows=off_rows(rule) if isinstance(rule, NoisyMax) else [],
        start=_first_weight(rule) if isinstance(rule, NoisyMax) else (0, 0),
        is_read_only=isinstance(rule, Gate),
        is_choice=table.kind == "deterministic",
        edit=SetCells(table, 0, 0, ""),
        fix=FillRows(table, "normalise"),
    )


def _first_weight(rule: NoisyMax) -> tuple[int, int]:
    fixed = off_rows(rule)
    return next(row for row in count() if row not in fixed), min(rule.levels[1:], default=0)


def _state_labels(model: Network, factor: Factor) -> tuple[Labels, ...]:
    shape = factor.values.shape[:-1]
    return tuple(
        Labels(name, tuple(model.variable(name).states), prod(shape[axis + 1 :]))
        for axis, name in enumerate(factor.scope[:-1])
    )


def _cause_labels(model: Network, factor: Factor) -> tuple[Labels, ...]:
    causes = (f"{name} = {state}" for name in factor.scope[:-1] for state in model.variable(name).states)
    return (Labels("Cause, acting alone", (*causes, "Leak")),)
