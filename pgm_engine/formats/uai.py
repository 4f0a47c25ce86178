"""The UAI competition format and its evidence files. Variables and states have numbers, not names."""

import math
import re
from itertools import islice

import numpy as np

from pgm_engine.errors import CycleError, PgmError
from pgm_engine.formats.adapting import losses
from pgm_engine.formats.builder import Builder, first_parent_fastest
from pgm_engine.formats.limits import MAX_FACTORS, MAX_ITEMS, Budget
from pgm_engine.formats.numerals import format_rows, parse_numbers
from pgm_engine.formats.outcomes import Exported, Imported, LineError
from pgm_engine.formats.scanner import Scanner, Syntax
from pgm_engine.model import BayesianNetwork, Factor, MarkovNetwork, Network, Table
from pgm_engine.model.network import MAX_VARIABLES
from pgm_engine.model.tables import MAX_AXES
from pgm_engine.model.variable import MAX_STATES

_SYNTAX = Syntax('"', r"#[^\n]*+", "#")
_KIND = re.compile(r"(BAYES|MARKOV)\b", re.IGNORECASE)
# Tighter than in other formats, since here a table may be meant as weights.
_ROUNDING = 0.011
# The exact layout of aGrUM's writer, which is all that tells its table order from the standard one.
_FROM_AGRUM = re.compile(r"BAYES\n\d++\n(?:\d++ )++\n\d++\n(?:(?:\d++ )++  # .++\n)++\n\n\d++\n  \d")


class _Numbers:
    """The rest of a file as numbers, taken in order."""

    def __init__(self, scanner: Scanner) -> None:
        self._text, self._first_line = scanner.text[scanner.position :], scanner.line
        self._values = parse_numbers(self._text, self._first_line)
        self._taken = 0

    @property
    def left(self) -> int:
        return self._values.size - self._taken

    @property
    def line(self) -> int:
        """Of the number last taken. It is slow, and only for errors."""
        words = re.finditer(r"[^\s,]+", self._text)
        word = next(islice(words, max(self._taken - 1, 0), None), None)
        return self._first_line + self._text.count("\n", 0, word.start() if word else 0)

    def take(self, count: int, what: str) -> Table:
        if count > self.left:
            self._taken = self._values.size
            raise PgmError(f"The file ends where {what} should follow. Is it cut off?")
        self._taken += count
        return self._values[self._taken - count : self._taken]

    def whole(self, what: str, most: int) -> int:
        number = float(self.take(1, what)[0])
        if not (number.is_integer() and 0 <= number <= most):
            raise PgmError(
                f"Expected {what}, a whole number from 0 to the limit of {most:,}, but found {number:.12g}."
            )
        return int(number)


def read(text: str) -> Imported:
    scanner, builder = Scanner(text, _SYNTAX), Builder()
    kind = scanner.expect(_KIND, '"BAYES" or "MARKOV"')[0].upper()
    numbers = _Numbers(scanner)
    try:
        factors = _factors(numbers, builder)
    except PgmError as error:
        raise LineError(str(error), numbers.line) from error
    weights = MarkovNetwork(list(builder.variables.values()), factors)
    if kind == "MARKOV":
        return Imported(weights)
    reason = _why_not_bayesian(weights)
    if reason is None:
        from_agrum = _FROM_AGRUM.match(text)
        for factor in factors:
            values = factor.values
            if from_agrum and values.ndim > 2:
                values = first_parent_fastest(builder, values, values.shape, factor.scope[-1])
            builder.add_table(factor.scope, values)
        try:
            return builder.finish()
        except CycleError:
            reason = "its arcs form a cycle"
    notice = f"The file says BAYES, but {reason}. It opened as a Markov network, with its weights unchanged."
    return Imported(weights, (notice,))


def _factors(numbers: _Numbers, builder: Builder) -> list[Factor]:
    count = numbers.whole("the number of variables", MAX_VARIABLES)
    for variable in range(count):
        states = numbers.whole(f"the number of states of variable {variable}", MAX_STATES)
        builder.add_variable(str(variable), [str(state) for state in range(states)])
    shapes, entries = [], Budget(MAX_ITEMS, "variables in its scopes")
    for factor in range(numbers.whole("the number of factors", MAX_FACTORS)):
        size = numbers.whole(f"the number of variables of factor {factor}", MAX_AXES)
        entries.spend(size)
        scope = [str(numbers.whole(f"a variable of factor {factor}", count - 1)) for _ in range(size)]
        shapes.append((scope, builder.reserve(scope)))
    factors = []
    for factor, (scope, shape) in enumerate(shapes):
        what, cells = f"the table of factor {factor}", math.prod(shape)
        if (declared := numbers.take(1, what)[0]) != cells:
            raise PgmError(
                f"Factor {factor} declares {declared:.12g} numbers, but its variables need {cells:,}."
            )
        factors.append(Factor(scope, numbers.take(cells, what).reshape(shape)))
    if numbers.left:
        numbers.take(1, "more")
        raise PgmError("More numbers follow the last table.")
    return factors


def _why_not_bayesian(model: Network) -> str | None:
    if sorted(factor.scope[-1:] for factor in model.factors) != sorted((name,) for name in model.names):
        return "it does not have one table for each variable"
    for factor in model.factors:
        if factor.values.max() > 1 + _ROUNDING or np.abs(factor.values.sum(axis=-1) - 1).max() > _ROUNDING:
            return f'the table of "{factor.scope[-1]}" is not a conditional distribution'
    return None


def read_evidence(text: str, model: Network) -> dict[str, str]:
    """`n variable state …`, or the older form that first gives the number of samples."""
    numbers = _Numbers(Scanner(text, _SYNTAX))
    try:
        return _findings(numbers, model)
    except PgmError as error:
        raise LineError(str(error), numbers.line) from error


def _findings(numbers: _Numbers, model: Network) -> dict[str, str]:
    several = "The file must hold one set of findings: their number, then a variable and a state for each."
    if numbers.left % 2 == 0 and numbers.take(1, "the number of findings")[0] != 1:
        raise PgmError(several)
    if 2 * numbers.whole("the number of findings", MAX_VARIABLES) != numbers.left:
        raise PgmError(several)
    # A model from a UAI file still has the file's numbers as names after variables are deleted.
    by_name = all(name.isdecimal() for name in model.names)
    findings: dict[str, str] = {}
    while numbers.left:
        number = numbers.whole("a variable", MAX_VARIABLES if by_name else len(model.names) - 1)
        variable = model.variable(str(number)) if by_name else model.variables[number]
        state = variable.states[numbers.whole(f'a state of "{variable.name}"', len(variable.states) - 1)]
        if findings.setdefault(variable.name, state) != state:
            raise PgmError(f'"{variable.name}" is observed in two different states.')
    return findings


def write(model: Network) -> Exported:
    lines = [
        "BAYES" if isinstance(model, BayesianNetwork) else "MARKOV",
        str(len(model.variables)),
        " ".join(map(str, model.shape(model.names))),
        str(len(model.factors)),
    ]
    lines += [" ".join(map(str, [len(f.scope), *map(model.index, f.scope)])) for f in model.factors]
    for factor in model.factors:
        lines += ["", str(factor.values.size), *format_rows(factor.values)]
    numbered = all(
        [variable.name, *variable.states] == list(map(str, [index, *range(len(variable.states))]))
        for index, variable in enumerate(model.variables)
    )
    notices = (
        ()
        if numbered
        else ("UAI has no names: variables and states are numbered from 0, in their order here.",)
    )
    return Exported("\n".join(lines) + "\n", notices + losses(model, []))
