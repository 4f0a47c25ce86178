"""The junction tree: the cliques of a triangulation, joined so that each variable's cliques are connected."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from math import prod

from pgm_engine.graph.moral import moral_edges
from pgm_engine.graph.scopes import scopes_of
from pgm_engine.graph.search import THOROUGH, USUAL
from pgm_engine.graph.triangulation import Triangulation, triangulate
from pgm_engine.model import Network


@dataclass(frozen=True)
class JunctionTree:
    """A forest, with one tree for each connected part of the model.

    An edge is (parent, child), as indices of `cliques`, and a parent comes before its children.
    `separators` has an entry for each edge, and `sizes` the number of cells of each clique.
    Eliminating the variables in `order` gives these cliques.
    """

    cliques: tuple[tuple[str, ...], ...]
    edges: tuple[tuple[int, int], ...]
    separators: tuple[tuple[str, ...], ...]
    sizes: tuple[int, ...]
    order: tuple[str, ...]
    moral_edges: tuple[tuple[str, str], ...] = field(repr=False)

    @property
    def cells(self) -> int:
        return sum(self.sizes)

    @cached_property
    def fill_edges(self) -> tuple[tuple[str, str], ...]:
        """The edges that triangulation adds to the moral graph, with their ends in declared order."""
        moral = {*self.moral_edges, *((b, a) for a, b in self.moral_edges)}
        pairs = (pair for clique in self.cliques for pair in combinations(clique, 2))
        return tuple(dict.fromkeys(pair for pair in pairs if pair not in moral))


def junction_tree(model: Network, thorough: bool = False) -> JunctionTree:
    """A junction tree with few cells; always the same for one structure. `thorough` searches for longer.

    >>> from pgm_engine.examples import asia
    >>> tree = junction_tree(asia())
    >>> len(tree.cliques), tree.cells, len(tree.fill_edges)
    (6, 40, 1)
    """
    return join_cliques(model, triangulate(scopes_of(model), THOROUGH if thorough else USUAL))


def join_cliques(model: Network, triangulation: Triangulation) -> JunctionTree:
    """Walk down the bucket tree, and merge each bucket that only extends the clique above it."""
    nodes, members = triangulation.tree.nodes, triangulation.tree.members
    starts, lengths, sizes = (nodes[part].tolist() for part in ("scope_start", "scope_length", "size"))
    order, eliminated = triangulation.elimination.order.tolist(), triangulation.elimination.eliminated
    cliques = [order[eliminated:]] if eliminated < len(order) else []
    home = dict.fromkeys(order[eliminated:], 0)
    separators: dict[tuple[int, int], list[int]] = {}
    for variable in reversed(order[:eliminated]):
        scope = members[starts[variable] : starts[variable] + lengths[variable]].tolist()
        if scope and len(scope) == len(cliques[home[scope[0]]]):
            home[variable] = home[scope[0]]
            cliques[home[variable]].append(variable)
            continue
        home[variable] = len(cliques)
        cliques.append([variable, *scope])
        if scope:
            separators[home[scope[0]], home[variable]] = scope

    def named(variables: Iterable[int]) -> tuple[str, ...]:
        return tuple(model.names[variable] for variable in variables)

    return JunctionTree(
        cliques=tuple(named(sorted(clique)) for clique in cliques),
        edges=tuple(separators),
        separators=tuple(named(sorted(scope)) for scope in separators.values()),
        sizes=tuple(prod(sizes[variable] for variable in clique) for clique in cliques),
        order=named(order),
        moral_edges=moral_edges(model),
    )
