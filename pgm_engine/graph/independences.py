"""Independences that a graph states: each variable's local one, and the smallest separating sets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations

from pgm_engine.graph.neighbours import Names, disjoint_sets, in_order, moral_neighbours, reached
from pgm_engine.graph.separation import ancestors
from pgm_engine.model import BayesianNetwork, Network


@dataclass(frozen=True)
class Independence:
    xs: Names
    ys: Names
    given: Names = ()


def local_independences(model: Network, names: Iterable[str] | None = None) -> Iterator[Independence]:
    """A variable and its non-descendants given its parents, or all the others given its neighbours.

    >>> from pgm_engine.examples import misconception
    >>> next(local_independences(misconception()))
    Independence(xs=('A',), ys=('C',), given=('B', 'D'))
    """
    children = (
        {name: model.children(name) for name in model.names} if isinstance(model, BayesianNetwork) else {}
    )
    for name in model.names if names is None else names:
        if isinstance(model, BayesianNetwork):
            given, below = in_order(model, model.parents(name)), set(reached(children, [name]))
        else:
            given, below = tuple(moral_neighbours(model)[model.variable(name).name]), {name}
        below.update(given)
        if others := tuple(other for other in model.names if other not in below):
            yield Independence((name,), others, given)


def smallest_separator(model: Network, xs: str | Iterable[str], ys: str | Iterable[str]) -> Names | None:
    """The fewest variables that separate X from Y, or None if an edge joins the two.

    It is a minimum cut of the moral graph of their ancestors (Tian, Paz and Pearl, 1998).

    >>> from pgm_engine.examples import misconception
    >>> smallest_separator(misconception(), "A", "C")
    ('B', 'D')
    """
    import networkx as nx  # Slow to import, and inference does without it.

    xs, ys = disjoint_sets(model, xs, ys)
    names, factors = model.names, model.factors
    if isinstance(model, BayesianNetwork):
        names = tuple(ancestors(model, xs + ys))
        factors = [model.table(name) for name in names]
    # Each variable is a pipe from an entrance to an exit. Only those outside X and Y can be cut.
    source, sink, ends = -1, -2, {*xs, *ys}
    entrance = {name: 2 * number for number, name in enumerate(names)}
    pipes: nx.DiGraph[int] = nx.empty_graph([source, sink], nx.DiGraph)
    pipes.add_edges_from(((at, at + 1) for name, at in entrance.items() if name not in ends), capacity=1)
    pipes.add_edges_from((source, entrance[name] + 1) for name in xs)
    pipes.add_edges_from((entrance[name], sink) for name in ys)
    pipes.add_edges_from(
        (entrance[a] + 1, entrance[b]) for factor in factors for a, b in permutations(factor.scope, 2)
    )
    try:
        _, (near, far) = nx.minimum_cut(pipes, source, sink, flow_func=nx.algorithms.flow.edmonds_karp)
    except nx.NetworkXUnbounded:
        return None
    cut = (name for name, at in entrance.items() if at in near and at + 1 in far and name not in ends)
    return in_order(model, cut)
