"""The `probability` blocks of BIF and DSC, whose rows are labelled with the states of the parents."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats.builder import Builder, child_first
from pgm_engine.formats.numerals import parse_count, parse_numbers, parse_rows
from pgm_engine.formats.outcomes import AtLine, quoted
from pgm_engine.formats.scanner import Scanner, unquoted
from pgm_engine.model import Table
from pgm_engine.model.variable import MAX_STATES

STRING = r'"[^"\n]*+"'
_MAX_LIST = 100 * MAX_STATES
_BODY = re.compile(rf'(?:[^{{}}"]++|{STRING})*+')
_STATEMENT = re.compile(
    rf'\s*+(?P<text>(?:(?P<keyword>table|default|property|function)(?![^\s:=])\s*+[:=]?)?(?P<rest>(?:[^;"]++|{STRING})*+));?',
    re.IGNORECASE,
)
_WORD = re.compile(rf'{STRING}|[^\s,|"]++')
_OUTER_COMMA = re.compile(r",(?![^,()\[\]]*+[)\]])")

_States = tuple[Sequence[str], ...]


def split_names(text: str, count: int | None = None) -> list[str]:
    """The names in a list. Where `count` is known, bare names may hold spaces or be intervals.

    >>> split_names('a "b c", d'), split_names("very low, high", 2), split_names("[0,5), [5,9]", 2)
    (['a', 'b c', 'd'], ['very low', 'high'], ['[0,5)', '[5,9]'])
    """
    if len(text) > _MAX_LIST:
        raise PgmError(f"A list of names has more than {_MAX_LIST:,} characters, which is the limit.")
    if count and '"' not in text:
        names = text.split(",")
        if len(names) != count:
            names = _OUTER_COMMA.split(text)
        if len(names) == count:
            return list(map(str.strip, names))
    return list(map(unquoted, _WORD.findall(text)))


def declared_states(name: str, count: str | None, text: str) -> list[str]:
    declared = parse_count(count) if count else None
    states = split_names(text, declared)
    if declared not in (None, len(states)):
        raise PgmError(f"{quoted(name)} declares {declared} states but lists {len(states)}.")
    return states


@dataclass(slots=True)
class Block:
    """The text between the brackets and the text between the braces, with the line on which each starts."""

    header: str
    line: int
    body: str
    body_line: int

    def statements(self) -> Iterator[tuple[str, str, int]]:
        """Each statement's keyword, if it has one, the rest of it, and its line."""
        line, counted_to = self.body_line, 0
        for found in _STATEMENT.finditer(self.body):
            line += self.body.count("\n", counted_to, found.start("text"))
            counted_to = found.start("text")
            if found["text"]:
                yield (found["keyword"] or "").lower(), found["rest"], line


def scan_block(scanner: Scanner, header: str, line: int) -> Block:
    """From inside the opening brace to past the closing one."""
    body_line = scanner.line
    body = scanner.take_up_to("}", unless='{"') or scanner.expect(_BODY, "a table")[0]
    scanner.expect_symbol("}")
    scanner.items.spend(body.count(";"))
    return Block(header, line, body, body_line)


def shorthand(header: str) -> PgmError:
    """The refusal of rows that stand for a noisy-MAX, whose leak the formats leave undefined."""
    child = quoted(header.partition("|")[0].strip())
    return PgmError(
        f"The table of {child} is noisy-MAX shorthand. Save the model with full tables, or as XDSL."
    )


def add_tables(builder: Builder, blocks: list[Block], by_index: bool) -> None:
    """With `by_index`, as in DSC, a label gives each state by its number."""
    # Pedigrees and unrolled time slices repeat a few tables many times.
    known: dict[tuple[str, _States], str] = {}
    numbered = cache(lambda size: tuple(map(str, range(size))))
    for block in blocks:
        with AtLine(block.line):
            scope = _scope(builder, block.header)
            if not block.body:
                builder.add_placeholder(scope)
                continue
            shape = builder.reserve(scope)
            states: _States = tuple(map(builder.states, scope))
            if by_index:
                states = tuple(map(numbered, shape))
            if twin := known.get((block.body, states)):
                builder.add_copy(scope, twin)
                continue
            table = _regular_rows(block.body, states)
            if table is None:
                table = _any_rows(builder, block, scope, states)
            builder.add_table(scope, table.reshape(shape))
            known[block.body, states] = scope[-1]


