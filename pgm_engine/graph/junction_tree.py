"""The junction tree: the cliques of a triangulation, joined so that each variable's cliques are connected."""

from dataclasses import dataclass
from itertools import combinations
from math import prod

from pgm_engine.graph.moral import moral_edges
from pgm_engine.model import Network


@dataclass(frozen=True)
class JunctionTree:
    cliques: tuple[tuple[str, ...], ...]
    edges: tuple[tuple[int, int], ...]
    separators: tuple[tuple[str, ...], ...]
    sizes: tuple[int, ...]
    cells: int
    order: tuple[str, ...]
    fill_edges: tuple[tuple[str, str], ...]


def junction_tree(model: Network, thorough: bool = False) -> JunctionTree:
    """Eliminate the variable with the fewest neighbours, again and again."""
    near: dict[str, set[str]] = {name: set() for name in model.names}
    for a, b in moral_edges(model):
        near[a].add(b)
        near[b].add(a)
    later, fill = {}, []
    while near:
        name = min(near, key=lambda v: len(near[v]))
        later[name] = sorted(near.pop(name), key=model.index)
        for other in later[name]:
            near[other].remove(name)
        for a, b in combinations(later[name], 2):
            if b not in near[a]:
                fill.append((a, b))
                near[a].add(b)
                near[b].add(a)
    cliques: list[list[str]] = []
    edges, separators = [], []
    home: dict[str, int] = {}
    for name, rest in reversed(later.items()):
        parent = max((home[v] for v in rest), default=-1)
        if rest and len(rest) == len(cliques[parent]):
            home[name] = parent
            cliques[parent].append(name)
            continue
        home[name] = len(cliques)
        cliques.append([*rest, name])
        if rest:
            edges.append((parent, home[name]))
            separators.append(tuple(rest))
    sizes = tuple(prod(model.shape(clique)) for clique in cliques)
    return JunctionTree(
        tuple(map(tuple, cliques)),
        tuple(edges),
        tuple(separators),
        sizes,
        sum(sizes),
        tuple(later),
        tuple(fill),
    )
