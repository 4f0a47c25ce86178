"""Findings: an observed state, or a likelihood over the states."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.graph.compiled import NONE, Integers
from pgm_engine.model import Factor, Network, Variable
from pgm_engine.model.tables import frozen_table


@dataclass(frozen=True)
class Likelihood:
    """How likely what was seen is under each state. A state that is left out, or given 0, is ruled out.

    The weights multiply the joint distribution as they are, so their scale shows in `log10_z` alone.
    """

    weights: Mapping[str, float]

    def __post_init__(self) -> None:
        if not isinstance(self.weights, Mapping):
            raise PgmError(
                f"A likelihood maps states to weights, such as {{'yes': 0.8}}, not {self.weights!r}."
            )
        weights = frozen_table(list(self.weights.values()), "A likelihood")
        if weights.ndim != 1 or not weights.any():
            raise PgmError("A likelihood needs one number for each state, and at least one above 0.")
        object.__setattr__(self, "weights", dict(zip(self.weights, weights.tolist(), strict=True)))

    def __hash__(self) -> int:
        return hash(frozenset(self.weights.items()))

    def factor(self, variable: Variable) -> Factor:
        values = np.zeros(len(variable.states))
        for state, weight in self.weights.items():
            values[variable.index(state)] = weight
        return Factor([variable.name], values)


Evidence: TypeAlias = Mapping[str, str | Likelihood]


def certain_states(model: Network, look: bool) -> Integers:
    """The state of each variable whose own table allows only one, which is as good as a finding; or NONE."""
    states = np.empty(len(model.variables), np.int64)
    states.fill(NONE)
    for factor in model.factors if look else ():
        if len(factor.scope) == 1 and np.count_nonzero(factor.values) == 1:
            states[model.indices[factor.scope[0]]] = factor.values.argmax()
    return states


def findings_of(model: Network, certain: Integers, evidence: Evidence) -> tuple[Integers, tuple[Factor, ...]]:
    """Each variable's known state, or NONE; and a factor for each likelihood, in declared order."""
    if not hasattr(evidence, "items"):
        raise PgmError(f"Evidence maps variables to states, such as {{'rain': 'yes'}}, not {evidence!r}.")
    variables, indices, states, likelihoods = model.variables, model.indices, certain.copy(), {}
    for name, finding in evidence.items():
        index = indices[name] if name in indices else model.index(name)
        if isinstance(finding, Likelihood):
            likelihoods[index] = finding.factor(variables[index])
        else:
            states[index] = variables[index].index(finding)
    return states, tuple(likelihoods[index] for index in sorted(likelihoods)) if likelihoods else ()
