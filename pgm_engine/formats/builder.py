"""Puts a network together from what a reader finds, within the limits, and notes what that changes."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats.limits import MAX_STATES_IN_ALL, Budget
from pgm_engine.formats.originals import restored
from pgm_engine.formats.outcomes import Imported, named, quoted
from pgm_engine.model import BayesianNetwork, Definition, Deterministic, Factor, Note, Point, Table, Variable
from pgm_engine.model.network import MAX_VARIABLES
from pgm_engine.model.tables import MAX_MODEL_CELLS, ROW_TOLERANCE, check_shape, normalised, uniform
from pgm_engine.model.variable import first_repeat
from pgm_engine.words import listed

# How far from 1 rounding may leave a row's sum. Beyond it, the table is damaged or in another order.
ROUNDING = 0.1 + ROW_TOLERANCE
_MAX_LABEL = 1_000_000
_COLOR = re.compile("#[0-9a-fA-F]{6}")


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
        self._note_count = Budget(MAX_VARIABLES, "notes")
        self._originals: dict[str, str] = {}
        self._scaled: dict[str, float] = {}
        self._blank: dict[str, float] = {}

    def add_variable(
        self,
        name: str,
        states: Sequence[str],
        label: str = "",
        description: str = "",
        position: Point | None = None,
        color: str = "",
        original: str = "",
    ) -> None:
        """`original` is the text of our own property, if the file has one."""
        if name in self.variables:
            raise PgmError(f"{quoted(name)} is declared twice.")
        self._variable_count.spend(1)
        self._state_count.spend(len(states))
        self._originals[name] = original
        if len(label) > _MAX_LABEL:
            raise PgmError(
                f"The label of {quoted(name)} is over {_MAX_LABEL:,} characters, which is the limit."
            )
        label = " ".join(label.split())
        label = "" if label == name else label
        color = color if _COLOR.fullmatch(color) else ""
        self.variables[name] = Variable(name, states, label, description, position, color)

    def add_note(self, text: str, position: Point | None) -> None:
        self._note_count.spend(1)
        self.notes.append(Note(text, position or (0, 0)))

    def states(self, name: str) -> Sequence[str]:
        if name not in self.variables:
            raise PgmError(f"A table refers to {quoted(name)}, which is not declared.")
        return self.variables[name].states

    def reserve(self, scope: Sequence[str]) -> tuple[int, ...]:
        """The shape of a table over `scope`. Call it once for each table, before allocating."""
        shape = tuple(map(len, map(self.states, scope)))
        check_shape(shape, f'The table of "{scope[-1]}"' if scope else "A table")
        self._cell_count.spend(math.prod(shape))
        return shape

    def add_table(self, scope: Sequence[str], values: Table, definition: Definition | None = None) -> None:
        """`values` must be finite, and have the shape that `reserve` gave."""
        balanced = self.balanced(scope, values)
        if definition is not None or (balanced is not values and not values.any()):
            self._add(Factor(scope, balanced, definition, placeholder=definition is None))
        else:
            self._add(_checked_table(scope, np.array(balanced, order="C")))

    def add_copy(self, scope: Sequence[str], twin: str) -> None:
        """The table of `twin` again, over other variables with the same numbers of states."""
        table = self.tables[twin]
        self._add(
            Factor(scope, table.values, placeholder=True)
            if table.placeholder
            else _checked_table(scope, table.values)
        )
        for changed in (self._scaled, self._blank):
            if twin in changed:
                changed[scope[-1]] = changed[twin]

    def add_numbers(self, scope: Sequence[str], numbers: Table) -> None:
        """A flat table with the child fastest."""
        self.add_table(scope, shaped(numbers, self.reserve(scope), scope[-1]))

    def add_results(self, scope: Sequence[str], results: Sequence[int]) -> None:
        """The child's state in each row. A negative one leaves the row undefined."""
        shape = self.reserve(scope)
        if len(results) != (rows := math.prod(shape[:-1])):
            raise PgmError(
                f'"{scope[-1]}" has {len(results):,} resulting states for {rows:,} parent combinations.'
            )
        table = np.equal.outer(results, np.arange(shape[-1])).reshape(shape).astype(float)
        self.add_table(scope, table, Deterministic() if min(results) >= 0 else None)

    def add_placeholder(self, scope: Sequence[str]) -> None:
        self._add(Factor(scope, uniform(self.reserve(scope)), placeholder=True))

    def _add(self, table: Factor) -> None:
        if table.scope[-1] in self.tables:
            raise PgmError(f'"{table.scope[-1]}" has two tables.')
        self.tables[table.scope[-1]] = table

    def balanced(self, scope: Sequence[str], values: Table) -> Table:
        """Each row summing to 1. Rows that do so already keep every digit."""
        child, lowest = scope[-1], np.minimum.reduce(values, None)
        if lowest < 0:
            raise PgmError(f'The table of "{child}" holds the negative number {lowest:g}.')
        with np.errstate(over="ignore"):
            sums = np.add.reduce(values, -1, keepdims=True)
        errors = abs(sums - 1)
        if np.maximum.reduce(errors, None) <= ROW_TOLERANCE:
            return values
        if not sums.all():
            self._blank[child] = 0
        worst = int(np.where(sums > 0, errors, 0).argmax())
        if sums.flat[worst] and errors.flat[worst] > ROW_TOLERANCE:
            if errors.flat[worst] > ROUNDING and not self.weights:
                row = self.describe_row(scope, worst)
                raise PgmError(f"{row} sums to {sums.flat[worst]:.6g}, too far from 1 to be rounding.")
            self._scaled[child] = float(sums.flat[worst])
        if errors.max() <= ROUNDING:
            return np.asarray(values / np.where(errors > ROW_TOLERANCE, sums, 1))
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
        variables = list(self.variables.values())
        # A tool with no canvas puts every node on one spot.
        if len(variables) > 1 and variables[0].position and len({v.position for v in variables}) == 1:
            variables = [replace(variable, position=None) for variable in variables]
        model = BayesianNetwork(
            variables, list(self.tables.values()), self.name, self.description, self.notes
        )
        model = restored(model, self._originals)
        return Imported(model, (*dict.fromkeys(self.notices), *self._changes(model)))

    def _changes(self, model: BayesianNetwork) -> list[str]:
        changes = []
        worst = max(self._scaled, key=lambda name: abs(self._scaled[name] - 1), default="")
        if worst and abs(self._scaled[worst] - 1) < 1e-6:
            changes.append("Some rows were less than a millionth from summing to 1, and were scaled.")
        elif worst:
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


