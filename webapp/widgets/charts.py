"""The charts of `pgm_engine.charts`, shown with Plotly at the width of the side panel."""

from collections.abc import Sequence
from html import escape
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from pgm_engine.charts import BarChart, Chart, HeatMap, LineChart, number_text
from pgm_engine.drawing.chart_scene import DARKEST_SHADE, ticks
from pgm_engine.drawing.text import FONT_STACK, shortened, text_width
from pgm_engine.drawing.theme import Theme
from webapp.commands.state import Command
from webapp.widgets import attributes, button

CONFIG: Any = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}

_WIDTH, _LABEL_WIDTH, _NUMBER_WIDTH = 320, 120, 58
_BAR, _LINE, _AXIS = 14, 19, 22
_MOST_NUMBERED_COLUMNS = 4

_Json = dict[str, Any]


def graph(chart: Chart, theme: Theme, name: str, clicks: Sequence[Command] = ()) -> Component:
    """`name` is its id on the page. The title and the caption are for exports: the panel has its own.

    In a bar chart, a click on a label's row sends its command in `clicks`.
    """
    match chart:
        case BarChart():
            data, layout, height = _bar_chart(chart, theme)
        case LineChart():
            data, layout, height = _line_chart(chart, theme)
        case HeatMap():
            data, layout, height = _heat_map(chart, theme)
    axis = {"fixedrange": True, "automargin": True, "gridcolor": theme.track, "zeroline": False}
    layout = {
        "font": {"family": FONT_STACK, "size": 12, "color": theme.muted},
        "height": height,
        "paper_bgcolor": theme.card,
        "plot_bgcolor": theme.card,
        "hoverlabel": {"bgcolor": theme.card, "bordercolor": theme.border, "font": {"color": theme.ink}},
        "legend": {"orientation": "h", "x": 0, "xref": "container", "y": 1, "yref": "container"}
        | {"yanchor": "top", "itemclick": False, "itemdoubleclick": False},
        **layout,
        **{key: axis | layout[key] for key in ("xaxis", "yaxis")},
    }
    plot = dcc.Graph(
        id=name, figure={"data": data, "layout": layout}, config=CONFIG, style={"height": height}
    )
    if not (clicks and isinstance(chart, BarChart)):
        return plot
    # Buttons over the rows take clicks and keys alike, which Plotly's own events do not.
    pairs = zip(chart.labels, clicks, strict=True)
    rows = [button(None, command, title=label, **attributes(aria_label=label)) for label, command in pairs]
    inset = {"inset": f"{layout['margin']['t']}px -4px {_AXIS}px"}
    return html.Div([plot, html.Div(rows, className="chart-rows", style=inset)], className="clickable-chart")


def _plain(text: str, width: float = _WIDTH) -> str:
    """Plotly reads its labels as markup."""
    return escape(shortened(text, width, 12), quote=False)