def _scope(builder: Builder, header: str) -> list[str]:
    child, _, parents = header.partition("|")
    scope = [*(split_names(parents, parents.count(",") + 1) if parents else ()), child.strip()]
    if all(map(builder.variables.__contains__, scope)):
        return scope
    names = split_names(header)
    if not names:
        raise PgmError("This table names no variable.")
    return [*names[1:], names[0]]


def _regular_rows(body: str, states: _States) -> Table | None:
    """The usual block in a few calls: every row once, as `(a, b) 0.1, 0.9;`. None for anything else."""
    *parents, child = states
    rows = math.prod(map(len, parents))
    if not parents:
        return parse_rows(body.removeprefix("table "), 1, len(child))
    if body.count("(") != rows:
        return None
    before, *pieces = body.replace("(", ")").split(")", 2 * rows)
    labels = pieces[::2]
    # The labels in the file bound the size of those that we spell out.
    spelt = sum(rows // len(names) * len("".join(names)) for names in parents)
    if before or spelt > len(body):
        return None
    numbers = dict(zip(labels, pieces[1::2], strict=False))
    try:
        # Taking each row out makes sure that none is used twice.
        text = "|".join(map(str.rstrip, map(numbers.pop, map(", ".join, product(*parents)))))
    except KeyError:
        return None
    # A bar that follows no semicolon stays, and so fails as a number.
    return parse_rows(f"{text}|".replace(":", " ").replace(";|", ";"), rows, len(child))


def _any_rows(builder: Builder, block: Block, scope: list[str], states: _States) -> Table:
    """`table` comes first, labelled rows overwrite it, and `default` fills the rest."""
    shape = tuple(map(len, states))
    indices = [{state: index for index, state in enumerate(names)} for names in states[:-1]]
    table = np.full(shape, np.nan).reshape(-1, shape[-1])
    is_labelled = np.zeros(len(table), bool)
    given: dict[str, Table] = {}
    for keyword, text, line in block.statements():
        with AtLine(line):
            if not keyword and text.startswith("("):
                label, _, numbers = text[1:].rpartition(")")
                row = _row_number(label, scope, indices)
                if is_labelled[row]:
                    raise PgmError(f"{builder.describe_row(scope, row)} is given twice.")
                is_labelled[row] = True
                table[row] = _row(numbers.lstrip(" \t:="), line, scope[-1], shape[-1])
            elif keyword == "function":
                raise shorthand(block.header)
            elif keyword == "property" and "\n" not in text:
                continue
            elif (keyword or "table") in (*given, "property") or (not keyword and len(scope) > 1):
                raise PgmError(f"Expected a labelled row, but found {quoted(f'{keyword} {text}'.strip())}.")
            elif keyword == "default":
                given["default"] = _row(text, line, scope[-1], shape[-1])
            else:
                given["table"] = child_first(parse_numbers(text, line), shape, scope[-1]).reshape(table.shape)
    if given:
        np.copyto(table, given.get("table", given.get("default", 0)), where=~is_labelled[:, np.newaxis])
    elif not is_labelled.all():
        raise PgmError(f"{builder.describe_row(scope, int(is_labelled.argmin()))} is missing.")
    return table


def _row(text: str, line: int, child: str, width: int) -> Table:
    numbers = parse_numbers(text, line)
    if numbers.size != width:
        raise PgmError(f'This row has {numbers.size:,} numbers, but "{child}" has {width} states.')
    return numbers


def _row_number(label: str, scope: list[str], indices: list[dict[str, int]]) -> int:
    states, place = split_names(label, len(indices)), f'In the table of "{scope[-1]}",'
    if len(states) != len(indices):
        raise PgmError(
            f"{place} the row {quoted(label)} needs a state for each of its {len(indices)} parents."
        )
    row = 0
    for parent, state, index in zip(scope, states, indices, strict=False):
        if state not in index:
            raise PgmError(f'{place} "{parent}" has no state {quoted(state)}.')
        row = row * len(index) + index[state]
    return row
