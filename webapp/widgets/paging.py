"""Showing a long list a page at a time."""

from collections.abc import Callable

from dash import html

from webapp.commands.viewing import Choose
from webapp.widgets import Piece, icon_button, row


def paged(
    count: int, page: int, length: int, noun: str, turn: Callable[[int], Choose]
) -> tuple[range, Piece]:
    """The entries of a page, or of the last if the list has become shorter, and the controls that turn it."""
    last = max(0, count - 1) // length
    page = max(0, min(page, last))
    shown = range(page * length, min(count, (page + 1) * length))
    controls = row(
        html.Small(f"{shown.start + 1:,}–{shown.stop:,} of {count:,}"),
        icon_button("back", f"Earlier {noun}s", turn(page - 1), disabled=not page),
        icon_button("next", f"Later {noun}s", turn(page + 1), disabled=page == last),
        look="pager",
    )
    return shown, controls if last else None
