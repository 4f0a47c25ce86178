"""Prior against posterior for the selected variables, as a Plotly bar chart."""

from dash import dcc, html

from pgm_engine.charts import BarChart, Series
from webapp.context import Context
from webapp.widgets import Content, remark, section
from webapp.widgets.charts import CONFIG, graph

_MOST_STATES, _MOST_OF_SEVERAL = 100, 30


def render(context: Context) -> Content | None:
    results, names = context.results, context.selection.names
    if not names or results.prior is None:
        return None
    every = [(name, state) for name in names for state in context.model.variable(name).states]
    shown = every[: _MOST_STATES if len(names) == 1 else _MOST_OF_SEVERAL]
    sources = {"Prior": (results.prior, "border")}
    if results.evidence and results.posterior is not None and not results.stale:
        sources["Posterior"] = results.posterior, "bar"
    labels = [state if len(names) == 1 else f"{name} = {state}" for name, state in shown]
    series = [
        Series(title, [marginals[name][state] for name, state in shown], color)
        for title, (marginals, color) in sources.items()
    ]
    chart = BarChart("Prior and posterior", labels, series, span=(0, 1))
    cut = remark(f"The first {len(shown)} of {len(every):,} states.") if len(every) > len(shown) else None
    aside = None if results.evidence else html.Span("no evidence yet")
    return [section(chart.title, graph(chart, context.theme, "chart"), cut, aside=aside)]


def preload(context: Context) -> Content | None:
    """Plotly takes a while to load, so it loads once the canvas is usable and before it is needed."""
    return [html.Div(dcc.Graph(config=CONFIG), hidden=True)] if context.is_idle else None
