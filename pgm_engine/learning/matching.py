"""Which column is which variable, and which value which state."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgm_engine.errors import PgmError
from pgm_engine.learning.cases import MISSING, Cases
from pgm_engine.learning.dataset import Column, Dataset, quoted
from pgm_engine.learning.reading import Source, read_data
from pgm_engine.learning.spelling import Range, finder, folded, is_missing, loose, numbers_in, range_of
from pgm_engine.model import Network, Variable

UNKNOWN = -2
"""In place of a state, for a value that is neither a state nor a mark for a missing one."""

_MOST_REPORTED = 5


class Unknown(NamedTuple):
    """A value that stands in `cells` rows, the first of which has the number `row`."""

    value: str
    row: int
    cells: int


@dataclass(frozen=True, eq=False)
class Link:
    """A column and its variable. `states` has, for each value, a state's index, MISSING or UNKNOWN."""

    column: Column
    variable: Variable
    states: NDArray[np.int16]


@dataclass(frozen=True, eq=False, repr=False)
class Matching:
    """`links` goes by variable name. `rivals` has the columns that fit one variable equally well."""

    model: Network
    data: Dataset
    links: Mapping[str, Link]
    rivals: Mapping[str, Sequence[str]]

    @cached_property
    def columns(self) -> dict[str, str | None]:
        """Each column's variable, or None if it is not used."""
        return dict.fromkeys(self.data) | {link.column.name: name for name, link in self.links.items()}

    @cached_property
    def unknown(self) -> dict[str, list[Unknown]]:
        """By variable, in the order in which they first appear."""
        found = {name: self._unknown(link) for name, link in self.links.items() if UNKNOWN in link.states}
        return {name: values for name, values in found.items() if values}

    def _unknown(self, link: Link) -> list[Unknown]:
        rows = np.flatnonzero(link.states[link.column.codes] == UNKNOWN)
        codes, firsts, counts = np.unique(link.column.codes[rows], return_index=True, return_counts=True)
        listed = sorted(
            zip(self.data.numbers[rows[firsts]].tolist(), codes.tolist(), counts.tolist(), strict=True)
        )
        return [Unknown(link.column.values[code], row, count) for row, code, count in listed]

    def __repr__(self) -> str:
        return f"<Matching of {self.data.name!r}: {self.columns}>"

    def problems(self) -> list[str]:
        """Why the data cannot be used as it is matched now."""
        if not self.links and not self.rivals:
            return [
                f"No column of {self.data.name} is named after a variable. "
                f"Its columns are {quoted(list(self.data))}; the variables are {quoted(self.model.names)}."
            ]
        lines = [
            f'The columns {quoted(columns)} all fit "{name}". Choose one of them.'
            for name, columns in self.rivals.items()
        ]
        unknown = [(name, each) for name, values in self.unknown.items() for each in values[:_MOST_REPORTED]]
        for name, (value, row, cells) in sorted(unknown, key=lambda item: item[1].row)[:_MOST_REPORTED]:
            again = f" and {cells - 1:,} more" if cells > 1 else ""
            lines.append(
                f'{self.data.name}, row {row:,}{again}: "{value[:60]}" is no state of "{name}", '
                f"which has {quoted(self.links[name].variable.states)}."
            )
        if (total := sum(map(len, self.unknown.values()))) > _MOST_REPORTED:
            lines.append(f"There are {total:,} unknown values in all.")
        return lines

    def evidence(self, row: int) -> dict[str, str]:
        """The known states in a row, counted from 0."""
        states = {name: link.states[link.column.codes[row]] for name, link in self.links.items()}
        return {name: self.links[name].variable.states[state] for name, state in states.items() if state >= 0}

    def check(self, advice: str = "Correct the data, or say what is meant with match_data.") -> None:
        """Refuse if there are `problems`. The `advice` is for unknown values."""
        if lines := self.problems():
            raise PgmError("\n".join([*lines, advice] if self.unknown else lines))

    def cases(self) -> Cases:
        self.check()
        most = max(len(link.variable.states) for link in self.links.values())
        kind = np.min_scalar_type(-most)
        states = {name: link.states.astype(kind).take(link.column.codes) for name, link in self.links.items()}
        if not (seen := {name: row for name, row in states.items() if row.max() > MISSING}):
            raise PgmError(f"In {self.data.name}, every value of {quoted(list(states))} is missing.")
        return Cases(seen, self.data.numbers)


