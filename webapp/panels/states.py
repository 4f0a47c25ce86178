"""The selected variable's states: observe, rename, reorder, remove and add."""

from dash import html

from pgm_engine import Variable
from webapp.commands.evidence import EditFinding, Observe
from webapp.commands.states import AddState, MoveState, RemoveState, RenameState
from webapp.context import Context
from webapp.widgets import (
    Content,
    Piece,
    attributes,
    button,
    icon_button,
    remark,
    row,
    section,
    text_field,
    toggle,
)

_MOST_STATES = 200


def render(context: Context) -> Content | None:
    if (variable := context.variable) is None:
        return None
    count, observed = len(variable.states), context.document.findings.get(variable.key)
    rows = [_state(variable, index, observed) for index in range(min(count, _MOST_STATES))]
    more = remark(f"And {count - len(rows):,} more.") if count > len(rows) else None
    add = text_field("Add a state", "", AddState(variable.key), "Add a state…", "bare quiet adding")
    evidence = button("Other evidence…", EditFinding(variable.key), look="link")
    return [section("States", html.Div(rows, className="states"), more, add, aside=evidence)]


def _state(variable: Variable, index: int, observed: object) -> Piece:
    key, state, last = variable.key, variable.states[index], len(variable.states) - 1
    label = f"Observe {state}"
    return row(
        toggle(
            None, state == observed, Observe(key, state), "radio", title=label, **attributes(aria_label=label)
        ),
        text_field(f"State {index + 1}", state, RenameState(key, state, ""), look="bare quiet"),
        icon_button("up", f"Move {state} up", MoveState(key, state, -1), disabled=index == 0),
        icon_button("down", f"Move {state} down", MoveState(key, state, 1), disabled=index == last),
        icon_button("close", f"Remove {state}", RemoveState(key, state), disabled=last == 0),
        look="item",
    )
