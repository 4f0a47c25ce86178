"""The maximal cliques of the moral graph."""

from dataclasses import dataclass
from itertools import islice

from pgm_engine.graph.moral import moral_edges
from pgm_engine.model import Network

MAX_CLIQUES = 20_000


@dataclass(frozen=True)
class Cliques:
    """`complete` is False if the graph has more maximal cliques than are listed."""

    cliques: tuple[tuple[str, ...], ...]
    complete: bool


def maximal_cliques(model: Network, limit: int = MAX_CLIQUES) -> Cliques:
    """Up to `limit` sets of mutual neighbours that no variable can join, in declared order.

    A graph of n variables can have 3^(n/3) of them (Moon and Moser, 1965), hence the limit.

    >>> from pgm_engine.examples import misconception
    >>> len(maximal_cliques(misconception()).cliques), maximal_cliques(misconception(), limit=3).complete
    (4, False)
    """
    import networkx as nx  # Slow to import, and inference does without it.

    # Numbered nodes: the search walks sets, and a set of strings has another order in each process.
    graph: nx.Graph[int] = nx.empty_graph(len(model.variables))
    graph.add_edges_from((model.indices[a], model.indices[b]) for a, b in moral_edges(model))
    found = list(islice(nx.find_cliques(graph), limit + 1))
    listed = sorted(map(sorted, found[:limit]))
    return Cliques(tuple(tuple(model.names[i] for i in clique) for clique in listed), len(found) <= limit)
