"""Hammersley-Clifford, from factors to independence: with a separator fixed, the product falls in two."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pgm_engine.graph.neighbours import Names, disjoint_sets, in_order, moral_neighbours, parts
from pgm_engine.lessons.sums import SumOfProducts
from pgm_engine.lessons.weights import factor_terms
from pgm_engine.model import Network


@dataclass(frozen=True)
class Side:
    """Some variables, and the indices of the factors that touch nothing else but the separator."""

    variables: Names
    factors: tuple[int, ...]


@dataclass(frozen=True)
class Split:
    """The joint is f(first, separator) g(second, separator). If `second` is empty, nothing is separated."""

    separator: Names
    first: Side
    second: Side

    def product(self, model: Network, side: Side, states: Mapping[str, int]) -> SumOfProducts:
        """f or g, at these states of the separator."""
        terms = factor_terms(model)
        return SumOfProducts(model, [terms[index] for index in side.factors], side.variables, states)


def split_factors(model: Network, separator: str | Iterable[str]) -> Split:
    """The first side is the first connected part of what the separator leaves, and the second all the rest.

    Factors that lie within the separator go to the first.

    >>> from pgm_engine.examples import misconception
    >>> split_factors(misconception(), ["B", "D"]).second
    Side(variables=('C',), factors=(1, 2))
    """
    (fixed,) = disjoint_sets(model, separator)
    first, *others = parts(moral_neighbours(model), fixed) or [()]
    second = {name for part in others for name in part}
    is_second = [not second.isdisjoint(factor.scope) for factor in model.factors]

    def side(names: Iterable[str], wanted: bool) -> Side:
        return Side(in_order(model, names), tuple(i for i, found in enumerate(is_second) if found == wanted))

    return Split(fixed, side(first, False), side(second, True))
