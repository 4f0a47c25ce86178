"""A link that gives each visitor their own copy of the model."""

from dash import html

from webapp.context import Context
from webapp.storage.shares import share_of
from webapp.widgets import Content, button, remark, row
from webapp.workspace import Manage

_ABOUT = (
    "Whoever opens the link gets their own copy of this model, as it was when you shared it. "
    "They cannot see or change yours, and they get no data file. They must be able to reach this server."
)


def render(context: Context) -> Content:
    share, create = share_of(context.library, context.model_id), Manage("share", context.model_id)
    if share is None:
        return [remark(_ABOUT), row(button("Create a link", create, "link", "primary"))]
    link = html.Code(f"{context.origin}/s/{share.token}", id="share-link", className="grow")
    update = button("Share the current version", create, look="outlined")
    return [
        remark(_ABOUT),
        row(link, button("Copy", "copyLink", "copy", "primary")),
        None
        if share.is_current
        else remark("You have changed the model since. The link gives the older version."),
        row(
            None if share.is_current else update,
            button("Revoke the link", Manage("revoke", context.model_id), look="outlined"),
        ),
    ]
