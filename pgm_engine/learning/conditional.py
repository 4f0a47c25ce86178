"""Fitting the tables of a Bayesian network: counting, and EM (Dempster, Laird and Rubin, 1977)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pgm_engine.inference.plan import Progress
from pgm_engine.learning.climbing import Step
from pgm_engine.learning.tally import Tally, log_product
from pgm_engine.model import Table
from pgm_engine.model.tables import normalised


@dataclass(frozen=True)
class Conditional:
    """`free` has the indices of the tables to fit. Each of their cells gets `pseudo_count` imagined cases."""

    tally: Tally
    free: Sequence[int]
    pseudo_count: float
    progress: Progress

    def start(self, random: np.random.Generator) -> list[Table]:
        """From the cases that show a whole family. With complete data, that is the fit already."""
        return [self._start(index, random) for index in self.free]

    def _start(self, index: int, random: np.random.Generator) -> Table:
        factor, cases = self.tally.model.factors[index], self.tally.cases
        if self.tally.is_complete:
            return self._estimate(index, self.tally.complete_counts[index])
        if not cases.states.keys() >= set(factor.scope):
            return shaken(factor.values, random)
        family = cases.of(factor.scope)
        counts = family.only(family.have(factor.scope)).counts(factor.scope, factor.values.shape)
        return normalised(counts + random.uniform(0.5, 1.5, counts.shape))

    def update(self, tables: Sequence[Table]) -> Step:
        tables = list(map(normalised, tables))
        self.tally.put(self.free, tables)
        counts, log_likelihood = self.tally.expectation(self.progress)
        prior = log_product((np.full(table.shape, self.pseudo_count) for table in tables), tables)
        updated = [self._estimate(index, counts[index]) for index in self.free]
        return Step(tables, updated, counts, log_likelihood, log_likelihood + prior)

    def _estimate(self, index: int, counts: Table) -> Table:
        """A row with no case behind it, real or imagined, stays as the model has it."""
        weights = counts + self.pseudo_count
        is_backed = weights.any(axis=-1, keepdims=True)
        return np.where(is_backed, normalised(weights), self.tally.model.factors[index].values)


def shaken(table: Table, random: np.random.Generator) -> Table:
    """A start for a table over a hidden variable, whose states mean only what the tables make them.

    Where all rows are alike, nothing tells those states apart, so they are shaken harder.
    """
    rows = normalised(table)
    noise = 0.1 if np.ptp(rows.reshape(-1, rows.shape[-1]), axis=0).any() or rows.ndim == 1 else 0.6
    return (1 - noise) * rows + noise * normalised(random.exponential(size=table.shape))
