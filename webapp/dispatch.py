"""The only place where a model changes: numbered commands go in, and what to repaint comes out."""

import logging
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, Struct

from pgm_engine import BayesianNetwork, Factor, Variable
from pgm_engine.drawing.wording import factor_title
from pgm_engine.words import listed
from webapp.commands import perform
from webapp.commands.state import Notice, State
from webapp.desk import Desk, OpenModel
from webapp.document import Document
from webapp.screens import SceneChange
from webapp.sight import Sight
from webapp.storage.library import Library, Receipt
from webapp.storage.parts import Difference, difference
from webapp.tab import Tab

_POLL_SECONDS = 0.04
_COMMAND_SECONDS = 0.2

_log = logging.getLogger(__name__)

Count = Annotated[int, Meta(ge=0, le=2**53)]


class Numbered(Struct, frozen=True):
    """`seen` is the revision that the tab showed when the user gave the command."""

    number: Count
    seen: Count
    command: dict[str, Any]


class Request(Struct, frozen=True):
    """`author` names the tab, and `stamp` the scene it has. With no commands, it only asks what is new."""

    model: str
    author: Annotated[str, Meta(max_length=64)]
    tab: Tab = Tab()
    stamp: str = ""
    commands: tuple[Numbered, ...] = ()


class Reply(Struct, frozen=True):
    """Each command of the request is stored, or was `refused`. While `is_pending`, more is to come."""

    revision: int
    tab: Tab
    scene: SceneChange | None
    is_pending: bool
    name: str
    is_directed: bool
    refused: tuple[int, ...]
    notices: tuple[Notice, ...]
    reveal: str


def dispatch(desk: Desk, library: Library, request: Request) -> Reply:
    """If storing fails this raises, nothing has changed, and the tab sends the same commands again."""
    model = desk.open(library, request.model)
    with model.lock:
        state, refused = _applied(model, library, request)
        revision = model.revision
    try:
        sight, scene = _looked(model, request, state.tab)
    except Exception as error:  # The tab keeps its view, and would meet the same fault even after a reload.
        _log.exception("A view failed")
        state = replace(state, tab=Tab()).telling(f"That view could not be shown: {error!r}", "error")
        sight, scene = _looked(model, request, state.tab)
    desk.tidy(model)
    return Reply(
        revision,
        state.tab,
        scene,
        not sight.is_complete,
        state.model.name,
        isinstance(state.model, BayesianNetwork),
        refused,
        state.notices,
        state.reveal,
    )


def _looked(model: OpenModel, request: Request, tab: Tab) -> tuple[Sight, SceneChange | None]:
    if request.commands:
        patience = _COMMAND_SECONDS if model.solver.is_quick else 0
        sight = model.sight(request.author, tab, patience, is_enough_with_bars=True)
    else:
        sight = model.sight(request.author, tab, _POLL_SECONDS)
    return sight, model.screens.change(request.author, request.stamp, sight)


def _applied(model: OpenModel, library: Library, request: Request) -> tuple[State, tuple[int, ...]]:
    """Apply the commands that have not landed yet, and store their effect in one transaction."""
    receipt = library.receipt(model.id, request.author) if request.commands else None
    fresh = [numbered for numbered in request.commands if not receipt or numbered.number > receipt.number]
    tab = receipt.tab if receipt and len(fresh) < len(request.commands) else request.tab
    read_result = partial(model.jobs.result, request.author)
    state, refused = (
        State(model.history, tab, request.author, library.clipboard, read_result, model.upload),
        [],
    )
    for numbered in fresh:
        told = len(state.notices)
        state = _performed(state, numbered.command)
        if any(notice.level == "error" for notice in state.notices[told:]):
            refused.append(numbered.number)
    if state.copied is not None:
        library.set_clipboard(state.copied)
    if state.history is not model.history:
        change = difference(model.history.present.document, state.document)
        state = _telling_overlap(state, library, model, change, since=fresh[0].seen)
        receipt = Receipt(request.author, fresh[-1].number, state.tab)
        library.save(model.id, model.revision, state.document, change, receipt)
        model.history, model.revision = state.history, model.revision + 1
    return state, tuple(refused)


def _performed(state: State, command: dict[str, Any]) -> State:
    """Even a fault of ours must refuse only its own command, or the tab would resend it for ever."""
    try:
        return perform(state, command)
    except Exception as error:
        _log.exception("The command %s failed", command.get("type"))
        return state.telling(f"That failed, and changed nothing: {error!r}", "error")


def _telling_overlap(
    state: State, library: Library, model: OpenModel, change: Difference, since: int
) -> State:
    """Say so if the change lies on top of one from another tab that this tab had not shown yet."""
    if since >= model.revision:
        return state
    theirs = library.changed_by_others(model.id, since, state.author) - {"order"}
    titles = [
        _title(model.history.present.document, key)
        for key in (*change.written, *change.removed)
        if key in theirs
    ]
    if not titles:
        return state
    return state.telling(
        f"Another tab had just changed {listed(titles, 3)}. Your edit was applied on top of that one: "
        "undo it to see theirs."
    )


def _title(document: Document, key: str) -> str:
    match part := document.parts.get(key):
        case Variable():
            return part.name
        case Factor():
            return factor_title(document.model, part)
    others = {
        "about": "the model's name or description",
        "findings": "the evidence",
        "data": "the data",
        "data choices": "the columns or the locks",
        "scenarios": "a scenario",
    }
    return others.get(key, "a note")
