"""The counts and the likelihood of cases, under tables that change."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.compiled import Floats
from pgm_engine.inference.plan import Progress
from pgm_engine.learning.cases import Cases
from pgm_engine.learning.sweeps import Sweeper, nothing_seen, quiet, sweeper
from pgm_engine.model import BayesianNetwork, Network, Table


def log_product(counts: Iterable[Table], tables: Iterable[Table]) -> float:
    """The logarithm of the product of every cell to the power of its count."""
    with np.errstate(divide="ignore"):
        return math.fsum(
            float((count[count > 0] * np.log(table[count > 0])).sum())
            for count, table in zip(counts, tables, strict=True)
        )


class Tally:
    """Cases set against one structure. Complete ones are counted once, and the others propagated."""

    def __init__(self, model: Network, cases: Cases) -> None:
        self.model, self.cases = model, cases
        self._is_complete = cases.have(model.names)
        self.is_complete = bool(self._is_complete.all())
        complete = cases.only(self._is_complete)
        self.complete_counts = [
            complete.counts(factor.scope, factor.values.shape) for factor in model.factors
        ]
        self._incomplete = cases.only(~self._is_complete).distinct(model)
        self.tables = [factor.values for factor in model.factors]

    @cached_property
    def sweeper(self) -> Sweeper:
        made = sweeper(self.model)
        made.put(range(len(self.tables)), self.tables)
        return made

    def put(self, indices: Sequence[int], tables: Sequence[Table]) -> None:
        for index, table in zip(indices, tables, strict=True):
            self.tables[index] = table
        if "sweeper" in vars(self):
            self.sweeper.put(indices, tables)

    def log_z(self) -> float:
        if isinstance(self.model, BayesianNetwork):
            return 0.0
        return float(self.sweeper.log_weights(nothing_seen(self.model), quiet)[0])

    def log_likelihood(self, progress: Progress) -> float:
        return self._total(self._log_weights(progress))

    def expectation(self, progress: Progress) -> tuple[list[Table], float]:
        """How many cases are expected in each cell of each table, and the log-likelihood."""
        if self.is_complete:
            return self.complete_counts, self._total(np.empty(0))
        expected, logs = self.sweeper.expected_counts(self._incomplete, progress)
        return list(map(np.add, self.complete_counts, expected)), self._total(logs)

    def impossible(self) -> NDArray[np.bool_]:
        """Whether each case has probability 0."""
        is_impossible = np.zeros(len(self.cases), bool)
        is_impossible[~self._is_complete] = np.isinf(self._log_weights(quiet))[self._incomplete.places]
        complete = self.cases.only(self._is_complete)
        for factor, table in zip(self.model.factors, self.tables, strict=True):
            is_impossible[self._is_complete] |= table.ravel()[complete.cells(factor.scope, table.shape)] == 0
        return is_impossible

    def _log_weights(self, progress: Progress) -> Floats:
        return np.empty(0) if self.is_complete else self.sweeper.log_weights(self._incomplete, progress)

    def _total(self, logs: Floats) -> float:
        total = log_product(self.complete_counts, self.tables) + float((logs * self._incomplete.counts).sum())
        return total - len(self.cases) * self.log_z() if total > -math.inf else total
