"""A chart as a scene, which the figure writers draw like any other."""

import math
from collections.abc import Iterator
from itertools import pairwise

from pgm_engine.charts import BarChart, Chart, HeatMap, LineChart, extent, number_text
from pgm_engine.drawing.scene import Box, LegendEntry, Line, Mark, Node, Scene, Text
from pgm_engine.drawing.text import baseline, shortened, text_width
from pgm_engine.drawing.theme import THEMES, Theme, ThemeName

DARKEST_SHADE = 0.75
"""Of a heat map's largest cell: its number must stay legible."""

_WIDTH, _HEIGHT, _LABEL_WIDTH = 420, 260, 420
_SIZE, _SMALL = 12, 10.5
_BAR, _GROUP_GAP, _NUMBER_ROOM = 14, 10, 58
_CELL_HEIGHT, _CELL_WIDTHS = 26, (68, 160)


def chart_scene(chart: Chart, theme_name: ThemeName = "light") -> Scene:
    theme, keys = THEMES[theme_name], []
    match chart:
        case BarChart():
            marks = list(_bars(chart, theme))
            keys = [(series.name, series.color) for series in chart.series]
        case LineChart():
            marks = list(_lines(chart, theme))
            keys = [(curve.name, curve.color) for curve in chart.curves]
        case HeatMap():
            marks = list(_cells(chart, theme))
    title = Text(0, -16, (shortened(chart.title, 2 * _WIDTH, 14, True),), 14, theme.ink, bold=True)
    node = Node("note", chart.title, 0, 0, 0, 0, 0, (title, *marks))
    legend = tuple(
        LegendEntry(shortened(name, _WIDTH, _SIZE), (Box(-7, -6, 14, 12, 2, getattr(theme, color)),))
        for name, color in keys
        if len(keys) > 1
    )
    return Scene({"chart": node}, {}, {}, {}, (), None, legend, tuple(chart.caption), theme.card, theme.ink)


def ticks(low: float, high: float, most: int = 5) -> dict[float, str]:
    """Round numbers between two ends, with their texts.

    >>> list(ticks(0.26, 0.335).values())
    ['0.26', '0.28', '0.3', '0.32']
    """
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (unit * factor) <= most)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return {count * step: f"{count * step:.12g}" for count in counts}


def _share(value: float, ends: tuple[float, float]) -> float:
    return (value - ends[0]) / (ends[1] - ends[0])


def _x_axis(ends: tuple[float, float], left: float, bottom: float, theme: Theme) -> Iterator[Mark]:
    for value, text in ticks(*ends).items():
        x = left + _WIDTH * _share(value, ends)
        yield Line((x, 0), (x, bottom), theme.track, 1)
        yield Text(x, bottom + 16, (text,), _SMALL, theme.muted, "center")


def _bars(chart: BarChart, theme: Theme) -> Iterator[Mark]:
    ends, labels = chart.extent, [shortened(label, _LABEL_WIDTH, _SIZE) for label in chart.labels]
    labels_end = max((text_width(label, _SIZE) for label in labels), default=0)
    left = labels_end + 10 + _NUMBER_ROOM * (ends[0] < chart.base)
    step = _BAR * len(chart.series) + _GROUP_GAP
    base = left + _WIDTH * _share(chart.base, ends)
    yield from _x_axis(ends, left, step * len(labels), theme)
    for row, label in enumerate(labels):
        yield Text(labels_end, baseline(step * (row + 0.5), _SIZE), (label,), _SIZE, theme.ink, "right")
        for place, series in enumerate(chart.series):
            y, value = step * row + _GROUP_GAP / 2 + _BAR * place, series.values[row]
            tip = left + _WIDTH * _share(value, ends)
            yield Box(min(base, tip), y + 0.5, abs(tip - base), _BAR - 1, 0, getattr(theme, series.color))
            line, text = baseline(y + _BAR / 2, _SMALL), (number_text(value),)
            if tip < base:
                yield Text(tip - 4, line, text, _SMALL, theme.muted, "right")
            else:
                yield Text(tip + 4, line, text, _SMALL, theme.muted)
    yield Line((base, 0), (base, step * len(labels)), theme.edge, 1)


def _lines(chart: LineChart, theme: Theme) -> Iterator[Mark]:
    across = extent([x for curve in chart.curves for x in curve.x])
    up = extent([y for curve in chart.curves for y in curve.y])
    left, top = 10 + max(text_width(text, _SMALL) for text in ticks(*up).values()), 20
    bottom = top + _HEIGHT
    yield from _x_axis(across, left, bottom, theme)
    for value, text in ticks(*up).items():
        y = bottom - _HEIGHT * _share(value, up)
        yield Line((left, y), (left + _WIDTH, y), theme.track, 1)
        yield Text(left - 8, baseline(y, _SMALL), (text,), _SMALL, theme.muted, "right")
    yield Box(0, -2, left + _WIDTH + 1, top - 4, 0, theme.card)
    yield Text(0, 6, (shortened(chart.y_title, _WIDTH, _SIZE),), _SIZE, theme.muted)
    yield Text(
        left + _WIDTH / 2,
        bottom + 36,
        (shortened(chart.x_title, _WIDTH, _SIZE),),
        _SIZE,
        theme.muted,
        "center",
    )
    for curve in chart.curves:
        color = getattr(theme, curve.color)
        points = [
            (left + _WIDTH * _share(x, across), bottom - _HEIGHT * _share(y, up))
            for x, y in zip(curve.x, curve.y, strict=True)
        ]
        if curve.is_dotted:
            yield from (Box(x - 4.5, y - 4.5, 9, 9, 4.5, color) for x, y in points)
        else:
            yield from (Line(start, end, color, 2) for start, end in pairwise(points))


def _cells(chart: HeatMap, theme: Theme) -> Iterator[Mark]:
    labels = [shortened(label, _LABEL_WIDTH, _SIZE) for label in (chart.row_title, *chart.rows)]
    left, top, largest = 10 + max(text_width(label, _SIZE, True) for label in labels), 44, chart.largest
    widest = 10 + max(text_width(column, _SIZE) for column in chart.columns)
    width = min(max(widest, _CELL_WIDTHS[0]), _CELL_WIDTHS[1])
    yield Text(left, 12, (shortened(chart.column_title, _LABEL_WIDTH, _SIZE),), _SIZE, theme.ink, bold=True)
    for column, label in enumerate(chart.columns):
        text = (shortened(label, width - 8, _SIZE),)
        yield Text(left + width * (column + 0.5), top - 9, text, _SIZE, theme.ink, "center")
    for row, label in enumerate(labels, start=-1):
        y = baseline(top + _CELL_HEIGHT * (row + 0.5), _SIZE)
        yield Text(left - 10, y, (label,), _SIZE, theme.ink, "right", bold=row < 0)
    for row, values in enumerate(chart.values):
        for column, value in enumerate(values):
            x, y = left + width * column, top + _CELL_HEIGHT * row
            shade = theme.tint(theme.bar, DARKEST_SHADE * value / largest) if chart.is_shaded else theme.card
            yield Box(x, y, width, _CELL_HEIGHT, 0, shade, theme.track)
            line = baseline(y + _CELL_HEIGHT / 2, _SMALL)
            yield Text(x + width / 2, line, (number_text(value),), _SMALL, theme.ink, "center")
