"""Sum-product message passing with every message kept: exact on a tree, and loopy on a graph with cycles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.graph.construction import construct_junction_tree, hung
from pgm_engine.graph.neighbours import Names, disjoint_sets
from pgm_engine.inference.plan import Progress
from pgm_engine.lessons.sites import Message, Sites, clique_sites, clique_title, factor_sites
from pgm_engine.lessons.weights import Weights
from pgm_engine.model import Network, Table
from pgm_engine.model.findings import Evidence

MAX_ROUNDS = 500
MAX_LOOPY_PRODUCTS = 150_000_000
SETTLED = 1e-9

Phase = Literal["request", "collect", "distribute"]


@dataclass(frozen=True)
class Move:
    """A request carries no message."""

    phase: Phase
    source: int
    target: int
    message: Message | None = None


@dataclass(frozen=True)
class Trace:
    """Messages are not normalised, so within one tree every belief has the same total: P(e), or Z."""

    graph: Sites
    roots: tuple[int, ...]
    moves: tuple[Move, ...]
    beliefs: tuple[Message, ...]

    @property
    def log_z(self) -> float:
        return sum(self.beliefs[root].weights.log_total for root in self.roots)

    def marginal(self, name: str) -> Table:
        self.graph.model.index(name)
        belief = next(each.weights for each in self.beliefs if name in each.weights.scope)
        return belief.onto([name]).normalised().values


@dataclass(frozen=True, eq=False)
class Round:
    """Every message once, each scaled to sum to 1. `change` is the most that a cell of one moved."""

    messages: tuple[Message, ...]
    beliefs: dict[str, Table]
    change: float


@dataclass(frozen=True)
class LoopyTrace:
    graph: Sites
    rounds: tuple[Round, ...]

    @property
    def converged(self) -> bool:
        return self.rounds[-1].change <= SETTLED


def junction_tree_trace(
    model: Network,
    evidence: Evidence | None = None,
    order: Sequence[str] = (),
    root: Sequence[str] = (),
    progress: Progress | None = None,
) -> Trace:
    """Pass messages on the tree that `order` builds. The root is the smallest clique that holds all `root`.

    >>> from pgm_engine.examples import asia
    >>> junction_tree_trace(asia(), {"xray": "yes"}).marginal("lung").round(6).tolist()
    [0.488711, 0.511289]
    """
    if not model.variables:
        raise PgmError("The model has no variables to pass messages about.")
    tree = construct_junction_tree(model, order).tree
    (wanted,) = disjoint_sets(model, root)
    if not (holders := cliques_holding(tree.cliques, wanted)):
        raise PgmError(f"No clique of this tree holds {clique_title(wanted)}.")
    return tree_trace(clique_sites(model, tree, evidence or {}), holders[0] if wanted else None, progress)


def cliques_holding(cliques: Sequence[Names], names: Names) -> list[int]:
    """The smallest first."""
    holders = (index for index, clique in enumerate(cliques) if {*names} <= {*clique})
    return sorted(holders, key=lambda index: len(cliques[index]))


def factor_graph_trace(
    model: Network,
    evidence: Evidence | None = None,
    root: str | None = None,
    progress: Progress | None = None,
) -> Trace | LoopyTrace:
    """Exact if the factor graph is a tree, with the variable `root` as its root, and otherwise loopy.

    >>> from pgm_engine.examples import misconception
    >>> factor_graph_trace(misconception()).rounds[-1].beliefs["A"].round(6).tolist()
    [0.565558, 0.434442]
    """
    graph, first = factor_sites(model, evidence or {}), None if root is None else model.index(root)
    return loopy_trace(graph, progress) if graph.has_cycle else tree_trace(graph, first, progress)


def tree_trace(graph: Sites, root: int | None = None, progress: Progress | None = None) -> Trace:
    """Without a `root`, each tree takes the site that has the most neighbours."""
    graph.check_size()
    sites = range(len(graph.sites))
    busiest = sorted(sites, key=lambda site: -len(graph.neighbours[site]))
    parents = hung(len(sites), graph.edges, busiest if root is None else [root, *busiest])
    down = [(parent, child) for child, parent in parents.items() if parent is not None]
    inbox: dict[tuple[int, int], Weights] = {}

    def send(source: int, target: int) -> Message:
        if progress:
            progress(len(inbox) / (2 * len(down) + len(sites)))
        message = graph.message(source, target, inbox)
        inbox[source, target] = message.weights
        return message

    moves = [Move("request", parent, child) for parent, child in down]
    moves += [Move("collect", child, parent, send(child, parent)) for parent, child in reversed(down)]
    moves += [Move("distribute", parent, child, send(parent, child)) for parent, child in down]
    roots = tuple(site for site, parent in parents.items() if parent is None)
    trace = Trace(graph, roots, tuple(moves), tuple(send(site, site) for site in sites))
    Weights((), np.array(trace.log_z)).normalised()  # Impossible evidence is refused here.
    return trace


def loopy_trace(graph: Sites, progress: Progress | None = None) -> LoopyTrace:
    """Each round visits the factors in turn: one hears from its variables, and then answers them."""
    graph.check_size()
    names, schedule = graph.model.names, []
    for factor in range(len(names), len(graph.sites)):
        schedule += [(variable, factor) for variable in graph.neighbours[factor]]
        schedule += [(factor, variable) for variable in graph.neighbours[factor]]
    inbox: dict[tuple[int, int], Weights] = {}
    rounds: list[Round] = []
    most = max(2, min(MAX_ROUNDS, MAX_LOOPY_PRODUCTS // graph.products))
    while len(rounds) < most and (not rounds or rounds[-1].change > SETTLED):
        if progress:
            progress(len(rounds) / most)
        messages, change = [], 0.0
        for ends in schedule:
            message = graph.message(*ends, inbox)
            weights = message.weights.normalised()
            moved = np.abs(weights.values - inbox[ends].values).max() if ends in inbox else math.inf
            inbox[ends], change = weights, max(change, float(moved))
            messages.append(replace(message, weights=weights))
        beliefs = {n: graph.message(i, i, inbox).weights.normalised().values for i, n in enumerate(names)}
        rounds.append(Round(tuple(messages), beliefs, change))
    return LoopyTrace(graph, tuple(rounds))
