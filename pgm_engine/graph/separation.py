"""Whether the graph makes X independent of Y given Z, and why. No search here lists paths."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pgm_engine.errors import PgmError
from pgm_engine.graph.neighbours import Graph, Names, disjoint_sets, graph_of, in_order, reached
from pgm_engine.model import BayesianNetwork, Network

Kind = Literal["chain", "fork", "collider", "separator"]


@dataclass(frozen=True)
class Passage:
    """Three nodes in a row on a trail. A collider is `opened_by` itself or a descendant, if that is given."""

    before: str
    node: str
    after: str
    kind: Kind
    opened_by: str | None = None


@dataclass(frozen=True)
class Separation:
    """If not `separated`, `trail` is a shortest open one from X to Y, and `passages` its inner nodes.

    If `separated`, `passages` are closed, and every trail from X to Y is blocked at one of their nodes.
    `reachable` has the variables outside X and Z that an open trail joins to X.
    """

    separated: bool
    trail: Names
    passages: tuple[Passage, ...]
    reachable: Names

    def __bool__(self) -> bool:
        return self.separated


class _Arrival(NamedTuple):
    node: str
    is_from_parent: bool


def separation(
    model: Network, xs: str | Iterable[str], ys: str | Iterable[str], given: str | Iterable[str] = ()
) -> Separation:
    """d-separation in a Bayesian network, and plain separation in a Markov network.

    >>> from pgm_engine.examples import asia
    >>> separation(asia(), ["tub"], ["smoke"], given=["dysp"]).trail
    ('tub', 'either', 'lung', 'smoke')
    >>> [(block.node, block.kind) for block in separation(asia(), "tub", "smoke").passages]
    [('either', 'collider'), ('dysp', 'collider')]
    """
    xs, ys, zs = disjoint_sets(model, xs, ys, given)
    if not xs or not ys:
        raise PgmError("X and Y each need at least one variable.")
    rules, skeleton = _Rules(model, zs), graph_of(model, model.edges)
    arrivals, targets = rules.search(skeleton, xs), set(ys)
    reachable = in_order(model, {arrival.node for arrival in arrivals} - {*xs, *zs})
    at = next((arrival for arrival in arrivals if arrival.node in targets), None)
    if at is None:
        return Separation(True, (), tuple(_blocks(rules, _between(skeleton, xs, ys), xs, ys)), reachable)
    trail: list[str] = []
    while at is not None:
        trail.append(at.node)
        at = arrivals[at]
    trail.reverse()
    return Separation(False, tuple(trail), tuple(map(rules.passage, trail, trail[1:], trail[2:])), reachable)


def ancestors(model: BayesianNetwork, names: Names, avoiding: Collection[str] = ()) -> dict[str, str | None]:
    """These variables and all above them, each with its child on a shortest way down."""
    return reached({factor.scope[-1]: factor.scope[:-1] for factor in model.factors}, names, avoiding)


class _Rules:
    """Which passages are open, given Z."""

    def __init__(self, model: Network, given: Names) -> None:
        self._given = set(given)
        self._arcs = set(model.edges) if isinstance(model, BayesianNetwork) else set()
        self._openers: dict[str, str] = {}
        if isinstance(model, BayesianNetwork):
            for name, child in ancestors(model, given).items():
                self._openers[name] = name if child is None else self._openers[child]

    def passage(self, before: str, node: str, after: str) -> Passage:
        if not self._arcs:
            return Passage(before, node, after, "separator")
        heads = ((before, node) in self._arcs) + ((after, node) in self._arcs)
        if heads == 2:
            return Passage(before, node, after, "collider", self._openers.get(node))
        return Passage(before, node, after, "chain" if heads else "fork")

    def is_open(self, arrival: _Arrival, after: str) -> bool:
        if arrival.is_from_parent and (after, arrival.node) in self._arcs:
            return arrival.node in self._openers
        return arrival.node not in self._given

    def search(self, skeleton: Graph, starts: Names) -> dict[_Arrival, _Arrival | None]:
        """Breadth first, entering each node at most once from above and once from below (Shachter, 1998)."""
        before: dict[_Arrival, _Arrival | None] = {_Arrival(name, False): None for name in starts}
        queue = deque(before)
        while queue:
            at = queue.popleft()
            for other in skeleton[at.node]:
                arrival = _Arrival(other, (at.node, other) in self._arcs)
                if arrival not in before and self.is_open(at, other):
                    before[arrival] = at
                    queue.append(arrival)
        return before


def _between(skeleton: Graph, xs: Names, ys: Names) -> Graph:
    """The part that trails from X to Y can use: what would share a cycle with an edge from Y back to X."""
    import networkx as nx  # Slow to import, and inference does without it.

    source, sink, inside = 0, 1, {*xs, *ys}
    ends: dict[str, object] = dict.fromkeys(xs, source) | dict.fromkeys(ys, sink)
    graph: nx.Graph[object] = nx.Graph([(source, sink)])
    graph.add_edges_from((ends.get(a, a), ends.get(b, b)) for a in skeleton for b in skeleton[a])
    block = next(nodes for nodes in nx.biconnected_components(graph) if {source, sink} <= nodes)
    inside |= {name for name in skeleton if name in block}
    return {a: [b for b in skeleton[a] if b in inside] for a in skeleton if a in inside}


def _blocks(rules: _Rules, skeleton: Graph, xs: Names, ys: Collection[str]) -> Iterator[Passage]:
    """Where the search from X is stopped: once for each node and kind, on the way that is nearest to Y."""
    nearness = {name: rank for rank, name in enumerate(reached(skeleton, tuple(ys)))}
    told, starts = set(), set(xs)
    for at, before in rules.search(skeleton, xs).items():
        if before is None or at.node in starts:
            continue
        for after in sorted(skeleton[at.node], key=nearness.__getitem__):
            if after != before.node and after not in starts and not rules.is_open(at, after):
                passage = rules.passage(before.node, at.node, after)
                if (at.node, passage.kind) not in told:
                    told.add((at.node, passage.kind))
                    yield passage
