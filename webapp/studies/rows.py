"""The rows of the model's data as evidence, and the selected variable's posterior for each."""

from pgm_engine import row_posteriors
from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.learning.predictions import RowPosteriors
from webapp.solver import Answer
from webapp.studies.analysis import target_of
from webapp.studies.study import Progress, Study
from webapp.tab import Tab


class Rows(Study[RowPosteriors | None], frozen=True):
    """`number` is that of the row last observed."""

    number: int = 0

    def subject(self, answer: Answer, tab: Tab) -> object:
        target = target_of(answer, tab)
        return answer.version, answer.document.data.basis(answer.document.model), target and target.name

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> RowPosteriors | None:
        document, target = answer.document, target_of(answer, tab)
        if document.data.file is None:
            return None
        matching = document.data.matching(document.model)
        if target is None:
            return None
        matching.check("Say what is meant under Columns.")
        return row_posteriors(document.model, matching, target.name, progress)

    def picture(self, answer: Answer, tab: Tab, result: RowPosteriors | None) -> Highlight | None:
        return Highlight({result.target.name: Accent("blue", "target")}) if result else None

    def file(self, answer: Answer, tab: Tab, result: RowPosteriors | None, ending: str) -> bytes:
        return result.table().encoded() if result else b""
