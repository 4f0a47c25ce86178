"""How one variable looks: a card with a bar for each state, or a textbook circle."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pgm_engine.drawing.scene import Bars, Box, Mark, Marks, StateRows, Text
from pgm_engine.drawing.text import baseline, shortened, text_width, wrapped
from pgm_engine.drawing.theme import THEMES, Theme, ThemeName
from pgm_engine.drawing.view import NodeStyle
from pgm_engine.model import Table, Variable

TITLE_SIZE, TITLE_STEP, TITLE_WIDTH = 13, 16, 210
STATE_SIZE, STATE_WIDTH = 11.5, 130
ROW_HEIGHT, BAR_HEIGHT, BAR_WIDTH, NUMBER_WIDTH = 20, 10, 60, 42
PADDING, GAP, RADIUS = 10, 8, 8
CIRCLE_DIAMETER = 56
ROWS_PER_COLUMN = 25
MAX_ROWS = 100

_LARGEST_TITLE = 28
_NEARLY_NONE, _NEARLY_ALL = 1001, 1002
_PERCENTS = ("0%", *(f"{count / 10:.1f}%" for count in range(1, 1000)), "100%", "<0.1%", ">99.9%")
_FRACTIONS = (*(count / 1000 for count in range(1001)), 0, 1)
CACHED_CARDS = 30_000  # above the largest model, or every redraw would miss


@dataclass(frozen=True, eq=False)
class Card:
    """A variable's geometry, relative to its centre. A circle has no columns."""

    width: float
    height: float
    radius: float
    title: tuple[str, ...]
    header_height: float
    columns: tuple[StateRows, ...] = ()
    label_width: float = 0
    hidden_states: int = 0

    def bars(self, column: StateRows, fractions: tuple[float, ...], fill: str) -> Bars:
        x = column.x + PADDING + self.label_width + GAP
        width = column.x + column.width - PADDING - NUMBER_WIDTH - x
        return Bars(
            x, column.y + (ROW_HEIGHT - BAR_HEIGHT) / 2, width, BAR_HEIGHT, ROW_HEIGHT, fractions, fill
        )


def node_size(variable: Variable, style: NodeStyle = "bars") -> tuple[float, float]:
    shape = card(variable.title, tuple(variable.states), style)
    return shape.width, shape.height


@lru_cache(maxsize=CACHED_CARDS)
def card(title: str, states: tuple[str, ...], style: NodeStyle) -> Card:
    bold = style == "bars"
    lines = wrapped(title, TITLE_WIDTH if bold else 120, TITLE_SIZE, bold)
    title_width = max((text_width(line, TITLE_SIZE, bold) for line in lines), default=0)
    if style == "circles":
        width = max(CIRCLE_DIAMETER, _even(title_width + 14 + 12 * (len(lines) - 1)))
        return Card(width, CIRCLE_DIAMETER, CIRCLE_DIAMETER / 2, lines, CIRCLE_DIAMETER)
    shown = states[:MAX_ROWS]
    column_count = math.ceil(len(shown) / ROWS_PER_COLUMN)
    row_count = math.ceil(len(shown) / column_count)
    label_width = min(STATE_WIDTH, max(20, *(_even(text_width(state, STATE_SIZE)) for state in shown)))
    column_width = _even(
        max(label_width + GAP + BAR_WIDTH + NUMBER_WIDTH, title_width / column_count) + 2 * PADDING
    )
    header_height = 12 + TITLE_STEP * max(1, len(lines))
    hidden = len(states) - len(shown)
    width, height = column_width * column_count, header_height + ROW_HEIGHT * (row_count + bool(hidden)) + 10
    top = header_height + 4 - height / 2
    columns = tuple(
        StateRows(
            i * column_width - width / 2, top, column_width, ROW_HEIGHT, shown[first : first + row_count]
        )
        for i, first in enumerate(range(0, len(shown), row_count))
    )
    return Card(width, height, RADIUS, lines, header_height, columns, label_width, hidden)


def _even(length: float) -> int:
    return 2 * math.ceil(length / 2)


