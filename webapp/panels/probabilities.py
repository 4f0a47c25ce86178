"""From factors to probabilities, with every number in sight."""

import math

from dash import html

from pgm_engine import parameter_count
from pgm_engine.drawing.wording import factor_title, findings_text
from pgm_engine.lessons.joint import BayesRule
from pgm_engine.lessons.notation import names_text, probability, terms_text, weight
from pgm_engine.lessons.sums import SumOfProducts, cell_of, states_of
from pgm_engine.words import counted
from webapp.commands.viewing import Choose
from webapp.context import Context
from webapp.studies.probabilities import Multiplying, Workings
from webapp.widgets import Content, Piece, button, data_table, remark, section, toggle
from webapp.widgets.analysis import downloads
from webapp.widgets.lessons import MOST_OFFERED, block, fact, maths, paged, selectable, topics, workings

_TOPICS = {"joint": "Joint", "selection": "Selection", "factor": "Factor", "bayes": "Bayes’ rule"}


def render(context: Context) -> Content:
    study, result = context.sight.study, context.sight.outcome.result or Workings()
    assert isinstance(study, Multiplying)
    evidence = context.document.evidence
    given = remark(f"The evidence e: {findings_text(evidence)}.") if evidence else None
    content = [block(topics("topic", _TOPICS, study.topic, page=0), *_prompt(context, study), given)]
    if result.refusal:
        instead = button("Show the joint of a selection", Choose("topic", "selection"), look="outlined")
        content.append(
            block(remark(result.refusal, look="plain"), instead if study.topic == "joint" else None)
        )
    if result.table is not None:
        content.append(_joint(context, study, result.table))
    if result.marginal is not None:
        content.append(_marginal(context, study, result))
    if result.rule is not None:
        content += _bayes(context, study, result.scope[0], result.rule)
    if result.table or result.rule or result.marginal is not None:
        content.append(block(downloads(study.topic)))
    return [*content, _parameters(context) if study.topic == "joint" else None]


def _prompt(context: Context, study: Multiplying) -> list[Piece]:
    model = context.model
    if study.topic == "factor":
        titles = {factor.key: factor_title(model, factor) for factor in model.factors}
        return [
            remark("Choose a factor, to see it beside the marginal on its scope."),
            selectable(context, titles),
        ]
    if study.topic == "bayes":
        names = {variable.key: variable.name for variable in model.variables}
        return [
            remark("Choose the query. Click states on the canvas for evidence."),
            selectable(context, names),
        ]
    return [remark("Shift-click a few nodes, to see their joint.")] if study.topic == "selection" else []


def _joint(context: Context, study: Multiplying, table: SumOfProducts) -> Piece:
    products, has_evidence = table.products, bool(context.document.findings)
    total = "P(e)" if context.is_directed and has_evidence else "Z(e)" if has_evidence else "Z"
    best = table.row(int(products.logs.argmax()))
    chance = probability(math.exp(best.log_product - products.log_total))
    return block(
        fact(f"{total}, the sum of all products", weight(products.log_total)),
        remark(
            f"Each row multiplies one number from each factor. Divided by {total}, that is its probability."
        ),
        *workings(table, study.page, products.log_total),
        remark(f"The heaviest row is {', '.join(best.states)}: {weight(best.log_product)}, or P = {chance}."),
    )


def _parameters(context: Context) -> Piece:
    count = parameter_count(context.model)
    return section(
        "What the graph saves",
        fact("This model", counted(count.model, "parameter")),
        fact("One full joint table", counted(count.joint, "parameter")),
    )


def _marginal(context: Context, study: Multiplying, result: Workings) -> Piece:
    model, scope, marginal = context.model, result.scope, result.marginal
    assert marginal is not None
    factor = context.table if study.topic == "factor" else None

    def states(number: int) -> str:
        return ", ".join(states_of(model, cell_of(model, scope, int(number))))

    shown, controls = paged(marginal.size, study.page)
    beside = [factor.values] if factor else []
    header = [names_text(scope), *["Factor"] * len(beside), "P given e" if context.document.findings else "P"]
    rows = [
        [states(at), *(f"{t.flat[at]:,.6g}" for t in beside), probability(marginal.flat[at])] for at in shown
    ]
    peaks = factor and remark(
        f"The factor peaks at ({states(int(factor.values.argmax()))}), and the marginal at "
        f"({states(int(marginal.argmax()))}). The marginal feels every other factor too."
    )
    return block(data_table(header, rows), controls, peaks)


def _bayes(context: Context, study: Multiplying, name: str, rule: BayesRule) -> list[Piece]:
    states = list(rule.posterior)
    chosen = min(study.state, len(states) - 1)
    total = rule.sums[chosen]
    e = ", e" * bool(context.document.findings)
    over = f"Σ[{names_text(total.scope)}] " if total.scope else ""
    rows = [
        toggle(
            [html.Span(state), html.Span(weight(log)), html.Span(probability(rule.posterior[state]))],
            index == chosen,
            Choose("state", index),
            "cell",
        )
        for index, (state, log) in enumerate(zip(states[:MOST_OFFERED], rule.totals.logs, strict=False))
    ]
    head = html.Div([html.Span(name), html.Span("Sum"), html.Span("× α")], className="cell head")
    return [
        block(
            remark(f"P(x{' | e' * bool(e)}) = α Σ[y] P(x{e}, y), where y is all the others:"),
            maths(f"P({name}{' | e' * bool(e)}) = α {over}{terms_text(total)}"),
            html.Div([head, *rows], className="cells"),
            fact(f"α = 1 / {weight(-rule.log_alpha)}", weight(rule.log_alpha)),
        ),
        section(f"The sum for {name} = {states[chosen]}", *workings(total, study.page)),
    ]
