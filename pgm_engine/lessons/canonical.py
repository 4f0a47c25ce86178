"""Hammersley-Clifford, from independence to factors: the canonical potentials of a positive distribution."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.graph.neighbours import Names, moral_neighbours
from pgm_engine.lessons.markov_properties import TOLERANCE, distribution, minimal_markov_graph
from pgm_engine.lessons.sums import cell_of
from pgm_engine.lessons.weights import Weights
from pgm_engine.model import Factor, MarkovNetwork, Network

MAX_CLIQUES = 5_000
_LARGEST_LOG = 700  # Beyond it, a weight is no float.


class NotPositive(PgmError):
    """Some assignment has the probability 0."""


@dataclass(frozen=True)
class CanonicalForm:
    """log P(x) is `constant` plus a potential for each set of variables, which is 0 at a reference state.

    `potentials` has those that are not 0 throughout, the smallest sets first. They all lie on cliques of
    the minimal `graph`: on the `other_sets`, no value is further from 0 than `largest_elsewhere`.
    """

    graph: MarkovNetwork
    constant: float
    potentials: tuple[Weights, ...]
    other_sets: int
    largest_elsewhere: float

    def off_cliques(self) -> Iterator[Names]:
        """The sets of variables that are no clique, the smallest first."""
        neighbours, names = moral_neighbours(self.graph), _varying(self.graph)
        sets = (each for size in range(len(names) + 1) for each in combinations(names, size))
        return (each for each in sets if any(b not in neighbours[a] for a, b in combinations(each, 2)))

    def network(self, name: str = "") -> MarkovNetwork:
        """A factor for each potential. The constant becomes 1 / Z."""
        if any(np.abs(each.logs).max() > _LARGEST_LOG for each in self.potentials):
            raise PgmError(f"A potential lies beyond ±{_LARGEST_LOG}, so its weights cannot be stored.")
        return MarkovNetwork(self.graph.variables, [Factor(p.scope, p.values) for p in self.potentials], name)


def canonical_potentials(
    model: Network, reference: Mapping[str, str] | None = None, tolerance: float = TOLERANCE
) -> CanonicalForm:
    """Möbius inversion of log P. A variable that `reference` leaves out takes its first state.

    >>> from pgm_engine.examples import misconception
    >>> form = canonical_potentials(misconception())
    >>> round(form.constant, 4), ["".join(each.scope) for each in form.potentials]
    (-3.1783, ['A', 'B', 'AB', 'AD', 'BC', 'CD'])
    """
    joint = distribution(model)
    _check_positive(model, joint)
    base = dict.fromkeys(model.names, 0)
    base |= {name: model.variable(name).index(state) for name, state in (reference or {}).items()}
    effects, graph = _inverted(joint, base), minimal_markov_graph(model, tolerance)
    varying = _varying(model)
    neighbours, potentials = moral_neighbours(graph), []
    elsewhere, cliques = effects.logs.copy(), list[Names]([()])
    for clique in cliques:  # It grows by the larger ones as it is read.
        later = varying[varying.index(clique[-1]) + 1 :] if clique else varying
        cliques += [(*clique, name) for name in later if all(other in neighbours[name] for other in clique)]
        if len(cliques) > MAX_CLIQUES:
            raise PgmError(f"The minimal graph has more than {MAX_CLIQUES:,} cliques, which is the limit.")
        outside = {name: state for name, state in base.items() if name not in clique}
        elsewhere[tuple(outside.get(name, slice(None)) for name in model.names)] = 0
        logs = effects.at(outside).logs.copy()
        for axis, name in enumerate(clique):
            np.moveaxis(logs, axis, 0)[base[name]] = 0
        if clique and np.abs(logs).max() > TOLERANCE:
            potentials.append(Weights(clique, logs, f"ψ({', '.join(clique)})"))
    others = 2 ** len(varying) - len(cliques)
    return CanonicalForm(
        graph, float(effects.at(base).logs), tuple(potentials), others, float(np.abs(elsewhere).max())
    )


def _varying(model: Network) -> list[str]:
    return [variable.name for variable in model.variables if len(variable.states) > 1]


def _check_positive(model: Network, joint: Weights) -> None:
    zeros = joint.logs == -np.inf
    if zeros.any():
        first = model.describe(joint.scope, [*cell_of(model, joint.scope, int(zeros.argmax())).values()])
        raise NotPositive(
            f"The theorem needs a strictly positive distribution, but the probability is 0 in "
            f"{zeros.sum():,} of the {zeros.size:,} rows, first at {first}."
        )


def _inverted(joint: Weights, base: Mapping[str, int]) -> Weights:
    """Each cell becomes the potential of the variables that are off their reference state there."""
    logs = joint.logs.copy()
    for axis, name in enumerate(joint.scope):
        rows = np.moveaxis(logs, axis, 0)
        rows[np.arange(len(rows)) != base[name]] -= rows[base[name]]
    return Weights(joint.scope, logs)