@lru_cache(maxsize=CACHED_CARDS)
def card_marks(
    title: str, states: tuple[str, ...], style: NodeStyle, color: str, observed: bool, theme_name: ThemeName
) -> Marks:
    """Everything but the bars. An observed variable is dark where a computed one is light."""
    shape, theme = card(title, states, style), THEMES[theme_name]
    x, y = -shape.width / 2, -shape.height / 2
    ground = theme.observed if observed else theme.tint(color, 0.22) if color else theme.card
    border = theme.observed if observed else color or (theme.border if shape.columns else theme.muted)
    ink = theme.card if observed else theme.ink
    middle = y + shape.header_height / 2 - TITLE_STEP * (len(shape.title) - 1) / 2
    title_y = baseline(middle, TITLE_SIZE)
    frame = Box(x, y, shape.width, shape.height, shape.radius, ground, border)
    if not shape.columns:
        return frame, Text(0, title_y, shape.title, TITLE_SIZE, ink, "center", step=TITLE_STEP)
    marks: list[Mark] = [frame]
    if ground != theme.card:
        body_height = shape.height - shape.header_height - 2
        marks.append(
            Box(x + 2, y + shape.header_height, shape.width - 4, body_height, RADIUS - 2, theme.card)
        )
    widest = TITLE_SIZE * (shape.width - 1.5 * PADDING) / max(1, text_width(title, TITLE_SIZE, bold=True))
    largest = min(_LARGEST_TITLE, int(widest)) if len(shape.title) == 1 else 0
    marks.append(Text(x + PADDING, title_y, shape.title, TITLE_SIZE, ink, "left", True, TITLE_STEP, largest))
    return (*marks, *_state_marks(shape, theme))


def _state_marks(shape: Card, theme: Theme) -> list[Mark]:
    marks: list[Mark] = []
    for column in shape.columns:
        labels = tuple(shortened(state, shape.label_width, STATE_SIZE) for state in column.states)
        y = baseline(column.y + ROW_HEIGHT / 2, STATE_SIZE)
        marks.append(Text(column.x + PADDING, y, labels, STATE_SIZE, theme.muted, step=ROW_HEIGHT))
        marks.append(shape.bars(column, (1,) * len(labels), theme.track))
    if shape.hidden_states:
        y = baseline(shape.height / 2 - 6 - ROW_HEIGHT / 2, STATE_SIZE)
        marks.append(Text(0, y, (f"and {shape.hidden_states:,} more",), STATE_SIZE, theme.muted, "center"))
    return marks


def rounded(probabilities: Table) -> list[int]:
    """In thousandths, as a card shows them. Only what is certain counts as 0 or as 1000."""
    thousandths = np.rint(probabilities * 1000).astype(int)
    thousandths[(thousandths == 0) & (probabilities > 0)] = _NEARLY_NONE
    thousandths[(thousandths == 1000) & (probabilities < 1 - 1e-15)] = _NEARLY_ALL
    return list(thousandths.tolist())


def percent(probability: float) -> str:
    """
    >>> [percent(p) for p in (0, 0.00004, 0.055, 0.99999, 1)]
    ['0%', '<0.1%', '5.5%', '>99.9%', '100%']
    """
    return _PERCENTS[rounded(np.array([probability]))[0]]


@lru_cache(maxsize=CACHED_CARDS)
def readout(shape: Card, thousandths: tuple[int, ...], bar: str, ink: str) -> Marks:
    """The bars and percentages of a card."""
    marks: list[Mark] = []
    first = 0
    for column in shape.columns:
        values = thousandths[first : first + len(column.states)]
        first += len(values)
        x, y = column.x + column.width - PADDING, baseline(column.y + ROW_HEIGHT / 2, STATE_SIZE)
        marks.append(shape.bars(column, tuple([_FRACTIONS[value] for value in values]), bar))
        marks.append(
            Text(
                x, y, tuple([_PERCENTS[value] for value in values]), STATE_SIZE, ink, "right", step=ROW_HEIGHT
            )
        )
    return tuple(marks)
