"""Bayesian and Markov networks. Both are a product of factors; the graph follows from the scopes."""

import difflib
import heapq
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError as GraphlibCycleError, TopologicalSorter
from itertools import combinations
from types import MappingProxyType

import numpy as np

from pgm_engine.errors import CycleError, PgmError
from pgm_engine.model.factor import Factor
from pgm_engine.model.findings import Do, Evidence, Scenario, weights_of
from pgm_engine.model.tables import MAX_MODEL_CELLS, unbalanced_rows
from pgm_engine.model.variable import Point, Variable, check_text, checked_point, first_repeat, new_key

MAX_VARIABLES = 100_000
MAX_SCENARIOS = 1_000


@dataclass(frozen=True)
class Note:
    """Text on the canvas, centred on `position`."""

    text: str
    position: Point
    key: str = field(default_factory=new_key, compare=False, repr=False)

    def __post_init__(self) -> None:
        check_text(self.text, "A note")
        object.__setattr__(self, "position", checked_point(self.position, "The position of a note"))


@dataclass(frozen=True, repr=False)
class Network(ABC):
    """What both kinds share: the joint distribution is proportional to the product of `factors`."""

    variables: Sequence[Variable] = ()
    factors: Sequence[Factor] = ()
    name: str = ""
    description: str = ""
    notes: Sequence[Note] = ()
    scenarios: Sequence[Scenario] = ()

    def __post_init__(self) -> None:
        for part in ("variables", "factors", "notes", "scenarios"):
            object.__setattr__(self, part, tuple(getattr(self, part)))
        check_text(self.name + self.description, "The model's name or description")
        if len(self.variables) > MAX_VARIABLES:
            raise PgmError(
                f"The model has {len(self.variables):,} variables; the limit is {MAX_VARIABLES:,}."
            )
        if repeated := first_repeat(self.names):
            raise PgmError(f'There is already a variable named "{repeated}".')
        self._check_shapes()
        self._check_scenarios()

    def _check_scenarios(self) -> None:
        if len(self.scenarios) > MAX_SCENARIOS:
            raise PgmError(
                f"The model has {len(self.scenarios):,} scenarios; the limit is {MAX_SCENARIOS:,}."
            )
        if repeated := first_repeat([scenario.name for scenario in self.scenarios]):
            raise PgmError(f'There is already a scenario named "{repeated}".')
        for scenario in self.scenarios:
            try:
                self.check_evidence(scenario.findings)
            except PgmError as error:
                raise PgmError(f'In the scenario "{scenario.name}": {error}') from error

    def check_evidence(self, evidence: Evidence) -> None:
        """Refuse findings on variables or states that the model does not have."""
        for name, finding in evidence.items():
            variable = self.variable(name)
            if not isinstance(finding, str) or finding not in variable.states:
                weights_of(variable, finding)
            if isinstance(finding, Do) and not isinstance(self, BayesianNetwork):
                raise PgmError(f'A Markov network has no arcs to cut, so "{name}" cannot be set with do().')

    def scenario(self, name: str) -> Scenario:
        for scenario in self.scenarios:
            if scenario.name == name:
                return scenario
        raise PgmError(f'The model has no scenario "{name}".')

    def _check_shapes(self) -> None:
        for factor in self.factors:
            if factor.values.shape != self.shape(factor.scope):
                raise PgmError(
                    f"The table over ({', '.join(factor.scope)}) has the shape {factor.values.shape}, "
                    f"but the states of its variables need {self.shape(factor.scope)}."
                )
        if self.cells > MAX_MODEL_CELLS:
            raise PgmError(f"The tables have {self.cells:,} cells in all; the limit is {MAX_MODEL_CELLS:,}.")

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} {self.name!r}: {len(self.variables)} variables, {len(self.edges)} edges>"
        )

    def _repr_svg_(self) -> str | None:
        """The picture that a notebook shows."""
        from pgm_engine.drawing.render import notebook_svg

        return notebook_svg(self)

    def __getstate__(self) -> dict[str, object]:
        """Pickle the fields alone: some cached views cannot be pickled."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @cached_property
    def indices(self) -> Mapping[str, int]:
        return MappingProxyType({name: index for index, name in enumerate(self.names)})

    @cached_property
    def _sizes(self) -> dict[str, int]:
        return {variable.name: len(variable.states) for variable in self.variables}

    @cached_property
    def cells(self) -> int:
        return sum(factor.values.size for factor in self.factors)

    @property
    @abstractmethod
    def edges(self) -> tuple[tuple[str, str], ...]:
        """Arcs as (parent, child), or undirected edges with their ends in declared order."""

    def index(self, name: str) -> int:
        try:
            return self.indices[name]
        except KeyError:
            raise self._unknown(name) from None

    def _unknown(self, name: object) -> PgmError:
        by_lower_case = {known.lower(): known for known in self.names}
        close = difflib.get_close_matches(str(name).lower(), by_lower_case, n=1)
        hint = f' Did you mean "{by_lower_case[close[0]]}"?' if close else ""
        return PgmError(f'The model has no variable "{name}".{hint}')

    def variable(self, name: str) -> Variable:
        return self.variables[self.index(name)]

    def shape(self, scope: Sequence[str]) -> tuple[int, ...]:
        try:
            return tuple(map(self._sizes.__getitem__, scope))
        except KeyError as error:
            raise self._unknown(error.args[0]) from None

    def describe(self, scope: Sequence[str], states: Sequence[int]) -> str:
        """An assignment in words, such as "smoke = yes, asia = no"."""
        pairs = zip(scope, states, strict=True)
        return ", ".join(f"{name} = {self.variable(name).states[state]}" for name, state in pairs)


class MarkovNetwork(Network):
    """Any factors, several on one scope included. Two variables are neighbours if a factor covers both."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(factor.definition is not None or factor.draft is not None for factor in self.factors):
            raise PgmError("Only the tables of a Bayesian network can have a definition or a draft.")

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        scopes = (sorted(factor.scope, key=self.indices.__getitem__) for factor in self.factors)
        return tuple(dict.fromkeys(pair for scope in scopes for pair in combinations(scope, 2)))


