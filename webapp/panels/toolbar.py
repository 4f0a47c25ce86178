"""The toolbar's controls that follow the model: its name, undo and redo, the view and its overlays."""

from dash import html

from webapp.commands.nodes import DescribeModel
from webapp.commands.undo import Redo, Undo
from webapp.commands.viewing import SetView
from webapp.context import Context
from webapp.widgets import Content, choice, icon_button, menu, text_field
from webapp.widgets.views import edge_toggle, view_toggle

_VIEWS = {
    "network": "Network",
    "moral": "Moral graph",
    "triangulated": "Triangulated graph",
    "junction-tree": "Junction tree",
    "factor-graph": "Factor graph",
}


def title(context: Context) -> Content:
    return [text_field("Model name", context.model.name, DescribeModel("name", ""), look="bare quiet")]


def history(context: Context) -> Content:
    past, present, future = context.history.past, context.history.present, context.history.future
    return [
        icon_button("undo", f"Undo: {present.label}" if past else "Undo", Undo(), disabled=not past),
        icon_button("redo", f"Redo: {future[0].label}" if future else "Redo", Redo(), disabled=not future),
    ]


def view(context: Context) -> Content:
    shown, imposed = context.sight.view, context.sight.study.imposed if context.sight.study else {}
    is_set = "kind" in imposed
    views = {kind: name for kind, name in _VIEWS.items() if context.is_directed or kind != "moral"}
    takes_overlays = shown.kind not in ("junction-tree", "factor-graph") and "cliques" not in imposed
    items = [
        *_added_edges(context, takes_overlays),
        *_cliques(context, takes_overlays),
        html.H3("Look"),
        view_toggle("Compact nodes", shown, "nodes", "circles", "bars", disabled="nodes" in imposed),
        view_toggle("Dark theme", shown, "theme", "dark", "light"),
    ]
    options = {"": "Set by the lesson"} if is_set else views
    return [
        choice("View", options, shown.kind, SetView("kind", ""), "bare", disabled=is_set),
        menu("Overlays", "layers", items),
    ]


def _added_edges(context: Context, is_possible: bool) -> Content:
    shown = context.sight.view
    return [
        html.H3("Added edges"),
        edge_toggle("Moral edges", shown, "moral_edges", disabled=not is_possible)
        if context.is_directed
        else None,
        edge_toggle("Fill-in edges", shown, "fill_edges", disabled=not is_possible),
    ]


def _cliques(context: Context, is_possible: bool) -> Content:
    graphs = {
        "moral": "Of the moral graph" if context.is_directed else "Of the graph as drawn",
        "triangulated": "Of the triangulated graph",
    }
    return [
        html.H3("Maximal cliques"),
        *(
            view_toggle(label, context.sight.view, "cliques", graph, "none", disabled=not is_possible)
            for graph, label in graphs.items()
        ),
    ]
