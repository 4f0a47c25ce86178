"""The unobserved variables, ranked by what they would tell about the target."""

from dash import html

from pgm_engine.analysis.observing import Ranking
from pgm_engine.words import counted
from webapp.commands.evidence import EditFinding
from webapp.context import Context
from webapp.widgets import Content, remark, section
from webapp.widgets.analysis import downloads, target_picker
from webapp.widgets.charts import graph

_MOST_SHOWN = 20


def render(context: Context) -> Content:
    result: Ranking | None = context.sight.outcome.result
    picker = html.Section(
        target_picker(
            context, "Choose what you want to know. Every other node is ranked by what it would tell."
        )
    )
    if result is None:
        return [picker]
    telling = sum(bits > 0 for bits in result.values())
    if not telling:
        return [picker, html.Section(remark(f"No other node can tell anything more about {result.target}."))]
    chart = result.chart(min(telling, _MOST_SHOWN))
    clicks = [EditFinding(context.model.variable(name).key) for name in chart.labels]
    rest = len(result) - len(chart.labels)
    amount = "less" if telling > _MOST_SHOWN else "nothing"
    others = f"Not shown: {counted(rest, 'node')} that would tell {amount}."
    return [
        picker,
        section(
            "Bits of information",
            remark(
                f"{result.entropy:.3g} bits would settle {result.target}. Click a bar to enter what you find."
            ),
            graph(chart, context.theme, "ranking", clicks),
            remark(others) if rest else None,
            downloads("ranking"),
        ),
    ]
