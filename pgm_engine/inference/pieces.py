"""Answer a query on parts of the model that are cheaper than the whole, and just as exact.

Observed variables are cut out of the graph. In a Bayesian network, a variable's posterior also depends only
on the ancestors of itself and of the findings: all others are barren (Shachter, 1986). So the childless
variables are split into groups, and each group with those ancestors is a piece with a tree of its own.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.compiled import NONE, Integers
from pgm_engine.graph.scopes import Scopes
from pgm_engine.graph.search import BY_SIZE, QUICK
from pgm_engine.graph.triangulation import Triangulation, triangulate
from pgm_engine.inference.plan import Outcome, Plan, Progress, plan_within
from pgm_engine.inference.propagation import FACTOR_BELIEFS, MARGINALS, Goal
from pgm_engine.model import Factor

Mask = NDArray[np.bool_]

# What planning and bookkeeping cost, in cells that could be propagated meanwhile.
_PIECE_OVERHEAD = 60_000
_VARIABLE_OVERHEAD = 2_000
_GROUPS = 3


def overhead(variables: int) -> int:
    return _PIECE_OVERHEAD + _VARIABLE_OVERHEAD * variables


@dataclass(frozen=True)
class Piece:
    """`variables`, `states` and `factors` say which of the model's it has."""

    variables: Mask
    states: Mask
    factors: Mask
    plan: Plan
    cost: float


class Pieces:
    """Runs like one plan. Unless all their workspaces fit the budget together, it keeps none."""

    def __init__(self, pieces: Sequence[Piece], memory_budget: int) -> None:
        # A marginal comes from the cheapest piece that has its variable, as that one writes last.
        self._pieces = sorted(pieces, key=lambda piece: -piece.cost)
        covered = np.zeros(len(pieces[0].variables), bool)
        for piece in reversed(self._pieces):
            piece.plan.spare(covered[piece.variables])
            covered |= piece.variables
        needs = [piece.plan.nbytes_needed for piece in pieces]
        self._keeps_workspaces = sum(needs) <= memory_budget
        self.nbytes_needed = sum(needs) if self._keeps_workspaces else max(needs)

    @property
    def nbytes(self) -> int:
        return sum(piece.plan.nbytes for piece in self._pieces)

    def release(self) -> None:
        for piece in self._pieces:
            piece.plan.release()

    def run(
        self, factors: Sequence[Factor], states: Integers, goal: Goal, progress: Progress | None
    ) -> Outcome:
        """Every piece holds all the evidence, so each has the same weight."""
        marginals = np.zeros(len(self._pieces[0].states))
        cells = [factor.values.size for factor in factors] if goal == FACTOR_BELIEFS else []
        beliefs, done, total = np.zeros(sum(cells)), 0.0, sum(piece.cost for piece in self._pieces)
        for piece in self._pieces:
            report = progress and _within(progress, done / total, piece.cost / total)
            outcome = piece.plan.run(factors, states[piece.variables], goal, report)
            if not self._keeps_workspaces:
                piece.plan.release()
            if goal not in (MARGINALS, FACTOR_BELIEFS) or outcome.log10_weight == -math.inf:
                return outcome
            if goal == MARGINALS:
                marginals[piece.states] = outcome.marginals
            else:
                beliefs[np.repeat(piece.factors, cells)] = outcome.factor_beliefs
            done += piece.cost
        return Outcome(outcome.log10_weight, marginals, beliefs)


def _within(progress: Progress, start: float, share: float) -> Progress:
    return lambda fraction: progress(min(start + share * fraction, 1.0))


