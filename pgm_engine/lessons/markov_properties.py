"""Which independences a joint table really has: its minimal Markov graph, and the Markov properties."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.graph.cliques import maximal_cliques
from pgm_engine.graph.independences import Independence
from pgm_engine.graph.neighbours import Graph, Names, moral_neighbours, parts
from pgm_engine.lessons.joint import joint_table
from pgm_engine.lessons.sums import cell_of, states_of
from pgm_engine.lessons.weights import Weights
from pgm_engine.model import Factor, MarkovNetwork, Network

TOLERANCE = 1e-9
"""Two probabilities count as equal if their logarithms differ by no more."""

MAX_GLOBAL_WORK = 2**22  # separating sets, times rows


@dataclass(frozen=True)
class Verdict:
    """`holds` is None if there are too many statements to test. `counterexample` is one that fails."""

    holds: bool | None
    counterexample: Independence | None = None


@dataclass(frozen=True)
class MarkovProperties:
    """Global implies local, which implies pairwise. Without zeros, all three are the same."""

    pairwise: Verdict
    local: Verdict
    global_: Verdict


def distribution(model: Network) -> Weights:
    return joint_table(model).products.normalised()


def minimal_markov_graph(model: Network, tolerance: float = TOLERANCE) -> MarkovNetwork:
    """The graph that joins two variables unless they are independent given all others, as factors of ones.

    >>> from pgm_engine.examples import moussouris
    >>> minimal_markov_graph(moussouris()).edges
    (('A', 'B'), ('A', 'D'), ('B', 'C'), ('C', 'D'))
    """
    joint = distribution(model)
    statements = _pairwise(dict.fromkeys(model.names, ()))
    edges = (each.xs + each.ys for each in statements if not _holds(joint, each, tolerance))
    return MarkovNetwork(model.variables, [Factor(edge, np.ones(model.shape(edge))) for edge in edges])


def markov_properties(model: Network, graph: Network, tolerance: float = TOLERANCE) -> MarkovProperties:
    """Test the joint distribution of `model` against the moral graph of `graph`.

    >>> from pgm_engine.examples import misconception, moussouris
    >>> markov_properties(moussouris(), misconception()).global_.holds
    True
    """
    if strangers := sorted({*model.names} ^ {*graph.names}):
        raise PgmError(f'The table and the graph need the same variables, but only one has "{strangers[0]}".')
    joint, neighbours = distribution(model), moral_neighbours(graph)

    def tested(statements: Iterable[Independence]) -> Verdict:
        failed = next((each for each in statements if not _holds(joint, each, tolerance)), None)
        return Verdict(failed is None, failed)

    pairwise = tested(_pairwise(neighbours))
    local = tested(_local(neighbours)) if pairwise.holds else pairwise
    if not local.holds or joint.logs.min() > -np.inf:  # Pearl and Paz (1987)
        return MarkovProperties(pairwise, local, local)
    is_small = joint.logs.size * 2 ** len(model.names) <= MAX_GLOBAL_WORK
    return MarkovProperties(pairwise, local, tested(_global(neighbours)) if is_small else Verdict(None))


def unexplained_zero(model: Network, graph: Network) -> Names | None:
    """An impossible assignment that is possible on every clique. No product over the cliques can give it 0.

    >>> from pgm_engine.examples import misconception, moussouris
    >>> unexplained_zero(moussouris(), misconception())
    ('0', '0', '1', '0')
    """
    joint = distribution(model)
    unexplained = joint.logs == -np.inf
    for clique in maximal_cliques(graph).cliques:
        unexplained &= joint.onto(clique).over(joint.scope) > -np.inf
    if not unexplained.any():
        return None
    return states_of(model, cell_of(model, joint.scope, int(unexplained.argmax())))


def _holds(joint: Weights, statement: Independence, tolerance: float) -> bool:
    """Whether P(x, y, z) P(z) = P(x, z) P(y, z). Where both sides are 0, the gap is NaN and passes."""
    xs, ys, zs = statement.xs, statement.ys, statement.given
    joint = joint.onto(xs + ys + zs)
    xz, yz, z = (joint.onto(names).over(joint.scope) for names in (xs + zs, ys + zs, zs))
    with np.errstate(invalid="ignore"):
        return not (np.abs(joint.logs + z - xz - yz) > tolerance).any()


def _without(graph: Graph, names: Iterable[str]) -> Names:
    left_out = set(names)
    return tuple(name for name in graph if name not in left_out)


def _pairwise(graph: Graph) -> Iterator[Independence]:
    for a, b in combinations(graph, 2):
        if b not in graph[a]:
            yield Independence((a,), (b,), _without(graph, (a, b)))


def _local(graph: Graph) -> Iterator[Independence]:
    for name, neighbours in graph.items():
        yield Independence((name,), _without(graph, (name, *neighbours)), tuple(neighbours))


def _global(graph: Graph) -> Iterator[Independence]:
    """Each part against the parts after it. Every other separation follows from these."""
    for size in range(len(graph) - 1):
        for separator in combinations(graph, size):
            found = parts(graph, separator)
            for number, part in enumerate(found[:-1], 1):
                yield Independence(part, tuple(name for later in found[number:] for name in later), separator)
