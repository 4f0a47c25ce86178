"""Prior against posterior for the selected variables, as a Plotly bar chart."""

from html import escape
from typing import Any

from dash import dcc, html

from pgm_engine.drawing.text import FONT_STACK, shortened
from pgm_engine.drawing.theme import Theme
from webapp.context import Context
from webapp.widgets import Content, remark, section

_MOST_STATES = 100
_CONFIG: Any = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}


def render(context: Context) -> Content | None:
    results, names = context.results, context.selection.names
    if not names or results.prior is None:
        return None
    every = [(name, state) for name in names for state in context.model.variable(name).states]
    shown = every[:_MOST_STATES]
    series = {"Prior": (results.prior, context.theme.border)}
    if results.evidence and results.posterior is not None and not results.stale:
        series["Posterior"] = results.posterior, context.theme.bar
    labels = [state if len(names) == 1 else f"{name} = {state}" for name, state in shown]
    bars = [
        _bars(title, [marginals[name][state] for name, state in shown], labels, color)
        for title, (marginals, color) in series.items()
    ]
    figure = {"data": bars, "layout": _layout(labels, context.theme)}
    graph = dcc.Graph(id="chart", figure=figure, config=_CONFIG, style={"height": 52 + 34 * len(shown)})
    cut = remark(f"The first {len(shown)} of {len(every):,} states.") if len(every) > len(shown) else None
    aside = None if results.evidence else html.Span("no evidence yet")
    return [section("Prior and posterior", graph, cut, aside=aside)]


def _plain(text: str) -> str:
    """Plotly reads its labels as markup."""
    return escape(text, quote=False)


def _bars(title: str, values: list[float], labels: list[str], color: str) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "name": title,
        "x": values,
        "y": list(range(len(values))),
        "text": [f"{value:.6f}" if value >= 1e-4 or not value else f"{value:.2e}" for value in values],
        "hovertext": [_plain(label) for label in labels],
        "hoverinfo": "name+text",
        "textposition": "outside",
        "textfont": {"size": 11},
        "constraintext": "none",
        "marker": {"color": color},
    }


def _layout(labels: list[str], theme: Theme) -> dict[str, Any]:
    ticks = [_plain(shortened(label, 130, 12)) for label in labels]
    return {
        "font": {"family": FONT_STACK, "size": 12, "color": theme.muted},
        "paper_bgcolor": theme.card,
        "plot_bgcolor": theme.card,
        "margin": {"l": 8, "r": 0, "t": 26, "b": 22},
        "bargap": 0.22,
        "showlegend": True,
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "xaxis": {
            "range": [0, 1.3],  # with room for the numbers
            "tickvals": [0, 0.25, 0.5, 0.75, 1],
            "fixedrange": True,
            "gridcolor": theme.track,
            "zeroline": False,
        },
        "yaxis": {
            "tickvals": list(range(len(labels))),
            "ticktext": ticks,
            "range": [len(labels) - 0.5, -0.5],
            "ticklabelstandoff": 6,
            "fixedrange": True,
            "automargin": True,
        },
    }


def preload(context: Context) -> Content | None:
    """Plotly takes a while to load, so it loads once the canvas is usable and before it is needed."""
    return [html.Div(dcc.Graph(config=_CONFIG), hidden=True)] if context.is_idle else None
