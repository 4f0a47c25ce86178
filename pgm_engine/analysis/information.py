"""Mutual information, in bits."""

import math
from collections.abc import Sequence

import numpy as np

from pgm_engine.inference import Inference
from pgm_engine.inference.plan import Progress
from pgm_engine.model import Table
from pgm_engine.model.findings import Evidence

NEGLIGIBLE_BITS = 1e-13
"""Less than this is rounding, and counts as 0."""


def information_terms(joint: Table, first: Table, second: Table) -> Table:
    """Each cell's share: p(a, b) log2(p(a, b) / (p(a) p(b))), or 0 where it cannot occur."""
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = joint * (np.log2(joint) - np.log2(first) - np.log2(second))
    return np.where(np.isfinite(terms), terms, 0)


def mutual_information(
    engine: Inference,
    first: Sequence[str],
    second: Sequence[str],
    given: Sequence[str] = (),
    evidence: Evidence | None = None,
    progress: Progress | None = None,
) -> float:
    """I(first; second | given) under the evidence, averaged over the states of `given`.

    >>> from pgm_engine.examples import asia
    >>> engine = Inference(asia())
    >>> [mutual_information(engine, ["tub"], ["smoke"], given) > 0 for given in ([], ["dysp"])]
    [False, True]
    """
    groups = [[group] if isinstance(group, str) else group for group in (given, first, second)]
    joint = engine.joint([name for group in groups for name in group], evidence, progress)
    joint = joint.reshape([math.prod(engine.model.shape(group)) for group in groups])
    with np.errstate(invalid="ignore"):
        second_given = joint.sum(1, keepdims=True) / joint.sum((1, 2), keepdims=True)
    bits = float(information_terms(joint, joint.sum(2, keepdims=True), second_given).sum())
    return bits if bits > NEGLIGIBLE_BITS else 0.0
