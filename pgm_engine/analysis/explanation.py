"""The most probable explanation, with its probability and what is remarkable in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from pgm_engine.analysis.questions import caption_of, exact_posterior, step
from pgm_engine.charts import BarChart, Series
from pgm_engine.inference import Inference
from pgm_engine.inference.plan import Progress
from pgm_engine.inference.resolving import resolved
from pgm_engine.listing import Listing
from pgm_engine.model.findings import Evidence, fixed_state


@dataclass(frozen=True)
class BestExplanation:
    """`assignment` has the unobserved variables, and `alone` the posterior of each one's state on its own.

    `log10_probability` is that of the whole assignment, given the evidence.
    """

    assignment: Mapping[str, str]
    alone: Mapping[str, float]
    log10_probability: float
    evidence: Evidence

    @property
    def probability(self) -> float:
        return float(10**self.log10_probability)

    @property
    def title(self) -> str:
        probability = Decimal(10) ** Decimal(self.log10_probability)  # It may be too small for a float.
        return f"Most probable explanation, with probability {probability:.6g}"

    def listing(self) -> Listing:
        whole = self.log10_probability
        rows = (((name, state), [self.alone[name], whole]) for name, state in self.assignment.items())
        header = ["variable", "state", "probability on its own", "log10 probability of the explanation"]
        return Listing(self.title, header, 2, rows)

    def chart(self, most: int = 60) -> BarChart:
        """The least certain parts come first."""
        names = sorted(self.alone, key=self.alone.__getitem__)[:most]
        cut = [f"The {most} least certain of {len(self.alone):,} variables"] * (len(self.alone) > most)
        return BarChart(
            self.title,
            [f"{name} = {self.assignment[name]}" for name in names],
            [Series("", [self.alone[name] for name in names])],
            span=(0, 1),
            caption=(
                "Each bar is the probability of that state on its own",
                *caption_of(self.evidence),
                *cut,
            ),
        )


def best_explanation(
    engine: Inference, evidence: Evidence | None = None, progress: Progress | None = None
) -> BestExplanation:
    """
    >>> from pgm_engine.examples import asia
    >>> best = best_explanation(Inference(asia()), {"dysp": "yes"})
    >>> best.assignment["bronc"], round(best.probability, 4)
    ('yes', 0.4613)
    """
    evidence = dict(evidence or {})
    engine, plain = resolved(engine, evidence, step(progress, 0, 2))
    posterior = exact_posterior(engine, plain, step(progress, 0, 2))
    found = engine.most_probable(plain, step(progress, 1, 2))
    assignment = {name: s for name, s in found.assignment.items() if not fixed_state(evidence.get(name))}
    alone = {name: posterior[name][state] for name, state in assignment.items()}
    return BestExplanation(assignment, alone, min(found.log10_weight - posterior.log10_z, 0.0), evidence)
