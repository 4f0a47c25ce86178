"""Which parameters move a target most: exact curves for all of them (Kjærulff and van der Gaag, 2000)."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from pgm_engine.analysis.curves import Curves, Parameter, lines
from pgm_engine.analysis.derivatives import Derivatives, derivatives
from pgm_engine.analysis.joint import joint_posterior
from pgm_engine.analysis.parameters import (
    free_cells,
    grid_place,
    has_parameters,
    parameter_name,
    parameter_rows,
)
from pgm_engine.analysis.questions import caption_of, open_target, relevant_tables, step
from pgm_engine.charts import BarChart, Curve, LineChart, Series
from pgm_engine.errors import PgmError
from pgm_engine.inference import Inference
from pgm_engine.inference.plan import Progress
from pgm_engine.listing import Listing
from pgm_engine.model import BayesianNetwork, Factor, Network, NoisyMax, Table
from pgm_engine.model.findings import Evidence, Held, fixed_state, weights_of

MAX_CELLS = 5_000_000
WHOLE_RANGE = math.inf
"""As a spread: each probability runs from 0 to 1."""

_CURVE_POINTS = 101


class Swing(NamedTuple):
    """With the parameter at `low` the target has the probability `at_low`, and at `high`, `at_high`."""

    parameter: Parameter
    low: float
    high: float
    at_low: float
    at_high: float


class Part(NamedTuple):
    """The target has `chance` under evidence that holds for this `share`: 1, or that of a held state."""

    share: float
    chance: float
    by_table: Sequence[Derivatives]


class Sensitivity:
    """The curve of one target over each parameter of a model. `count` parameters can matter to it."""

    def __init__(
        self,
        model: Network,
        target: str,
        state: str,
        evidence: Evidence,
        tables: Sequence[int],
        parts: Sequence[Part],
    ) -> None:
        self.model, self.target, self.state, self.evidence = model, target, state, dict(evidence)
        self._is_conditional = isinstance(model, BayesianNetwork)
        self._tables = tables
        factors = [model.factors[index] for index in self._tables]
        rows = list(map(parameter_rows, factors))
        self._starts = list(accumulate((each.size for each in rows), initial=0))
        self._values = np.concatenate([[], *rows], axis=None)
        self._free = np.flatnonzero(np.concatenate([[], *(free_cells(model, f) for f in factors)], axis=None))
        both = np.empty((2, 3, len(self._values), len(parts)))
        for number, part in enumerate(parts):
            for side, slopes in enumerate(zip(*part.by_table, strict=True)):
                both[side, ..., number] = np.concatenate(lines(factors, slopes, self._is_conditional), axis=1)
            both[1, ..., number] *= part.share
        self._curves = Curves(both[0], both[1], np.array([part.share * part.chance for part in parts]))
        self.count, self.probability = len(self._free), min(float(self._curves.now.sum()), 1.0)

    @property
    def title(self) -> str:
        return f"P({self.target} = {self.state})"

    def cell(self, table: int, row: int, column: int) -> Parameter:
        """The parameter at this place in the grid of the model's factor number `table`."""
        factor = self.model.factors[table]
        rows, place = parameter_rows(factor), bisect_right(self._tables, table) - 1
        if not (has_parameters(factor) and 0 <= row < rows.shape[0] and 0 <= column < rows.shape[1]):
            raise PgmError(f"The table over ({', '.join(factor.scope)}) has no such parameter.")
        if place >= 0 and self._tables[place] == table:
            curve = self._curves.of(self._starts[place] + row * rows.shape[1] + column)
        else:
            level = np.array([[1.0], [0.0], [0.0]])
            curve = Curves(level, self.probability * level, np.array([self.probability]))
        name, limit = parameter_name(self.model, factor, row, column), 1 if self._is_conditional else math.inf
        return Parameter(table, row, column, name, float(rows[row, column]), limit, self.probability, curve)

    def parameter(self, states: Mapping[str, str]) -> Parameter:
        """The cell with these states. For a noisy-OR, name the child and one cause, or the child alone."""
        indices = {name: self.model.variable(name).index(state) for name, state in states.items()}
        for table, factor in enumerate(self.model.factors):
            if (place := _place_in(factor, indices)) is not None:
                return self.cell(table, *place)
        raise PgmError(f"No table has a parameter over just ({', '.join(states)}).")

    def tornado(self, spread: float = 0.2, most: int | None = None) -> "Tornado":
        """The parameters that move the target when each changes by this share of itself, widest first."""
        if not spread > 0 or (spread == WHOLE_RANGE and not self._is_conditional):
            raise PgmError(f"The spread must be a share above 0, such as 0.2, not {spread!r}.")
        values = self._values[self._free]
        if spread == WHOLE_RANGE:
            ends = np.stack([np.zeros_like(values), np.ones_like(values)])
        else:
            ends = np.outer([1 - spread, 1 + spread], values).clip(0, 1 if self._is_conditional else None)
        reached = self._curves.of(self._free).at(ends)
        widths = np.abs(reached[1] - reached[0])
        moving = np.flatnonzero(widths > 1e-12 * reached.max(axis=0) + 1e-18)  # Less is rounding.
        order = moving[np.argsort(-widths[moving].astype(np.float32), kind="stable")][:most]
        numbers = np.concatenate([ends, reached])[:, order].T
        return Tornado(self, spread, len(moving), self._free[order].tolist(), numbers)

    def numbered(self, number: int) -> Parameter:
        """The parameter with this number among the cells of all the tables that matter."""
        place = bisect_right(self._starts, number) - 1
        factor = self.model.factors[self._tables[place]]
        width = factor.values.shape[-1] if factor.scope else 1
        return self.cell(self._tables[place], *divmod(number - self._starts[place], width))

    def curve(self, parameter: Parameter, level: float | None = None) -> LineChart:
        """The target over all of the parameter's range, with the point at which it reaches `level`."""
        needed = None if level is None else parameter.value_for(level)
        end = 1 if self._is_conditional else max(3 * parameter.value, 1.2 * (needed or 0)) or 1
        x = sorted({*np.linspace(0, end, _CURVE_POINTS).tolist(), parameter.value, needed or 0})
        y = parameter.curve.at(x).tolist()
        curves = [Curve("Target", x, y), Curve("Now", [parameter.value], [self.probability], "ink", True)]
        if level is not None and needed is not None:
            curves.append(Curve("Wanted", [needed], [level], "orange", True))
        title = f"{self.title} as one parameter varies"
        return LineChart(title, parameter.name, self.title, curves, caption_of(self.evidence))


