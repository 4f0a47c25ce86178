"""The most probable explanation of the evidence."""

from pgm_engine import best_explanation
from pgm_engine.analysis.explanation import BestExplanation
from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.drawing.text import shortened
from pgm_engine.drawing.theme import Hue
from pgm_engine.drawing.wording import power_of_ten
from webapp.solver import Answer
from webapp.studies.analysis import Analysis, engine_of
from webapp.studies.study import Progress
from webapp.tab import Tab


class MostProbable(Analysis[BestExplanation], frozen=True):
    def subject(self, answer: Answer, tab: Tab) -> object:
        return answer.version, answer.document.findings

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> BestExplanation | None:
        return best_explanation(engine_of(answer, needs_marginals=True), answer.document.evidence, progress)

    def picture(self, answer: Answer, tab: Tab, result: BestExplanation | None) -> Highlight | None:
        if result is None:
            return None
        remarkable = unusual(answer, result)
        accents = {
            name: Accent("orange" if name in remarkable else "gray", shortened(state, 90, 10))
            for name, state in result.assignment.items()
        }
        title = f"Most probable explanation, with probability {power_of_ten(result.log10_probability)}"
        legend: dict[str, Hue] = {title: "gray"}
        return Highlight(accents, legend=legend | ({"Not its usual state": "orange"} if remarkable else {}))


def unusual(answer: Answer, explanation: BestExplanation) -> set[str]:
    """The variables that would be likelier in another state if there were no evidence."""
    if (prior := answer.results.prior) is None:
        return set()
    chances = ((name, state, prior[name]) for name, state in explanation.assignment.items())
    return {name for name, state, each in chances if each[state] < max(each.values()) - 1e-12}
