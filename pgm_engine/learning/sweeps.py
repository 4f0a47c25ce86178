"""One propagation for each of many rows, in a compiled loop around the engine's own."""

import math
import time
from inspect import unwrap
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from pgm_engine.errors import ImpossibleEvidence, PgmError
from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import Floats, Integers, Plain, at, helper, kernel
from pgm_engine.graph.scopes import scopes_of
from pgm_engine.graph.search import USUAL
from pgm_engine.graph.triangulation import triangulate
from pgm_engine.inference import MEMORY_BUDGET, Inference
from pgm_engine.inference.layout import Memory, allocate, lay_out
from pgm_engine.inference.plan import Progress, plan_within
from pgm_engine.inference.propagation import FACTOR_BELIEFS, MARGINALS, WEIGHT, Goal, propagate
from pgm_engine.learning.cases import MISSING, Distinct
from pgm_engine.model import Factor, MarkovNetwork, Network, Table

_SECONDS_BETWEEN_REPORTS = 0.05
_TOO_WIDE = (
    "This needs exact inference, and the model is too wide for that: "
    f"it would take more than {MEMORY_BUDGET // 10**6:,} MB. Remove some edges."
)

_propagate = helper(unwrap(propagate))


@kernel
def _sweep(
    workspace: Plain,
    goal: Goal,
    rows: NDArray[np.int16],
    counts: Floats,
    start: int,
    into: Floats,
    logs: Floats,
    states: Integers,
) -> None:
    """Add each row's beliefs from `start` on, times its count, to its row of `into` or to the only one."""
    tree, memory = BucketTree(*workspace[0]), Memory(*workspace[1])
    values, steps = memory.values, len(tree.order) * (1 if goal == WEIGHT else 2)
    for row in range(len(rows)):
        for variable in range(len(states)):
            states[variable] = rows[row, variable]
        logs[row] = _propagate(workspace, states, goal, 0, steps) * math.log(10.0)
        if logs[row] > -math.inf:
            target, count = at(row if len(into) > 1 else 0), counts[row]
            for cell in range(into.shape[1]):
                into[target, at(cell)] += count * values[at(start + cell)]


class Sweeper:
    """Asks the same of every row, under tables that may change. Weights come as natural logarithms."""

    def __init__(self, model: Network) -> None:
        self._model, self._tables = model, [factor.values for factor in model.factors]
        self._starts = list(accumulate((table.size for table in self._tables), initial=0))

    def put(self, index: int, table: Table) -> None:
        self._tables[index] = table

    def log_weights(self, rows: Distinct, progress: Progress) -> Floats:
        return self._run(rows, WEIGHT, 0, np.zeros((1, 0)), progress)

    def expected_counts(self, rows: Distinct, progress: Progress) -> tuple[list[Table], Floats]:
        """For each factor, how many of the cases are expected in each cell; and each row's log weight."""
        into = np.zeros((1, self._starts[-1]))
        logs = self._run(rows, FACTOR_BELIEFS, 0, into, progress)
        parts = zip(self._tables, self._starts, strict=False)
        return [into[0, start : start + table.size].reshape(table.shape) for table, start in parts], logs

    def belief(self, index: int, rows: Distinct, progress: Progress) -> Table:
        """The expected counts of one factor."""
        into = np.zeros((1, self._tables[index].size))
        self._run(rows, FACTOR_BELIEFS, self._starts[index], into, progress)
        return into.reshape(self._tables[index].shape)

    def marginals(self, name: str, rows: Distinct, progress: Progress) -> tuple[Table, Floats]:
        """A variable's posterior given each row, which is 0 throughout if the row is impossible."""
        sizes, index = self._model.shape(self._model.names), self._model.index(name)
        into = np.zeros((len(rows.rows), sizes[index]))
        once = rows._replace(counts=np.ones(len(rows.rows)))
        return into, self._run(once, MARGINALS, sum(sizes[:index]), into, progress)

    def _run(self, rows: Distinct, goal: Goal, start: int, into: Table, progress: Progress) -> Floats:
        """In batches that grow until each takes long enough to be worth a report."""
        logs, done, size = np.empty(len(rows.rows)), 0, 1
        while done < len(logs):
            part, began = slice(done, done + size), time.monotonic()
            target = into[part] if len(into) > 1 else into
            self._batch(goal, rows.rows[part], rows.counts[part], start, target, logs[part])
            done = min(done + size, len(logs))
            size *= 4 if time.monotonic() - began < _SECONDS_BETWEEN_REPORTS / 2 else 1
            progress(done / len(logs))
        return logs

    def _batch(
        self, goal: Goal, rows: NDArray[np.int16], counts: Floats, start: int, into: Table, logs: Floats
    ) -> None:
        raise NotImplementedError


