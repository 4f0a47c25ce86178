"""The dialog for one variable's finding: every kind side by side, and what it does to the bars."""

from typing import Literal

from dash import html

from pgm_engine import Do, Held, Likelihood, RuledOut, Variable
from pgm_engine.drawing.cards import percent
from pgm_engine.model.findings import Finding, finding_text
from webapp.commands.evidence import Intervene, Observe, Retract, RuleOut, Weigh, edited_variable
from webapp.commands.state import Command
from webapp.context import Context
from webapp.widgets import Content, Piece, attributes, button, remark, row, text_field, toggle

_MOST_STATES = 100
_DIFFERENCE = (
    (
        "A likelihood",
        "says how well each state fits what you saw. It is weighed with the model and the other findings, "
        "so 0.8 against 0.2 seldom ends at 80%. Use it for an unreliable test or report.",
    ),
    (
        "Holding",
        "states the result itself. Held at 80%, the node shows 80%, and stays there whatever else is found. "
        "Use it when you know the proportions in the cases at hand.",
    ),
)


def render(context: Context) -> Content:
    if (variable := edited_variable(context.document, context.tab)) is None:
        return [remark("That node is no longer in the model.")]
    finding = context.document.findings.get(variable.key)
    status = row(
        html.B(
            finding_text(variable.name, finding) if finding else f"Nothing is known of {variable.name} yet"
        ),
        button("Retract", Retract((variable.key,)), look="outlined small", disabled=finding is None),
        look="spread",
    )
    if len(variable.states) > _MOST_STATES:
        return [status, remark(f"This dialog holds {_MOST_STATES} states. Observe one in the side panel.")]
    columns = [
        _column("State", "", [html.Span(state, title=state) for state in variable.states]),
        _column("Now", "", _marginal(context, variable)),
        *_switches(context, variable, finding),
        _numbers(variable, finding, "likelihood"),
        _numbers(variable, finding, "held"),
    ]
    return [
        status,
        html.Div(columns, className="kinds"),
        remark(context.answer.problem, look="error") if context.answer.problem else None,
        row(*(remark(html.B(term), f" {text}") for term, text in _DIFFERENCE), look="even top difference"),
    ]


def _column(title: str, about: str, cells: Content, submit: Piece = None) -> Piece:
    head = html.Header([html.B(title), html.Small(about)])
    return (html.Form if submit else html.Div)([head, *map(html.Div, cells), submit])


def _marginal(context: Context, variable: Variable) -> Content:
    posterior = None if context.results.stale else context.results.posterior
    if posterior is None:
        return ["–"] * len(variable.states)
    return [html.Span(percent(p), className="now") for p in posterior.array(variable.name).tolist()]


def _switches(context: Context, variable: Variable, finding: Finding | None) -> Content:
    key, states = variable.key, variable.states
    excluded = finding.states if isinstance(finding, RuledOut) else frozenset()

    def switch(label: str, is_on: bool, command: Command, look: str = "radio") -> Piece:
        return toggle(None, is_on, command, look, title=label, **attributes(aria_label=label))

    seen = [switch(f"It is {s}", finding == s, Observe(key, s)) for s in states]
    ruled_out = [switch(f"Rule out {s}", s in excluded, RuleOut(key, s), "switch") for s in states]
    forced = [switch(f"Force {s}", finding == Do(s), Intervene(key, s)) for s in states]
    return [
        _column("Observe", "It is in this state", seen),
        _column("Rule out", "It is not in these", ruled_out),
        _column("Intervene", "do(): force it, and cut its arcs in", forced) if context.is_directed else None,
    ]


def _numbers(variable: Variable, finding: Finding | None, kind: Literal["likelihood", "held"]) -> Piece:
    if kind == "likelihood":
        title, about, verb = "Likelihood", "How well it fits what was seen", "Weigh"
        weights = finding.weights if isinstance(finding, Likelihood) else dict.fromkeys(variable.states, 1)
        texts = [f"{weights.get(state, 0):.12g}" for state in variable.states]
    else:
        title, about, verb = "Hold at", "The probability it must end at", "Hold"
        texts = [
            f"{100 * finding.weights.get(s, 0):.12g}%" if isinstance(finding, Held) else ""
            for s in variable.states
        ]
    fields = [
        text_field(f"{title} {state}", text, None, name="number", inputMode="decimal", autoComplete="off")
        for state, text in zip(variable.states, texts, strict=True)
    ]
    return _column(
        title, about, fields, button(verb, Weigh(variable.key, kind, tuple(variable.states)), look="outlined")
    )