def _place_in(factor: Factor, states: Mapping[str, int]) -> tuple[int, int] | None:
    scope, shape = factor.scope, factor.values.shape
    if not isinstance(factor.definition, NoisyMax):
        if not scope or set(scope) != states.keys():
            return None
        return grid_place(factor, [states[name] for name in scope])
    if scope[-1] not in states or len(states) > 2 or not states.keys() <= set(scope):
        return None
    axis = min(map(scope.index, states))
    return sum(shape[:axis]) + (states[scope[axis]] if len(states) == 2 else 0), states[scope[-1]]


@dataclass(frozen=True, eq=False)
class Tornado(Sequence[Swing]):
    """Swings, widest first. `moving` counts all the parameters that move the target, listed or not."""

    sensitivity: Sensitivity
    spread: float
    moving: int
    _cells: Sequence[int]
    _numbers: Table

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, rank: int | slice) -> Swing | list[Swing]:  # type: ignore[override]
        if isinstance(rank, slice):
            return list(map(self._swing, range(len(self))[rank]))
        return self._swing(rank)

    def _swing(self, rank: int) -> Swing:
        return Swing(self.sensitivity.numbered(self._cells[rank]), *self._numbers[rank].tolist())

    def listing(self) -> Listing:
        title = self.sensitivity.title
        header = ["parameter", "value", "low", "high", f"{title} at low", f"{title} at high", "derivative"]
        rows = (((p.name,), [p.value, *numbers, p.derivative]) for p, *numbers in self)
        return Listing(f"Sensitivity of {title}", header, 1, rows)

    def chart(self, most: int = 20) -> BarChart:
        found, swings = self.sensitivity, list(map(self._swing, range(min(most, len(self)))))
        changes = [f"{sign}{100 * self.spread:g}%" for sign in "−+"]
        lower, upper = ("at 0", "at 1") if self.spread == WHOLE_RANGE else changes
        cut = [f"The widest {len(swings)} of {self.moving:,} parameters"] * (len(swings) < self.moving)
        return BarChart(
            f"{found.title} with one parameter changed, from {found.probability:.6g}",
            [swing.parameter.name for swing in swings],
            [
                Series(f"Parameter {lower}", [swing.at_low for swing in swings], "orange"),
                Series(f"Parameter {upper}", [swing.at_high for swing in swings]),
            ],
            base=found.probability,
            caption=(*caption_of(found.evidence), *cut),
        )


