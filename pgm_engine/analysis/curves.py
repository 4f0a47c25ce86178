"""The curve that a target follows as one parameter varies."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pgm_engine.model import Factor, NoisyMax, Table
from pgm_engine.model.definitions import maximum_of
from pgm_engine.model.edits.cells import rows_of

_IMPOSSIBLE = 1e-18
_SEARCH_POINTS = 257
_SEARCH_ROUNDS = 12


def lines(factors: Sequence[Factor], derivatives: Sequence[Table], is_conditional: bool) -> list[Table]:
    """A weight as `a + b x + c (1 - x)` in each parameter x of each table: an array (a, b, c) for each.

    `derivatives` are by the tables' cells. The parts are sums without a negative term, so stay accurate.
    """
    found, alike = {}, defaultdict[tuple[int, ...], list[int]](list)
    for index, (factor, derivative) in enumerate(zip(factors, derivatives, strict=True)):
        if isinstance(rule := factor.definition, NoisyMax):
            blocks = zip([*rule.effects, rule.leak[np.newaxis]], _by_effect(rule, derivative), strict=True)
            found[index] = np.concatenate([_row_lines(rows, slopes) for rows, slopes in blocks], axis=1)
        else:
            alike[rows_of(factor.values).shape if is_conditional else (factor.values.size,)].append(index)
    for shape, indices in alike.items():  # Most tables are small, so those of one shape go together.
        values = np.array([factors[index].values.reshape(shape) for index in indices])
        slopes = np.array([derivatives[index].reshape(shape) for index in indices])
        together = (_row_lines if is_conditional else _cell_lines)(values, slopes)
        found |= dict(zip(indices, together.swapaxes(0, 1), strict=True))
    return [found[index] for index in range(len(factors))]


def _cell_lines(values: Table, slopes: Table) -> Table:
    return np.stack([_others(values * slopes), slopes, np.zeros_like(slopes)])


def _row_lines(rows: Table, slopes: Table) -> Table:
    """The last two axes are a table's rows and columns, and become one."""
    terms, rest = rows * slopes, _others(rows)
    found = np.empty((3, *rows.shape))
    found[0], found[1] = _others(terms.sum(axis=-1))[..., np.newaxis], slopes
    found[2] = _others(slopes) / max(rows.shape[-1] - 1, 1)
    np.divide(_others(terms), rest, out=found[2], where=rest > 0)
    return found.reshape(*found.shape[:-2], -1)


def _others(values: Table) -> Table:
    """For each cell, the sum of the others along the last axis."""
    sums = _later(values)
    sums[..., 1:] += values[..., :-1].cumsum(axis=-1)
    return sums


def _later(values: Table) -> Table:
    sums = np.zeros(values.shape)
    sums[..., -2::-1] = values[..., :0:-1].cumsum(axis=-1)
    return sums


def _by_effect(rule: NoisyMax, derivative: Table) -> list[Table]:
    """The derivatives by each effect and the leak: the chain rule, backward through the table's making."""
    levels, declared = list(rule.levels), np.argsort(rule.levels)
    effects = [effect[:, levels] for effect in rule.effects]
    partial_tables = accumulate(
        effects,
        lambda table, effect: maximum_of(table[..., np.newaxis, :], effect),
        initial=rule.leak[levels],
    )
    found, back = [], derivative[..., levels]
    for table, effect in reversed(list(zip(partial_tables, effects, strict=False))):
        found.append(_through_maximum(table[..., np.newaxis, :], back).reshape(-1, *effect.shape).sum(axis=0))
        back = _through_maximum(effect, back).sum(axis=-2)
    return [slopes[:, declared] for slopes in (*reversed(found), back[np.newaxis])]


def _through_maximum(other: Table, back: Table) -> Table:
    """From the derivative by the higher of two levels to that by one of them, given the `other`."""
    return np.asarray(other.cumsum(axis=-1) * back + _later(other * back))


class Curves(NamedTuple):
    """The target's probability over some parameters, as a sum of ratios of `lines`.

    There is one ratio, or one for each state of a held variable. It is the last axis; `now` has their values.
    """

    weight: Table
    joint: Table
    now: Table

    def of(self, parameters: int | NDArray[np.intp]) -> "Curves":
        return Curves(self.weight[:, parameters].copy(), self.joint[:, parameters].copy(), self.now)

    def at(self, x: ArrayLike) -> Table:
        """A ratio whose weight ends at 0 is constant."""
        x = np.asarray(x, dtype=float)[..., np.newaxis]
        bottom, top = (a + b * x + c * (1 - x) for a, b, c in (self.weight, self.joint))
        found = np.divide(top, bottom, out=np.zeros_like(top) + self.now, where=bottom > _IMPOSSIBLE)
        return np.asarray(found.sum(axis=-1).clip(0, 1))


@dataclass(frozen=True, eq=False)
class Parameter:
    """The number in `row` and `column` of the model's factor number `table`, as the editor's grid has it.

    It can run from 0 to `limit`. At its present `value` the target has `probability`.
    """

    table: int
    row: int
    column: int
    name: str
    value: float
    limit: float
    probability: float
    curve: Curves

    def target_at(self, value: float) -> float:
        return float(self.curve.at(value))

    @property
    def derivative(self) -> float:
        """Of the target's probability, at the present value."""
        weight_slope, joint_slope = (b - c for _, b, c in (self.curve.weight, self.curve.joint))
        return float((joint_slope - self.curve.now * weight_slope).sum())

    def value_for(self, level: float) -> float | None:
        """The value that brings the target to `level`, or None if no value does. Of several, the nearest."""
        if abs(level - self.probability) <= 1e-12 * level:
            return self.value
        value = self._solved(level) if len(self.curve.now) == 1 else self._searched(level)
        return value if abs(self.target_at(value) - level) <= 1e-9 * level + 1e-18 else None

    def _solved(self, level: float) -> float:
        a, b, c = (self.curve.joint - level * self.curve.weight).ravel().tolist()
        return self.value if b == c else float(min(max((a + c) / (c - b), 0.0), self.limit))

    def _searched(self, level: float) -> float:
        """Close in on the nearest crossing, or else on the closest approach."""
        shares = np.linspace(0, 1, _SEARCH_POINTS)
        x = shares if self.limit == 1 else (self.value or 1) * shares / (1 + 1e-15 - shares)
        for _ in range(_SEARCH_ROUNDS):
            gaps = self.curve.at(x) - level
            crossings = np.flatnonzero(np.diff(np.sign(gaps)))
            best = (
                crossings[np.abs(x[crossings] - self.value).argmin()]
                if len(crossings)
                else abs(gaps).argmin()
            )
            x = np.linspace(x[max(best - 1, 0)], x[min(best + 1, len(x) - 1)], _SEARCH_POINTS)
        return float(x[np.abs(self.curve.at(x) - level).argmin()])
