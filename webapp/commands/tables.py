"""Typing, pasting and filling in a table, and choosing how it is defined."""

from msgspec import Struct

from pgm_engine import BayesianNetwork, Factor, Gate, PgmError
from pgm_engine.drawing.wording import factor_title
from pgm_engine.model.edits import cells
from pgm_engine.model.edits.variables import with_factors
from pgm_engine.words import counted
from webapp import typed_numbers
from webapp.commands.state import Command, State
from webapp.document import Document


class TableRef(Struct, frozen=True):
    """A table as the user saw it: its key, its kind, and each axis's variable key and states."""

    key: str
    kind: cells.DefinitionKind
    axes: tuple[tuple[str, tuple[str, ...]], ...]

    def found_in(self, document: Document) -> Factor:
        """The table, as long as its rows and columns still mean what they did. Renames do not matter."""
        factor = document.factor(self.key)
        now = table_ref(document, factor)
        same_rows = (now.kind == "noisy-max") == (self.kind == "noisy-max") and len(now.axes) == len(
            self.axes
        )
        if not same_rows or not all(map(_same_axis, self.axes, now.axes)):
            title = factor_title(document.model, factor)
            raise PgmError(f"The rows or columns of {title} changed meanwhile. Enter that again.")
        return factor


def table_ref(document: Document, factor: Factor) -> TableRef:
    variables = map(document.model.variable, factor.scope)
    return TableRef(
        factor.key, cells.definition_kind(factor), tuple((v.key, tuple(v.states)) for v in variables)
    )


def _same_axis(seen: tuple[str, tuple[str, ...]], now: tuple[str, tuple[str, ...]]) -> bool:
    if seen[0] != now[0] or len(seen[1]) != len(now[1]):
        return False
    return set(now[1]).isdisjoint(old for old, new in zip(seen[1], now[1], strict=True) if old != new)


def _with_table(state: State, verb: str, factor: Factor) -> State:
    return state.edited(f"{verb} {factor_title(state.model, factor)}", with_factors(state.model, [factor]))


class SetCells(Command, frozen=True):
    """Put a block of typed or pasted text at a cell. It repeats to fill a larger range.

    In a conditional table, an empty cell takes what its row lacks to 1.
    """

    table: TableRef
    row: int
    column: int
    text: str
    rows: int = 1
    columns: int = 1

    def apply(self, state: State) -> State:
        factor = self.table.found_in(state.document)
        if isinstance(factor.definition, Gate):
            raise PgmError("This table follows from its rule. Define it as a table to type in it.")
        block = self._numbers(isinstance(state.model, BayesianNetwork))
        height, width = len(block), len(block[0])
        rows = self.rows if self.rows % height == 0 else height
        columns = self.columns if self.columns % width == 0 else width
        all_rows, all_columns = cells.editable_rows(factor).shape
        if self.row + rows > all_rows or self.column + columns > all_columns:
            raise PgmError(
                f"{counted(rows, 'row')} of {counted(columns, 'number')} do not fit: from this cell there is "
                f"room for {counted(all_rows - self.row, 'row')} of {all_columns - self.column:,}."
            )
        new = {
            (self.row + r, self.column + c): block[r % height][c % width]
            for r in range(rows)
            for c in range(columns)
        }
        return _with_table(state, "Edit", cells.set_cells(state.model, factor, new))

    def _numbers(self, conditional: bool) -> list[list[float | None]]:
        lines = typed_numbers.block(self.text)
        block: list[list[float | None]] = []
        for index, line in enumerate(lines):
            place = f"Line {index + 1:,} of what was pasted: " if len(lines) > 1 else ""
            if len(line) != len(lines[0]):
                raise PgmError(f"{place}it has {counted(len(line), 'cell')}, but line 1 has {len(lines[0])}.")
            blank = [text in ("", "=") for text in line]
            if sum(blank) > conditional:
                raise PgmError(
                    f"{place}{'Only one cell of a row' if conditional else 'No cell'} can be empty."
                )
            try:
                pairs = zip(line, blank, strict=True)
                block.append(
                    [None if empty else typed_numbers.number(text, conditional) for text, empty in pairs]
                )
            except PgmError as error:
                raise PgmError(f"{place}{error}") from error
        return block


class FillRows(Command, frozen=True):
    """Fill the rows from `first` to `last`, or else all."""

    table: TableRef
    fill: cells.RowFill
    first: int | None = None
    last: int | None = None

    def apply(self, state: State) -> State:
        factor = self.table.found_in(state.document)
        rows = None if self.first is None or self.last is None else range(self.first, self.last + 1)
        return _with_table(state, "Fill in", cells.fill_rows(state.model, factor, self.fill, rows))


class Define(Command, frozen=True):
    """Choose how the tables of these variables, or of the selected ones, are defined."""

    value: cells.DefinitionKind
    keys: tuple[str, ...] | None = None

    def apply(self, state: State) -> State:
        model = state.directed_model
        variables = (
            state.selection.variables if self.keys is None else map(state.document.variable, self.keys)
        )
        tables = [cells.define(model, variable.name, self.value) for variable in variables]
        return state.edited("Change a definition", with_factors(model, tables))


class SetSpecialState(Command, frozen=True):
    """The true state in a gate, or the off or absent state in noisy-MAX, of one `member` of a table."""

    key: str
    member: str
    value: int

    def apply(self, state: State) -> State:
        name, member = (state.document.variable(key).name for key in (self.key, self.member))
        return _with_table(
            state, "Edit", cells.set_special_state(state.directed_model, name, member, self.value)
        )