def _checked_table(scope: Sequence[str], balanced: Table) -> Factor:
    if repeated := first_repeat(scope):
        raise PgmError(f'The table of "{scope[-1]}" lists "{repeated}" twice.')
    return Factor.of_checked_rows(scope, balanced)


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


def first_parent_fastest(builder: Builder, numbers: Table, shape: tuple[int, ...], child: str) -> Table:
    """A flat table as aGrUM writes it in XDSL and UAI, against the rules of both."""
    builder.notices.append(
        "aGrUM wrote this file, with the parents in its own order. The tables are read that way."
    )
    backwards = shaped(numbers, shape, child).reshape(*shape[-2::-1], shape[-1])
    return np.moveaxis(backwards.T, 0, -1)


def numeric_states(names: Sequence[str], values: Sequence[str], are_cuts: bool) -> list[str]:
    """Names for the states that have none, from their values or the cut points between them.

    >>> numeric_states([], ["-INFINITY", "5", "12"], True), numeric_states(["low", ""], ["1", "2"], False)
    (['-inf to 5', '5 to 12'], ['low', '2'])
    """
    values = [value.lower().replace("infinity", "inf") for value in values]
    spelt = [f"{low} to {high}" for low, high in pairwise(values)] if are_cuts else values
    pairs = zip_longest(names, spelt[: len(names) or None], fillvalue="")
    return [name if name.strip() else value or str(index) for index, (name, value) in enumerate(pairs)]


def unsupported(kinds: dict[str, str]) -> PgmError:
    """The refusal of nodes that are not discrete chance nodes, given the kind of each by name."""
    nodes = listed([f"{quoted(name)} ({kind})" for name, kind in kinds.items()], 20, " and ")
    return PgmError(f"Only discrete chance nodes can be opened, and the model has {nodes}.")
