"""A bucket tree made ready for propagation, and the memory in which it runs."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import Floats, Integers
from pgm_engine.graph.triangulation import Triangulation
from pgm_engine.inference.decoding import decode
from pgm_engine.inference.layout import Layout, allocate, lay_out
from pgm_engine.inference.propagation import Goal, propagate
from pgm_engine.model import Factor

Progress: TypeAlias = Callable[[float], object]

_CELLS_BETWEEN_REPORTS = 20_000_000


class Outcome(NamedTuple):
    """What the goal asked for, each kind end to end in one array. A weight of 0 comes with nothing else."""

    log10_weight: float
    marginals: Floats = np.empty(0)
    factor_beliefs: Floats = np.empty(0)
    assignment: Integers = np.empty(0, np.int64)


class Plan:
    """Depends on the structure alone, so one plan serves every edit of the tables, and any thread."""

    def __init__(self, triangulation: Triangulation) -> None:
        self.cells = triangulation.cells
        self._tree = triangulation.tree
        self._layout = lay_out(self._tree)
        self._idle: list[_Workspace] = []

    @property
    def nbytes_needed(self) -> int:
        return self._layout.nbytes

    @property
    def nbytes(self) -> int:
        return len(self._idle) * self.nbytes_needed

    def run(
        self, factors: Sequence[Factor], states: Integers, goal: Goal, progress: Progress | None
    ) -> Outcome:
        """Borrow the last run's workspace, with its messages. If another thread has it, make a new one."""
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = _Workspace(self._tree, self._layout)
        workspace.load(factors, goal)
        steps = len(self._tree.order) * (2 if goal >= Goal.MARGINALS else 1)
        try:
            if progress is None:
                return workspace.read(workspace.propagate(states, goal, 0, steps), goal)
            for first, last in pairwise([0, *(stop for stop in self._stops if stop < steps), steps]):
                log10_weight = workspace.propagate(states, goal, first, last)
                progress(float(self._work_done[last - 1] / self._work_done[steps - 1]))
            return workspace.read(log10_weight, goal)
        finally:
            self._idle[:] = [workspace]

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


class _Workspace:
    def __init__(self, tree: BucketTree, layout: Layout) -> None:
        self._tree, self._layout = tree, layout
        self._memory, self._scratch = allocate(layout)
        self._loaded: Sequence[Factor] = ()
        self._holds_maxima = False

    def load(self, factors: Sequence[Factor], goal: Goal) -> None:
        """Copy in the tables that are not there yet."""
        tables, values, buckets = self._memory.tables, self._memory.values, len(self._tree.order)
        if self._holds_maxima != (goal is Goal.MAXIMUM):
            self._holds_maxima = not self._holds_maxima
            tables["is_current"][:buckets] = False
        if factors is self._loaded:
            return
        if self._loaded:
            for index in [i for i, old in enumerate(self._loaded) if old is not factors[i]]:
                table, new = tables[buckets + index], factors[index].values
                values[table["start"] :][: new.size] = new.ravel()
                table["is_current"] = False
        elif factors:
            np.concatenate([factor.values for factor in factors], axis=None, out=values[self._layout.factors])
        self._loaded = factors

    def propagate(self, states: Integers, goal: Goal, first: int, last: int) -> float:
        return propagate(self._tree, self._memory, self._scratch, states, int(goal), first, last)

    def read(self, log10_weight: float, goal: Goal) -> Outcome:
        values, layout = self._memory.values, self._layout
        if goal is Goal.WEIGHT or log10_weight == -math.inf:
            return Outcome(log10_weight)
        if goal is Goal.MARGINALS:
            return Outcome(log10_weight, values[layout.marginals].copy())
        if goal is Goal.FACTOR_BELIEFS:
            return Outcome(log10_weight, factor_beliefs=values[layout.factor_beliefs].copy())
        assignment = self._memory.tables["state"][: len(self._tree.order)].copy()
        decode(self._tree, self._memory, assignment)
        return Outcome(log10_weight, assignment=assignment[:-1])
