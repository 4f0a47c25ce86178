"""A model's tables from data, by the method that the model and the data call for."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice
from numbers import Integral, Real
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgm_engine.errors import PgmError
from pgm_engine.graph.derived import once_per_model
from pgm_engine.learning.cases import Cases
from pgm_engine.learning.climbing import Step, climb
from pgm_engine.learning.conditional import Conditional
from pgm_engine.learning.dataset import quoted
from pgm_engine.learning.matching import Matching, matched
from pgm_engine.learning.proportional import Proportional
from pgm_engine.learning.reading import Source
from pgm_engine.learning.scores import Score, free_parameters, informed_part, starts_locked
from pgm_engine.learning.sweeps import quiet
from pgm_engine.learning.tally import Tally
from pgm_engine.model import BayesianNetwork, Factor, Network, NoisyMax, Table
from pgm_engine.model.edits.variables import with_factors

MAX_STEPS = 1_000
MAX_PSEUDO_COUNT = 1e12
THIN_CASES = 20
"""With fewer cases behind it, a probability near one half is unsure by more than 0.2 either way."""

Method = Literal["counting", "EM", "iterative proportional fitting"]
Lock = str | Factor
"""A factor of the model, or in a Bayesian network the name of its variable."""


class Climbing(NamedTuple):
    """The objective at each step so far, and how much of the next step is done."""

    history: Sequence[float]
    fraction: float


@dataclass(frozen=True, eq=False)
class Fit(Score):
    """`model` has the new tables, and `fitted` their indices among its factors.

    `counts` has, for each factor, how many cases are expected in each cell. `history` has the objective at
    each step: the log-likelihood, plus that of the cases which the pseudo-count imagines.
    """

    model: Network
    method: Method
    fitted: tuple[int, ...]
    counts: tuple[Table, ...] = field(repr=False)
    history: tuple[float, ...] = field(repr=False)
    converged: bool
    notices: tuple[str, ...]

    def cases(self, table: Lock) -> Table:
        """The cases behind each row of a conditional table, or each cell of a Markov network's factor."""
        counts = self.counts[_index(self.model, table)]
        return np.asarray(counts.sum(axis=-1)) if isinstance(self.model, BayesianNetwork) else counts

    def thin(self, table: Lock) -> NDArray[np.bool_]:
        return np.asarray(self.cases(table) < THIN_CASES)


def fit(
    model: Network,
    data: Source | Matching,
    pseudo_count: float = 1.0,
    *,
    locked: Collection[Lock] = (),
    unlocked: Collection[Lock] = (),
    seed: int = 0,
    max_steps: int = MAX_STEPS,
    progress: Callable[[Climbing], object] = quiet,
) -> Fit:
    """Fit every table but the `locked` ones. Those of deterministic nodes are locked, unless `unlocked`.

    `seed` sets where EM starts. `progress` is called often, and may raise to cancel.

    >>> from pgm_engine.examples import asia
    >>> fit(asia(), {"smoke": ["yes", "no", "no"]}).model.table("smoke").values.tolist()
    [0.4, 0.6]
    """
    if not (isinstance(pseudo_count, Real) and 0 <= float(pseudo_count) <= MAX_PSEUDO_COUNT):
        raise PgmError(f"The pseudo-count is a number from 0 to {MAX_PSEUDO_COUNT:g}, not {pseudo_count!r}.")
    random, cases = seeded(seed), matched(model, data).cases()
    part, locks = informed_part(model, cases.states), _locks(model, locked, unlocked)
    free = [index for index, factor in enumerate(part.factors) if factor.key not in locks]
    tally, history = Tally(part, cases), list[float]()
    fitter = (Conditional if isinstance(model, BayesianNetwork) else Proportional)(
        tally, free, float(pseudo_count), lambda fraction: progress(Climbing(history, fraction))
    )
    last = fitter.update(fitter.start(random))
    if last.log_likelihood == -math.inf:
        raise PgmError(_why_impossible(tally, last.tables, free))
    history.append(last.objective)
    steps = climb(fitter.update, last)
    for step in islice(steps, max(max_steps - 1, 0)):
        history.append(step.objective)
        last = step
    return _outcome(model, tally, free, last, history, converged=next(steps, None) is None)


