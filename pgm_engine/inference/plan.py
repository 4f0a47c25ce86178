"""A bucket tree made ready for propagation, and the memory in which it runs."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import Floats, Integers, Plain
from pgm_engine.graph.triangulation import Triangulation
from pgm_engine.inference.batches import ONCE, propagate
from pgm_engine.inference.decoding import decode
from pgm_engine.inference.layout import Layout, allocate, lay_out
from pgm_engine.inference.propagation import FACTOR_BELIEFS, LAST_BELIEF, MARGINALS, MAXIMUM, WEIGHT, Goal
from pgm_engine.model import Factor

Progress: TypeAlias = Callable[[float], object]

_MOST_CELLS = 2**40
_CELLS_BETWEEN_REPORTS = 20_000_000


class Outcome(NamedTuple):
    """What the goal asked for, each kind end to end in one array. A weight of 0 comes with nothing else."""

    log10_weight: float
    marginals: Floats = np.empty(0)
    factor_beliefs: Floats = np.empty(0)
    assignment: Integers = np.empty(0, np.int64)


class Plan:
    """Depends on the structure alone, so one plan serves every edit of the tables, and any thread.

    `chosen` has the place of each of the tree's factors among those that `run` is given.
    """

    def __init__(self, tree: BucketTree, chosen: Sequence[int]) -> None:
        self._tree, self._chosen, self.plain_tree = tree, chosen, tuple(tree)
        self._layout = lay_out(tree)
        self.nbytes_needed = self._layout.nbytes
        self._idle: list[_Workspace] = []

    @property
    def nbytes(self) -> int:
        return len(self._idle) * self.nbytes_needed

    def run(
        self, factors: Sequence[Factor], states: Integers, goal: Goal, progress: Progress | None
    ) -> Outcome:
        workspace, steps = self._borrow(factors, goal)
        try:
            if progress is None:
                return workspace.read(propagate(workspace.plain, states, goal, 0, steps, ONCE), goal)
            for first, last in pairwise([0, *(stop for stop in self._stops if stop < steps), steps]):
                log10_weight = propagate(workspace.plain, states, goal, first, last, ONCE)
                progress(float(self._work_done[last - 1] / self._work_done[steps - 1]))
            return workspace.read(log10_weight, goal)
        finally:
            self._idle = [workspace]

    def run_batch(self, factors: Sequence[Factor], states: Integers, goal: Goal, batch: Plain) -> None:
        """Fill in a `Batch`. It leaves its last row in `states`."""
        workspace, steps = self._borrow(factors, goal)
        propagate(workspace.plain, states, goal, 0, steps, batch)
        self._idle = [workspace]

    def _borrow(self, factors: Sequence[Factor], goal: Goal) -> tuple["_Workspace", int]:
        """The last run's workspace and its messages, or a new one if another thread has it; and the steps."""
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = _Workspace(self._tree, self._layout)
        if factors is not workspace.loaded:
            workspace.load(factors, self._chosen)
        if workspace.holds_maxima != (goal == MAXIMUM):
            workspace.switch()
        return workspace, len(self._tree.order) * (2 if goal >= MARGINALS else 1)

    def spare(self, variables: NDArray[np.bool_]) -> None:
        """Before the first run: leave the marginals of these variables undefined, where that saves work."""
        self._layout.tables["is_spare"][: len(variables)] = variables

    def release(self) -> None:
        self._idle.clear()

    @cached_property
    def _work_done(self) -> Floats:
        """The cells visited up to each step."""
        nodes = self._tree.nodes
        cells = (nodes["scope_cells"] * nodes["size"])[self._tree.order]
        return np.cumsum(np.concatenate([cells, cells[::-1]]))

    @cached_property
    def _stops(self) -> list[int]:
        return list(map(int, np.flatnonzero(np.diff(self._work_done // _CELLS_BETWEEN_REPORTS)) + 1))


def plan_within(memory_budget: int, found: Triangulation, chosen: Sequence[int] | None = None) -> Plan | None:
    """The plan, unless running it would take more memory than the budget."""
    if found.cells > _MOST_CELLS:
        return None
    every = range(len(found.tree.nodes) - len(found.tree.order))
    plan = Plan(found.tree, every if chosen is None else chosen)
    return plan if plan.nbytes_needed <= memory_budget else None


class _Workspace:
    def __init__(self, tree: BucketTree, layout: Layout) -> None:
        self._tree, self._layout = tree, layout
        self._memory, scratch = allocate(layout)
        self._marginals = self._memory.values[layout.marginals]
        self.plain = tuple(tree), tuple(self._memory), tuple(scratch)
        self.loaded: Sequence[Factor] = ()
        self.holds_maxima = False

    def switch(self) -> None:
        """From sums to maxima, or back. No message serves for both."""
        self.holds_maxima = not self.holds_maxima
        self._memory.tables["is_current"][: len(self._tree.order)] = False

    def load(self, factors: Sequence[Factor], chosen: Sequence[int]) -> None:
        """Copy in the tables that are not there yet."""
        tables, values, loaded = self._memory.tables, self._memory.values, self.loaded
        if loaded:
            for index in [place for place, i in enumerate(chosen) if loaded[i] is not factors[i]]:
                table, new = tables[len(self._tree.order) + index], factors[chosen[index]].values
                values[table["start"] :][: new.size] = new.ravel()
                table["is_current"] = False
        elif chosen:
            np.concatenate([factors[i].values.ravel() for i in chosen], out=values[self._layout.factors])
        self.loaded = factors

    def read(self, log10_weight: float, goal: Goal) -> Outcome:
        if goal == WEIGHT or log10_weight == -math.inf:
            return Outcome(log10_weight)
        if goal == MARGINALS:
            return Outcome(log10_weight, self._marginals.copy())
        if goal in (FACTOR_BELIEFS, LAST_BELIEF):
            beliefs = self._memory.values[self._layout.factor_beliefs]
            start = -self.loaded[-1].values.size if goal == LAST_BELIEF else 0
            return Outcome(log10_weight, factor_beliefs=beliefs[start:].copy())
        assignment = self._memory.tables["state"][: len(self._tree.order)].copy()
        decode(self._tree, self._memory, assignment)
        return Outcome(log10_weight, assignment=assignment[:-1])
