"""Over the canvas: the weight of the evidence, and any reason not to trust the bars."""

from dash import html

from pgm_engine.drawing.wording import caveats, weight_text
from pgm_engine.words import counted
from webapp.commands.evidence import Retract
from webapp.commands.viewing import ShowPage
from webapp.context import Context
from webapp.solver import is_compiled
from webapp.widgets import Content, Piece, button


def render(context: Context) -> Content:
    answer, findings = context.answer, len(context.document.findings)
    pill: list[Piece] = [
        html.Span(_weight(context), id="weight", role="status", className="" if answer.has_bars else "busy")
    ]
    if findings:
        pill.append(button(f"Clear {counted(findings, 'finding')}", Retract(), look="link"))
    if answer.clash and context.tab.page != "evidence":
        pill.append(button("Why?", ShowPage("evidence"), look="link"))
    warnings = [html.P(text, className="banner") for text in caveats(context.model, context.results)]
    problems = [html.P(answer.problem, className="banner error", role="alert")] if answer.problem else []
    is_idle = not context.model.variables and is_compiled()
    return [None if is_idle else html.Div(pill, className="pill"), *problems, *warnings]


def _weight(context: Context) -> str:
    answer = context.answer
    if answer.problem:
        return "P(evidence) = 0" if answer.clash else "No marginals"
    if answer.has_bars:
        return weight_text(context.model, context.results)
    if not is_compiled():
        return "Compiling the engine. You can draw meanwhile."
    return "Computing…" if answer.progress is None else f"Computing… {answer.progress:.0%}"
