"""Changing the numbers of one table. Rows count through the parents' states, the last parent fastest."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Literal

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.model.definitions import Deterministic, Gate, NoisyMax
from pgm_engine.model.edits.axes import defined, off_state, on_state, one_hot, settled
from pgm_engine.model.factor import Factor
from pgm_engine.model.network import BayesianNetwork, Network
from pgm_engine.model.tables import ROW_TOLERANCE, Table, frozen_table, normalised, unbalanced_rows

Cells = Mapping[tuple[int, int], float | None]
"""New numbers by row and column. None asks for what the rest of the row lacks to 1."""

RowFill = Literal["normalise", "complete", "uniform", "random"]
DefinitionKind = Literal["table", "noisy-max", "deterministic", "and", "or"]


def rows_of(table: Table) -> Table:
    return table.reshape(-1, table.shape[-1] if table.ndim else 1)


def editable_rows(factor: Factor) -> Table:
    """What the user edits: the table, or a noisy-MAX node's rows for each parent state and then its leak."""
    if isinstance(factor.definition, NoisyMax):
        return np.vstack([*factor.definition.effects, factor.definition.leak])
    return rows_of(factor.typed)


def off_rows(rule: NoisyMax) -> list[int]:
    """The editable rows in which a parent is off. They are fixed."""
    firsts = accumulate(map(len, rule.effects), initial=0)
    return [first + off for first, off in zip(firsts, rule.off_states, strict=False)]


def set_cells(model: Network, factor: Factor, cells: Cells) -> Factor:
    rows = editable_rows(factor).copy()
    for (row, column), value in cells.items():
        if not (0 <= row < rows.shape[0] and 0 <= column < rows.shape[1]):
            raise PgmError(f"The table has no cell in row {row + 1:,}, column {column + 1:,}.")
        if isinstance(factor.definition, Deterministic) and value == 1:
            rows[row] = 0
        rows[row, column] = value or 0
    for row, column in (cell for cell, value in cells.items() if value is None):
        rows[row, column] = _remainder(rows[row], row)
    if isinstance(factor.definition, NoisyMax):
        _balance_with_absent(factor.definition, rows, cells)
    return _with_rows(model, factor, rows)


def _remainder(others: Table, row: int) -> float:
    total = others.sum()
    if total > 1 + ROW_TOLERANCE:
        raise PgmError(f"Row {row + 1:,} cannot be completed: its other numbers already sum to {total:.6g}.")
    return max(0.0, round(float(1 - total), 15))


def _balance_with_absent(rule: NoisyMax, rows: Table, cells: Cells) -> None:
    """The absent level takes what the others leave. With two levels, typing either sets the other."""
    absent = rule.levels[0]
    for row in {row for row, _ in cells}:
        only_absent = len(rule.levels) == 2 and (row, rule.levels[1]) not in cells
        rest = rule.levels[1] if only_absent else absent
        if (row, rest) not in cells:
            rows[row, rest] = 0
            rows[row, rest] = _remainder(rows[row], row)


def fill_rows(model: Network, factor: Factor, fill: RowFill, rows: range | None = None) -> Factor:
    """Fill some rows, or all. "complete" sets the last cell so that the row sums to 1."""
    table = editable_rows(factor).copy()
    if rows is not None and not 0 <= rows.start <= rows.stop <= len(table):
        raise PgmError(f"The table has only {len(table):,} rows.")
    chosen = np.arange(len(table)) if rows is None else np.arange(rows.start, rows.stop)
    if fill in ("normalise", "complete"):
        chosen = chosen[unbalanced_rows(table[chosen])]
    if isinstance(rule := factor.definition, NoisyMax):
        chosen = np.setdiff1d(chosen, off_rows(rule))
    shape = (len(chosen), table.shape[1])
    if fill == "complete":
        return set_cells(model, factor, {(row, shape[1] - 1): None for row in chosen.tolist()})
    if fill == "normalise":
        table[chosen] = normalised(table[chosen])
    elif fill == "uniform":
        table[chosen] = 1 / shape[1] if isinstance(model, BayesianNetwork) else 1
    else:
        table[chosen] = _random_rows(shape)
    if isinstance(rule, Deterministic):
        table[chosen] = one_hot(table[chosen])
    return _with_rows(model, factor, table)


def _random_rows(shape: tuple[int, int]) -> Table:
    """Positive numbers of few digits, that sum to 1."""
    random, units = np.random.default_rng(), 10 ** (len(str(shape[1])) + 1)
    counts = random.multinomial(units - shape[1], random.dirichlet(np.ones(shape[1]), shape[0]))
    return np.asarray((counts + 1) / units)


