"""How the selection ties in: parents or factors, and the Markov blanket."""

from collections.abc import Sequence

from dash import html

from pgm_engine import BayesianNetwork, Variable, markov_blanket
from pgm_engine.drawing.highlight import blanket_roles
from pgm_engine.drawing.keys import compound_key
from pgm_engine.drawing.wording import factor_title
from pgm_engine.model.edits.edges import covering
from pgm_engine.words import counted
from webapp.commands.connections import AddFactor, ConnectNamed, Delete, MoveParent, Reverse
from webapp.commands.viewing import Select
from webapp.context import Context
from webapp.widgets import Content, Piece, button, icon_button, remark, row, section, text_field, toggle

_MOST_LISTED = 40


def render(context: Context) -> Content | None:
    model, variable = context.model, context.variable
    if isinstance(model, BayesianNetwork):
        return [_parents(model, variable), _blanket(context, variable)] if variable else None
    if variable:
        return [_factors(context), _blanket(context, variable)]
    return [_factors(context)] if context.table else None


def _connect_field(label: str) -> Piece:
    return text_field(
        label, "", ConnectNamed(""), f"{label} by name…", "bare quiet adding", list="node-names"
    )


def _parents(model: BayesianNetwork, child: Variable) -> Piece:
    parents, rows = model.parents(child.name), []
    for index, name in enumerate(parents):
        key, arc = model.variable(name).key, compound_key("edge", model, (name, child.name))
        rows.append(
            row(
                button(name, Select((key,), reveal=True), look="entry"),
                icon_button("swap", f"Reverse the arc from {name}", Reverse(arc)),
                icon_button("up", f"Move {name} up", MoveParent(child.key, key, -1), disabled=index == 0),
                icon_button(
                    "down", f"Move {name} down", MoveParent(child.key, key, 1), disabled=name == parents[-1]
                ),
                icon_button("close", f"Remove the arc from {name}", Delete((arc,))),
                look="item",
            )
        )
    return section("Parents", *rows, _connect_field("Add parents"))


def _factors(context: Context) -> Piece:
    model, names = context.model, context.selection.names
    factors = covering(model, names)
    rows = [
        row(
            toggle(
                title := factor_title(model, factor), factor is context.table, Select((factor.key,)), "entry"
            ),
            icon_button("close", f"Delete {title}", Delete((factor.key,))),
            look="item",
        )
        for factor in factors[:_MOST_LISTED]
    ]
    add = button(f"Add φ({', '.join(names)})", AddFactor(), look="link") if names else None
    neighbour = _connect_field("Add neighbours") if context.variable else None
    more = (
        remark(f"And {counted(len(factors) - len(rows), 'more factor')}.")
        if len(factors) > len(rows)
        else None
    )
    return section("Factors", *rows, more, neighbour, aside=add)


def _blanket(context: Context, variable: Variable) -> Piece:
    groups = [
        row(html.Span(role.plural, className="term"), _chips(context, names, role.hue), look="top")
        for role, names in blanket_roles(markov_blanket(context.model, variable.name))
    ]
    about = (
        "Given these, it is independent of every other node."
        if groups
        else "Empty: it depends on no other node."
    )
    return section("Markov blanket", *groups, remark(about))


def _chips(context: Context, names: Sequence[str], hue: str) -> Piece:
    keys = {name: context.model.variable(name).key for name in names[:_MOST_LISTED]}
    chips = [button(name, Select((key,), reveal=True), look="chip") for name, key in keys.items()]
    more = f"and {len(names) - len(keys):,} more" if len(names) > len(keys) else None
    return html.Div([*chips, more], className="chips", style={"--hue": f"var(--{hue})"})
