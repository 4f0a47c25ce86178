"""Reduce every kind of finding to observed states and likelihoods."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pgm_engine.errors import ImpossibleEvidence, TooWide
from pgm_engine.inference.conflict import impossible
from pgm_engine.inference.plan import Progress
from pgm_engine.model import Table, Variable
from pgm_engine.model.edits.interventions import intervened
from pgm_engine.model.edits.variables import with_factors
from pgm_engine.model.findings import Do, Evidence, Held, Likelihood, fixed_state, weights_of
from pgm_engine.model.tables import uniform

if TYPE_CHECKING:
    from pgm_engine.inference.engine import Inference

_SETTLED, _CLOSE_ENOUGH = 1e-11, 1e-6
_MOST_SWEEPS = 2_000
_LEAST = 1e-300
_WIDEST_SCALE = 1e100  # Two likelihoods that grow past this are fighting each other.

Plain = dict[str, str | Likelihood]


class Resolved(NamedTuple):
    engine: "Inference"
    evidence: Plain


def resolved(engine: "Inference", evidence: Evidence, progress: Progress | None = None) -> Resolved:
    """An engine, and evidence of observed states and likelihoods alone, that give the same posterior.

    A held variable gets the likelihood that brings it to its distribution and leaves P(evidence) as it is.
    """
    plain: Plain = {
        name: finding for name, finding in evidence.items() if isinstance(finding, str | Likelihood)
    }
    if len(plain) == len(evidence):
        return Resolved(engine, plain)
    model = intervened(engine.model, evidence, keeps_arcs=True)
    engine = engine if model is engine.model else engine.updated(model)
    for name in [name for name in evidence if name not in plain]:
        variable, finding = model.variable(name), evidence[name]
        weights = weights_of(variable, finding)
        plain[name] = fixed_state(finding) or _likelihood(
            variable, weights > 0 if isinstance(finding, Held) else weights
        )
    _check_possible(engine, plain, evidence, progress)
    held = {n: weights_of(model.variable(n), f) for n, f in evidence.items() if isinstance(f, Held)}
    if held:
        _fit(engine, plain, evidence, {name: each / each.sum() for name, each in held.items()}, progress)
    return Resolved(engine, plain)


def _likelihood(variable: Variable, weights: Iterable[float]) -> Likelihood:
    return Likelihood(dict(zip(variable.states, weights, strict=True)))


def _check_possible(engine: "Inference", plain: Plain, evidence: Evidence, progress: Progress | None) -> None:
    """Name a clash by the findings as they were given."""
    if engine.log10_weight(plain, progress) > -math.inf:
        return
    # With uniform tables, an intervention takes part in the clash as an observation does.
    forced = (engine.model.factors[engine.model.index(n)] for n, f in evidence.items() if isinstance(f, Do))
    free = with_factors(engine.model, [replace(f, values=uniform(f.values.shape)) for f in forced])
    try:
        engine.updated(free).posterior(plain, progress)
    except ImpossibleEvidence as error:
        raise impossible(error.variables, evidence) from None


def _fit(
    engine: "Inference",
    plain: Plain,
    evidence: Evidence,
    held: Mapping[str, Table],
    progress: Progress | None,
) -> None:
    """Iterative proportional fitting: scale each likelihood in turn by what its variable still lacks."""
    model = engine.model
    plain |= {name: _likelihood(model.variable(name), np.ones(len(held[name]))) for name in held}
    scales = {name: np.ones(len(wanted)) for name, wanted in held.items()}
    for _ in range(_MOST_SWEEPS):
        gaps = {}
        for name, wanted in held.items():
            posterior, variable = engine.posterior(plain, progress), model.variable(name)
            if not posterior.exact:
                raise TooWide(engine.memory_budget)
            now = posterior.array(name)
            for state in np.flatnonzero((wanted > 0) & (now == 0)).tolist():
                _check_possible(engine, plain | {name: variable.states[state]}, evidence, progress)
            gaps[name] = np.abs(now - wanted).max()
            scales[name] *= wanted / np.maximum(now, _LEAST)
            plain[name] = _likelihood(variable, scales[name])
        if max(gaps.values()) < _SETTLED:
            return
        if sum(scale.max() > _WIDEST_SCALE for scale in scales.values()) > 1:
            break
    if unmet := [name for name, gap in gaps.items() if gap > _CLOSE_ENOUGH]:
        raise impossible(unmet, evidence)
