"""Every way to change a document or a tab. Nothing here knows of Dash or of storage."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import msgspec

from pgm_engine import PgmError
from webapp.commands.state import Command, State

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

_BY_NAME = {command.__name__: command for command in Command.__subclasses__()}


def perform(state: State, message: dict[str, Any]) -> State:
    """Apply a command given as JSON. A refused one changes nothing, and leaves its reason as a notice."""
    state = state.showing(refused_cycle=())
    try:
        return _decoded(message).apply(state)
    except PgmError as error:
        return state.telling(str(error), "error")


def _decoded(message: dict[str, Any]) -> Command:
    kind = _BY_NAME.get(str(message.get("type")))
    if kind is None:
        raise PgmError("The server does not know that command. Reload the page.")
    try:
        return msgspec.convert(message, kind, strict=False)
    except msgspec.ValidationError as error:
        raise PgmError(f"That cannot be done: {error}.") from error
