"""The pieces that the pages about data share."""

from dash import html

from webapp.commands.viewing import Choose
from webapp.studies.columns import PAGE_LENGTH
from webapp.widgets import Piece, button, icon_button, remark, row


def no_data() -> Piece:
    return html.Section(
        html.Div(
            [
                html.B("Drop a CSV, TSV or Excel file here"),
                remark("It needs a row for each case and a column for each variable. Cells may be empty."),
                button("Choose a file…", "openFile", "open", "outlined"),
            ],
            className="drop-hint",
        )
    )


def window(first: int, count: int) -> range:
    """The page of a long list that starts at `first`, or the first page if the list has become shorter."""
    start = first if 0 <= first < count else 0
    return range(start, min(start + PAGE_LENGTH, count))


def pager(field: str, shown: range, count: int, what: str) -> Piece:
    if len(shown) == count:
        return None
    return row(
        html.Small(f"{shown.start + 1:,}–{shown.stop:,} of {count:,}"),
        icon_button(
            "up",
            f"Earlier {what}",
            Choose(field, max(shown.start - PAGE_LENGTH, 0)),
            disabled=not shown.start,
        ),
        icon_button("down", f"Later {what}", Choose(field, shown.stop), disabled=shown.stop == count),
        look="pager",
    )
