"""The Markov blanket: the variables that shield one variable from all the others."""

from dataclasses import dataclass

from pgm_engine.graph.neighbours import in_order, moral_neighbours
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
    if not isinstance(model, BayesianNetwork):
        return Blanket(neighbours=tuple(moral_neighbours(model)[model.variable(name).name]))
    parents, children = model.parents(name), model.children(name)
    co_parents = {parent for child in children for parent in model.parents(child)}
    return Blanket(parents, children, in_order(model, co_parents - {name, *parents, *children}))
