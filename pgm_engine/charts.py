"""Charts as plain data. The editor shows them with Plotly, and `drawing.chart_scene` turns them into figures.

A `color` names a field of `drawing.theme.Theme`. All text is plain, never markup.
"""

from collections.abc import Sequence
from dataclasses import dataclass

SERIES_COLORS = ("bar", "orange", "green", "pink", "sky", "yellow", "red", "gray")


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float]
    color: str = "bar"


@dataclass(frozen=True)
class BarChart:
    """A group of horizontal bars for each label, one from each series. Each runs from `base` to its value.

    The axis covers `span`, or else just the bars.
    """

    title: str
    labels: Sequence[str]
    series: Sequence[Series]
    base: float = 0
    span: tuple[float, float] | None = None
    caption: Sequence[str] = ()

    @property
    def extent(self) -> tuple[float, float]:
        return self.span or extent([self.base, *(value for each in self.series for value in each.values)])


@dataclass(frozen=True)
class Curve:
    """A line through the points, or only the points if `is_dotted`."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    color: str = "bar"
    is_dotted: bool = False


@dataclass(frozen=True)
class LineChart:
    title: str
    x_title: str
    y_title: str
    curves: Sequence[Curve]
    caption: Sequence[str] = ()


@dataclass(frozen=True)
class HeatMap:
    """`values` has a list for each row. The largest has the darkest shade, and 0 none."""

    title: str
    row_title: str
    column_title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]
    caption: Sequence[str] = ()
    is_shaded: bool = True

    @property
    def largest(self) -> float:
        return max(map(max, self.values)) or 1


Chart = BarChart | LineChart | HeatMap


def extent(values: Sequence[float]) -> tuple[float, float]:
    """The least and the largest, kept apart so that an axis can run between them."""
    low, high = min(values, default=0), max(values, default=0)
    return (low, high) if high - low > max(1e-12 * abs(high), 1e-300) else (low, low + (abs(low) or 1))


def number_text(value: float) -> str:
    """
    >>> [number_text(value) for value in (0.2936071, 0, 3e-7, -1234.5)]
    ['0.293607', '0', '3.00e-07', '-1234.5']
    """
    if not value or abs(value) >= 10:
        return f"{value + 0:.7g}"
    return f"{value:.6f}" if abs(value) >= 1e-4 else f"{value:.2e}"
