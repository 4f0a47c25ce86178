"""A factor as labelled rows and columns: what CSV, LaTeX and the tables in a figure all show."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from pgm_engine.drawing.wording import factor_title
from pgm_engine.model import BayesianNetwork, Factor, Network, Table

Row = tuple[tuple[str, ...], list[float]]


@dataclass(frozen=True)
class Sheet:
    """A row for each combination of the `labels`' states, and a column of `values` for each of `columns`.

    If the columns are the states of a variable, that is the `subject`.
    """

    title: str
    labels: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    subject: str
    columns: tuple[str, ...]
    values: Table

    def rows(self) -> Iterator[Row]:
        return zip(product(*self.states), (row.tolist() for row in self.values), strict=True)


def factor_sheet(model: Network, factor: Factor, max_columns: int) -> Sheet:
    """A child's states run across the top if they fit. Otherwise, and for weights, each cell has a row."""
    title, table = factor_title(model, factor), factor.typed
    states = tuple(tuple(model.variable(name).states) for name in factor.scope)
    directed = isinstance(model, BayesianNetwork)
    if directed and len(states[-1]) <= max_columns:
        rows = table.reshape(-1, len(states[-1]))
        return Sheet(title, factor.scope[:-1], states[:-1], factor.scope[-1], states[-1], rows)
    return Sheet(
        title, factor.scope, states, "", ("probability" if directed else "weight",), table.reshape(-1, 1)
    )


def short_number(value: float, digits: int) -> str:
    """Rounded, but never to a 0 or a 1 that it is not.

    >>> [short_number(x, 3) for x in (0.25, 1 / 3, 0.99996, 1, 2.5e-7, 7201840)]
    ['0.25', '0.333', '0.99996', '1', '2.5e-7', '7.2e6']
    """
    if value != 1 and float(f"{value:.{digits}g}") == 1 and abs(value - 1) > 1e-12:
        return short_number(value, digits + 1)
    mantissa, _, exponent = f"{value:.{6 if 1 < value < 1e6 and value % 1 == 0 else digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa
