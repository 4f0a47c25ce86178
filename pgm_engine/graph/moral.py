"""The moral graph: two variables are neighbours if some table covers both."""

from itertools import combinations
from typing import TYPE_CHECKING

from pgm_engine.model import BayesianNetwork, Network

if TYPE_CHECKING:
    import networkx as nx


def marriages(model: Network) -> dict[tuple[str, str], list[str]]:
    """The edges that moralization adds, ends in declared order, each with the children that force it.

    >>> from pgm_engine.examples import asia
    >>> sorted(child for children in marriages(asia()).values() for child in children)
    ['dysp', 'either']
    """
    if not isinstance(model, BayesianNetwork):
        return {}
    arcs = set(model.edges)
    added: dict[tuple[str, str], list[str]] = {}
    for *parents, child in (factor.scope for factor in model.factors):
        for a, b in combinations(sorted(parents, key=model.indices.__getitem__), 2):
            if (a, b) not in arcs and (b, a) not in arcs:
                added.setdefault((a, b), []).append(child)
    return added


def moral_edges(model: Network) -> tuple[tuple[str, str], ...]:
    """Every edge of the moral graph: the model's own, as it lists them, and then the marriages."""
    return (*model.edges, *marriages(model))


def moral_graph(model: Network) -> "nx.Graph[str]":
    """The moral graph of a Bayesian network, or the graph of a Markov network, as a new networkx graph."""
    import networkx as nx  # Slow to import, and inference does without it.

    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(model.names)
    graph.add_edges_from(moral_edges(model))
    return graph
