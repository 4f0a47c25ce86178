"""Which variable would tell most about the target."""

from itertools import islice

from pgm_engine import value_of_information
from pgm_engine.analysis.observing import Ranking
from pgm_engine.analysis.questions import open_target
from pgm_engine.drawing.highlight import Accent, Highlight
from webapp.solver import Answer
from webapp.studies.analysis import Analysis, engine_of, target_of
from webapp.studies.study import Progress
from webapp.tab import Tab

_MOST_TAGGED = 25


class ObserveNext(Analysis[Ranking], frozen=True):
    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Ranking | None:
        if (target := target_of(answer, tab)) is None:
            return None
        engine, evidence = engine_of(answer, needs_marginals=True), answer.document.evidence
        return value_of_information(
            engine, open_target(engine.model, target.name, evidence).name, evidence, progress
        )

    def picture(self, answer: Answer, tab: Tab, result: Ranking | None) -> Highlight | None:
        if result is None:
            return None
        best, tagged = max(result.values(), default=0), set(islice(result, _MOST_TAGGED))
        accents = {
            name: Accent("orange", f"{bits:.3g} bits" * (name in tagged), round(bits / best, 2))
            for name, bits in result.items()
            if bits
        }
        return Highlight(
            {**accents, result.target: Accent("blue", "target")},
            legend={f"The heavier, the more it tells about {result.target}": "orange"},
        )
