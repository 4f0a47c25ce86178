"""A sum of products, written out row by row: the joint table, Bayes' rule, or one cell of a message."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pgm_engine.graph.neighbours import Names
from pgm_engine.lessons.weights import Weights, product
from pgm_engine.model import Network


@dataclass(frozen=True)
class Row:
    """One assignment, with the natural logarithm of each term there."""

    states: Names
    logs: tuple[float, ...]

    @property
    def log_product(self) -> float:
        return sum(self.logs)


@dataclass(frozen=True, eq=False)
class SumOfProducts:
    """The product of `terms`, summed over the states of `scope`, with other variables' states `fixed`."""

    model: Network
    terms: Sequence[Weights]
    scope: Names
    fixed: Mapping[str, int] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return math.prod(self.model.shape(self.scope))

    @cached_property
    def products(self) -> Weights:
        return product(self.model, (term.at(self.fixed) for term in self.terms), self.scope)

    def row(self, number: int) -> Row:
        """Rows count through the states with the last variable fastest."""
        indices = cell_of(self.model, self.scope, number)
        at = {**self.fixed, **indices}
        logs = (float(term.logs[tuple(at[name] for name in term.scope)]) for term in self.terms)
        return Row(states_of(self.model, indices), tuple(logs))

    def rows(self) -> Iterator[Row]:
        return map(self.row, range(self.size))

    def fixing(self, states: Mapping[str, int]) -> "SumOfProducts":
        scope = tuple(name for name in self.scope if name not in states)
        return SumOfProducts(self.model, self.terms, scope, {**self.fixed, **states})


def cell_of(model: Network, scope: Names, number: int) -> dict[str, int]:
    return dict(zip(scope, map(int, np.unravel_index(number, model.shape(scope))), strict=True))


def states_of(model: Network, cell: Mapping[str, int]) -> Names:
    return tuple(model.variable(name).states[index] for name, index in cell.items())