def _outcome(
    model: Network, tally: Tally, free: Sequence[int], last: Step, history: Sequence[float], converged: bool
) -> Fit:
    part, cases, is_directed = tally.model, tally.cases, isinstance(model, BayesianNetwork)
    olds = [part.factors[index] for index in free]
    new = {
        old.key: Factor(old.scope, table, key=old.key) for old, table in zip(olds, last.tables, strict=True)
    }
    counts = {factor.key: count for factor, count in zip(part.factors, last.counts, strict=True)}
    return Fit(
        last.log_likelihood,
        free_parameters(part, olds),
        len(cases),
        with_factors(model, new.values()),
        ("counting" if tally.is_complete else "EM") if is_directed else "iterative proportional fitting",
        tuple(index for index, factor in enumerate(model.factors) if factor.key in new),
        tuple(counts.get(factor.key, np.zeros_like(factor.values)) for factor in model.factors),
        tuple(history),
        converged,
        _notices(model, part, cases, olds, converged),
    )


def seeded(seed: int) -> np.random.Generator:
    if not isinstance(seed, Integral) or seed < 0:
        raise PgmError(f"A seed is a whole number from 0 up, not {seed!r}.")
    return np.random.default_rng(seed)


@once_per_model
def _places(model: Network) -> dict[str, int]:
    return {factor.key: index for index, factor in enumerate(model.factors)}


def _index(model: Network, table: Lock) -> int:
    if isinstance(table, Factor):
        if table.key not in _places(model):
            raise PgmError(f"The table over ({', '.join(table.scope)}) is not one of the model's factors.")
        return _places(model)[table.key]
    if not isinstance(model, BayesianNetwork):
        raise PgmError(
            f'In a Markov network no table belongs to "{table}". Give one of the model\'s factors.'
        )
    return model.index(table)


def _locks(model: Network, locked: Collection[Lock], unlocked: Collection[Lock]) -> set[str]:
    def keys(tables: Collection[Lock]) -> set[str]:
        listed = [tables] if isinstance(tables, str | Factor) else tables
        return {model.factors[_index(model, table)].key for table in listed}

    return {factor.key for factor in model.factors if starts_locked(factor)} - keys(unlocked) | keys(locked)


def _why_impossible(tally: Tally, tables: Sequence[Table], free: Sequence[int]) -> str:
    """Name the first row that the locked tables rule out, and the fewest of them that do."""
    tally.put(free, tables)
    is_impossible, model = tally.impossible(), tally.model
    first = Tally(model, tally.cases.only(np.arange(len(is_impossible)) == is_impossible.argmax()))
    first.put(free, tables)
    culprits = []
    for index, table in enumerate(list(first.tables)):
        if index not in free and not table.all():
            first.put([index], [np.ones_like(table)])
            if not first.impossible()[0]:
                first.put([index], [table])
                scope = model.factors[index].scope
                culprits.append(scope[-1] if isinstance(model, BayesianNetwork) else ", ".join(scope))
    others = f", and {more:,} more rows cannot either" if (more := is_impossible.sum() - 1) else ""
    return (
        f"Row {first.cases.numbers[0]:,} cannot occur under the locked table of {quoted(culprits)}{others}. "
        "Unlock it, or correct the data."
    )


def _notices(
    model: Network, part: Network, cases: Cases, fitted: Sequence[Factor], converged: bool
) -> tuple[str, ...]:
    covered = {name for factor in model.factors for name in factor.scope}
    about = {
        "Hidden, with no value in any row": [name for name in part.names if name not in cases.states],
        "Left as they are, since the data says nothing of them": [
            n for n in model.names if n not in part.indices
        ],
        "Noisy-MAX nodes that get a plain table, unless you lock them": [
            factor.scope[-1] for factor in fitted if isinstance(factor.definition, NoisyMax)
        ],
        "In no factor, so there is nothing to fit": [name for name in cases.states if name not in covered],
    }
    lines = [f"{what}: {quoted(names)}." for what, names in about.items() if names]
    return (*lines, *([] if converged else ["The fit was still improving when it reached its last step."]))