def match_data(
    model: Network,
    data: Source,
    columns: Mapping[str, str | None] | None = None,
    values: Mapping[str, Mapping[str, str | None]] | None = None,
    missing: Collection[str] = (),
) -> Matching:
    """Match by name, whatever the letter case and spacing. The other arguments correct that.

    `columns` gives a column's variable, or None to leave it out. `values` gives, for a variable, the state
    that a value means, or None if it means missing. `missing` has further marks for a missing value.

    >>> from pgm_engine.examples import asia
    >>> matching = match_data(asia(), {"Smoke ": ["YES", "?", "often"], "id": [1, 2, 3]})
    >>> matching.columns, matching.unknown
    ({'Smoke': 'smoke', 'id': None}, {'smoke': [Unknown(value='often', row=3, cells=1)]})
    """
    if not isinstance(model, Network):
        raise PgmError(f"The first argument is a model, such as pgm.load returns, not {model!r:.60}.")
    dataset, values = read_data(data, model), values or {}
    marks = dict.fromkeys([missing] if isinstance(missing, str) else missing)
    for name in values:
        model.variable(name)
    links, rivals = {}, {}
    for name, (first, *others) in _candidates(model, dataset, columns or {}).items():
        variable = model.variable(name)
        if others:
            rivals[name] = [column.name for column in (first, *others)]
        else:
            links[name] = Link(
                first, variable, _states(variable, first.values, {**marks, **values.get(name, {})})
            )
    return Matching(model, dataset, links, rivals)


def matched(model: Network, data: Source | Matching) -> Matching:
    """A matching serves any model with the same variables and states, such as one fitted with it."""
    if not isinstance(data, Matching):
        return match_data(model, data)
    for name, link in data.links.items():
        if model.variable(name).states != link.variable.states:
            raise PgmError(f'The data was matched to other states of "{name}". Match it to this model.')
    return data


def linked_columns(model: Network, data: Dataset, chosen: Mapping[str, str | None]) -> dict[str, str]:
    """The column of each variable that has just one. It looks at names only, so it is quick."""
    return {
        name: found[0].name for name, found in _candidates(model, data, chosen).items() if len(found) == 1
    }


def _candidates(model: Network, data: Dataset, chosen: Mapping[str, str | None]) -> dict[str, list[Column]]:
    """The columns for each variable: those chosen, or else those that are spelled most like it."""
    found: dict[str, list[Column]] = {}
    for heading, name in chosen.items():
        column = data.column(heading)
        if name is not None:
            found.setdefault(model.variable(name).name, []).append(column)
    free = [column for column in data.columns if column.name not in chosen and column.heading]
    titles = [variable.title for variable in model.variables]
    for names, spelling in ((model.names, folded), (titles, folded), (model.names, loose), (titles, loose)):
        if not free:
            break
        find, taken, left = finder(names, spelling), set(found), []
        for column in free:
            place = model.indices.get(column.heading, find(column.heading))
            if place is None or model.names[place] in taken:
                left.append(column)
            else:
                found.setdefault(model.names[place], []).append(column)
        free = left
    return found


def _states(variable: Variable, values: Sequence[str], chosen: Mapping[str, str | None]) -> NDArray[np.int16]:
    known = {value: MISSING if state is None else variable.index(state) for value, state in chosen.items()}
    known = {state: place for place, state in enumerate(variable.states)} | known
    if known.keys() >= set(values):
        return np.array([known[value] for value in values], np.int16)
    by_case, loosely = finder(variable.states, folded), finder(variable.states, loose)
    by_number = _by_number(variable, values).tolist()

    def state(value: str, numeric: int) -> int:
        if value in known:
            return known[value]
        if numeric != UNKNOWN:
            return numeric
        if (place := by_case(value)) is None and is_missing(value):
            return MISSING
        place = loosely(value) if place is None else place
        return UNKNOWN if place is None else place

    return np.array(list(map(state, values, by_number)), np.int16)


def _by_number(variable: Variable, values: Sequence[str]) -> NDArray[np.int16]:
    """The state that equals each value as a number or has it in its range, if only one does."""
    points = numbers_in(variable.states).tolist()
    ranges = [Range(x, x) if x == x else range_of(s) for x, s in zip(points, variable.states, strict=True)]
    states, hits = np.full(len(values), UNKNOWN, np.int16), np.zeros(len(values), np.int16)
    if any(ranges):
        numbers = numbers_in(values)
        order = np.argsort(numbers)
        ordered = numbers[order]
        for place, ends in enumerate(ranges):
            if ends:
                inside = order[ordered.searchsorted(ends.low) : ordered.searchsorted(ends.high, "right")]
                states[inside] = place
                hits[inside] += 1
    states[hits > 1] = UNKNOWN
    return states
