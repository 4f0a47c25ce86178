"""A junction tree built as by hand: eliminate the variables, collect the cliques, and join them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod

from pgm_engine.errors import PgmError
from pgm_engine.graph.junction_tree import JunctionTree, junction_tree
from pgm_engine.graph.moral import moral_edges
from pgm_engine.graph.neighbours import Names, in_order, moral_neighbours, reached
from pgm_engine.model import Network
from pgm_engine.model.variable import first_repeat

MAX_FILL_EDGES = 100_000


@dataclass(frozen=True)
class Removal:
    """Eliminating a variable joins its remaining `neighbours` by `fill` edges. With them it forms `clique`.

    That `is_maximal` unless an earlier clique holds it.
    """

    variable: str
    neighbours: Names
    fill: tuple[tuple[str, str], ...]
    clique: Names
    cells: int
    is_maximal: bool


@dataclass(frozen=True)
class Construction:
    """`joins` has the indices of the tree's edges, the heaviest separator first.

    `engine_cells` is the cost of the engine's own order, to compare with `tree.cells`.
    """

    removals: tuple[Removal, ...]
    tree: JunctionTree
    joins: tuple[int, ...]
    engine_cells: int


def construct_junction_tree(model: Network, order: Sequence[str] = ()) -> Construction:
    """Eliminate the variables of `order` first, and the others as the engine would.

    >>> from pgm_engine.examples import asia
    >>> built = construct_junction_tree(asia(), ["either"])
    >>> len(built.removals[0].fill), built.removals[0].cells, built.engine_cells
    (8, 64, 40)
    """
    if repeated := first_repeat([model.variable(name).name for name in order]):
        raise PgmError(f'The order lists "{repeated}" twice.')
    best = junction_tree(model)
    whole = tuple(dict.fromkeys([*order, *best.order]))
    removals = tuple(_removals(model, whole))
    cliques = [removal.clique for removal in removals if removal.is_maximal]
    pairs = _heaviest_joins(cliques, {removal.neighbours for removal in removals})
    tree = _rooted(model, cliques, pairs, whole)
    edges = {frozenset(tree.cliques[end] for end in ends): index for index, ends in enumerate(tree.edges)}
    joins = tuple(edges[frozenset([cliques[a], cliques[b]])] for a, b in pairs)
    return Construction(removals, tree, joins, best.cells)


def _removals(model: Network, order: Names) -> Iterator[Removal]:
    graph = {name: set(others) for name, others in moral_neighbours(model).items()}
    # A clique lies within an earlier one just if it is all that an earlier variable had as neighbours.
    earlier, added = set[Names](), 0
    for name in order:
        neighbours = in_order(model, graph.pop(name))
        fill = tuple((a, b) for a, b in combinations(neighbours, 2) if b not in graph[a])
        if (added := added + len(fill)) > MAX_FILL_EDGES:
            raise PgmError(f"This order adds more than {MAX_FILL_EDGES:,} fill-in edges, which is the limit.")
        for other in neighbours:
            graph[other].update(neighbours)
            graph[other] -= {other, name}
        clique = in_order(model, [name, *neighbours])
        yield Removal(name, neighbours, fill, clique, prod(model.shape(clique)), clique not in earlier)
        earlier.add(neighbours)


def _heaviest_joins(cliques: Sequence[Names], separators: set[Names]) -> list[tuple[int, int]]:
    """Kruskal's algorithm, ties going to the earlier cliques.

    Each separator of the tree is some variable's neighbours, so it is enough to try, for each such set,
    the first clique that holds it against the others that do.
    """
    from networkx.utils import UnionFind  # Slow to import, and inference does without it.

    holders: dict[str, set[int]] = defaultdict(set)
    for index, clique in enumerate(cliques):
        for name in clique:
            holders[name].add(index)
    candidates = set()
    for separator in filter(None, separators):
        first, *others = sorted(set.intersection(*sorted(map(holders.__getitem__, separator), key=len)))
        candidates |= {(-len({*cliques[first]} & {*cliques[other]}), first, other) for other in others}
    trees: UnionFind[int] = UnionFind()
    joins = []
    for _, a, b in sorted(candidates):
        if trees[a] != trees[b]:
            trees.union(a, b)
            joins.append((a, b))
    return joins


def _rooted(
    model: Network, cliques: Sequence[Names], pairs: Sequence[tuple[int, int]], order: Names
) -> JunctionTree:
    """Each tree hangs from its last clique."""
    parents = hung(len(cliques), pairs, reversed(range(len(cliques))))
    place = {old: new for new, old in enumerate(parents)}
    edges = [(parent, child) for child, parent in parents.items() if parent is not None]
    return JunctionTree(
        cliques=tuple(cliques[old] for old in parents),
        edges=tuple((place[parent], place[child]) for parent, child in edges),
        separators=tuple(in_order(model, {*cliques[a]} & {*cliques[b]}) for a, b in edges),
        sizes=tuple(prod(model.shape(cliques[old])) for old in parents),
        order=order,
        moral_edges=moral_edges(model),
    )


def hung(size: int, edges: Sequence[tuple[int, int]], roots: Iterable[int]) -> dict[int, int | None]:
    """Each node of a forest with its parent, parents first. A tree hangs from the first of `roots` in it."""
    graph: dict[int, list[int]] = {node: [] for node in range(size)}
    for a, b in edges:
        graph[a].append(b)
        graph[b].append(a)
    parents: dict[int, int | None] = {}
    for root in roots:
        if root not in parents:
            parents |= reached(graph, [root])
    return parents
