"""Saving and switching scenarios, and the selected variables across them."""

from dash import html

from pgm_engine import Scenario
from pgm_engine.analysis.comparison import Comparison
from pgm_engine.drawing.wording import findings_text
from webapp.commands.scenarios import (
    ApplyScenario,
    DeleteScenario,
    RenameScenario,
    SaveScenario,
    UpdateScenario,
)
from webapp.commands.viewing import Choose
from webapp.context import Context
from webapp.studies.scenarios import MOST_COMPARED, Scenarios
from webapp.widgets import Content, Piece, attributes, icon_button, remark, row, section, text_field, toggle
from webapp.widgets.analysis import downloads, variables_picker
from webapp.widgets.charts import graph

_MOST_LISTED = 50
_MOST_BARS = 120


def render(context: Context) -> Content:
    study, scenarios = context.sight.study, context.model.scenarios
    assert isinstance(study, Scenarios)
    compared = {scenario.name for scenario in study.compared(context.document)}
    rows = [_scenario(context, study, each, each.name in compared) for each in scenarios[:_MOST_LISTED]]
    more = len(scenarios) - len(rows)
    saved = section(
        "Saved with the model",
        html.Div(rows, className="scenarios")
        if rows
        else remark("Enter some findings, and give them a name."),
        remark(f"And {more:,} more, in the list of evidence.") if more else None,
        text_field(
            "New scenario", "", SaveScenario(""), "Save the present evidence as…", "bare adding boxed"
        ),
        aside=html.Span("compare") if rows else None,
    )
    if not scenarios:
        return [saved]
    limit = remark(f"Up to {MOST_COMPARED} are compared at once.") if len(scenarios) > MOST_COMPARED else None
    result = context.sight.outcome.result
    return [
        saved,
        section("Compare", limit, variables_picker(context), *(_compared(context, result) if result else ())),
    ]


def _scenario(context: Context, study: Scenarios, scenario: Scenario, is_compared: bool) -> Piece:
    name, is_active = scenario.name, scenario.findings == context.document.evidence
    others = [other for other in study.left_out if other != name]
    switch = f"Switch to {name}"
    return row(
        toggle(None, is_active, ApplyScenario(name), "radio", title=switch, **attributes(aria_label=switch)),
        html.Div(
            [
                text_field(f"Name of {name}", name, RenameScenario(name, ""), look="bare quiet"),
                html.Small(findings_text(scenario.findings) or "No findings"),
            ],
            className="grow",
        ),
        icon_button("save", f"Put the present evidence in {name}", UpdateScenario(name), disabled=is_active),
        icon_button("trash", f"Delete {name}", DeleteScenario(name)),
        toggle(
            None,
            is_compared,
            Choose("left_out", [*others, name] if is_compared else others),
            "switch",
            **attributes(aria_label=f"Compare {name}"),
        ),
        look="item",
    )


def _compared(context: Context, result: Comparison) -> Content:
    if not result.posteriors and not result.impossible:
        return [remark("Switch on the scenarios to compare.")]
    chart = result.chart(_MOST_BARS)
    notes = [remark(line) for line in chart.caption]
    return (
        [graph(chart, context.theme, "comparison"), *notes, downloads("scenarios")]
        if result.posteriors
        else notes
    )
