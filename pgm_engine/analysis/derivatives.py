"""The derivatives of P(e) and P(target, e) by every cell of many tables, from three propagations.

Both are linear in each cell, so a derivative is the cell's posterior divided by the cell (Darwiche, 2003).
At a zero that would be 0 / 0. So zeros are lifted to a floor, which is lowered until it changes nothing
that a float can show. The engine keeps such weights in range, and no two numbers are ever subtracted.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pgm_engine.analysis.questions import step
from pgm_engine.errors import ImpossibleEvidence, PgmError
from pgm_engine.inference import Inference
from pgm_engine.inference.plan import Progress
from pgm_engine.model import Factor, MarkovNetwork, Table

# What a floor adds shrinks in proportion to it. So if two agree this well, the lower adds under 1e-18.
_FLOORS = (2.0**-70, 2.0**-100, 2.0**-300, 2.0**-600, 2.0**-900)
_AGREEMENT = 1e-9


class Derivatives(NamedTuple):
    """Of the weight of the evidence, and of that weight with the target, each divided by the former."""

    weight: Table
    joint: Table


def derivatives(
    engine: Inference,
    varied: Sequence[Factor],
    fixed: Sequence[Factor],
    observed: Mapping[str, str],
    target: tuple[str, str],
    progress: Progress | None = None,
) -> list[Derivatives]:
    """By the cells of each table in `varied`, where the model is the product of those and `fixed`."""
    covered = {target[0], *observed, *(name for factor in (*varied, *fixed) for name in factor.scope)}
    variables = [variable for variable in engine.model.variables if variable.name in covered]
    scales = [factor.values.max() for factor in varied]
    least = [factor.values.min() / scale for factor, scale in zip(varied, scales, strict=True)]
    before: Table | None = None
    for floor in _FLOORS:
        lifted = [
            factor if low >= floor else Factor(factor.scope, np.maximum(factor.values / scale, floor))
            for factor, scale, low in zip(varied, scales, least, strict=True)
        ]
        model = MarkovNetwork(variables, [*map(_bare, lifted), *map(_bare, fixed)])
        engine = engine.updated(model)
        whole = engine.factor_posteriors(observed, step(progress, int(before is not None), 3))
        now = np.concatenate(
            [[], *(b / f.values for b, f in zip(whole.tables, lifted, strict=False))], axis=None
        )
        if min(least, default=1) >= floor or (before is not None and _agree(before, now)):
            break
        before = now
    else:
        raise PgmError("The weights in this model lie too far apart for exact derivatives at its zeros.")
    try:
        part = engine.factor_posteriors({**observed, target[0]: target[1]}, step(progress, 2, 3))
        share = 10 ** (part.log10_z - whole.log10_z)
    except ImpossibleEvidence:
        part, share = whole, 0
    return [
        Derivatives(belief / new.values / scale, share * with_target / new.values / scale)
        for old, new, largest, belief, with_target in zip(
            varied, lifted, scales, whole.tables, part.tables, strict=False
        )
        for scale in [1 if new is old else largest]
    ]


def _bare(factor: Factor) -> Factor:
    return (
        factor if factor.definition is None and factor.draft is None else Factor(factor.scope, factor.values)
    )


def _agree(before: Table, now: Table) -> bool:
    return np.allclose(before, now, rtol=_AGREEMENT, atol=_AGREEMENT)
