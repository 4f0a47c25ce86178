"""Complete sets, maximal cliques and decompositions of the moral graph, as Lauritzen (1996) defines them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, islice

from pgm_engine.graph.neighbours import Names, disjoint_sets, moral_neighbours, way
from pgm_engine.model import Network

MAX_MISSING_EDGES = 100


@dataclass(frozen=True)
class Completeness:
    """`missing` has the first pairs that no edge joins, and `joiners` the variables joined to all the set."""

    missing: tuple[tuple[str, str], ...]
    joiners: Names

    @property
    def is_complete(self) -> bool:
        return not self.missing

    @property
    def is_maximal_clique(self) -> bool:
        return not self.missing and not self.joiners


@dataclass(frozen=True)
class Decomposition:
    """(A, B, C) decomposes the graph if no variable is `left_out`, C is complete, and C separates A from B.

    `bypass` is a path from A to B that avoids C, and `missing` has pairs of C that no edge joins.
    """

    left_out: Names
    bypass: Names
    missing: tuple[tuple[str, str], ...]
    has_empty_side: bool

    @property
    def holds(self) -> bool:
        return not (self.left_out or self.bypass or self.missing)

    @property
    def is_proper(self) -> bool:
        return self.holds and not self.has_empty_side


def completeness(model: Network, names: Iterable[str]) -> Completeness:
    """
    >>> from pgm_engine.examples import asia
    >>> completeness(asia(), ["tub", "lung"])
    Completeness(missing=(), joiners=('either',))
    """
    graph, (members,) = moral_neighbours(model), disjoint_sets(model, names)
    missing = ((a, b) for a, b in combinations(members, 2) if b not in graph[a])
    joiners = (name for name in graph if all(member in graph[name] for member in members))
    return Completeness(tuple(islice(missing, MAX_MISSING_EDGES)), tuple(joiners))


def decomposition(model: Network, a: Iterable[str], b: Iterable[str], c: Iterable[str]) -> Decomposition:
    """
    >>> from pgm_engine.examples import misconception
    >>> decomposition(misconception(), ["A"], ["C"], ["B", "D"]).missing
    (('B', 'D'),)
    """
    a, b, c = disjoint_sets(model, a, b, c)
    covered = {*a, *b, *c}
    return Decomposition(
        left_out=tuple(name for name in model.names if name not in covered),
        bypass=way(moral_neighbours(model), a, set(b), set(c)),
        missing=completeness(model, c).missing,
        has_empty_side=not (a and b),
    )
