"""The same Bayesian network under other names, or with its states in another order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pgm_engine.model import BayesianNetwork, Definition, Factor, Gate, NoisyMax, Variable

Order = list[int]


def restated(
    model: BayesianNetwork, variables: Sequence[Variable], orders: Sequence[Order]
) -> BayesianNetwork:
    """`variables[i]` replaces variable i, and its state k is that variable's state `orders[i][k]`.

    The formats that need this have no scenarios, so those are left out.
    """
    factors = []
    for factor in model.factors:
        indices = [model.index(name) for name in factor.scope]
        scope = tuple(variables[i].name for i in indices)
        axes = [orders[i] for i in indices]
        if any(order != sorted(order) for order in axes):
            definition = _reordered(factor.definition, axes)
            factor = Factor(scope, factor.values[np.ix_(*axes)], definition, factor.placeholder)
        elif scope != factor.scope:
            factor = replace(factor, scope=scope)
        factors.append(factor)
    return replace(model, variables=variables, factors=factors, scenarios=())


def _reordered(definition: Definition | None, axes: list[Order]) -> Definition | None:
    *parents, child = axes
    if isinstance(definition, Gate):
        return Gate(definition.operator, tuple(map(list.index, axes, definition.true_states)))
    if isinstance(definition, NoisyMax):
        return NoisyMax(
            [
                effect[np.ix_(parent, child)]
                for effect, parent in zip(definition.effects, parents, strict=True)
            ],
            definition.leak[child],
            np.argsort(child)[list(definition.levels)].tolist(),
            list(map(list.index, parents, definition.off_states)),
        )
    return definition
