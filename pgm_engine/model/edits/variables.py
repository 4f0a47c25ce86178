"""Adding, changing and removing variables."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from pgm_engine.errors import PgmError
from pgm_engine.model.edits.axes import Picks, averaged, picked, restated, with_parents
from pgm_engine.model.factor import Factor
from pgm_engine.model.findings import Evidence, Scenario, carried
from pgm_engine.model.network import BayesianNetwork, Network
from pgm_engine.model.tables import uniform
from pgm_engine.model.variable import Variable

Model = TypeVar("Model", bound=Network)


def unused_name(taken: Collection[str], stem: str, first: int = 1) -> str:
    """
    >>> unused_name({"X1", "X2"}, "X")
    'X3'
    """
    return next(name for n in range(first, first + len(taken) + 1) if (name := f"{stem}{n}") not in taken)


def add_variable(model: Model, variable: Variable) -> Model:
    """In a Bayesian network it gets a uniform table, marked as not filled in."""
    factors = list(model.factors)
    if isinstance(model, BayesianNetwork):
        factors.append(Factor([variable.name], uniform((len(variable.states),)), placeholder=True))
    return replace(model, variables=[*model.variables, variable], factors=factors)


def with_variables(model: Model, changed: Iterable[Variable]) -> Model:
    """Swap in variables of the same names and numbers of states."""
    by_name = {variable.name: variable for variable in changed}
    return replace(model, variables=[by_name.get(variable.name, variable) for variable in model.variables])


def rename_variables(model: Model, names: Mapping[str, str]) -> Model:
    variables = list(model.variables)
    for old, new in names.items():
        variables[model.index(old)] = replace(model.variable(old), name=new)
        if new in model.indices and new not in names:
            raise PgmError(f'There is already a variable named "{new}".')
    factors = [
        factor
        if names.keys().isdisjoint(factor.scope)
        else replace(factor, scope=tuple(names.get(name, name) for name in factor.scope))
        for factor in model.factors
    ]
    scenarios = _scenarios(model, lambda findings: {names.get(n, n): f for n, f in findings.items()})
    return replace(model, variables=variables, factors=factors, scenarios=scenarios)


def _scenarios(model: Network, change: Callable[[Evidence], Evidence]) -> list[Scenario]:
    return [Scenario(scenario.name, change(scenario.findings)) for scenario in model.scenarios]


def remove_variables(model: Model, names: Collection[str]) -> Model:
    """Tables that also cover other variables are averaged over these. An edge's factor goes with the edge."""
    gone = {model.variable(name).name for name in names}
    factors = []
    for factor in model.factors:
        kept = [name for name in factor.scope if name not in gone]
        if len(kept) == len(factor.scope):
            factors.append(factor)
        elif isinstance(model, BayesianNetwork):
            factors += [] if factor.scope[-1] in gone else [with_parents(factor, kept[:-1])]
        elif len(kept) > 1:
            values = factor.values
            for axis in reversed([axis for axis, name in enumerate(factor.scope) if name in gone]):
                values = averaged(values, axis)
            factors.append(replace(factor, scope=tuple(kept), values=values))
    variables = [variable for variable in model.variables if variable.name not in gone]
    scenarios = _scenarios(model, lambda findings: {n: f for n, f in findings.items() if n not in gone})
    return replace(model, variables=variables, factors=factors, scenarios=scenarios)


def set_states(model: Model, name: str, states: Sequence[str], picks: Picks) -> Model:
    """Add, remove, rename or reorder states: `picks` has each one's former index, or None if it is new.

    In a Markov network a new state has weight 1 throughout.
    """
    before = model.variable(name)
    variables = [replace(v, states=states) if v is before else v for v in model.variables]
    renamed = {
        before.states[pick]: state for state, pick in zip(states, picks, strict=True) if pick is not None
    }
    scenarios = _scenarios(model, lambda findings: with_states(findings, name, renamed, states))
    if list(picks) == list(range(len(before.states))):
        return replace(model, variables=variables, scenarios=scenarios)

    def adjusted(factor: Factor) -> Factor:
        if isinstance(model, BayesianNetwork):
            return restated(factor, name, picks)
        return replace(factor, values=picked(factor.values, factor.scope.index(name), picks, 1))

    factors = [adjusted(factor) if name in factor.scope else factor for factor in model.factors]
    return replace(model, variables=variables, factors=factors, scenarios=scenarios)


def with_states(
    findings: Evidence, variable: str, renamed: Mapping[str, str], states: Sequence[str]
) -> Evidence:
    """The findings once a variable has other states. `renamed` has the new name of each state that stays."""
    kept = {n: carried(f, renamed, states) if n == variable else f for n, f in findings.items()}
    return {name: finding for name, finding in kept.items() if finding is not None}


def with_factors(model: Model, changed: Iterable[Factor]) -> Model:
    """Swap in factors of the same keys."""
    by_key = {factor.key: factor for factor in changed}
    return replace(model, factors=[by_key.get(factor.key, factor) for factor in model.factors])
