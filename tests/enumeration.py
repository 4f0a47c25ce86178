"""The oracle: the whole joint table, by brute force."""

import numpy as np


def joint(model, evidence=None):
    """The unnormalised weight of every assignment, with one axis a variable in declared order."""
    axes = list(range(len(model.variables)))
    weights = np.ones(model.shape(model.names))
    for factor in model.factors:
        weights = np.einsum(weights, axes, factor.values, [model.index(name) for name in factor.scope], axes)
    for name, state in (evidence or {}).items():
        agrees = np.array([known == state for known in model.variable(name).states], dtype=float)
        weights = np.einsum(weights, axes, agrees, [model.index(name)], axes)
    return weights


def marginals(model, evidence=None):
    weights = joint(model, evidence)
    axes = list(range(weights.ndim))
    return {name: np.einsum(weights, axes, [i]) / weights.sum() for i, name in enumerate(model.names)}