class BayesianNetwork(Network):
    """One conditional table for each variable. They are kept in the order of the variables.

    >>> model = BayesianNetwork(
    ...     [Variable("Rain", ["yes", "no"]), Variable("Wet", ["yes", "no"])],
    ...     [Factor(["Rain"], [0.2, 0.8]), Factor(["Rain", "Wet"], [[0.9, 0.1], [0.3, 0.7]])],
    ... )
    >>> model.parents("Wet"), model.topological_order
    (('Rain',), ('Rain', 'Wet'))
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        for factor in self.factors:
            if not factor.is_conditional:
                raise PgmError(self._why_not_conditional(factor))
        tables = {factor.scope[-1]: factor for factor in self.factors}
        if repeated := first_repeat([factor.scope[-1] for factor in self.factors]):
            raise PgmError(
                f'"{repeated}" has two tables. A scope lists the parents first and the child last.'
            )
        if missing := [name for name in self.names if name not in tables]:
            raise PgmError(f'"{missing[0]}" has no table: give it a factor whose scope ends with its name.')
        object.__setattr__(self, "factors", tuple(tables[name] for name in self.names))
        if len(self.topological_order) < len(self.variables):
            raise CycleError(self._cycle())

    def _why_not_conditional(self, factor: Factor) -> str:
        if not factor.scope:
            return "Each table of a Bayesian network needs a variable."
        *parents, child = factor.scope
        row = tuple(np.argwhere(unbalanced_rows(factor.values))[0])
        given = f" for {self.describe(parents, row)}" if parents else ""
        return f'The row of "{child}"{given} sums to {factor.values[row].sum():.12g}, not 1.'

    def _cycle(self) -> list[str]:
        try:
            TopologicalSorter({name: self.parents(name) for name in self.names}).prepare()
        except GraphlibCycleError as error:
            return list(error.args[1][:-1])
        return []

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {name: [] for name in self.names}
        for parent, child in self.edges:
            children[parent].append(child)
        return children

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        return tuple((parent, factor.scope[-1]) for factor in self.factors for parent in factor.scope[:-1])

    @cached_property
    def topological_order(self) -> tuple[str, ...]:
        """Parents before children, and otherwise as declared."""
        waiting = [len(factor.scope) - 1 for factor in self.factors]
        ready = [index for index, count in enumerate(waiting) if not count]
        order = []
        while ready:
            order.append(self.names[heapq.heappop(ready)])
            for child in map(self.indices.__getitem__, self._children[order[-1]]):
                waiting[child] -= 1
                if not waiting[child]:
                    heapq.heappush(ready, child)
        return tuple(order)

    def table(self, name: str) -> Factor:
        return self.factors[self.index(name)]

    def parents(self, name: str) -> tuple[str, ...]:
        return self.table(name).scope[:-1]

    def children(self, name: str) -> tuple[str, ...]:
        return tuple(self._children[self.variable(name).name])
