"""The numbers that a user can set in a table, and the curve that a target follows as one of them varies."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pgm_engine.analysis.questions import telling_states
from pgm_engine.errors import PgmError
from pgm_engine.model import BayesianNetwork, Factor, Network, NoisyMax, Table
from pgm_engine.model.definitions import maximum_of
from pgm_engine.model.edits.cells import editable_rows, off_rows, rows_of, set_cells
from pgm_engine.model.edits.variables import Model, with_factors
from pgm_engine.model.tables import normalised

_IMPOSSIBLE = 1e-18


def parameter_rows(factor: Factor) -> Table:
    """The rows that the editor's grid has, with the numbers that inference uses."""
    return editable_rows(factor) if isinstance(factor.definition, NoisyMax) else rows_of(factor.values)


def has_parameters(factor: Factor) -> bool:
    """A gate or a deterministic node is a rule, with no number to be unsure of."""
    return factor.definition is None or isinstance(factor.definition, NoisyMax)


def free_cells(model: Network, factor: Factor) -> NDArray[np.bool_]:
    """The cells that count as parameters. A row of two numbers has one, and a noisy-OR's are its weights."""
    is_free = np.ones(parameter_rows(factor).shape, bool)
    if isinstance(rule := factor.definition, NoisyMax):
        is_free[off_rows(rule)] = is_free[:, rule.levels[0]] = False
    elif isinstance(model, BayesianNetwork) and len(model.variable(factor.scope[-1]).states) <= 2:
        is_free[:, -1 - telling_states(model.variable(factor.scope[-1]))[0]] = False
    return is_free


def grid_place(factor: Factor, cell: Sequence[int]) -> tuple[int, int]:
    """The row and column of a plain table's cell."""
    return divmod(int(np.ravel_multi_index(cell, factor.values.shape)), len(rows_of(factor.values)[0]))


def cell_name(model: Network, factor: Factor, cell: Sequence[int]) -> str:
    if not isinstance(model, BayesianNetwork):
        return f"φ({model.describe(factor.scope, cell)})"
    given = model.describe(factor.scope[:-1], cell[:-1])
    return f"P({model.describe(factor.scope[-1:], cell[-1:])}{' | ' * bool(given)}{given})"


def parameter_name(model: Network, factor: Factor, row: int, column: int) -> str:
    if not isinstance(factor.definition, NoisyMax):
        cell = np.unravel_index(row * rows_of(factor.values).shape[1] + column, factor.values.shape)
        return cell_name(model, factor, list(map(int, cell)))
    causes = [f"{name} = {state}" for name in factor.scope[:-1] for state in model.variable(name).states]
    return f"{[*causes, 'Leak'][row]} → {model.describe(factor.scope[-1:], [column])}"


def with_parameter(model: Model, factor: Factor, row: int, column: int, value: float) -> Model:
    """Set one number. The rest of a conditional row follows in proportion, or evenly from zeros."""
    rows = parameter_rows(factor)
    if not (has_parameters(factor) and 0 <= row < rows.shape[0] and 0 <= column < rows.shape[1]):
        raise PgmError("The table has no such parameter.")
    numbers = {column: value}
    if isinstance(model, BayesianNetwork):
        others = [other for other in range(rows.shape[1]) if other != column]
        if not (others and 0 <= value <= 1):
            raise PgmError(f"That probability cannot be {value:g}.")
        rest = (1 - value) * normalised(rows[row, others])
        numbers |= {other: float(f"{number:.15g}") for other, number in zip(others, rest, strict=True)}
    return with_factors(model, [set_cells(model, factor, {(row, c): x for c, x in numbers.items()})])


def lines(factor: Factor, derivative: Table, is_conditional: bool) -> Table:
    """A weight as `a + b x + c (1 - x)` in each parameter x of the table: the array (a, b, c).

    `derivative` is by the table's cells. All three parts are sums without a negative term, so stay accurate.
    """
    if isinstance(rule := factor.definition, NoisyMax):
        blocks = zip([*rule.effects, rule.leak[np.newaxis]], _by_effect(rule, derivative), strict=True)
        return np.concatenate([_row_lines(rows, slopes) for rows, slopes in blocks], axis=1)
    if is_conditional:
        return _row_lines(rows_of(factor.values), rows_of(derivative))
    slopes = derivative.ravel()
    return np.stack([_others(factor.values.ravel() * slopes), slopes, np.zeros_like(slopes)])


def _row_lines(rows: Table, slopes: Table) -> Table:
    terms, rest = rows * slopes, _others(rows)
    found = np.empty((3, *rows.shape))
    found[0], found[1] = _others(terms.sum(axis=1))[:, np.newaxis], slopes
    found[2] = _others(slopes) / max(rows.shape[1] - 1, 1)
    np.divide(_others(terms), rest, out=found[2], where=rest > 0)
    return found.reshape(3, -1)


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


def ratio(weight: Table, joint: Table, x: ArrayLike, otherwise: float) -> Table:
    """The target's probability at x, from the `lines` of both weights. It is constant if one ends at 0."""
    x = np.asarray(x, dtype=float)
    bottom, top = (a + b * x + c * (1 - x) for a, b, c in (weight, joint))
    found = np.full(np.shape(top), otherwise, dtype=float)
    np.divide(top, bottom, out=found, where=bottom > _IMPOSSIBLE)
    return np.asarray(found.clip(0, 1))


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
    weight: Table
    joint: Table

    def target_at(self, value: float) -> float:
        return float(ratio(self.weight, self.joint, value, self.probability))

    @property
    def derivative(self) -> float:
        """Of the target's probability, at the present value."""
        weight_slope, joint_slope = (float(b - c) for _, b, c in (self.weight, self.joint))
        return joint_slope - self.probability * weight_slope

    def value_for(self, level: float) -> float | None:
        """The value that brings the target to `level`, or None if no value does."""
        if abs(level - self.probability) <= 1e-12 * level:
            return self.value
        a, b, c = (self.joint - level * self.weight).tolist()
        if b == c:
            return None
        value = min(max((a + c) / (c - b), 0.0), self.limit)
        return float(value) if abs(self.target_at(value) - level) <= 1e-9 * level + 1e-18 else None
