"""What follows from the graph: added edges, maximal cliques, the junction tree and a topological order."""

from collections.abc import Sequence
from math import prod

from dash import html

from pgm_engine import BayesianNetwork, marriages
from pgm_engine.drawing.keys import compound_key
from pgm_engine.words import counted, listed
from webapp.commands.viewing import Select
from webapp.context import Context
from webapp.widgets import Content, Piece, remark, section, toggle
from webapp.widgets.views import edge_toggle, view_toggle

_MOST_LISTED = 50


def render(context: Context) -> Content:
    model, view, results = context.model, context.tab.view, context.results
    tree, cliques = results.junction_tree, results.maximal_cliques
    if tree is None or cliques is None:
        return [section("Structure", remark("Computing…"))]
    graph = "moral graph" if context.is_directed else "graph as drawn"
    fill = _pairs(tree.fill_edges, f"None: the {graph} is triangulated already.")
    cut = "" if cliques.complete else "There are more, but the list is cut at "
    return [
        _moral(context, model) if isinstance(model, BayesianNetwork) else None,
        section(
            f"Maximal cliques of the {graph}",
            remark(f"{cut}{counted(len(cliques.cliques), 'clique')}."),
            *_cliques(context, cliques.cliques),
            aside=view_toggle("Show", view, "cliques", "moral", "none", "switch"),
        ),
        section("Fill-in edges", fill, aside=edge_toggle("Show", view, "fill_edges", "switch")),
        section(
            "Junction tree",
            remark(
                f"{counted(len(tree.cliques), 'clique')} with {counted(tree.cells, 'cell')} in all. ",
                "They are the maximal cliques of the triangulated graph.",
            ),
            *_cliques(context, tree.cliques),
            aside=view_toggle("Show", view, "kind", "junction-tree", "network", "switch"),
        ),
        section("Elimination order", remark(listed(tree.order, _MOST_LISTED), look="plain")),
        section("Topological order", remark(listed(model.topological_order, _MOST_LISTED), look="plain"))
        if isinstance(model, BayesianNetwork)
        else None,
    ]


def _pairs(pairs: Sequence[tuple[str, str]], otherwise: str) -> Piece:
    return (
        remark(listed([f"{a} – {b}" for a, b in pairs], _MOST_LISTED), look="plain")
        if pairs
        else remark(otherwise)
    )


def _moral(context: Context, model: BayesianNetwork) -> Piece:
    return section(
        "Moral edges",
        _pairs(list(marriages(model)), "None: parents that share a child are joined already."),
        aside=edge_toggle("Show", context.tab.view, "moral_edges", "switch"),
    )


def _cliques(context: Context, cliques: Sequence[Sequence[str]]) -> list[Piece]:
    """The largest first."""
    model, entries = context.model, list[Piece]()
    sizes = {tuple(clique): prod(model.shape(clique)) for clique in cliques}
    for clique in sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_LISTED]:
        key = compound_key("clique", model, clique)
        is_on = key in context.selection.keys
        label = [html.Span(", ".join(clique)), html.Small(counted(sizes[clique], "cell"))]
        entries.append(toggle(label, is_on, Select(() if is_on else (key,), reveal=not is_on), "entry"))
    return [
        *entries,
        remark(f"And {len(sizes) - len(entries):,} smaller or equal.") if len(sizes) > len(entries) else None,
    ]
