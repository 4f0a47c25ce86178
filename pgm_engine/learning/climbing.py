"""Repeat an update that never lowers an objective, with the leaps of SQUAREM (Varadhan and Roland, 2008)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pgm_engine.model import Table

_STILL_CELLS = 1e-7
_STILL_OBJECTIVE = 1e-11


@dataclass(frozen=True)
class Step:
    """What is known at some tables, and the tables that one update makes of them.

    `counts` has the expected counts of every factor, fitted or not.
    """

    tables: Sequence[Table]
    updated: Sequence[Table]
    counts: Sequence[Table]
    log_likelihood: float
    objective: float


Update = Callable[[Sequence[Table]], Step]
"""It scales the tables that it is given, so their sums do not matter."""


def climb(update: Update, first: Step) -> Iterator[Step]:
    """Steps of rising objective, until the tables or the objective stand still."""
    here, longest = first, 4.0
    while not _stands_still(here):
        after = update(here.updated)
        if after.objective < here.objective:  # Only rounding can do that.
            return
        yield after
        if _stands_still(after):
            return
        tables, length = _leap(here, after, longest)
        landed = update(tables)
        if landed.objective >= after.objective:
            longest *= 4 if length == longest else 1
            yield landed
        else:
            longest, landed = max(1.0, length / 4), after
        # A plain update mends what the leap disturbed, which would spoil the next one's aim.
        before, here = here, update(landed.updated)
        if here.objective < landed.objective:
            return
        yield here
        if here.objective - before.objective <= _STILL_OBJECTIVE * abs(here.objective):
            return


def _stands_still(step: Step) -> bool:
    pairs = zip(step.tables, step.updated, strict=True)
    return all(np.abs(new - old).max() <= _STILL_CELLS for old, new in pairs)


def _leap(here: Step, after: Step, longest: float) -> tuple[list[Table], float]:
    """Follow the bend of two updates. It works on square roots, so that no cell turns negative."""
    start, middle, end = (
        np.sqrt(np.concatenate(tables, axis=None)) for tables in (here.tables, after.tables, after.updated)
    )
    pace, bend = middle - start, end - 2 * middle + start
    length = float(np.clip(np.sqrt((pace**2).sum() / max((bend**2).sum(), 1e-300)), 1, longest))
    landed = (start + 2 * length * pace + length**2 * bend) ** 2
    parts = np.split(landed, np.cumsum([table.size for table in here.tables])[:-1])
    return [part.reshape(table.shape) for part, table in zip(parts, here.tables, strict=True)], length
