"""Connecting and disconnecting variables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pgm_engine.errors import CycleError, PgmError
from pgm_engine.model.edits.axes import averaged, with_parent, with_parents
from pgm_engine.model.edits.variables import Model, with_factors
from pgm_engine.model.factor import Factor
from pgm_engine.model.network import BayesianNetwork, Network
from pgm_engine.model.tables import aligned, check_shape, normalised


def connect(model: Model, source: str, target: str) -> Model:
    """An arc copies the child's rows, and an undirected edge is a factor of ones: no marginal changes."""
    if source == target:
        raise PgmError(f'"{source}" cannot be connected to itself.')
    if isinstance(model, BayesianNetwork):
        if source in model.parents(target):
            raise PgmError(f'"{source}" is already a parent of "{target}".')
        try:
            return with_factors(model, [with_parent(model.table(target), model.variable(source))])
        except CycleError as error:
            start = error.cycle.index(source)
            raise CycleError(error.cycle[start:] + error.cycle[:start]) from None
    if covering(model, [source, target]):
        raise PgmError(f'"{source}" and "{target}" are already connected.')
    return add_factor(model, [source, target])


def add_factor(model: Model, scope: Sequence[str]) -> Model:
    """A factor of ones, beside any others on the same scope."""
    if isinstance(model, BayesianNetwork):
        raise PgmError("A Bayesian network has one table for each variable. Draw an arc instead.")
    check_shape(model.shape(scope), "That factor")
    return replace(model, factors=[*model.factors, Factor(scope, np.ones(model.shape(scope)))])


def covering(model: Network, names: Sequence[str]) -> list[Factor]:
    """The factors whose scope has all these variables."""
    return [factor for factor in model.factors if all(name in factor.scope for name in names)]


def disconnect(model: Model, source: str, target: str) -> Model:
    """The child's rows are averaged over the parent. A larger factor that covers an edge is split in two."""
    if isinstance(model, BayesianNetwork):
        kept = [parent for parent in model.parents(target) if parent != source]
        return with_factors(model, [with_parents(model.table(target), kept)])
    factors: list[Factor] = []
    for factor in model.factors:
        if source not in factor.scope or target not in factor.scope:
            factors.append(factor)
        elif len(factor.scope) > 2:
            factors += _split(factor, source, target)
    return replace(model, factors=factors)


def _split(factor: Factor, a: str, b: str) -> list[Factor]:
    """One factor without `b` and one without `a`. If the factor is such a product, theirs equals it."""
    axis_a, axis_b = factor.scope.index(a), factor.scope.index(b)
    without_a = averaged(factor.values, axis_a)
    without_both = np.expand_dims(averaged(without_a, axis_b - (axis_b > axis_a)), axis_b - (axis_b > axis_a))
    share = np.divide(without_a, without_both, out=np.ones_like(without_a), where=without_both > 0)
    return [
        Factor([name for name in factor.scope if name != b], averaged(factor.values, axis_b), key=factor.key),
        Factor([name for name in factor.scope if name != a], share),
    ]


def reverse_arc(model: BayesianNetwork, parent: str, child: str) -> BayesianNetwork:
    """Turn an arc round by Bayes' rule, keeping the joint distribution (Shachter, 1986).

    Each end gains the other's parents, unless the child's table makes no use of the arc.
    """
    if parent not in model.parents(child):
        raise PgmError(f'There is no arc from "{parent}" to "{child}".')
    upper, lower = model.table(parent), model.table(child)
    if unbalanced := [factor.scope[-1] for factor in (upper, lower) if factor.draft is not None]:
        raise PgmError(f'Make the rows of "{unbalanced[0]}" sum to 1 first: reversing recomputes its table.')
    if (lower.values == lower.values.take([0], lower.scope.index(parent))).all():
        return connect(disconnect(model, parent, child), child, parent)
    given = [name for name in dict.fromkeys(lower.scope + upper.scope) if name not in (parent, child)]
    scope = [*given, child, parent]
    check_shape(model.shape(scope), f'After the reversal, the table of "{parent}"')
    joint = aligned(upper.values, upper.scope, scope) * aligned(lower.values, lower.scope, scope)
    return with_factors(
        model,
        [
            Factor(scope[:-1], normalised(joint.sum(axis=-1)), key=lower.key),
            Factor(scope, normalised(joint), key=upper.key),
        ],
    )
