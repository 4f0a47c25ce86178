"""Reduce every kind of finding to observed states and likelihoods."""

from typing import NamedTuple

import numpy as np

from pgm_engine.errors import ImpossibleEvidence
from pgm_engine.inference import Inference, Likelihood
from pgm_engine.inference.plan import Progress
from pgm_engine.model.edits.interventions import intervened
from pgm_engine.model.findings import Evidence, Held, fixed_state, weights_of


class Resolved(NamedTuple):
    engine: Inference
    evidence: dict[str, str | Likelihood]


def resolved(engine: Inference, evidence: Evidence, progress: Progress | None = None) -> Resolved:
    """An engine, and evidence of observed states and likelihoods alone, that give the same posterior."""
    model = intervened(engine.model, evidence, keeps_arcs=True)
    engine = engine if model is engine.model else engine.updated(model)
    plain: dict[str, str | Likelihood] = {}
    for name, finding in evidence.items():
        if hasattr(finding, "factor"):
            plain[name] = finding  # type: ignore[assignment]
            continue
        variable = model.variable(name)
        weights = weights_of(variable, finding).tolist()
        plain[name] = fixed_state(finding) or Likelihood(dict(zip(variable.states, weights, strict=True)))
    held = {n: weights_of(model.variable(n), f) for n, f in evidence.items() if isinstance(f, Held)}
    scales = dict(held)
    for _ in range(1000):
        gap = 0.0
        for name, wanted in held.items():
            now = engine.posterior(plain, progress).array(name)
            gap = max(gap, np.abs(now - wanted).max())
            scales[name] = scales[name] * np.divide(wanted, now, out=np.zeros_like(now), where=now > 0)
            plain[name] = Likelihood(dict(zip(model.variable(name).states, scales[name], strict=True)))
        if gap < 1e-10:
            return Resolved(engine, plain)
    raise ImpossibleEvidence(f"{', '.join(held)} cannot be held at those distributions.", list(held))
