"""The pieces that the pages about data share."""

from dash import html

from webapp.commands.viewing import Choose
from webapp.studies.columns import PAGE_LENGTH
from webapp.widgets import Piece, button, remark
from webapp.widgets.paging import paged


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


def window(field: str, first: int, count: int, noun: str) -> tuple[range, Piece]:
    """The page of a long list that has the entry `first`, which the study keeps in `field`."""
    return paged(
        count, first // PAGE_LENGTH, PAGE_LENGTH, noun, lambda page: Choose(field, page * PAGE_LENGTH)
    )
