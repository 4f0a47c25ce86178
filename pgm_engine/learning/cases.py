"""Rows of data as the states of a model's variables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.compiled import NONE
from pgm_engine.learning.dataset import Codes
from pgm_engine.model import Network, Table

MISSING = NONE


class Distinct(NamedTuple):
    """Different rows, with a column a variable. Case i is row `places[i]`, and `counts` counts them."""

    rows: NDArray[np.int16]
    counts: Table
    places: Codes


@dataclass(frozen=True, eq=False)
class Cases:
    """`states` has an index or MISSING for each case. A variable that is never seen has no entry."""

    states: Mapping[str, Codes]
    numbers: Codes

    def __len__(self) -> int:
        return len(self.numbers)

    def of(self, names: Sequence[str]) -> "Cases":
        return Cases({name: self.states[name] for name in names}, self.numbers)

    def only(self, chosen: NDArray[np.bool_]) -> "Cases":
        if chosen.all():
            return self
        return Cases({name: states[chosen] for name, states in self.states.items()}, self.numbers[chosen])

    def have(self, names: Sequence[str]) -> NDArray[np.bool_]:
        """Whether each case has a state for all these variables."""
        has_all = np.full(len(self), all(name in self.states for name in names))
        for name in self.states.keys() & names:
            has_all &= self.states[name] != MISSING
        return has_all

    def cells(self, scope: Sequence[str], shape: Sequence[int]) -> Codes:
        """Where each case falls in a flattened table. None may lack a state in its scope."""
        cells: Codes = np.zeros(len(self), np.int16 if prod(shape) < 2**15 else np.int32)
        for name, size in zip(scope, shape, strict=True) if len(self) else ():
            cells *= size
            cells += self.states[name]
        return cells

    def counts(self, scope: Sequence[str], shape: Sequence[int]) -> Table:
        return np.bincount(self.cells(scope, shape), minlength=prod(shape)).reshape(shape).astype(float)

    def distinct(self, model: Network) -> Distinct:
        """They come sorted, so that neighbours share most findings, and a propagation most messages."""
        seen = [name for name in model.names if name in self.states]
        # Several variables share one number, by which the cases are sorted.
        keys, room = [np.zeros(len(self), np.int64)], 2**62
        for name in seen:
            base = len(model.variable(name).states) + 1
            if room < base:
                keys, room = [*keys, np.zeros(len(self), np.int64)], 2**62
            keys[-1], room = keys[-1] * base + self.states[name] + 1, room // base
        order = np.lexsort(keys[::-1])
        is_new = np.arange(len(self)) == 0
        for key in keys:
            is_new[1:] |= np.diff(key[order]) != 0
        places, firsts = np.empty(len(self), np.int64), order[is_new]
        places[order] = np.cumsum(is_new) - 1
        rows = np.full((len(firsts), len(model.names)), MISSING, np.int16)
        for name in seen:
            rows[:, model.indices[name]] = self.states[name][firsts]
        return Distinct(rows, np.bincount(places).astype(float), places)
