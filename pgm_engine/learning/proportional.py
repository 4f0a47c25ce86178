"""Fitting a Markov network: iterative proportional fitting (Deming and Stephan, 1940).

Each factor in turn is scaled until the model's marginal over its scope is that of the data. With missing
cells, the data's marginals are those expected under the factors so far, which makes it a generalised EM.
"""

from collections.abc import Sequence

import numpy as np

from pgm_engine.inference.plan import Progress
from pgm_engine.learning.climbing import Step
from pgm_engine.learning.conditional import shaken
from pgm_engine.learning.sweeps import nothing_seen, quiet
from pgm_engine.learning.tally import Tally, log_product
from pgm_engine.model import Table
from pgm_engine.model.tables import normalised


class Proportional:
    """`free` has the indices of the factors to fit.

    Factors that overlap must agree on their marginals, so `pseudo_count` cannot go to each cell. It is the
    number of imagined cases in all, spread as evenly as the locked factors allow.
    """

    def __init__(self, tally: Tally, free: Sequence[int], pseudo_count: float, progress: Progress) -> None:
        self._tally, self._free, self._pseudo_count, self._progress = tally, free, pseudo_count, progress
        self._nothing = nothing_seen(tally.model)
        tally.put(free, [np.ones_like(tally.tables[index]) for index in free])
        even, _ = tally.sweeper.expected_counts(self._nothing, quiet)
        self._imagined = [pseudo_count * even[index] for index in free]

    def start(self, random: np.random.Generator) -> list[Table]:
        seen, factors = self._tally.cases.states.keys(), self._tally.model.factors
        return [
            np.ones_like(factor.values) if seen >= set(factor.scope) else shaken(factor.values, random)
            for factor in map(factors.__getitem__, self._free)
        ]

    def update(self, tables: Sequence[Table]) -> Step:
        tally, tables = self._tally, list(map(_scaled, tables))
        tally.put(self._free, tables)
        counts, log_likelihood = tally.expectation(self._progress)
        prior = log_product(self._imagined, tables) - self._pseudo_count * tally.log_z()
        for done, (index, imagined) in enumerate(zip(self._free, self._imagined, strict=True)):
            marginal = tally.sweeper.belief(index, self._nothing, quiet)
            # The weight that the other factors give each cell; it is 0 where they rule the cell out.
            rest = np.divide(marginal, tally.tables[index], out=np.zeros_like(marginal), where=marginal > 0)
            fitted = np.divide(counts[index] + imagined, rest, out=np.zeros_like(rest), where=rest > 1e-290)
            tally.put([index], [_scaled(fitted)])
            self._progress((done + 1) / len(self._free))
        updated = [tally.tables[index] for index in self._free]
        return Step(tables, updated, counts, log_likelihood, log_likelihood + prior)


def _scaled(table: Table) -> Table:
    """To a mean of 1, since a factor's scale means nothing."""
    return normalised(table.ravel()).reshape(table.shape) * table.size
