"""My models: open, rename, duplicate, delete and restore."""

import time

from dash import html

from pgm_engine.words import counted
from webapp.commands.nodes import DescribeModel
from webapp.context import Context
from webapp.storage.library import Listing
from webapp.widgets import Content, Piece, attributes, button, icon_button, remark, row, section, text_field
from webapp.workspace import Manage, NewModel

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}


def render(context: Context) -> Content:
    listings = context.library.listings()
    live = [_live(listing, context.model_id) for listing in listings if listing.deleted is None]
    deleted = [_deleted(listing) for listing in listings if listing.deleted is not None]
    return [
        row(
            button("New Bayesian network", NewModel(directed=True), "directed", "outlined"),
            button("New Markov network", NewModel(directed=False), "undirected", "outlined"),
            button("Open a file…", "openFile", "open", "outlined"),
            look="even",
        ),
        html.Div(live, className="listing"),
        section("Deleted", html.Div(deleted, className="listing")) if deleted else None,
    ]


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    past = (
        f"{counted(int(seconds // length), unit)} ago" for unit, length in _UNITS.items() if seconds >= length
    )
    return next(past, "just now")


def _live(listing: Listing, current: str) -> Piece:
    kind = "Bayesian" if listing.directed else "Markov"
    about = f"{kind} · {counted(listing.size, 'node')} · {_ago(listing.changed)}"
    return html.Div(
        [
            text_field("Name", listing.name, DescribeModel("name", ""), look="bare quiet"),
            html.Small(about),
            button("Open", Manage("open", listing.id), look="outlined small"),
            icon_button("copy", f"Duplicate {listing.name}", Manage("duplicate", listing.id)),
            icon_button("trash", f"Delete {listing.name}", Manage("delete", listing.id, current)),
        ],
        id=f"model-{listing.id}",
        className="row",
        **attributes(data_model=listing.id, aria_current=listing.id == current),
    )


def _deleted(listing: Listing) -> Piece:
    warning = attributes(data_confirm=f"Erase “{listing.name}” for good? This cannot be undone.")
    return row(
        remark(listing.name, look="plain"),
        html.Small(f"deleted {_ago(listing.deleted or 0)}"),
        button("Restore", Manage("restore", listing.id), look="outlined small"),
        icon_button("close", f"Erase {listing.name} for good", Manage("purge", listing.id), **warning),
    )