class _OneTree(Sweeper):
    def __init__(self, model: Network, tree: BucketTree) -> None:
        super().__init__(model)
        self._layout = lay_out(tree)
        self._memory, scratch = allocate(self._layout)
        self._workspace = tuple(tree), tuple(self._memory), tuple(scratch)
        self._states = np.empty(len(model.variables), np.int64)
        for index, table in enumerate(self._tables):
            self.put(index, table)

    def put(self, index: int, table: Table) -> None:
        super().put(index, table)
        record = self._memory.tables[len(self._states) + 1 + index]
        self._memory.values[record["start"] :][: table.size] = table.ravel()
        record["is_current"] = False

    def _batch(
        self, goal: Goal, rows: NDArray[np.int16], counts: Floats, start: int, into: Table, logs: Floats
    ) -> None:
        part = self._layout.marginals if goal == MARGINALS else self._layout.factor_beliefs
        _sweep(self._workspace, goal, rows, counts, part.start + start, into, logs, self._states)


class _TreeForEachRow(Sweeper):
    """For a model too wide as a whole: the engine plans again around what each row observes."""

    def __init__(self, model: Network) -> None:
        super().__init__(model)
        self._engine: Inference | None = None

    def put(self, index: int, table: Table) -> None:
        super().put(index, table)
        self._engine = None

    def _batch(
        self, goal: Goal, rows: NDArray[np.int16], counts: Floats, start: int, into: Table, logs: Floats
    ) -> None:
        if self._engine is None:
            factors = [
                Factor(f.scope, table) for f, table in zip(self._model.factors, self._tables, strict=True)
            ]
            self._engine = Inference(MarkovNetwork(self._model.variables, factors))
        for row, states in enumerate(rows.tolist()):
            pairs = zip(self._model.variables, states, strict=True)
            evidence = {
                variable.name: variable.states[state] for variable, state in pairs if state != MISSING
            }
            logs[row], beliefs = _beliefs(self._engine, evidence, goal)
            if logs[row] > -math.inf:
                into[row if len(into) > 1 else 0] += counts[row] * beliefs[start : start + into.shape[1]]


def _beliefs(engine: Inference, evidence: dict[str, str], goal: Goal) -> tuple[float, Floats]:
    try:
        if goal == FACTOR_BELIEFS:
            found = engine.factor_posteriors(evidence)
            return found.log10_z * math.log(10), np.concatenate(found.tables, axis=None)
        posterior = engine.posterior(evidence)
    except ImpossibleEvidence:
        return -math.inf, np.empty(0)
    except PgmError as error:
        raise PgmError(_TOO_WIDE) from error
    if not posterior.exact:
        raise PgmError(_TOO_WIDE)
    return posterior.log10_z * math.log(10), np.concatenate([posterior.array(name) for name in posterior])


def sweeper(model: Network) -> Sweeper:
    found = triangulate(scopes_of(model), USUAL)
    return _OneTree(model, found.tree) if plan_within(MEMORY_BUDGET, found) else _TreeForEachRow(model)


def nothing_seen(model: Network) -> Distinct:
    """One case without findings. Its weight is Z, and its expected counts are the model's marginals."""
    return Distinct(np.full((1, len(model.variables)), MISSING, np.int16), np.ones(1), np.zeros(1, np.int64))


def quiet(_: object) -> None:
    """In place of a progress report."""
