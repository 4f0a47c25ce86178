"""What the analyst's pages share. Each is about the selection, so a target follows from page to page."""

from typing import Any, TypeVar

from pgm_engine import Inference, PgmError, Variable
from pgm_engine.analysis.questions import telling_states
from pgm_engine.drawing.highlight import Highlight
from pgm_engine.errors import TooWide
from pgm_engine.results import result_bytes
from webapp.solver import Answer
from webapp.studies.study import Study
from webapp.tab import Tab, selected

Result = TypeVar("Result")


class Analysis(Study[Result | None], frozen=True):
    """Its result is None while there is nothing to ask about."""

    def subject(self, answer: Answer, tab: Tab) -> object:
        return super().subject(answer, tab), chosen_names(answer, tab)

    def picture(self, answer: Answer, tab: Tab, result: Result | None) -> Highlight | None:
        """The whole network matters here, so no Markov blanket dims it."""
        return None if answer.clash else Highlight(subject=chosen_names(answer, tab))

    def file(self, answer: Answer, tab: Tab, result: Any, ending: str) -> bytes:
        return result_bytes(result, f"result{ending}", tab.view.theme)


def chosen_names(answer: Answer, tab: Tab) -> tuple[str, ...]:
    return selected(answer.document, tab.selection).names


def target_of(answer: Answer, tab: Tab) -> Variable | None:
    """The variable that was selected last."""
    variables = selected(answer.document, tab.selection).variables
    return variables[-1] if variables else None


def state_of(target: Variable, chosen: str) -> str:
    return chosen if chosen in target.states else target.states[telling_states(target)[0]]


def engine_of(answer: Answer, needs_marginals: bool = False) -> Inference:
    """It refuses at once what the solver has found already, as that may have taken long."""
    if answer.problem or answer.engine is None:
        raise PgmError(answer.problem)
    if needs_marginals and answer.results.posterior and not answer.results.posterior.exact:
        raise TooWide(answer.engine.memory_budget)
    return answer.engine
