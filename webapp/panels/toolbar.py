"""The toolbar's controls that follow the model: its name, undo and redo, the view and its overlays."""

from dash import html

from webapp.commands.nodes import DescribeModel
from webapp.commands.undo import Redo, Undo
from webapp.commands.viewing import SetView
from webapp.context import Context
from webapp.widgets import Content, choice, icon_button, menu, text_field, toggle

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
    views = {kind: name for kind, name in _VIEWS.items() if context.is_directed or kind != "moral"}
    is_set = "kind" in imposed
    is_graph = shown.kind not in ("junction-tree", "factor-graph") and "cliques" not in imposed
    edges = [
        ("Moral edges", "moral_edges", shown.moral_edges, shown.shows_moral_edges),
        ("Fill-in edges", "fill_edges", shown.fill_edges, shown.shows_fill_edges),
    ]
    cliques = {
        "moral": "Of the moral graph" if context.is_directed else "Of the graph as drawn",
        "triangulated": "Of the triangulated graph",
    }
    overlays = [
        html.H3("Added edges"),
        *(
            toggle(
                label, is_on, SetView(setting, not is_on), disabled=not is_graph or (is_on and not is_chosen)
            )
            for label, setting, is_chosen, is_on in edges[not context.is_directed :]
        ),
        html.H3("Maximal cliques"),
        *(
            toggle(
                label,
                shown.cliques == graph,
                SetView("cliques", "none" if shown.cliques == graph else graph),
                disabled=not is_graph,
            )
            for graph, label in cliques.items()
        ),
        html.H3("Look"),
        toggle(
            "Compact nodes",
            shown.nodes == "circles",
            SetView("nodes", "bars" if shown.nodes == "circles" else "circles"),
            disabled="nodes" in imposed,
        ),
        toggle(
            "Dark theme",
            shown.theme == "dark",
            SetView("theme", "light" if shown.theme == "dark" else "dark"),
        ),
    ]
    return [
        choice(
            "View",
            {"": "Set by the lesson"} if is_set else views,
            shown.kind,
            SetView("kind", ""),
            "bare",
            disabled=is_set,
        ),
        menu("Overlays", "layers", overlays),
    ]