def _with_rows(model: Network, factor: Factor, rows: Table) -> Factor:
    shape = factor.values.shape
    if not isinstance(model, BayesianNetwork):
        return replace(factor, values=rows.reshape(shape), placeholder=False)
    if isinstance(rule := factor.definition, NoisyMax):
        *effects, leak = np.split(rows, np.cumsum(shape[:-1], dtype=int))
        return defined(factor, factor.scope, shape, NoisyMax(effects, leak[0], rule.levels, rule.off_states))
    typed = frozen_table(rows.reshape(shape), f'The table of "{factor.scope[-1]}"')
    return settled(replace(factor, placeholder=False), factor.scope, typed, factor.values)


def definition_kind(factor: Factor) -> DefinitionKind:
    match factor.definition:
        case Gate(operator):
            return operator
        case NoisyMax():
            return "noisy-max"
        case Deterministic():
            return "deterministic"
    return "table"


def define(model: BayesianNetwork, name: str, kind: DefinitionKind) -> Factor:
    """A variable's table under another kind of definition, as close to the present one as that allows."""
    factor = model.table(name)
    variables = [model.variable(member) for member in factor.scope]
    if kind == "table":
        return replace(factor, definition=None)
    if kind == "deterministic":
        return Factor(factor.scope, one_hot(factor.values), Deterministic(), key=factor.key)
    if kind == "noisy-max":
        rule = _nearest_noisy_max(factor, [off_state(variable) for variable in variables])
        return defined(factor, factor.scope, factor.values.shape, rule)
    return defined(factor, factor.scope, factor.values.shape, Gate(kind, tuple(map(on_state, variables))))


def set_special_state(model: BayesianNetwork, name: str, member: str, index: int) -> Factor:
    """Choose the true state of a gate's variable, or the off or absent state of a noisy-MAX's."""
    factor = model.table(name)
    if member not in factor.scope or not 0 <= index < len(model.variable(member).states):
        raise PgmError(f'The table of "{name}" has no such state of "{member}".')
    axis, rule = factor.scope.index(member), factor.definition
    if isinstance(rule, Gate):
        true_states = (*rule.true_states[:axis], index, *rule.true_states[axis + 1 :])
        return defined(factor, factor.scope, factor.values.shape, Gate(rule.operator, true_states))
    if not isinstance(rule, NoisyMax):
        raise PgmError(f'"{name}" is neither a gate nor noisy-MAX.')
    effects, leak, levels, off_states = list(rule.effects), rule.leak, rule.levels, list(rule.off_states)
    if member == name:
        levels = _levels_from(index, len(levels))
        moved = np.array(rule.levels)[np.argsort(levels)]
        effects, leak = [effect[:, moved] for effect in effects], leak[moved]
    else:
        effects[axis] = effects[axis].copy()
        effects[axis][[off_states[axis], index]] = effects[axis][[index, off_states[axis]]]
        off_states[axis] = index
    return defined(factor, factor.scope, factor.values.shape, NoisyMax(effects, leak, levels, off_states))


def _levels_from(absent: int, count: int) -> tuple[int, ...]:
    """States grow stronger away from the absent one: upward, unless it is the last."""
    others = [state for state in range(count) if state != absent]
    return (absent, *(reversed(others) if absent == count - 1 else others))


def _nearest_noisy_max(factor: Factor, off_states: Sequence[int]) -> NoisyMax:
    """Read the parameters off the rows where at most one parent is on. Exact if the table is noisy-MAX."""
    *parents_off, absent = off_states
    levels = _levels_from(absent, factor.values.shape[-1])
    leak = factor.values[tuple(parents_off)]
    if factor.placeholder:
        leak = (np.arange(len(levels)) == absent).astype(float)
    leak_below = leak[list(levels)].cumsum()
    effects = []
    for axis, off in enumerate(parents_off):
        alone = np.moveaxis(factor.values, axis, -2)[(*parents_off[:axis], *parents_off[axis + 1 :])][
            :, levels
        ]
        below = np.divide(alone.cumsum(-1), leak_below, out=np.ones_like(alone), where=leak_below > 0)
        below[off] = 1
        below = np.maximum.accumulate(below.clip(max=1), axis=-1)
        effects.append(np.diff(below, prepend=0).round(12)[:, np.argsort(levels)])
    return NoisyMax(effects, leak, levels, parents_off)
