"""Puts a network together from what a reader finds, within the limits, and notes what that changes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats.limits import MAX_STATES_IN_ALL, Budget
from pgm_engine.formats.outcomes import Imported, listed, named, quoted
from pgm_engine.model import BayesianNetwork, Definition, Factor, Note, Point, Table, Variable
from pgm_engine.model.network import MAX_VARIABLES
from pgm_engine.model.tables import MAX_MODEL_CELLS, ROW_TOLERANCE, check_shape, normalised, uniform

# How far from 1 rounding may leave a row's sum. Beyond it, the table is damaged or in another order.
ROUNDING = 0.1 + ROW_TOLERANCE


@dataclass
class Builder:
    """`weights` says that the format allows rows with any sum, as Hugin's does."""

    weights: bool = False
    name: str = ""
    description: str = ""
    variables: dict[str, Variable] = field(default_factory=dict)
    tables: dict[str, Factor] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._variable_count = Budget(MAX_VARIABLES, "variables")
        self._state_count = Budget(MAX_STATES_IN_ALL, "states")
        self._cell_count = Budget(MAX_MODEL_CELLS, "table cells")
        self._scaled: dict[str, float] = {}
        self._blank: dict[str, None] = {}

    def add_variable(
        self,
        name: str,
        states: Sequence[str],
        label: str = "",
        description: str = "",
        position: Point | None = None,
        color: str = "",
    ) -> None:
        if name in self.variables:
            raise PgmError(f"{quoted(name)} is declared twice.")
        self._variable_count.spend(1)
        self._state_count.spend(len(states))
        label = "" if label == name else label
        self.variables[name] = Variable(name, states, label, description, position, color)

    def states(self, name: str) -> Sequence[str]:
        if name not in self.variables:
            raise PgmError(f"A table refers to {quoted(name)}, which is not declared.")
        return self.variables[name].states

    def reserve(self, scope: Sequence[str]) -> tuple[int, ...]:
        """The shape of a table over `scope`. Call it once for each table, before allocating."""
        shape = tuple(len(self.states(name)) for name in scope)
        check_shape(shape, f'The table of "{scope[-1]}"' if scope else "A table")
        self._cell_count.spend(math.prod(shape))
        return shape

    def add_table(self, scope: Sequence[str], values: Table, definition: Definition | None = None) -> None:
        self._add(Factor(scope, self.balanced(scope, values), definition))

    def add_numbers(self, scope: Sequence[str], numbers: Table) -> None:
        """A flat table with the child fastest."""
        self.add_table(scope, shaped(numbers, self.reserve(scope), scope[-1]))

    def add_placeholder(self, scope: Sequence[str]) -> None:
        self._add(Factor(scope, uniform(self.reserve(scope)), placeholder=True))

    def _add(self, table: Factor) -> None:
        if table.scope[-1] in self.tables:
            raise PgmError(f'"{table.scope[-1]}" has two tables.')
        self.tables[table.scope[-1]] = table

    def balanced(self, scope: Sequence[str], values: Table) -> Table:
        """Each row summing to 1. Rows that do so already keep every digit."""
        child = scope[-1]
        if values.min() < 0:
            raise PgmError(f'The table of "{child}" holds the negative number {values.min():g}.')
        with np.errstate(over="ignore"):
            sums = values.sum(axis=-1, keepdims=True)
        errors = np.abs(sums - 1)
        if errors.max() <= ROW_TOLERANCE:
            return values
        if not sums.all():
            self._blank[child] = None
        worst = int(np.where(sums > 0, errors, 0).argmax())
        if sums.flat[worst] and errors.flat[worst] > ROW_TOLERANCE:
            if errors.flat[worst] > ROUNDING and not self.weights:
                row = self.describe_row(scope, worst)
                raise PgmError(f"{row} sums to {sums.flat[worst]:.6g}, too far from 1 to be rounding.")
            self._scaled[child] = float(sums.flat[worst])
        return np.where(errors > ROW_TOLERANCE, normalised(values), values)

    def describe_row(self, scope: Sequence[str], row: int) -> str:
        *parents, child = scope
        if not parents:
            return f'The row of "{child}"'
        indices = np.unravel_index(row, [len(self.states(parent)) for parent in parents])
        states = ", ".join(self.states(parent)[int(i)] for parent, i in zip(parents, indices, strict=True))
        return f'The row ({states}) of "{child}" given {", ".join(parents)}'

    def finish(self) -> Imported:
        for name in self.variables:
            if name not in self.tables:
                self.add_placeholder([name])
        model = BayesianNetwork(
            list(self.variables.values()), list(self.tables.values()), self.name, self.description, self.notes
        )
        return Imported(model, (*self.notices, *self._changes(model)))

    def _changes(self, model: BayesianNetwork) -> list[str]:
        changes = []
        if self._scaled:
            worst = max(self._scaled, key=lambda name: abs(self._scaled[name] - 1))
            changes.append(
                f"Rows of {named(list(self._scaled))} did not sum to 1 and were scaled. "
                f'The furthest, in "{worst}", summed to {self._scaled[worst]:.10g}.'
            )
        if self._blank:
            changes.append(
                f"Rows of {named(list(self._blank))} were all zero or undefined, and are now uniform."
            )
        if unfilled := [table.scope[-1] for table in model.factors if table.placeholder]:
            changes.append(f"The file has no table for {named(unfilled)}: uniform until you fill it in.")
        return changes


def shaped(numbers: Table, shape: tuple[int, ...], child: str) -> Table:
    if numbers.size != math.prod(shape):
        rows = math.prod(shape[:-1])
        need = f"{shape[-1]} states" + (f" × {rows:,} parent combinations" if len(shape) > 1 else "")
        raise PgmError(
            f'The table of "{child}" has {numbers.size:,} numbers, but {need} need {math.prod(shape):,}.'
        )
    return numbers.reshape(shape)


def child_first(numbers: Table, shape: tuple[int, ...], child: str) -> Table:
    """A flat table that the file lists with the child slowest."""
    return shaped(numbers, shape, child).reshape(shape[-1], -1).T.reshape(shape)


def unsupported(kinds: dict[str, str]) -> PgmError:
    """The refusal of nodes that are not discrete chance nodes, given the kind of each by name."""
    nodes = listed([f"{quoted(name)} ({kind})" for name, kind in kinds.items()], most=20)
    return PgmError(f"Only discrete chance nodes can be opened, and the model has {nodes}.")
