"""From one kind of network to the other. The joint stays the same, but the graph may say less about it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.graph.construction import construct_junction_tree
from pgm_engine.graph.independences import Independence, smallest_separator
from pgm_engine.graph.moral import marriages
from pgm_engine.lessons.weights import Weights, factor_terms, product
from pgm_engine.model import BayesianNetwork, Factor, MarkovNetwork, Network
from pgm_engine.model.findings import intervenes
from pgm_engine.model.tables import MAX_MODEL_CELLS, check_shape, normalised
from pgm_engine.words import counted


@dataclass(frozen=True)
class Conversion:
    """`model` has the joint distribution of `source`, and its edges as well as the `added` ones."""

    source: Network
    model: Network
    added: tuple[tuple[str, str], ...]

    def lost(self) -> Iterator[Independence]:
        """For each added edge, an independence of its ends that only the source's graph shows."""
        for a, b in self.added:
            yield Independence((a,), (b,), smallest_separator(self.source, a, b) or ())


def to_markov_network(model: Network) -> Conversion:
    """Each table becomes a factor, so the graph is the moral graph. Scenarios with do() are left out.

    >>> from pgm_engine.examples import asia
    >>> next(to_markov_network(asia()).lost())
    Independence(xs=('tub',), ys=('lung',), given=())
    """
    factors = [Factor(factor.scope, factor.values) for factor in model.factors]
    scenarios = [each for each in model.scenarios if not intervenes(each.findings)]
    converted = MarkovNetwork(model.variables, factors, model.name, model.description, model.notes, scenarios)
    return Conversion(model, converted, tuple(marriages(model)))


def to_bayesian_network(model: Network) -> Conversion:
    """Eliminate the variables one by one. Each gets its remaining neighbours as parents.

    >>> from pgm_engine.examples import misconception
    >>> len(to_bayesian_network(misconception()).model.edges)
    5
    """
    if isinstance(model, BayesianNetwork):
        return Conversion(model, model, ())
    removals = construct_junction_tree(model).removals
    for removal in removals:
        check_shape(model.shape(removal.clique), f'The table of "{removal.variable}"')
    if (cells := sum(removal.cells for removal in removals)) > MAX_MODEL_CELLS:
        raise PgmError(f"The tables would have {counted(cells, 'cell')}; the limit is {MAX_MODEL_CELLS:,}.")
    rank = {removal.variable: number for number, removal in enumerate(removals)}
    buckets: list[list[Weights]] = [[] for _ in range(len(removals) + 1)]

    def put(term: Weights) -> None:
        buckets[min((rank[name] for name in term.scope), default=-1)].append(term)

    for term in factor_terms(model):
        put(term)
    tables = []
    for removal, bucket in zip(removals, buckets, strict=False):
        family = product(model, bucket, (*removal.neighbours, removal.variable))
        totals = family.onto(removal.neighbours)
        put(totals)
        rows = np.exp(family.logs - np.nan_to_num(totals.over(family.scope), neginf=0))
        tables.append(Factor(family.scope, normalised(rows)))
    product(model, buckets[-1], ()).normalised()  # Z, which must not be 0
    converted = BayesianNetwork(
        model.variables, tables, model.name, model.description, model.notes, model.scenarios
    )
    return Conversion(model, converted, tuple(edge for removal in removals for edge in removal.fill))
