"""The most probable explanation: its probability, and its states with the unusual ones first."""

from dash import html

from pgm_engine.analysis.explanation import BestExplanation
from pgm_engine.drawing.cards import percent
from pgm_engine.drawing.wording import power_of_ten
from webapp.commands.viewing import Select
from webapp.context import Context
from webapp.studies.explanation import unusual
from webapp.widgets import Content, Piece, button, remark, section
from webapp.widgets.analysis import downloads

_MOST_LISTED = 30


def render(context: Context) -> Content | None:
    if (result := context.sight.outcome.result) is None:
        return None
    remarkable = unusual(context.answer, result)
    names = sorted(result.assignment, key=result.alone.__getitem__)
    given = ", given the evidence" * bool(result.evidence)
    return [
        html.Section(
            [
                html.P(
                    power_of_ten(result.log10_probability), id="explanation-probability", className="figure"
                ),
                remark(
                    f"The probability that all these states hold at once{given}. No other set is likelier."
                ),
                downloads("explanation", of_canvas=True),
            ]
        ),
        _states(context, result, "Not in their usual state", [name for name in names if name in remarkable]),
        _states(context, result, "In their usual state", [name for name in names if name not in remarkable]),
    ]


def _states(context: Context, result: BestExplanation, title: str, names: list[str]) -> Piece:
    rows = [
        button(
            [f"{name} = {result.assignment[name]}", html.Small(percent(result.alone[name]))],
            Select((context.model.variable(name).key,), reveal=True),
            look="entry",
        )
        for name in names[:_MOST_LISTED]
    ]
    more = remark(f"And {len(names) - len(rows):,} more.") if len(names) > len(rows) else None
    return section(title, *rows, more, aside=html.Span("on its own")) if rows else None
