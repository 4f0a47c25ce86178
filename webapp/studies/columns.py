"""How the columns of the model's data match its variables."""

from pgm_engine import Matching
from pgm_engine.drawing.highlight import Accent, Highlight
from webapp.solver import Answer
from webapp.studies.study import Progress, Study
from webapp.tab import Tab

PAGE_LENGTH = 12


class Columns(Study[Matching | None], frozen=True):
    """`column` is the one that is open. `first` and `first_value` say where the two lists start."""

    column: str = ""
    first: int = 0
    first_value: int = 0

    def subject(self, answer: Answer, tab: Tab) -> object:
        return answer.document.data.basis(answer.document.model)

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Matching | None:
        document = answer.document
        if document.data.file is None:
            return None
        matching = document.data.matching(document.model)
        matching.problems()  # It finds the unknown values, which the page then has at hand.
        return matching

    def picture(self, answer: Answer, tab: Tab, result: Matching | None) -> Highlight | None:
        if result is None or not result.links:
            return None
        accents = {
            name: Accent("gray", "no column") for name in result.model.names if name not in result.links
        }
        accents |= dict.fromkeys(result.unknown, Accent("red", "unknown values"))
        if name := result.columns.get(self.column):
            accents.setdefault(name, Accent("blue"))
        return Highlight(accents) if accents else None
