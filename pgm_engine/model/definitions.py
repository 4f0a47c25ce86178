"""Ways to define a conditional table by less than its cells. States are given by index."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pgm_engine.errors import PgmError
from pgm_engine.model.tables import Table, check_shape, frozen_table, unbalanced_rows


@dataclass(frozen=True)
class Deterministic:
    """Each row of the table puts all its weight on one state."""


@dataclass(frozen=True)
class Gate:
    """A two-state child that is true when all ("and") or any ("or") of its parents are.

    `true_states` has the state that counts as true for each parent, and then for the child.

    >>> Gate("or", (0, 0, 0)).table((2, 2, 2))[..., 0].tolist()
    [[1.0, 1.0], [1.0, 0.0]]
    """

    operator: Literal["and", "or"]
    true_states: tuple[int, ...]

    def table(self, shape: tuple[int, ...]) -> Table:
        if shape[-1] != 2:
            raise PgmError(f"An {self.operator.upper()} node needs exactly two states.")
        if len(self.true_states) != len(shape) or not all(
            0 <= state < size for state, size in zip(self.true_states, shape, strict=True)
        ):
            raise PgmError("A gate needs one true state for each parent and for the child.")
        *true_inputs, true_output = self.true_states
        combine = np.logical_and if self.operator == "and" else np.logical_or
        inputs = (np.arange(size) == state for size, state in zip(shape, true_inputs, strict=False))
        is_true = reduce(combine.outer, inputs, np.array(self.operator == "and"))
        return np.asarray(np.eye(2)[np.where(is_true, true_output, 1 - true_output)])


@dataclass(frozen=True, eq=False, init=False)
class NoisyMax:
    """Each parent, and a leak, raises the child to some level on its own; the highest level wins.

    `levels` lists the child's states from absent to strongest. `effects[i][s]` is the distribution over
    the child's states (in declared order) that parent i alone brings about in its state s. In state
    `off_states[i]` the parent has no effect. With two levels this is noisy-OR (Díez, 1993).

    >>> noisy_or = NoisyMax([[[1, 0], [0.5, 0.5]]], leak=[0.8, 0.2], levels=(0, 1), off_states=(0,))
    >>> noisy_or.table((2, 2)).round(9).tolist()
    [[0.8, 0.2], [0.4, 0.6]]
    """

    effects: tuple[Table, ...]
    leak: Table
    levels: tuple[int, ...]
    off_states: tuple[int, ...]

    def __init__(
        self, effects: Sequence[ArrayLike], leak: ArrayLike, levels: Sequence[int], off_states: Sequence[int]
    ) -> None:
        object.__setattr__(self, "effects", tuple(frozen_table(e, "A noisy-MAX effect") for e in effects))
        object.__setattr__(self, "leak", frozen_table(leak, "A noisy-MAX leak"))
        object.__setattr__(self, "levels", tuple(levels))
        object.__setattr__(self, "off_states", tuple(off_states))
        count = len(self.levels)
        if not count or sorted(self.levels) != list(range(count)) or self.leak.shape != (count,):
            raise PgmError("Noisy-MAX levels and leak must each cover every state of the child once.")
        if len(self.off_states) != len(self.effects) or any(e.shape[1:] != (count,) for e in self.effects):
            raise PgmError("Noisy-MAX needs an off state, and a row for each state, for every parent.")
        if any(unbalanced_rows(part).any() for part in (*self.effects, self.leak)):
            raise PgmError("Each row of noisy-MAX parameters must sum to 1.")
        for effect, off in zip(self.effects, self.off_states, strict=True):
            if not 0 <= off < len(effect) or effect[off, self.levels[1:]].any():
                raise PgmError("In noisy-MAX, a parent in its off state must leave the child absent.")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, NoisyMax)
            and (self.levels, self.off_states) == (other.levels, other.off_states)
            and all(map(np.array_equal, (*self.effects, self.leak), (*other.effects, other.leak)))
        )

    def table(self, shape: tuple[int, ...]) -> Table:
        if shape != (*map(len, self.effects), len(self.levels)):
            raise PgmError("The noisy-MAX parameters do not match the states of the parents and the child.")
        check_shape(shape, "A noisy-MAX table")
        table = self.leak[list(self.levels)]
        for effect in self.effects:
            table = maximum_of(table[..., np.newaxis, :], effect[:, self.levels])
        return table[..., np.argsort(self.levels)]


def maximum_of(first: Table, second: Table) -> Table:
    """The distribution of the higher of two levels. It never subtracts, so rare levels stay accurate."""
    first_below = np.zeros_like(first)
    np.cumsum(first[..., :-1], axis=-1, out=first_below[..., 1:])
    return np.asarray(first * second.cumsum(axis=-1) + first_below * second)


Definition = Deterministic | Gate | NoisyMax
