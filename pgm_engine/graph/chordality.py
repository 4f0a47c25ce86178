"""Whether the moral graph is decomposable, that is chordal: every cycle of four or more has a chord."""

import heapq
from itertools import combinations

from pgm_engine.graph.neighbours import Graph, Names, moral_neighbours, parts, way
from pgm_engine.model import Network


def chordless_cycle(model: Network) -> Names:
    """A cycle of four or more variables without a chord, or () if the graph is decomposable.

    >>> from pgm_engine.examples import misconception
    >>> sorted(chordless_cycle(misconception()))
    ['A', 'B', 'C', 'D']
    """
    graph = moral_neighbours(model)
    node = _first_misfit(graph)
    return () if node is None else _cycle_through(graph, node)


def _first_misfit(graph: Graph) -> str | None:
    """Maximum cardinality search (Tarjan and Yannakakis, 1984).

    In a chordal graph, the neighbours visited before a node are all joined. This is the first where not.
    """
    earlier: dict[str, list[str]] = {node: [] for node in graph}
    rank = {node: number for number, node in enumerate(graph)}
    waiting = [(0, rank[node], node) for node in graph]
    while waiting:
        *_, node = heapq.heappop(waiting)
        if (visited := earlier.pop(node, None)) is None:
            continue
        if any(other not in graph[visited[-1]] for other in visited[:-1]):
            return node
        for other in graph[node]:
            if other in earlier:
                earlier[other].append(node)
                heapq.heappush(waiting, (-len(earlier[other]), rank[other], other))
    return None


def _cycle_through(graph: Graph, node: str) -> Names:
    """Two unjoined neighbours, and a shortest way between them that keeps clear of the others."""
    near = {node, *graph[node]}
    borders = (
        dict.fromkeys(other for member in part for other in graph[member] if other in near)
        for part in parts(graph, near)
    )
    a, b = next((a, b) for border in borders for a, b in combinations(border, 2) if b not in graph[a])
    return (node, *way(graph, [a], {b}, near - {a, b}))
