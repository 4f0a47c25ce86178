"""What to observe next: how much each variable would tell about a target."""

from itertools import accumulate, islice

import numpy as np

from pgm_engine.analysis.information import NEGLIGIBLE_BITS, information_terms
from pgm_engine.analysis.questions import caption_of, exact_posterior, step
from pgm_engine.charts import BarChart, Series
from pgm_engine.inference import Inference
from pgm_engine.inference.plan import Progress
from pgm_engine.inference.resolving import resolved
from pgm_engine.listing import Listing
from pgm_engine.model.findings import Evidence, fixed_state

_NEGLIGIBLE_STATE = 1e-17  # It could add no more than rounding does.


class Ranking(dict[str, float]):
    """Variable -> bits, best first. No variable can tell more than the target's `entropy`."""

    target: str
    entropy: float
    evidence: Evidence

    def listing(self) -> Listing:
        rows = (((name,), [bits, bits / (self.entropy or 1)]) for name, bits in self.items())
        header = ["variable", f"bits about {self.target}", "share of its entropy"]
        return Listing("What to observe next", header, 1, rows)

    def chart(self, most: int = 25) -> BarChart:
        best = dict(islice(self.items(), most))
        cut = [f"The best {most} of {len(self):,} variables"] * (len(self) > most)
        return BarChart(
            f"Bits of information about {self.target}",
            list(best),
            [Series("", list(best.values()))],
            caption=(*caption_of(self.evidence), *cut),
        )


def value_of_information(
    engine: Inference, target: str, evidence: Evidence | None = None, progress: Progress | None = None
) -> Ranking:
    """The mutual information of each unobserved variable with the target. Ties stay in declared order.

    It takes one propagation for each state of the target, however many variables there are.

    >>> from pgm_engine.examples import asia
    >>> list(value_of_information(Inference(asia()), "lung", {"dysp": "yes"}))[:2]
    ['either', 'xray']
    """
    model, evidence = engine.model, evidence or {}
    states = model.variable(target).states
    engine, plain = resolved(engine, evidence, step(progress, 0, len(states)))
    posterior = exact_posterior(engine, plain, step(progress, 0, len(states)))
    marginals, chances = posterior.flat, posterior.array(target)
    # The likeliest state needs no propagation of its own: it has what the others leave.
    *others, likeliest = np.argsort(chances).tolist()
    terms, left = np.zeros(len(marginals)), marginals
    for number, state in enumerate(others, start=1):
        if chances[state] > _NEGLIGIBLE_STATE:
            given = exact_posterior(
                engine, {**plain, target: states[state]}, step(progress, number, len(states))
            )
            joint = chances[state] * given.flat
            terms, left = terms + information_terms(joint, marginals, chances[state]), left - joint
    terms += information_terms(left, marginals, chances[likeliest])
    starts = list(accumulate((len(variable.states) for variable in model.variables[:-1]), initial=0))
    totals = np.add.reduceat(terms, starts)
    bits = dict(zip(model.names, np.where(totals > NEGLIGIBLE_BITS, totals, 0).tolist(), strict=True))
    entropy = bits.pop(target)
    unobserved = (item for item in bits.items() if not fixed_state(evidence.get(item[0])))
    ranking = Ranking(sorted(unobserved, key=lambda item: -round(item[1], 13)))
    ranking.target, ranking.entropy, ranking.evidence = target, entropy, dict(evidence)
    return ranking