class Cutter:
    """Cuts pieces from one structure. In a Bayesian network, factor v must be the table of variable v."""

    def __init__(self, scopes: Scopes, memory_budget: int) -> None:
        self._scopes, self._budget = scopes, memory_budget
        self._lengths = np.diff(scopes.starts)

    def extended(self, scopes: Scopes) -> "Cutter":
        """A cutter for the same variables and factors, and then some more factors."""
        cutter = Cutter(scopes, self._budget)
        cutter._parents = self._parents
        return cutter

    def whole(self, states: Integers) -> list[Piece] | None:
        """All of the model in one piece."""
        variables, factors = np.ones(len(states), bool), np.ones(len(self._lengths), bool)
        scopes = self._part(states, variables, factors)
        return self._piece(variables, factors, triangulate(scopes, BY_SIZE), math.inf)

    def pruned(
        self, states: Integers, found: Mask, every_variable: bool, allowance: float
    ) -> list[Piece] | None:
        """Pieces for every variable, or one for those `found` alone. None if they cost more than allowed."""
        extra = self._scopes.members[self._scopes.starts[len(states)] :]
        core = self._with_ancestors(set(), [*found.nonzero()[0].tolist(), *extra.tolist()])
        targets = [v for v in self._childless if v not in core] if every_variable else []
        if len(targets) > 1:
            return self._split(states, core, targets, allowance)
        return self._cover(states, core, targets, allowance)

    def _cover(
        self, states: Integers, core: set[int], targets: list[int], allowance: float
    ) -> list[Piece] | None:
        """One piece for the targets, or several if that is cheaper."""
        kept = self._with_ancestors(core, targets)
        if overhead(len(kept)) > allowance:
            return None
        factors = np.zeros(len(self._lengths), bool)
        factors[np.fromiter(kept, np.int64, len(kept))] = factors[len(states) :] = True
        variables = factors[: len(states)]
        found = triangulate(self._part(states, variables, factors), QUICK if len(targets) > 1 else BY_SIZE)
        together = self._piece(variables, factors, found, allowance)
        if len(targets) <= 1 or (together and found.cells < _GROUPS * overhead(len(kept))):
            return together
        return self._split(states, core, targets, together[0].cost if together else allowance) or together

    def _split(
        self, states: Integers, core: set[int], targets: list[int], allowance: float
    ) -> list[Piece] | None:
        pieces: list[Piece] = []
        size = math.ceil(len(targets) / _GROUPS)
        for start in range(0, len(targets), size):
            found = self._cover(states, core, targets[start : start + size], allowance)
            if found is None:
                return None
            pieces += found
            allowance -= sum(piece.cost for piece in found)
        return pieces

    def _piece(
        self, variables: Mask, factors: Mask, found: Triangulation, allowance: float
    ) -> list[Piece] | None:
        cost = found.cells + overhead(len(found.elimination.order))
        plan = plan_within(self._budget, found, factors.nonzero()[0].tolist()) if cost <= allowance else None
        if plan is None:
            return None
        return [Piece(variables, variables.repeat(self._scopes.sizes), factors, plan, cost)]

    def _part(self, states: Integers, variables: Mask, factors: Mask) -> Scopes:
        members, lengths = self._scopes.members[factors.repeat(self._lengths)], self._lengths[factors]
        starts = np.zeros(len(lengths) + 1, np.int64)
        np.add.accumulate(lengths, out=starts[1:])
        return Scopes(
            self._scopes.sizes[variables],
            (states[variables] != NONE).astype(np.int64),
            starts,
            np.add.accumulate(variables.astype(np.int64))[members] - 1,
            self._scopes.is_rooted,
        )

    def _with_ancestors(self, closed: set[int], variables: list[int]) -> set[int]:
        kept, new = set(closed), set(variables)
        while new := new - kept:
            kept |= new
            new = {parent for child in new for parent in self._parents[child]}
        return kept

    @cached_property
    def _parents(self) -> list[list[int]]:
        members, starts = self._scopes.members.tolist(), self._scopes.starts[: len(self._scopes.sizes) + 1]
        return [members[start : stop - 1] for start, stop in pairwise(starts.tolist())]

    @cached_property
    def _childless(self) -> list[int]:
        return sorted(set(range(len(self._parents))).difference(*self._parents))
