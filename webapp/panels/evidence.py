"""The findings: whether they agree, what each does to a target, and why they clash if they do."""

from dash import html

from pgm_engine import NoisyMax
from pgm_engine.analysis.clashes import Clash, Zero
from pgm_engine.analysis.parameters import grid_place
from pgm_engine.charts import number_text
from pgm_engine.model.findings import fixed_state
from pgm_engine.words import signed
from webapp.context import Context
from webapp.studies.analysis import target_of
from webapp.studies.evidence import ExplainEvidence, Weighed
from webapp.widgets import Content, Piece, remark, section
from webapp.widgets.analysis import cell_link, downloads, finding_list, target_picker
from webapp.widgets.charts import graph

_MOST_ZEROS = 30
_HOW = (
    "Click a state on the canvas to observe it. To rule states out, enter a likelihood, hold a distribution "
    "or intervene, select a node and press E."
)


def render(context: Context) -> Content:
    result, findings = context.sight.outcome.result, finding_list(context)
    if isinstance(result, Clash):
        return [findings, *_clash(context, result)]
    if not context.document.findings:
        return [findings, section("No findings yet", remark(_HOW))]
    if context.answer.problem:
        return [findings]
    return [findings, _conflict(result) if result else None, _impacts(context, result)]


def _conflict(result: Weighed) -> Piece:
    if result.conflict > 0:
        verdict = "They are less likely together than if unrelated. One may be wrong, or the case is rare."
    elif result.conflict < 0:
        verdict = "The findings support each other: they are likelier together than if unrelated."
    else:
        verdict = "No finding makes another more or less likely."
    bits = f"{signed(result.conflict, '+.3f')} bits" if result.conflict else "0 bits"
    value = html.B(bits, id="conflict", className="warning" if result.conflict > 0 else "")
    return section("Conflict", remark(verdict), aside=value)


def _impacts(context: Context, result: Weighed | None) -> Piece:
    study, target = context.sight.study, target_of(context.answer, context.tab)
    assert isinstance(study, ExplainEvidence)
    content: Content = []
    if target and fixed_state(context.document.findings.get(target.key)):
        content = [remark("That node is a finding itself. Choose one that is not.")]
    elif result and (impacts := result.impacts):
        chart = impacts.chart()
        content = [
            remark(f"It is {number_text(impacts.probability)} now. A bar ends where it would be without."),
            graph(chart, context.theme, "impacts"),
            *map(remark, chart.caption[1:]),
            downloads("impacts"),
        ]
    return section(
        "Without each finding",
        target_picker(context, "Choose a node, to see how each finding moves it.", study.state),
        *content,
    )


def _clash(context: Context, found: Clash) -> Content:
    zeros = [_zero(context, zero) for zero in found.zeros[:_MOST_ZEROS]]
    more = remark(f"And {found.zero_count - len(zeros):,} more.") if found.zero_count > len(zeros) else None
    about = "These cells are 0, and that rules the findings out. If the case can happen, raise one of them."
    return [
        section("Impossible", remark(found.message, look="error")),
        section("The zeros behind it", remark(about), *zeros, more, downloads("clash", of_canvas=True))
        if zeros
        else None,
    ]


def _zero(context: Context, zero: Zero) -> Piece:
    factor = context.model.factors[zero.table]
    is_in_grid = factor.scope and not isinstance(factor.definition, NoisyMax)
    return cell_link(
        context, zero.name, zero.table, grid_place(factor, zero.cell) if is_in_grid else None, "entry cell"
    )
