"""The numbers that a user can set in a table."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pgm_engine.analysis.questions import telling_states
from pgm_engine.errors import PgmError
from pgm_engine.model import BayesianNetwork, Factor, Network, NoisyMax, Table
from pgm_engine.model.edits.cells import editable_rows, off_rows, rows_of, set_cells
from pgm_engine.model.edits.variables import Model, with_factors
from pgm_engine.model.tables import normalised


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
