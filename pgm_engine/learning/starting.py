"""Variables made from the columns of data. A bin is nothing but a state that is named after its range."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.learning.dataset import Column
from pgm_engine.learning.reading import Source, read_data
from pgm_engine.learning.spelling import folded, is_missing, numbers_in
from pgm_engine.model import BayesianNetwork, Factor, MarkovNetwork, Network, Table, Variable
from pgm_engine.model.tables import uniform

MOST_UNBINNED = 10
"""A column with more different numbers is binned."""
MOST_STATES = 100
BINS = 4


class Start(NamedTuple):
    """`left_out` says, for each column that got no variable, why."""

    model: Network
    left_out: dict[str, str]


def model_from_data(
    data: Source, bins: Mapping[str, int | Sequence[float]] | None = None, directed: bool = True
) -> Start:
    """An unconnected variable for each column. `bins` gives a column's number of bins, or where to cut it.

    >>> start = model_from_data({"sex": ["f", "M", "m"], "age": [9, 40, 71]}, bins={"age": [18, 65]})
    >>> [variable.states for variable in start.model.variables]
    [('f', 'M'), ('< 18', '[18, 65)', '≥ 65')]
    """
    dataset, variables, left_out = read_data(data), [], {}
    chosen = {name: variable_from(dataset.column(name), cuts) for name, cuts in (bins or {}).items()}
    for column in dataset.columns:
        try:
            variables.append(chosen.get(column.name) or variable_from(column))
        except PgmError as error:
            left_out[column.name] = str(error)
    if not variables:
        raise PgmError(f"No column of {dataset.name} makes a variable. {next(iter(left_out.values()))}")
    fill = uniform if directed else np.ones
    tables = [Factor([v.name], fill((len(v.states),)), placeholder=directed) for v in variables]
    name = "".join(filter(str.isprintable, dataset.name.removesuffix(".gz").rsplit(".", 1)[0]))
    return Start((BayesianNetwork if directed else MarkovNetwork)(variables, tables, name), left_out)


def variable_from(column: Column, bins: int | Sequence[float] | None = None) -> Variable:
    cells = {
        v: n for v, n in zip(column.values, column.counts().tolist(), strict=True) if n and not is_missing(v)
    }
    if not cells:
        raise PgmError(f'"{column.name}" has no values.')
    numbers = numbers_in(cells)
    is_number = ~np.isnan(numbers)
    # A few words among many numbers are slips or marks, which matching will report.
    if bins is None and len(np.unique(numbers[is_number])) > MOST_UNBINNED and is_number.mean() > 0.75:
        bins = BINS
    if bins is None:
        return Variable(column.name, _distinct(column, cells, numbers))
    if not is_number.any():
        raise PgmError(f'"{column.name}" has no numbers to put in bins.')
    if isinstance(bins, int):
        bins = _even_cuts(numbers[is_number], np.array(list(cells.values()))[is_number], bins)
    return Variable(column.name, bin_names(bins))


def _distinct(column: Column, cells: Mapping[str, int], numbers: Table) -> list[str]:
    """The commonest spelling of each value: numbers by size, and then words as in a dictionary."""
    spellings: dict[float | str, Counter[str]] = {}
    for (value, count), number in zip(cells.items(), numbers.tolist(), strict=True):
        spellings.setdefault(folded(value) if math.isnan(number) else number, Counter())[value] = count
        if len(spellings) > MOST_STATES:
            raise PgmError(
                f'"{column.name}" has more than {MOST_STATES} different values, as names and notes do.'
            )
    order = sorted(spellings, key=lambda key: (1, _natural(key)) if isinstance(key, str) else (0, [key]))
    return [" ".join(spellings[key].most_common(1)[0][0].split()) for key in order]


def _natural(text: str) -> list[object]:
    return [(len(part), part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", text))]


def _even_cuts(numbers: Table, counts: Table, bins: int) -> list[float]:
    """Short numbers that put about as many rows in each bin."""
    if not 2 <= bins <= MOST_STATES:
        raise PgmError(f"There can be from 2 to {MOST_STATES} bins, not {bins:,}.")
    distinct, places = np.unique(numbers, return_inverse=True)
    if len(distinct) < 2:
        return [float(distinct[0])]
    below = np.cumsum(np.bincount(places, counts))[:-1] / counts.sum()
    cuts = set()
    for part in range(1, bins):
        gap = np.abs(below - part / bins)
        near = np.flatnonzero(gap <= gap.min() + 0.04 / bins)
        low, high, best = distinct[near[0]], distinct[near[-1] + 1], distinct[gap.argmin() + 1]
        rounded = (float(f"{best:.{digits}g}") for digits in range(1, 18))
        cuts.add(next(cut for cut in rounded if low < cut <= high))
    return sorted(cuts)


def bin_names(cuts: Sequence[float]) -> list[str]:
    ordered = sorted(set(map(float, cuts)))
    if not 1 <= len(ordered) < MOST_STATES or not all(map(math.isfinite, ordered)):
        raise PgmError(f"Bins need from 1 to {MOST_STATES - 1} finite numbers to cut at.")
    ends = [repr(cut + 0.0).removesuffix(".0") for cut in ordered]
    return [f"< {ends[0]}", *(f"[{low}, {high})" for low, high in pairwise(ends)), f"≥ {ends[-1]}"]


def cuts_of(variable: Variable) -> list[str]:
    """Where a variable's bins are cut, or nothing if its states are not as `bin_names` makes them."""
    cuts = [re.split(r"[\[, ]+", state.removeprefix("≥"))[1:2] for state in variable.states[1:]]
    texts = [text for found in cuts for text in found]
    numbers = numbers_in(texts)
    is_binned = 0 < len(texts) < MOST_STATES and not np.isnan(numbers).any()
    return texts if is_binned and bin_names(numbers.tolist()) == list(variable.states) else []
