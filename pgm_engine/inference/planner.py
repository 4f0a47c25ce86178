"""Choose how to answer a query."""

from functools import cached_property

from pgm_engine.graph.compiled import Integers
from pgm_engine.graph.scopes import Scopes
from pgm_engine.graph.triangulation import Triangulation, triangulate
from pgm_engine.inference.plan import Plan
from pgm_engine.inference.propagation import Goal


class Planner:
    def __init__(self, scopes: Scopes, is_directed: bool, memory_budget: int, thorough: bool) -> None:
        self.scopes, self._is_directed = scopes, is_directed
        self._budget, self._thorough = memory_budget, thorough

    def extended(self, scopes: Scopes) -> "Planner":
        return Planner(scopes, self._is_directed, self._budget, self._thorough)

    @cached_property
    def triangulation(self) -> Triangulation:
        return triangulate(self.scopes, self._thorough)

    @cached_property
    def _whole(self) -> Plan | None:
        plan = Plan(self.triangulation) if self.triangulation.cells < 2**40 else None
        return plan if plan and plan.nbytes_needed <= self._budget else None

    @property
    def nbytes(self) -> int:
        return self._whole.nbytes if self._whole else 0

    def route(self, states: Integers, goal: Goal) -> Plan | None:
        return self._whole
