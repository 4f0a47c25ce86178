"""The one callback that keeps the panels in step with the model. It runs after the canvas is painted."""

import hashlib
from typing import Any

import msgspec
from dash import Dash, Input, Output, State, html, no_update
from dash.exceptions import PreventUpdate
from msgspec import Struct

from pgm_engine import PgmError
from webapp.access import current_library, is_owner
from webapp.context import Context
from webapp.desk import Desk
from webapp.panels import PANELS, Panel
from webapp.tab import Tab


class Shown(Struct, frozen=True):
    """`turn` is echoed, so that the page knows when its panels are up to date.

    `resets` counts the refused entries in fields: each makes the fields show the model's text again.
    """

    turn: int
    model: str
    author: str
    tab: Tab
    origin: str = ""
    resets: int = 0
    is_idle: bool = False


def register(app: Dash, desk: Desk) -> None:
    outputs = [Output(f"panel-{panel.name}", prop) for panel in PANELS for prop in ("children", "hidden")]

    @app.callback(
        *outputs,
        Output("digests", "data"),
        Output("rendered", "value"),
        Input("shown", "data"),
        State("digests", "data"),
        prevent_initial_call=True,
    )
    def refresh(data: object, digests: dict[str, str]) -> list[Any]:
        try:
            shown = msgspec.convert(data, Shown)
            context = _context(desk, shown)
        except (PgmError, msgspec.ValidationError) as error:
            raise PreventUpdate from error  # The outbox meets the same fault, and shows it.
        updates = [_update(panel, context, shown.resets, digests) for panel in PANELS]
        return [*(prop for update in updates for prop in update), digests, str(shown.turn)]


def _context(desk: Desk, shown: Shown) -> Context:
    library = current_library()
    model = desk.open(library, shown.model)
    sight = model.sight(shown.author, shown.tab)
    return Context(library, model.id, model.history, sight, shown.origin, is_owner(), shown.is_idle)


def _update(panel: Panel, context: Context, resets: int, digests: dict[str, str]) -> tuple[Any, Any]:
    """The slot's children and whether it is hidden. What the page has already is not sent again."""
    tab = context.tab
    content = panel.content(context)
    if content is None:
        was_shown = digests.pop(panel.name, None) is not None
        return None if was_shown and not panel.stays else no_update, True if was_shown else no_update
    # A new id makes Dash mount the fields afresh, so that none keeps text that was meant for another subject.
    subject = _digest([context.model_id, resets, tab.selection if panel.place == "inspect" else ()])
    children = html.Div(list(content), id=f"{panel.name}-{'content' if panel.stays else subject}")
    before, digests[panel.name] = digests.get(panel.name), _digest(children)
    return no_update if before == digests[panel.name] else children, no_update if before else False


def _digest(value: object) -> str:
    data = msgspec.json.encode(value, enc_hook=lambda component: component.to_plotly_json())
    return hashlib.blake2b(data, digest_size=6).hexdigest()
