"""The `probability` blocks of BIF and DSC, whose rows are labelled with the states of the parents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats.builder import Builder, child_first
from pgm_engine.formats.numerals import parse_count, parse_numbers, parse_rows
from pgm_engine.formats.outcomes import AtLine, LineError, quoted
from pgm_engine.formats.scanner import Scanner, unquoted
from pgm_engine.model import Table
from pgm_engine.model.variable import MAX_STATES

STRING = r'"[^"\n]*+"'
_BODY = re.compile(rf'(?:[^{{}}"]++|{STRING})*+')
_STATEMENT = re.compile(rf'((?:[^;"]++|{STRING})*+);')
_WORD = re.compile(rf'{STRING}|[^\s,|"]++')
_OUTER_COMMA = re.compile(r",(?![^,()\[\]]*+[)\]])")
_KEYWORD = re.compile(r"(?:(table|default|property|function)(?![^\s:=])\s*+[:=]?)?", re.IGNORECASE)


def split_names(text: str, count: int | None = None) -> list[str]:
    """The names in a list. Where `count` is known, bare names may hold spaces or be intervals.

    >>> split_names('a "b c", d'), split_names("very low, high", 2), split_names("[0,5), [5,9]", 2)
    (['a', 'b c', 'd'], ['very low', 'high'], ['[0,5)', '[5,9]'])
    """
    if len(text) > 100 * MAX_STATES:
        raise PgmError(f"A list of names has more than {100 * MAX_STATES:,} characters, which is the limit.")
    if count and '"' not in text:
        names = text.split(",")
        if len(names) != count:
            names = _OUTER_COMMA.split(text)
        if len(names) == count:
            return [name.strip() for name in names]
    return [unquoted(word) for word in _WORD.findall(text)]


def declared_states(name: str, count: str | None, text: str) -> list[str]:
    declared = parse_count(count) if count else None
    states = split_names(text, declared)
    if declared not in (None, len(states)):
        raise PgmError(f"{quoted(name)} declares {declared} states but lists {len(states)}.")
    return states


def shorthand(header: str) -> PgmError:
    """The refusal of rows that stand for a noisy-MAX, whose leak the formats leave undefined."""
    child = quoted(header.partition("|")[0].strip())
    return PgmError(
        f"The table of {child} is noisy-MAX shorthand. Save the model with full tables, or as XDSL."
    )


@dataclass(frozen=True)
class Block:
    """The header between the brackets and the statements between the braces, as text."""

    header: str
    line: int
    statements: list[str]
    first_line: int

    def line_of(self, index: int) -> int:
        before = sum(statement.count("\n") for statement in self.statements[:index])
        statement = self.statements[index]
        return self.first_line + before + statement.count("\n", 0, len(statement) - len(statement.lstrip()))


def scan_block(scanner: Scanner, header: str, line: int) -> Block:
    """From inside the opening brace to past the closing one."""
    first_line = scanner.line
    body = scanner.expect(_BODY, "a table")[0] + ";"
    scanner.expect_symbol("}")
    scanner.items.spend(body.count(";"))
    return Block(header, line, _STATEMENT.findall(body) if '"' in body else body.split(";"), first_line)


class RowReader:
    """Turns blocks into tables. With `by_index`, as in DSC, a label gives each state by its number."""

    def __init__(self, builder: Builder, by_index: bool) -> None:
        self._builder = builder
        self._by_index = by_index
        # Large networks repeat a few sets of parent states, and so the same labels.
        self._known_rows: dict[tuple[Sequence[str], ...], dict[str, int]] = {}

    def add(self, block: Block) -> None:
        with AtLine(block.line):
            scope = self._scope(block.header)
            if any(map(str.strip, block.statements)):
                self._builder.add_table(scope, self._table(block, scope))
            else:
                self._builder.add_placeholder(scope)

    def _scope(self, header: str) -> list[str]:
        child, _, parents = header.partition("|")
        scope = [*(split_names(parents, parents.count(",") + 1) if parents.strip() else ()), child.strip()]
        if all(name in self._builder.variables for name in scope):
            return scope
        names = split_names(header)
        if not names:
            raise PgmError("This table names no variable.")
        return [*names[1:], names[0]]

    def _table(self, block: Block, scope: list[str]) -> Table:
        shape = self._builder.reserve(scope)
        table = np.full(shape, np.nan).reshape(-1, shape[-1])
        labelled, unlabelled = _sorted_statements(block)
        if "" in unlabelled:
            if len(scope) > 1 or "table" in unlabelled:
                index, text = unlabelled[""]
                raise LineError(f"Expected a labelled row, but found {quoted(text)}.", block.line_of(index))
            unlabelled["table"] = unlabelled[""]
        if "table" in unlabelled:
            numbers = self._numbers(block, *unlabelled["table"])
            table[:] = child_first(numbers, shape, scope[-1]).reshape(table.shape)
        if labelled:
            rows = self._row_numbers(block, labelled, scope)
            table[rows] = self._rows(block, labelled, scope)
        missing = np.isnan(table[:, 0])
        if "default" in unlabelled:
            table[missing] = self._row(block, *unlabelled["default"], scope)
        elif missing.any():
            raise PgmError(f"{self._builder.describe_row(scope, int(missing.argmax()))} is missing.")
        return table.reshape(shape)

    def _numbers(self, block: Block, index: int, text: str) -> Table:
        try:
            return parse_numbers(text, 0)
        except LineError as error:
            raise LineError(str(error), block.line_of(index) + error.line) from error

    def _row(self, block: Block, index: int, text: str, scope: list[str]) -> Table:
        numbers, width = self._numbers(block, index, text), len(self._builder.states(scope[-1]))
        if numbers.size != width:
            message = f'This row has {numbers.size:,} numbers, but "{scope[-1]}" has {width} states.'
            raise LineError(message, block.line_of(index))
        return numbers

    def _rows(self, block: Block, labelled: list[tuple[int, str, str]], scope: list[str]) -> Table:
        text = ";".join([numbers for _, _, numbers in labelled]) + ";"
        rows = parse_rows(text, len(labelled), len(self._builder.states(scope[-1])))
        if rows is None:
            return np.array([self._row(block, index, numbers, scope) for index, _, numbers in labelled])
        return rows

    def _row_numbers(self, block: Block, labelled: list[tuple[int, str, str]], scope: list[str]) -> list[int]:
        parents = scope[:-1]
        known = self._known_rows.setdefault(tuple(map(self._builder.states, parents)), {})
        unknown = [(index, label) for index, label, _ in labelled if label not in known]
        lookups = [self._state_numbers(parent) for parent in parents] if unknown else []
        for index, label in unknown:
            try:
                known[label] = _row_number(label, parents, lookups)
            except PgmError as error:
                raise LineError(f'In the table of "{scope[-1]}": {error}', block.line_of(index)) from error
        rows = [known[label] for _, label, _ in labelled]
        if len(set(rows)) < len(rows):
            first: dict[int, int] = {}
            again = next(place for place, row in enumerate(rows) if first.setdefault(row, place) != place)
            message = f"{self._builder.describe_row(scope, rows[again])} is given twice."
            raise LineError(message, block.line_of(labelled[again][0]))
        return rows

    def _state_numbers(self, name: str) -> dict[str, int]:
        return {str(i) if self._by_index else state: i for i, state in enumerate(self._builder.states(name))}


def _sorted_statements(block: Block) -> tuple[list[tuple[int, str, str]], dict[str, tuple[int, str]]]:
    """Labelled rows as (index, label, numbers), and the other statements as (index, numbers) by keyword."""
    labelled = []
    unlabelled = {}
    for index, statement in enumerate(map(str.strip, block.statements)):
        if statement.startswith("("):
            label, _, numbers = statement.rpartition(")")
            labelled.append((index, label[1:], numbers.lstrip(" \t:=")))
        elif statement and (found := _KEYWORD.match(statement)):
            keyword = (found[1] or "").lower()
            if keyword == "function":
                raise shorthand(block.header)
            if keyword == "property" and "\n" not in statement:
                continue
            if keyword in unlabelled or keyword == "property":
                raise LineError(
                    f"Expected a labelled row, but found {quoted(statement)}.", block.line_of(index)
                )
            unlabelled[keyword] = index, statement[found.end() :]
    return labelled, unlabelled


def _row_number(label: str, parents: list[str], lookups: list[dict[str, int]]) -> int:
    states = split_names(label, len(parents))
    if len(states) != len(parents):
        raise PgmError(f"the row {quoted(label)} must name one state for each of its {len(parents)} parents.")
    row = 0
    for parent, state, lookup in zip(parents, states, lookups, strict=True):
        if state not in lookup:
            raise PgmError(f'"{parent}" has no state {quoted(state)}.')
        row = row * len(lookup) + lookup[state]
    return row
