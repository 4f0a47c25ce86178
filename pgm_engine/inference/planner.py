"""Choose the cheapest exact way to answer a query, before anything large is allocated.

The choice depends on the structure and on which variables are observed, never on earlier queries.
"""

import math
import threading
from typing import TypeAlias

import numpy as np

from pgm_engine.graph.compiled import NONE, Integers
from pgm_engine.graph.scopes import Scopes
from pgm_engine.graph.search import SKETCH, THOROUGH, USUAL, Effort
from pgm_engine.graph.triangulation import Triangulation, following, triangulate
from pgm_engine.inference.pieces import Cutter, Mask, Pieces, overhead
from pgm_engine.inference.plan import Plan, plan_within
from pgm_engine.inference.propagation import MAXIMUM, Goal

Route: TypeAlias = Plan | Pieces

_REMEMBERED_ROUTES = 4
_CELLS_PER_BYTE = 4  # Pieces take turns in memory, so the budget has to bound their time too.
_SHARE = 0.8  # Of the whole tree's cost, that pieces may have under findings.
_NOT_WORTH_A_SEARCH = 30_000  # Cells that are propagated sooner than a better order is found.
_PRUNING_PAYS = 4  # When the whole tree costs this many times its bookkeeping.


class Planner:
    """The plans for one structure. A planner with a `base` has the base's factors, and then some more."""

    def __init__(
        self,
        scopes: Scopes,
        is_directed: bool,
        memory_budget: int,
        thorough: bool,
        base: "Planner | None" = None,
    ) -> None:
        self.scopes, self._is_directed, self._base = scopes, is_directed, base
        self._budget, self._thorough = memory_budget, thorough
        self._in_use: list[Route] = base._in_use if base else []
        self._lock: threading.Lock = base._lock if base else threading.Lock()
        self._routes: dict[tuple[bytes, bool, bool], Route | None] = {}
        self._triangulation: Triangulation | None = None
        self._whole: Plan | None = None
        self._cutter: Cutter | None = None
        # A brief search prices the whole tree. The full one waits until that tree is wanted.
        costly = float(_PRUNING_PAYS * overhead(len(scopes.sizes)))
        self._sketch: Triangulation = (base and self._inherit(base._sketch)) or triangulate(
            scopes, Effort(*SKETCH[:-1], costly)
        )
        self.rough_cells, self.is_costly = self._sketch.cells, self._sketch.cells > costly

    def extended(self, scopes: Scopes) -> "Planner":
        return Planner(scopes, self._is_directed, self._budget, self._thorough, self)

    def _inherit(self, inherited: Triangulation) -> Triangulation | None:
        """The base's order, if it serves as well for the further factors."""
        found = following(self.scopes, inherited.elimination)
        return found if found.cells <= max(1.5 * inherited.cells, _NOT_WORTH_A_SEARCH) else None

    @property
    def triangulation(self) -> Triangulation:
        if self._triangulation is None:
            self._triangulation = (self._base and self._inherit(self._base.triangulation)) or self._search()
        return self._triangulation

    def _search(self) -> Triangulation:
        if self._thorough:
            return triangulate(self.scopes, THOROUGH)
        _, eliminated, work = self._sketch.elimination
        has_had_its_due = self._sketch.cells * USUAL.work_per_cell <= work
        is_final = has_had_its_due and not self.is_costly and eliminated == len(self.scopes.sizes)
        return self._sketch if is_final else triangulate(self.scopes, USUAL)

    @property
    def nbytes(self) -> int:
        return int(self._sketch.tree.nodes.nbytes) + sum(route.nbytes for route in list(self._in_use))

    def route(self, states: Integers, certain: Integers, goal: Goal, every_variable: bool) -> Route | None:
        """None if no exact way fits the budget. `certain` has the states that are known without findings."""
        may_prune = self._is_directed and goal != MAXIMUM
        route: Route | None = None if may_prune and self.is_costly else self._whole or self._whole_plan()
        if route is None:
            found, routes = states != certain, self._routes
            key = (states != NONE).tobytes() + found.tobytes(), may_prune, every_variable
            route = routes[key] if key in routes else self._choose(states, found, may_prune, every_variable)
            others = [item for item in routes.items() if item[0] != key]
            self._routes = dict([*others[1 - _REMEMBERED_ROUTES :], (key, route)])
        if route and route not in self._in_use[-1:]:
            self._make_room(route)
        return route

    def cheap_plan(self) -> Plan | None:
        """The whole tree, if pruning would not pay."""
        plan = None if self.is_costly else self._whole or self._whole_plan()
        if plan and plan not in self._in_use[-1:]:
            self._make_room(plan)
        return plan

    def joint_route(self, scopes: Scopes, states: Integers, certain: Integers) -> Route | None:
        """For the belief of the last of `scopes` alone. A pruned tree beats widening the whole one."""
        self._cutter = self._cutter or Cutter(self.scopes, self._budget)
        pieces = self._cutter.extended(scopes).pruned(states, states != certain, False, math.inf)
        if not pieces:
            return None
        route = Pieces(pieces, self._budget)
        self._make_room(route)
        return route

    def _whole_plan(self) -> Plan | None:
        if self._whole is None and self._sketch.cells < np.inf:
            self._whole = plan_within(self._budget, self.triangulation)
        return self._whole

    def _choose(self, states: Integers, found: Mask, may_prune: bool, every_variable: bool) -> Route | None:
        cutter = self._cutter = self._cutter or Cutter(self.scopes, self._budget)
        most = _CELLS_PER_BYTE * max(self._budget, 10**8)
        pieces = None
        if may_prune and self.is_costly:
            # Findings come and go, and then the whole tree reuses its search and many of its messages.
            share = _SHARE if found.any() else 1.0
            pieces = cutter.pruned(states, found, every_variable, min(share * self._sketch.cells, most))
        if not pieces and (whole := self._whole_plan()):
            return whole
        if not pieces and (states != NONE).any():
            pieces = cutter.whole(states)
        if not pieces and may_prune and not (self.is_costly and _SHARE * self._sketch.cells > most):
            pieces = cutter.pruned(states, found, every_variable, most)
        return Pieces(pieces, self._budget) if pieces else None

    def _make_room(self, route: Route) -> None:
        """Free the workspaces of the routes least recently used, until this one fits beside the rest."""
        with self._lock:
            in_use, needed = [route], route.nbytes_needed
            for other in reversed(self._in_use):
                if other is not route:
                    needed += other.nbytes_needed
                    if len(in_use) < _REMEMBERED_ROUTES and needed <= self._budget:
                        in_use.insert(0, other)
                    else:
                        other.release()
            self._in_use[:] = in_use
