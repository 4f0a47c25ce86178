"""The Markov blanket: the variables that shield one variable from all the others."""

from collections.abc import Iterable
from dataclasses import dataclass

from pgm_engine.graph.derived import once_per_model
from pgm_engine.model import BayesianNetwork, Network


@dataclass(frozen=True)
class Blanket:
    """Each member has one role: a parent or child that also shares a child is not listed as a co-parent.

    In a Markov network all members are `neighbours`; in a Bayesian network none is.
    """

    parents: tuple[str, ...] = ()
    children: tuple[str, ...] = ()
    co_parents: tuple[str, ...] = ()
    neighbours: tuple[str, ...] = ()

    @property
    def members(self) -> tuple[str, ...]:
        return self.parents + self.children + self.co_parents + self.neighbours


def markov_blanket(model: Network, name: str) -> Blanket:
    """Given its blanket, a variable is independent of every other.

    >>> from pgm_engine.examples import asia
    >>> markov_blanket(asia(), "lung")
    Blanket(parents=('smoke',), children=('either',), co_parents=('tub',), neighbours=())
    """

    def in_declared_order(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(names, key=model.indices.__getitem__))

    if not isinstance(model, BayesianNetwork):
        return Blanket(neighbours=in_declared_order(_neighbours(model)[model.index(name)]))
    parents, children = model.parents(name), model.children(name)
    co_parents = {parent for child in children for parent in model.parents(child)}
    return Blanket(parents, children, in_declared_order(co_parents - {name, *parents, *children}))


@once_per_model
def _neighbours(model: Network) -> list[list[str]]:
    neighbours: list[list[str]] = [[] for _ in model.variables]
    for a, b in model.edges:
        neighbours[model.indices[a]].append(b)
        neighbours[model.indices[b]].append(a)
    return neighbours
