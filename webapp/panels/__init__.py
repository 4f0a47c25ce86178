"""The parts of the page that follow the model. Each is a function from a Context to its content, or None."""

from collections.abc import Callable
from dataclasses import dataclass

from webapp.context import Context
from webapp.pages import lacks_nodes, page_named
from webapp.panels import (
    building,
    chart,
    columns,
    converting,
    decomposing,
    details,
    evidence,
    explanation,
    export,
    factorising,
    finding,
    fitting,
    generate,
    independence,
    joint,
    keyboard,
    messages,
    models,
    navigation,
    observing,
    overview,
    probabilities,
    relations,
    rows,
    sampling,
    scenarios,
    selection,
    sensitivity,
    share,
    splitting,
    states,
    status,
    structure,
    table,
    toolbar,
)
from webapp.widgets import Content


@dataclass(frozen=True)
class Panel:
    """`place` is a spot in the layout, a page of the side panel, or a dialog. A closed one computes nothing.

    One that `stays` is only hidden while it has no content, because it is slow to mount.
    """

    name: str
    place: str
    render: Callable[[Context], Content | None]
    stays: bool = False

    def content(self, context: Context) -> Content | None:
        can_close = self.place in DIALOGS or page_named(self.place)
        is_closed = can_close and self.place not in (context.tab.page, context.tab.dialog)
        return None if is_closed or lacks_nodes(self.place, context.model) else self.render(context)


DIALOGS = {
    "models": "My models",
    "generate": "Generate a model",
    "finding": "Enter evidence",
    "share": "Share",
    "export": "Export",
    "shortcuts": "Keyboard shortcuts",
}

PANELS = (
    Panel("title", "title", toolbar.title),
    Panel("history", "history", toolbar.history),
    Panel("view", "view", toolbar.view),
    Panel("status", "canvas", status.render),
    Panel("empty", "canvas", overview.empty_canvas),
    Panel("preload", "canvas", chart.preload),
    Panel("tabs", "tabs", navigation.tabs),
    Panel("heading", "above pages", navigation.heading),
    Panel("progress", "below pages", navigation.progress),
    Panel("overview", "inspect", overview.render),
    Panel("selection", "inspect", selection.render),
    Panel("states", "inspect", states.render),
    Panel("table", "inspect", table.heading),
    Panel("grid", "inspect", table.grid, stays=True),
    Panel("table-tools", "inspect", table.tools),
    Panel("chart", "inspect", chart.render, stays=True),
    Panel("relations", "inspect", relations.render),
    Panel("details", "inspect", details.render),
    Panel("structure", "structure", structure.render),
    Panel("columns", "columns", columns.render),
    Panel("fit-controls", "fit", fitting.controls),
    Panel("fit-outcome", "fit", fitting.outcome),
    Panel("fit-comparison", "fit", fitting.comparison),
    Panel("fit-convergence", "fit", fitting.convergence),
    Panel("fit-tables", "fit", fitting.tables),
    Panel("rows-stepper", "rows", rows.stepper),
    Panel("rows-results", "rows", rows.results),
    Panel("sample-controls", "sample", sampling.controls),
    Panel("sample-result", "sample", sampling.result),
    Panel("independence", "independence", independence.render),
    Panel("probabilities", "probabilities", probabilities.render),
    Panel("decomposing", "decomposing", decomposing.render),
    Panel("building", "building", building.render),
    Panel("messages", "messages", messages.render),
    Panel("splitting", "splitting", splitting.render),
    Panel("factorising", "factorising", factorising.render),
    Panel("converting", "converting", converting.render),
    Panel("evidence", "evidence", evidence.render),
    Panel("scenarios", "scenarios", scenarios.render),
    Panel("joint", "joint", joint.render),
    Panel("explanation", "explanation", explanation.render),
    Panel("observing", "observing", observing.render),
    Panel("sensitivity", "sensitivity", sensitivity.render),
    Panel("finding", "finding", finding.render),
    Panel("models", "models", models.render),
    Panel("generate", "generate", generate.render),
    Panel("share", "share", share.render),
    Panel("export", "export", export.render),
    Panel("shortcuts", "shortcuts", keyboard.render),
)
