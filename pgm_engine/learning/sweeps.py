"""One propagation for each of many rows of data."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from pgm_engine.errors import ImpossibleEvidence, PgmError, TooWide
from pgm_engine.graph.compiled import NONE, Floats
from pgm_engine.graph.scopes import scopes_of
from pgm_engine.graph.search import USUAL
from pgm_engine.graph.triangulation import triangulate
from pgm_engine.inference import MEMORY_BUDGET, Inference
from pgm_engine.inference.batches import Batch
from pgm_engine.inference.plan import Plan, Progress, plan_within
from pgm_engine.inference.propagation import FACTOR_BELIEFS, MARGINALS, WEIGHT, Goal
from pgm_engine.learning.cases import MISSING, Distinct
from pgm_engine.model import Factor, MarkovNetwork, Network, Table

_SECONDS_BETWEEN_REPORTS = 0.05
_TOO_WIDE = (
    "This needs exact inference, and the model is too wide for that: "
    f"it would take more than {MEMORY_BUDGET // 10**6:,} MB. Remove some edges."
)


class Sweeper(ABC):
    """Asks the same of every row, under tables that may change. Weights come as natural logarithms."""

    def __init__(self, model: Network) -> None:
        self._model, self._variables = model, np.arange(len(model.variables))
        self._factors = model.factors
        self._starts = list(accumulate((factor.values.size for factor in model.factors), initial=0))

    def put(self, indices: Iterable[int], tables: Iterable[Table]) -> None:
        factors = list(self._factors)
        for index, table in zip(indices, tables, strict=True):
            factors[index] = Factor(factors[index].scope, table)
        self._factors = tuple(factors)

    def log_weights(self, rows: Distinct, progress: Progress) -> Floats:
        return self._run(rows, WEIGHT, NONE, np.zeros((1, 0)), progress)

    def expected_counts(self, rows: Distinct, progress: Progress) -> tuple[list[Table], Floats]:
        """For each factor, how many of the cases are expected in each cell; and each row's log weight."""
        into = np.zeros((1, self._starts[-1]))
        logs = self._run(rows, FACTOR_BELIEFS, 0, into, progress)
        parts = zip(np.split(into[0], self._starts[1:]), self._factors, strict=False)
        return [part.reshape(factor.values.shape) for part, factor in parts], logs

    def belief(self, index: int, rows: Distinct, progress: Progress) -> Table:
        """The expected counts of one factor."""
        into = np.zeros(self._factors[index].values.shape)
        self._run(rows, FACTOR_BELIEFS, index, into.reshape(1, -1), progress)
        return into

    def marginals(self, name: str, rows: Distinct, progress: Progress) -> tuple[Table, Floats]:
        """A variable's posterior given each row, which is 0 throughout if the row is impossible."""
        into = np.zeros((len(rows.rows), len(self._model.variable(name).states)))
        once = rows._replace(counts=np.ones(len(rows.rows)))
        return into, self._run(once, MARGINALS, self._model.index(name), into, progress)

    def _run(self, rows: Distinct, goal: Goal, wanted: int, into: Table, progress: Progress) -> Floats:
        """In batches that grow until each takes long enough to be worth a report."""
        logs, done, size = np.empty(len(rows.rows)), 0, 1
        while done < len(logs):
            part, began = slice(done, done + size), time.monotonic()
            sums = into[part] if len(into) > 1 else into
            self._fill(
                goal, Batch(self._variables, rows.rows[part], rows.counts[part], wanted, sums, logs[part])
            )
            done = min(done + size, len(logs))
            size *= 4 if time.monotonic() - began < _SECONDS_BETWEEN_REPORTS / 2 else 1
            progress(done / len(logs))
        return logs * math.log(10)

    @abstractmethod
    def _fill(self, goal: Goal, batch: Batch) -> None: ...


class _OneTree(Sweeper):
    def __init__(self, model: Network, plan: Plan) -> None:
        super().__init__(model)
        self._plan, self._states = plan, np.empty(len(model.variables), np.int64)

    def _fill(self, goal: Goal, batch: Batch) -> None:
        self._plan.run_batch(self._factors, self._states, goal, tuple(batch))


class _TreeForEachRow(Sweeper):
    """For a model too wide as a whole: the engine plans again around what each row observes."""

    def __init__(self, model: Network) -> None:
        super().__init__(model)
        self.put(range(len(model.factors)), [factor.values for factor in model.factors])
        self._engine = Inference(MarkovNetwork(model.variables, self._factors))

    def _fill(self, goal: Goal, batch: Batch) -> None:
        variables = self._model.variables
        if self._engine.model.factors is not self._factors:
            self._engine = self._engine.updated(MarkovNetwork(variables, self._factors))
        for row, states in enumerate(batch.rows.tolist()):
            evidence = {v.name: v.states[s] for v, s in zip(variables, states, strict=True) if s != MISSING}
            batch.logs[row], beliefs = self._beliefs(evidence, goal, batch.wanted)
            if batch.logs[row] > -math.inf:
                sums = batch.sums[row if len(batch.sums) > 1 else 0]
                sums += batch.counts[row] * beliefs[: len(sums)]

    def _beliefs(self, evidence: dict[str, str], goal: Goal, wanted: int) -> tuple[float, Floats]:
        try:
            if goal == FACTOR_BELIEFS:
                found = self._engine.factor_posteriors(evidence)
                return found.log10_z, np.concatenate(found.tables[wanted:], axis=None)
            if not (posterior := self._engine.posterior(evidence)).exact:
                raise TooWide(MEMORY_BUDGET)
        except ImpossibleEvidence:
            return -math.inf, np.empty(0)
        except TooWide as error:
            raise PgmError(_TOO_WIDE) from error
        return posterior.log10_z, posterior.array(self._model.names[wanted])


def sweeper(model: Network) -> Sweeper:
    plan = plan_within(MEMORY_BUDGET, triangulate(scopes_of(model), USUAL))
    return _OneTree(model, plan) if plan else _TreeForEachRow(model)


def nothing_seen(model: Network) -> Distinct:
    """One case without findings. Its weight is Z, and its expected counts are the model's marginals."""
    return Distinct(np.full((1, len(model.variables)), MISSING, np.int16), np.ones(1), np.zeros(1, np.int64))


def quiet(_: object) -> None:
    """In place of a progress report."""
