"""A joint table as people type or paste it: a column for each variable, and a last one of weights."""

import csv
import re
from collections.abc import Sequence
from statistics import mode

import numpy as np

from pgm_engine import Factor, MarkovNetwork, PgmError, Variable
from pgm_engine.lessons.joint import check_rows
from webapp.typed_numbers import number

MAX_CHARACTERS = 500_000

_EMPTY_OR_RULE = re.compile(r'[\s,;|:"`-]*')
_WEIGHT = re.compile(r"[-−+=.,]*\d")
_FORMULA = re.compile(r"\b\w+\([^()]*\)\s*$")  # such as P(A, B), whose comma parts no cells
_HEADING = re.compile(r"p|(?i:prob\w*|weights?|counts?)")
_Line = tuple[int, list[str]]


def joint_model(text: str, known: Sequence[str] = ()) -> MarkovNetwork:
    """One factor over all the variables. Rows left out weigh 0. Names take the spelling of `known` ones.

    >>> joint_model("Rain Wet p\\nyes yes 0,2\\nno yes 10%\\nno no 7/10").factors[0].values.tolist()
    [[0.2, 0.0], [0.1, 0.7]]
    """
    (_, header), *rows = _weights_last(_lines(text), known)
    spelling = {name.casefold(): name for name in known}
    names = [name if name in known else spelling.get(name.casefold(), name) for name in header[:-1]]
    states: list[dict[str, str]] = [{} for _ in names]
    weights: dict[tuple[str, ...], tuple[int, str]] = {}
    for line, cells in rows:
        if len(cells) != len(header) or not all(cells):
            raise PgmError(
                f"Line {line} needs a state for each of {len(names)} variables, and then a number."
            )
        at = tuple(seen.setdefault(cell.casefold(), cell) for seen, cell in zip(states, cells, strict=False))
        if at in weights:
            raise PgmError(f"Line {line} has the same states as line {weights[at][0]}.")
        weights[at] = line, cells[-1]
    variables = [Variable(name, [*seen.values()]) for name, seen in zip(names, states, strict=True)]
    model = MarkovNetwork(variables)
    check_rows(model, model.names, "The whole table")
    table = np.zeros(model.shape(names))
    for at, (line, typed) in weights.items():
        try:
            table[tuple(map(Variable.index, variables, at))] = number(typed)
        except PgmError as error:
            raise PgmError(f"Line {line}: {error}") from error
    return MarkovNetwork(variables, [Factor(names, table)], "Typed table")


def _weights_last(lines: list[_Line], known: Sequence[str]) -> list[_Line]:
    """The weights are the last column, unless another alone has their usual name."""
    header = lines[0][1]
    named = [at for at, name in enumerate(header) if _HEADING.fullmatch(name) and name not in known]
    if len(named) != 1 or _HEADING.fullmatch(header[-1].lower()):
        return lines
    at = named[0]
    return [(line, cells[:at] + cells[at + 1 :] + cells[at : at + 1]) for line, cells in lines]


def _lines(text: str) -> list[_Line]:
    """The header and the rows. The header is the first line of their width that does not end in a number."""
    numbered = enumerate(text.removeprefix("\ufeff").splitlines(), 1)
    lines = [(at, line.strip().strip("|")) for at, line in numbered if not _EMPTY_OR_RULE.fullmatch(line)]
    # A header has no decimal comma, so a separator that it lacks is none.
    for separator in "\t;|, ":
        cells = [(at, _cells(_FORMULA.sub("p", line), separator)) for at, line in lines]
        width = mode(len(row) for _, row in cells[-3:]) if cells else 0
        for index, (_, row) in enumerate(cells[:-1]):
            if (
                len(row) == width > 1
                and not _WEIGHT.match(row[-1])
                and not _is_title(row, cells[index + 1][1])
            ):
                return cells[index:]
    raise PgmError(
        "The table needs a line that names the variables and then the weights, such as “A B p”, and below "
        "it a line for each combination of states, such as “0 1 0.25”."
    )


def _cells(line: str, separator: str) -> list[str]:
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_title(row: list[str], below: list[str]) -> bool:
    """A title of just as many words stands above the line that ends in the usual name of the weights."""
    return len(row) == len(below) and _HEADING.fullmatch(below[-1].lower()) is not None