def _legend_height(names: Sequence[str]) -> int:
    """Plotly sets a legend that needs several lines in columns of equal width."""
    widths = [min(text_width(name, 12), _WIDTH - 60) + 45 for name in names]
    columns = len(names) if sum(widths) < _WIDTH else _WIDTH // max(widths)
    return 8 + _LINE * int(-(-len(names) // max(columns, 1)))


def _bar_chart(chart: BarChart, theme: Theme) -> tuple[list[_Json], _Json, int]:
    """Labels too long to stand beside their bars go above them."""
    rows, bars = list(range(len(chart.labels))), _BAR * max(len(chart.series), 1)
    label_width = max((text_width(label, 12) for label in chart.labels), default=0)
    is_above = label_width > _LABEL_WIDTH
    step, (low, high) = bars + 10 + _LINE * is_above, chart.extent
    sides = 1 + (low < chart.base)
    room = (
        (high - low) * _NUMBER_WIDTH / (_WIDTH - sides * _NUMBER_WIDTH - (label_width + 12) * (not is_above))
    )
    has_legend = any(series.name for series in chart.series)
    top = _legend_height([series.name for series in chart.series]) if has_legend else 4
    marks, shift = ticks(low, high, 4), _LINE / 2 / step * is_above
    above = {"xref": "paper", "x": 0, "xanchor": "left", "yshift": (bars + _LINE) / 2, "showarrow": False}
    layout = {
        "margin": {"l": 0, "r": 0, "t": top, "b": _AXIS},
        "bargap": 1 - bars / step,
        "showlegend": has_legend,
        "annotations": [
            above | {"y": row, "text": _plain(label), "font": {"color": theme.ink}}
            for row, label in enumerate(chart.labels if is_above else ())
        ],
        "xaxis": {"range": [low - room * (sides - 1), high + room]}
        | {"tickvals": list(marks), "ticktext": list(marks.values()), "showgrid": not is_above},
        "yaxis": {
            "range": [len(rows) - 0.5 - shift, -0.5 - shift],
            "visible": not is_above,
            "showgrid": False,
        }
        | {"tickvals": rows, "ticktext": list(map(_plain, chart.labels)), "ticklabelstandoff": 6},
    }
    return _bar_traces(chart, theme), layout, top + _AXIS + step * len(rows)


def _bar_traces(chart: BarChart, theme: Theme) -> list[_Json]:
    return [
        {
            "type": "bar",
            "orientation": "h",
            "name": _plain(series.name, _WIDTH - 60),
            "base": chart.base,
            "x": [value - chart.base for value in series.values],
            "y": list(range(len(chart.labels))),
            "text": list(map(number_text, series.values)),
            "hovertext": list(map(_plain, chart.labels)),
            "hoverinfo": "name+text",
            "textposition": "outside",
            "textfont": {"size": 11},
            "constraintext": "none",
            "cliponaxis": False,
            "marker": {"color": getattr(theme, series.color)},
        }
        for series in chart.series
    ]


def _line_chart(chart: LineChart, theme: Theme) -> tuple[list[_Json], _Json, int]:
    data = [
        {
            "type": "scatter",
            "mode": "markers" if curve.is_dotted else "lines",
            "name": _plain(curve.name, _WIDTH - 60),
            "x": list(curve.x),
            "y": list(curve.y),
            "hoverinfo": "x+y",
            "line": {"color": getattr(theme, curve.color), "width": 2},
            "marker": {"color": getattr(theme, curve.color), "size": 9},
        }
        for curve in chart.curves
    ]
    top = _legend_height([curve.name for curve in chart.curves]) if len(data) > 1 else 6
    layout = {
        "margin": {"l": 8, "r": 8, "t": top, "b": 22},
        "showlegend": len(data) > 1,
        "xaxis": {"title": {"text": _plain(chart.x_title, 260), "font": {"size": 12}, "standoff": 6}},
        "yaxis": {"title": {"text": _plain(chart.y_title, 160), "font": {"size": 12}, "standoff": 6}},
    }
    return data, layout, top + 200


def _heat_map(chart: HeatMap, theme: Theme) -> tuple[list[_Json], _Json, int]:
    is_crowded = len(chart.columns) > _MOST_NUMBERED_COLUMNS
    trace = {
        "type": "heatmap",
        "z": [list(values) for values in chart.values],
        "zmin": 0,
        "zmax": chart.largest,
        "colorscale": [[0, theme.tint(theme.bar, 0.04)], [1, theme.tint(theme.bar, DARKEST_SHADE)]],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "text": [[f"{value:.3f}" for value in values] for values in chart.values],
        "texttemplate": "%{text}" * (not is_crowded),
        "textfont": {"size": 11, "color": theme.ink},
        "hovertext": [
            [
                f"{_plain(row)}<br>{_plain(c)}<br>{number_text(v)}"
                for c, v in zip(chart.columns, values, strict=True)
            ]
            for row, values in zip(chart.rows, chart.values, strict=True)
        ],
        "hoverinfo": "text",
    }

    def axis(title: str, labels: Sequence[str]) -> _Json:
        return {
            "title": {"text": _plain(title, 220), "font": {"size": 12, "color": theme.ink}, "standoff": 12},
            "tickvals": list(range(len(labels))),
            "ticktext": [_plain(label, 100) for label in labels],
            "ticks": "",
            "ticklabelstandoff": 4,
            "showgrid": False,
        }

    layout = {
        "margin": {"l": 8, "r": 0, "t": 8, "b": 4},
        "xaxis": axis(chart.column_title, chart.columns) | {"side": "top", "tickangle": -90 * is_crowded},
        "yaxis": axis(chart.row_title, chart.rows) | {"autorange": "reversed"},
    }
    return [trace], layout, 50 + 60 * is_crowded + max(110, 22 * len(chart.rows))