def sensitivity(
    engine: Inference,
    target: str,
    state: str,
    evidence: Evidence | None = None,
    progress: Progress | None = None,
) -> Sensitivity:
    """How the probability of the target's state depends on each parameter, from at most a few propagations.

    >>> from pgm_engine.examples import asia
    >>> sensitivity(Inference(asia()), "lung", "yes", {"xray": "yes"}).tornado()[0].parameter.name
    'P(lung = yes | smoke = yes)'
    """
    model, evidence = engine.model, evidence or {}
    open_target(model, target, evidence).index(state)
    model.check_evidence(evidence)
    if isinstance(evidence.get(target), Held):
        chance = joint_posterior(engine, [target], evidence, progress)[state]
        return Sensitivity(model, target, state, evidence, [], [Part(1, chance, [])])
    cases, tables = _cases(engine, evidence, progress), relevant_tables(model, [target, *evidence], evidence)
    varied = sorted(index for index in tables if has_parameters(model.factors[index]))
    if (cells := len(cases) * sum(model.factors[index].values.size for index in varied)) > MAX_CELLS:
        raise PgmError(f"The target depends on {cells:,} cells; the limit for sensitivity is {MAX_CELLS:,}.")
    rules = [model.factors[index] for index in tables if not has_parameters(model.factors[index])]
    parts = []
    for number, (share, case) in enumerate(cases):
        report = step(progress, number, len(cases))
        chance = joint_posterior(engine, [target], case, report)[state]
        observed = {name: seen for name, finding in case.items() if (seen := fixed_state(finding))}
        soft = [Factor([n], weights_of(model.variable(n), f)) for n, f in case.items() if n not in observed]
        found = derivatives(
            engine, [model.factors[i] for i in varied], rules + soft, observed, (target, state), report
        )
        parts.append(Part(share, chance, found))
    return Sensitivity(model, target, state, evidence, varied, parts)


def _cases(engine: Inference, evidence: Evidence, progress: Progress | None) -> list[tuple[float, Evidence]]:
    """By Jeffrey's rule, a held variable is a mixture of observations in fixed shares."""
    held = [name for name, finding in evidence.items() if isinstance(finding, Held)]
    if not held:
        return [(1, evidence)]
    if len(held) > 1:
        raise PgmError(
            f'"{held[0]}" and "{held[1]}" are both held at a distribution. Together they are met by '
            "iteration, so the target has no exact curve. Retract one, or enter it as a likelihood."
        )
    variable, shares = engine.model.variable(held[0]), engine.joint(held, evidence, progress).tolist()
    return [(p, {**evidence, held[0]: state}) for state, p in zip(variable.states, shares, strict=True) if p]
