"""How a table looks in a figure."""

from itertools import accumulate, islice

from msgspec.structs import replace

from pgm_engine.drawing.scene import Box, Line, Mark, Node, Text
from pgm_engine.drawing.sheets import Sheet, factor_sheet, short_number
from pgm_engine.drawing.text import baseline, shortened, text_width
from pgm_engine.drawing.theme import Theme
from pgm_engine.model import Factor, Network

MAX_ROWS, MAX_COLUMNS = 16, 6

_SIZE, _STEP, _PADDING, _GAP, _RADIUS = 10.5, 15, 8, 12, 3
_CELL_WIDTH, _TITLE_WIDTH, _DIGITS = 96, 200, 3


def table_card(model: Network, factor: Factor, theme: Theme) -> Node:
    """Its first MAX_ROWS rows, centred on the origin."""
    sheet = factor_sheet(model, factor, MAX_COLUMNS)
    columns = _columns(sheet)
    widths = [max(text_width(cell, _SIZE) for cell in column) + _GAP for column in columns]
    title = shortened(sheet.title, max(_TITLE_WIDTH, sum(widths) - _GAP), _SIZE, bold=True)
    cut = f"First {MAX_ROWS} of {len(sheet.values):,} rows" if len(sheet.values) > MAX_ROWS else ""
    inner = max(sum(widths) - _GAP, text_width(title, _SIZE, bold=True), text_width(cut, _SIZE))
    width, height = round(inner) + 2 * _PADDING, _STEP * (len(columns[0]) + 1 + bool(cut)) + 12
    left, top = _PADDING - width / 2, 4 - height / 2

    def row_y(row: int) -> float:
        return baseline(top + _STEP * (row + 0.5) + 4 * (row > 1), _SIZE)

    rule = top + 2 * _STEP + 1.5
    marks: list[Mark] = [
        Box(-width / 2, -height / 2, width, height, _RADIUS, theme.card, theme.border),
        Text(left, row_y(0), (title,), _SIZE, theme.ink, bold=True),
        Line((left, rule), (-left, rule), theme.border, 0.75),
        Text(left, row_y(len(columns[0]) + 1), (cut,) if cut else (), _SIZE, theme.muted),
    ]
    spare = inner + _GAP - sum(widths)
    for index, ((head, *cells), start) in enumerate(zip(columns, accumulate([left, *widths]), strict=False)):
        text = Text(start, row_y(1), (head,), _SIZE, theme.muted)
        if index >= len(sheet.labels):
            text = replace(text, x=start + spare + widths[index] - _GAP, align="right")
        ink = theme.ink if index >= len(sheet.labels) else theme.muted
        marks += [text, replace(text, y=row_y(2), lines=tuple(cells), color=ink, step=_STEP)]
    if sheet.labels:
        x = left + sum(widths[: len(sheet.labels)]) - _GAP / 2
        marks.append(
            Line((x, top + _STEP + 2), (x, top + _STEP * (len(columns[0]) + 1) + 2), theme.border, 0.75)
        )
    return Node("note", sheet.title, 0, 0, width, height, _RADIUS, tuple(marks))


def _columns(sheet: Sheet) -> list[list[str]]:
    """The text of each column, heading first."""
    rows = [
        [*labels, *(short_number(value, _DIGITS) for value in values)]
        for labels, values in islice(sheet.rows(), MAX_ROWS)
    ]
    columns = zip([*sheet.labels, *sheet.columns], *rows, strict=True)
    return [[shortened(cell, _CELL_WIDTH, _SIZE) for cell in column] for column in columns]
