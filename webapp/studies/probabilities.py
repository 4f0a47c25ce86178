"""From factors to probabilities: the joint table, a factor beside its marginal, and Bayes' rule."""

from dataclasses import dataclass
from typing import Literal

import pgm_engine as pgm
from pgm_engine.drawing.highlight import Accent, Highlight, group_highlight
from pgm_engine.graph.neighbours import Names
from pgm_engine.lessons.joint import BayesRule, check_rows
from pgm_engine.lessons.listings import Columns, bayes_columns, joint_columns
from pgm_engine.lessons.sums import SumOfProducts
from pgm_engine.results import result_bytes
from webapp.solver import Answer
from webapp.studies.picking import Index
from webapp.studies.study import Progress, Study, check_possible
from webapp.tab import Tab, selected

Topic = Literal["joint", "selection", "factor", "bayes"]


@dataclass(frozen=True)
class Workings:
    """The topic's part is filled in once its `scope` is selected, unless that is too large: see `refusal`."""

    scope: Names = ()
    table: SumOfProducts | None = None
    marginal: pgm.model.Table | None = None
    rule: BayesRule | None = None
    refusal: str = ""


class Multiplying(Study[Workings], frozen=True):
    topic: Topic = "joint"
    page: Index = 0
    state: Index = 0

    def subject(self, answer: Answer, tab: Tab) -> object:
        return self.topic, self._scope(answer, tab), answer.version, answer.document.findings

    def _scope(self, answer: Answer, tab: Tab) -> Names:
        selection = selected(answer.document, tab.selection)
        if self.topic == "factor":
            factor = selection.table(answer.document.model)
            return factor.scope if factor else ()
        return {"selection": selection.names, "bayes": selection.names[-1:]}.get(self.topic, ())

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Workings:
        check_possible(answer)
        model, evidence, scope = answer.document.model, answer.document.evidence, self._scope(answer, tab)
        try:
            if self.topic == "joint":
                table = pgm.joint_table(model, evidence)
                table.products.normalised()
                return Workings(table=table)
            if not scope:
                return Workings()
            if self.topic == "bayes":
                return Workings(scope, rule=pgm.bayes_rule(model, scope[0], evidence))
            check_rows(model, scope, "The joint table of the selection")
            engine, plain = pgm.resolved(answer.engine or pgm.Inference(model), evidence, progress)
            return Workings(scope, marginal=engine.joint(scope, plain, progress))
        except pgm.PgmError as error:
            return Workings(scope, refusal=str(error))

    def picture(self, answer: Answer, tab: Tab, result: Workings) -> Highlight | None:
        legend = "The query" if self.topic == "bayes" else "In the table"
        return (
            group_highlight(result.scope, Accent("blue"), legend, dims_rest=False) if result.scope else None
        )

    def file(self, answer: Answer, tab: Tab, result: Workings, ending: str) -> bytes:
        model = answer.document.model
        if result.table is not None:
            columns = joint_columns(result.table)
        elif result.rule is not None:
            columns = bayes_columns(model, result.scope[0], result.rule)
        elif result.marginal is not None:
            factor = selected(answer.document, tab.selection).table(model) if self.topic == "factor" else None
            beside = [("Factor", factor.values)] if factor else []
            columns = Columns(
                model, "The marginal on a scope", result.scope, [*beside, ("P", result.marginal)]
            )
        else:
            raise pgm.PgmError(f"There is no table to export. {result.refusal}")
        return result_bytes(columns, f"table{ending}", tab.view.theme)
