"""The shortcut sheet."""

from collections.abc import Mapping

from dash import html

from webapp.context import Context
from webapp.shortcuts import SHORTCUTS, TABLE_KEYS
from webapp.widgets import Content, Piece, row, section


def render(_: Context) -> Content:
    groups = {title: {each.label: each.hint for each in group} for title, group in SHORTCUTS.items()}
    groups["In a table"] = TABLE_KEYS
    return [html.Div([_group(title, keys) for title, keys in groups.items()], className="columns")]


def _group(title: str, keys: Mapping[str, str]) -> Piece:
    return section(
        title,
        *(
            row(html.Span(label, className="grow"), *map(html.Kbd, hint.split()))
            for label, hint in keys.items()
        ),
    )
