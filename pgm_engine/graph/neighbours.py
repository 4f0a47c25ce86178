"""Walking the moral graph, always in declared order, so that one model always gives one answer."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from pgm_engine.errors import PgmError
from pgm_engine.graph.derived import once_per_model
from pgm_engine.graph.moral import moral_edges
from pgm_engine.model import Network

Node = TypeVar("Node", str, int)
Names = tuple[str, ...]
Graph = Mapping[str, Collection[str]]


def in_order(model: Network, names: Iterable[str]) -> Names:
    return tuple(sorted(names, key=model.index))


def disjoint_sets(model: Network, *sets: str | Iterable[str]) -> list[Names]:
    """Each set in declared order. One name counts as a set of one."""
    checked = [in_order(model, {names} if isinstance(names, str) else set(names)) for names in sets]
    seen: set[str] = set()
    for names in checked:
        if shared := in_order(model, seen.intersection(names)):
            raise PgmError(f'"{shared[0]}" is in two of the sets, and can be in only one.')
        seen.update(names)
    return checked


def graph_of(model: Network, edges: Iterable[tuple[str, str]]) -> Graph:
    neighbours: dict[str, list[str]] = {name: [] for name in model.names}
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    return {name: dict.fromkeys(in_order(model, others)) for name, others in neighbours.items()}


@once_per_model
def moral_neighbours(model: Network) -> Graph:
    return graph_of(model, moral_edges(model))


def reached(
    graph: Mapping[Node, Collection[Node]], starts: Sequence[Node], avoiding: Collection[Node] = ()
) -> dict[Node, Node | None]:
    """Each node that can be reached, the nearest first, with the node before it on a shortest way."""
    before: dict[Node, Node | None] = dict.fromkeys(starts)
    queue = deque(starts)
    while queue:
        node = queue.popleft()
        for other in graph[node]:
            if other not in before and other not in avoiding:
                before[other] = node
                queue.append(other)
    return before


def way(graph: Graph, starts: Sequence[str], ends: Collection[str], avoiding: Collection[str]) -> Names:
    """A shortest path, or () if there is none."""
    before = reached(graph, starts, avoiding)
    node, path = next((node for node in before if node in ends), None), []
    while node is not None:
        path.append(node)
        node = before[node]
    return tuple(reversed(path))


def parts(graph: Graph, without: Iterable[str]) -> list[Names]:
    """The connected parts that remain without some nodes."""
    seen, found = set(without), []
    for node in graph:
        if node not in seen:
            found.append(tuple(reached(graph, [node], seen)))
            seen.update(found[-1])
    return found
