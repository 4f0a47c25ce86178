"""With nothing selected: the model, its evidence, and how to begin."""

from dash import html

from pgm_engine.words import counted
from webapp.commands.nodes import DescribeModel
from webapp.commands.viewing import ShowDialog
from webapp.context import Context
from webapp.widgets import Content, button, long_field, remark, row, section
from webapp.widgets.analysis import finding_list
from webapp.workspace import NewModel

_GUEST_HINT = (
    "This browser has a private workspace of its own. If you started the server, open the address that it "
    "printed to find your models."
)
_GESTURES = {
    "Click a state": "to observe it, and again to retract it.",
    "Click a node's name": "for its table and its Markov blanket.",
    "Double-click the canvas": "to add a node.",
    "Drag from a node's rim": "to another node to connect them.",
    "Drag the canvas": "to pan, or with Shift to select.",
    "Drop a model file": "anywhere to open it.",
    "Drop a CSV or Excel file": "to fill the tables from data.",
}


def render(context: Context) -> Content | None:
    if context.selection.keys:
        return None
    model = context.model
    edges = counted(len(model.edges), "arc" if context.is_directed else "edge")
    size = f"{counted(len(model.variables), 'node')} · {edges}"
    gestures = [html.Li([html.B(gesture), f" {effect}"]) for gesture, effect in _GESTURES.items()]
    return [
        section(
            "Bayesian network" if context.is_directed else "Markov network",
            long_field(
                "About this model", model.description, DescribeModel("description", ""), "What is it about?"
            ),
            aside=html.Span(size),
        ),
        finding_list(context),
        section(
            "How to",
            html.Ul(gestures, className="gestures"),
            aside=button("All shortcuts", ShowDialog("shortcuts"), look="link"),
        ),
        section(
            "Start your own",
            row(
                button("Bayesian network", NewModel(directed=True), "directed", "outlined"),
                button("Markov network", NewModel(directed=False), "undirected", "outlined"),
                look="even",
            ),
            None if context.is_owner else remark(_GUEST_HINT),
        ),
    ]


def empty(context: Context) -> Content | None:
    if context.model.variables or context.model.notes:
        return None
    return [
        html.H2("Double-click to add a node"),
        html.P("Then drag from its rim to another node to connect them."),
    ]
