"""Explain the evidence: what each finding does to a target, and whether the findings agree."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from pgm_engine.analysis.derivatives import derivatives
from pgm_engine.analysis.questions import caption_of, exact_posterior, open_target, relevant_tables, step
from pgm_engine.charts import BarChart, Series
from pgm_engine.errors import ImpossibleEvidence, TooWide
from pgm_engine.inference import Inference
from pgm_engine.inference.plan import Progress
from pgm_engine.listing import Listing
from pgm_engine.model import Factor
from pgm_engine.model.findings import Do, Evidence, Held, finding_text, weights_of

_FEW_FINDINGS = 3  # Up to here a propagation for each is no more than the derivatives take.


@dataclass(frozen=True)
class Impacts:
    """The target's `probability` given all findings, and `without` each, the largest change first.

    A finding is left out of `without` if the others are impossible without it, as they can be without a do().
    """

    target: str
    state: str
    probability: float
    without: Mapping[str, float]
    evidence: Evidence

    def listing(self) -> Listing:
        rows = (
            ((finding_text(name, self.evidence[name]),), [p, self.probability, self.probability - p])
            for name, p in self.without.items()
        )
        header = ["finding", f"P({self.target} = {self.state}) without it", "with it", "change that it makes"]
        return Listing("The impact of each finding", header, 1, rows)

    def chart(self, most: int = 25) -> BarChart:
        names = list(self.without)[:most]
        cut = [f"The strongest {most} of {len(self.without):,} findings"] * (len(self.without) > most)
        return BarChart(
            f"P({self.target} = {self.state}) without one finding, from {self.probability:.6g} with all",
            [finding_text(name, self.evidence[name]) for name in names],
            [Series("", [self.without[name] for name in names])],
            base=self.probability,
            caption=(*caption_of(self.evidence), *cut),
        )


def finding_impacts(
    engine: Inference, target: str, state: str, evidence: Evidence, progress: Progress | None = None
) -> Impacts:
    """The probability of the target's state when each finding in turn is retracted."""
    index = open_target(engine.model, target, evidence).index(state)

    def chance(findings: Evidence, number: int) -> float:
        return float(
            exact_posterior(engine, findings, step(progress, number, len(evidence))).array(target)[index]
        )

    probability, without = chance(evidence, 0), {}
    if len(evidence) > _FEW_FINDINGS and not any(isinstance(finding, Held) for finding in evidence.values()):
        with suppress(TooWide):  # Observed variables narrow a model, but not while they are varied.
            without = _all_at_once(engine, (target, state), evidence, progress)
    for number, name in enumerate(evidence):
        if name not in without:
            with suppress(ImpossibleEvidence):
                without[name] = chance({n: f for n, f in evidence.items() if n != name}, number)
    order = sorted(
        (n for n in evidence if n in without), key=lambda n: -round(abs(without[n] - probability), 12)
    )
    return Impacts(target, state, probability, {name: without[name] for name in order}, dict(evidence))


def _all_at_once(
    engine: Inference, target: tuple[str, str], evidence: Evidence, progress: Progress | None
) -> dict[str, float]:
    """A finding is a table over its variable, and to retract it is to set all its cells to 1."""
    model = engine.model
    forced = {name: finding.state for name, finding in evidence.items() if isinstance(finding, Do)}
    seen = [Factor([n], weights_of(model.variable(n), f)) for n, f in evidence.items() if n not in forced]
    tables = [model.factors[index] for index in relevant_tables(model, [target[0], *evidence], evidence)]
    found = derivatives(engine, seen, tables, forced, target, progress)
    return {
        f.scope[0]: min(float(d.joint.sum() / d.weight.sum()), 1.0) for f, d in zip(seen, found, strict=True)
    }


def conflict(engine: Inference, evidence: Evidence, progress: Progress | None = None) -> float:
    """log2 of the product of the findings' probabilities over their joint probability (Jensen et al., 1990).

    Above 0, the findings are less likely together than if they were unrelated. Interventions count as given,
    and a held distribution, which has no probability, is left out.

    >>> from pgm_engine.examples import asia
    >>> conflict(Inference(asia()), {"xray": "yes", "dysp": "yes"}) < 0
    True
    """
    model = engine.model
    model.check_evidence(evidence)
    forced = {name: finding for name, finding in evidence.items() if isinstance(finding, Do)}
    seen = {name: finding for name, finding in evidence.items() if not isinstance(finding, Do | Held)}
    together = exact_posterior(engine, {**forced, **seen}, step(progress, 0, 2)).log10_z
    if len(seen) < 2:
        return 0.0
    prior, apart = exact_posterior(engine, forced, step(progress, 1, 2)), 0.0
    for name, finding in seen.items():
        if chance := prior.array(name) @ weights_of(model.variable(name), finding):
            apart += math.log10(chance)
        else:  # Too small for a float.
            apart += engine.log10_weight({**forced, name: finding}) - prior.log10_z
    return round((apart - together + prior.log10_z) / math.log10(2), 12) + 0.0
