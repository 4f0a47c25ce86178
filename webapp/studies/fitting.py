"""A fit of the model's tables, to look at before it is applied."""

from dataclasses import dataclass, replace

from pgm_engine import BayesianNetwork, Fit, PgmError, Score, fit, score
from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.learning.fitting import THIN_CASES, Climbing
from webapp.document import Document
from webapp.solver import Answer, same_distribution
from webapp.studies.study import Progress, Study
from webapp.tab import Tab, selected
from webapp.typed_numbers import number, whole_number


@dataclass(frozen=True)
class Preview:
    """The fit to `document`, and its score `before`; or else the `problem`. Neither, until one is started."""

    document: Document
    fit: Fit | None = None
    before: Score | None = None
    problem: str = ""

    def is_of(self, document: Document) -> bool:
        return self.document.data == document.data and same_distribution(self.document.model, document.model)


class Fitting(Study[Preview], frozen=True):
    """`first` and `first_row` say where the list of tables, and the previewed table, start."""

    is_started: bool = False
    pseudo_count: str = "1"
    seed: str = "0"
    first: int = 0
    first_row: int = 0

    def subject(self, answer: Answer, tab: Tab) -> object:
        return self.is_started, self.pseudo_count, self.seed, answer.version, answer.document.data

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Preview:
        preview = Preview(answer.document)
        if not self.is_started or answer.document.data.file is None:
            return preview
        try:
            return self._fitted(preview, progress)
        except PgmError as error:
            return replace(preview, problem=str(error))

    def _fitted(self, preview: Preview, progress: Progress) -> Preview:
        model, data = preview.document.model, preview.document.data
        pseudo_count, seed = number(self.pseudo_count), whole_number(self.seed, "A seed")
        matching = data.matching(model)
        matching.check("Say what is meant under Columns.")
        locked = [factor for factor in model.factors if data.is_locked(factor)]
        result = fit(
            model, matching, pseudo_count, locked=locked, unlocked=model.factors, seed=seed, progress=progress
        )
        before = score(model, matching, lambda fraction: progress(Climbing(result.history, fraction)))
        return replace(preview, fit=result, before=replace(before, parameters=result.parameters))

    def picture(self, answer: Answer, tab: Tab, result: Preview) -> Highlight | None:
        document, model = answer.document, answer.document.model
        if not isinstance(model, BayesianNetwork) or document.data.file is None:
            return None
        accents = {f.scope[-1]: Accent("gray", "locked") for f in model.factors if document.data.is_locked(f)}
        thin = (
            [model.names[i] for i in result.fit.fitted if result.fit.thin(model.names[i]).any()]
            if result.fit
            else []
        )
        accents |= dict.fromkeys(thin, Accent("orange", "thin"))
        for name in selected(document, tab.selection).names:
            accents[name] = Accent("blue", accents[name].tag if name in accents else "")
        return Highlight(
            accents, legend={f"Has a row with fewer than {THIN_CASES} cases": "orange"} if thin else {}
        )
