"""What can be known about a variable, or done to it. A plain string is an observed state."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.model.tables import Table, frozen_table, normalised
from pgm_engine.model.variable import Variable, check_name

_SUM_TOLERANCE = 1e-6
_MOST_STATES_NAMED = 6


@dataclass(frozen=True)
class _Weighted:
    weights: Mapping[str, float]

    def _check(self, what: str) -> None:
        if not isinstance(self.weights, Mapping):
            raise PgmError(f"{what} maps states to numbers, such as {{'yes': 0.8}}, not {self.weights!r}.")
        weights = frozen_table(list(self.weights.values()), what)
        if weights.ndim != 1 or not weights.any():
            raise PgmError(f"{what} needs one number for each state, and at least one above 0.")
        object.__setattr__(self, "weights", dict(zip(self.weights, weights.tolist(), strict=True)))

    def __hash__(self) -> int:
        return hash(frozenset(self.weights.items()))


class Likelihood(_Weighted):
    """How likely what was seen is under each state. A state that is left out, or given 0, is ruled out.

    The weights multiply the joint distribution as they are, so their scale shows in `log10_z` alone.
    """

    def __init__(self, weights: Mapping[str, float]) -> None:
        super().__init__(weights)
        self._check("A likelihood")


class Held(_Weighted):
    """The variable's posterior is this distribution, whatever else is found (Jeffrey's rule)."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        super().__init__(weights)
        self._check("A held distribution")
        if not math.isclose(total := sum(self.weights.values()), 1, abs_tol=_SUM_TOLERANCE):
            raise PgmError(f"A held distribution must sum to 1, not {total:.7g}.")


@dataclass(frozen=True, init=False)
class RuledOut:
    """The variable is in none of these states."""

    states: frozenset[str]

    def __init__(self, *states: str) -> None:
        if not states:
            raise PgmError("Name at least one state to rule out.")
        for state in states:
            check_name(state, "A state that is ruled out")
        object.__setattr__(self, "states", frozenset(states))


@dataclass(frozen=True)
class Do:
    """The variable is forced into a state, so that it tells nothing about its causes (Pearl, 2009)."""

    state: str


Finding: TypeAlias = str | Likelihood | Held | RuledOut | Do
Evidence: TypeAlias = Mapping[str, Finding]


def fixed_state(finding: Finding | None) -> str | None:
    """The state that is observed or forced."""
    return finding.state if isinstance(finding, Do) else finding if isinstance(finding, str) else None


def weights_of(variable: Variable, finding: Finding) -> Table:
    """One number for each state, 0 where the finding excludes it. It checks that the states exist."""
    weights = np.zeros(len(variable.states))
    if isinstance(finding, Likelihood | Held):
        weights[list(map(variable.index, finding.weights))] = list(finding.weights.values())
    elif isinstance(finding, RuledOut):
        weights[list(map(variable.index, finding.states))] = 1
        if weights.all():
            raise PgmError(f'Not every state of "{variable.name}" can be ruled out.')
        return 1 - weights
    else:
        weights[variable.index(finding.state if isinstance(finding, Do) else finding)] = 1
    return weights


def carried(finding: Finding, renamed: Mapping[str, str], states: Sequence[str]) -> Finding | None:
    """The finding once the variable has `states`, or None if nothing is left of it.

    `renamed` has the new name of each state that stays.
    """
    if isinstance(finding, str):
        return renamed.get(finding)
    if isinstance(finding, Do):
        return Do(renamed[finding.state]) if finding.state in renamed else None
    if isinstance(finding, RuledOut):
        excluded = [renamed[state] for state in finding.states if state in renamed]
        return RuledOut(*excluded) if 0 < len(excluded) < len(states) else None
    weights = {renamed[state]: weight for state, weight in finding.weights.items() if state in renamed}
    if not any(weights.values()):
        return None
    if isinstance(finding, Held) and len(weights) < len(finding.weights):
        weights = dict(zip(weights, normalised(np.array([*weights.values()])).tolist(), strict=True))
    return type(finding)(weights)


def finding_text(name: str, finding: Finding) -> str:
    """
    >>> finding_text("Rain", Do("yes")), finding_text("Rain", Held({"yes": 0.8, "no": 0.2}))
    ('do(Rain = yes)', 'Rain held at (yes 80%, no 20%)')
    """
    match finding:
        case Do(state):
            return f"do({name} = {state})"
        case RuledOut(states):
            return f"{name} ≠ {_some(sorted(states), ' or ')}"
        case Likelihood(weights):
            return f"{name} with likelihood ({_some([f'{s} {w:.4g}' for s, w in weights.items()])})"
        case Held(weights):
            return f"{name} held at ({_some([f'{s} {100 * w:.4g}%' for s, w in weights.items() if w])})"
    return f"{name} = {finding}"


def _some(items: list[str], joint: str = ", ") -> str:
    return joint.join(items[:_MOST_STATES_NAMED] + ["…"] * (len(items) > _MOST_STATES_NAMED))


@dataclass(frozen=True)
class Scenario:
    """A named set of findings, by variable name. It is stored in the model."""

    name: str
    findings: Evidence

    def __post_init__(self) -> None:
        check_name(self.name, "A scenario's name")
        if not isinstance(self.findings, Mapping):
            raise PgmError(f'The scenario "{self.name}" must map variables to findings.')
        object.__setattr__(self, "findings", dict(self.findings))


def intervenes(evidence: Evidence) -> bool:
    return any(isinstance(finding, Do) for finding in evidence.values())
