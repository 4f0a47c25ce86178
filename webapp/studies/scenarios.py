"""The selected variables under the model's scenarios."""

from pgm_engine import Scenario, compare_scenarios
from pgm_engine.analysis.comparison import Comparison
from pgm_engine.charts import SERIES_COLORS
from pgm_engine.model.edits.variables import unused_name
from webapp.document import Document
from webapp.solver import Answer
from webapp.studies.analysis import Analysis, chosen_names
from webapp.studies.study import Progress
from webapp.tab import Tab

MOST_COMPARED = len(SERIES_COLORS)
_NOW = "Evidence now"


class Scenarios(Analysis[Comparison], frozen=True):
    left_out: tuple[str, ...] = ()

    def compared(self, document: Document) -> list[Scenario]:
        """Those that are ticked, and the present evidence if it is none of the model's scenarios."""
        stored, evidence = document.model.scenarios, document.evidence
        ticked = [scenario for scenario in stored if scenario.name not in self.left_out][:MOST_COMPARED]
        if len(ticked) == MOST_COMPARED or any(scenario.findings == evidence for scenario in stored):
            return ticked
        names = {scenario.name for scenario in stored}
        return [*ticked, Scenario(unused_name(names, f"{_NOW} ", 2) if _NOW in names else _NOW, evidence)]

    def subject(self, answer: Answer, tab: Tab) -> object:
        return answer.version, self.compared(answer.document), chosen_names(answer, tab)

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Comparison | None:
        names = chosen_names(answer, tab)
        if not (names and answer.engine and answer.document.model.scenarios):
            return None
        return compare_scenarios(answer.engine, names, self.compared(answer.document), progress)
