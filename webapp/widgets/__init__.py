"""The few controls that panels are made of.

A control carries what it does as data, and the browser sends that on: a command to the outbox, a workspace
action or a download to the server, or the name of a gesture. So no control needs a callback of its own.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from dash import dcc, html
from dash.development.base_component import Component

from webapp.commands.state import Command
from webapp.exports import Download
from webapp.workspace import Action

Deed = Command | Action | Download | str
Piece = Component | str | None
Content = Sequence[Piece]


def attributes(**named: object) -> dict[str, Any]:
    """`aria_label="x"` becomes `aria-label`, and a record becomes JSON. None is left out."""
    return {
        name.replace("_", "-"): value if isinstance(value, str) else msgspec.json.encode(value).decode()
        for name, value in named.items()
        if value is not None
    }


def does(deed: Deed) -> dict[str, Any]:
    kinds: dict[str, Any] = {"gesture": str, "command": Command, "download": Download, "action": Action}
    kind = next(name for name, types in kinds.items() if isinstance(deed, types))
    return attributes(**{f"data_{kind}": deed})


def _with_icon(icon: str) -> dict[str, Any]:
    return {"style": {"--icon": f"url(/assets/icons/{icon}.svg)"}, "data-icon": icon} if icon else {}


def button(label: Any, deed: Deed, icon: str = "", look: str = "", **more: Any) -> Component:
    return html.Button(label, type="button", className=look or None, **does(deed), **_with_icon(icon), **more)


def icon_button(icon: str, label: str, deed: Deed, **more: Any) -> Component:
    return button(None, deed, icon, "icon", title=label, **attributes(aria_label=label), **more)


def toggle(label: Any, is_on: bool, deed: Deed, look: str = "toggle", **more: Any) -> Component:
    return button(label, deed, look=look, **attributes(aria_pressed=is_on), **more)


def text_field(
    label: str, value: str, command: Command | None, placeholder: str = "", look: str = "bare", **more: Any
) -> Component:
    """On Enter or on leaving it, its text goes out as the command's `value`. "bare" hides the label."""
    field = dcc.Input(value=value, debounce=True, placeholder=placeholder, spellCheck=False, **more)
    return html.Label(
        [html.Span(label), field], className=f"field {look}", **(does(command) if command else {})
    )


def long_field(
    label: str, value: str, command: Command, placeholder: str = "", look: str = "bare"
) -> Component:
    field = dcc.Textarea(value=value, placeholder=placeholder, rows=2)
    return html.Label([html.Span(label), field], className=f"field {look}", **does(command))


def choice(
    label: str, options: Mapping[Any, str], chosen: object, deed: Command | str, look: str = "", **more: Any
) -> Component:
    """A drop-down that sends a command with its `value`, or that is a form's field of this name."""
    items = [html.Option(text, value=str(value), selected=value == chosen) for value, text in options.items()]
    field = html.Select(items, **({"name": deed} if isinstance(deed, str) else does(deed)), **more)
    return html.Label([html.Span(label), field], className=f"field {look}")


def menu(label: str, icon: str, items: Content, look: str = "") -> Component:
    summary = html.Summary(html.Span(label), title=label, **_with_icon(icon))
    return html.Details([summary, html.Div(list(items), className="menu")], className=f"dropdown {look}")


def section(title: str, *content: Any, aside: Any = None) -> Component:
    return html.Section([html.Header([html.H2(title), aside]), *content])


def row(*content: Any, look: str = "") -> Component:
    return html.Div(list(content), className=f"row {look}")


def remark(*content: Any, look: str = "") -> Component:
    return html.P(list(content), className=f"remark {look}")


def data_table(header: Sequence[str], rows: Sequence[Sequence[Piece]], labels: int = 1) -> Component:
    """A small table to read. The first `labels` columns are text, and the others numbers.

    Dash takes about half a millisecond to show each cell, so keep it to a few hundred.
    """

    def line(cell: type[html.Th | html.Td], values: Sequence[Piece]) -> Component:
        return html.Tr(
            [cell(value, className="text" if at < labels else None) for at, value in enumerate(values)]
        )

    table = html.Table(
        [html.Thead(line(html.Th, header)), html.Tbody([line(html.Td, each) for each in rows])]
    )
    return html.Div(table, className="data-table", tabIndex=0)
