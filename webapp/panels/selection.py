"""What is selected, by name, and what can be done with several things at once."""

from dash import html

from pgm_engine.drawing.wording import factor_title
from pgm_engine.words import counted, listed
from webapp.commands.arranging import Align, Distribute
from webapp.commands.clipboard import Duplicate
from webapp.commands.connections import AddFactor, ConnectSelected, Delete, Reverse
from webapp.commands.nodes import Rename
from webapp.commands.tables import Define
from webapp.context import Context
from webapp.widgets import Content, Piece, button, icon_button, long_field, remark, row, section, text_field

_ARRANGEMENTS = {
    "align-left": ("Align left edges", Align("x", -1)),
    "align-center": ("Align centres in a column", Align("x", 0)),
    "align-right": ("Align right edges", Align("x", 1)),
    "align-top": ("Align top edges", Align("y", -1)),
    "align-middle": ("Align centres in a row", Align("y", 0)),
    "align-bottom": ("Align bottom edges", Align("y", 1)),
    "distribute-across": ("Distribute across", Distribute("x")),
    "distribute-down": ("Distribute down", Distribute("y")),
}


def render(context: Context) -> Content | None:
    selection = context.selection
    if not selection.keys:
        return None
    delete = icon_button("trash", "Delete", Delete())
    if variable := context.variable:
        name = text_field("Name", variable.name, Rename(variable.key, ""), look="bare quiet heading")
        return [row(name, delete, look="headline")]
    if not selection.is_single:
        return _several(context, delete)
    if selection.notes:
        (note,) = selection.notes
        return [section("Note", long_field("Text", note.text, Rename(note.key, "")), aside=delete)]
    if selection.cliques:
        return [
            row(html.H1("Clique"), look="headline"),
            section("Variables", remark(", ".join(selection.names))),
        ]
    if selection.factors:
        title = html.H1(factor_title(context.model, selection.factors[0]))
        return [row(title, None if context.is_directed else delete, look="headline")]
    reverse = icon_button("swap", "Reverse the arc", Reverse()) if context.is_directed else None
    ends = (" → " if context.is_directed else " – ").join(selection.names)
    return [row(html.H1(ends), reverse, delete, look="headline")]


def _several(context: Context, delete: Piece) -> Content:
    selection = context.selection
    kinds = {"node": selection.variables, "edge": selection.edges, "factor": selection.factors}
    kinds |= {"note": selection.notes, "clique": selection.cliques}
    title = listed([counted(len(parts), noun) for noun, parts in kinds.items() if parts])
    headline = row(html.H1(title), delete, look="headline")
    if len(selection.variables) + len(selection.notes) < 2:
        return [headline]
    if context.is_directed:
        join = button(
            "Make noisy-OR", Define("noisy-max"), look="outlined", title="Noisy-MAX for more states"
        )
    else:
        join = button(
            "Add a factor", AddFactor(), look="outlined", title="One factor over all selected nodes"
        )
    chain = button("Connect", ConnectSelected(), look="outlined", title="In a chain, in the order picked")
    arrange = [icon_button(icon, label, command) for icon, (label, command) in _ARRANGEMENTS.items()]
    return [
        headline,
        section("Arrange", row(*arrange, look="spread")),
        section("Edit", row(chain, join, button("Duplicate", Duplicate(), look="outlined"), look="even")),
    ]
