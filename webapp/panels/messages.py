"""The message player."""

from dash import html

from pgm_engine.drawing.wording import findings_text
from pgm_engine.lessons.messages import LoopyTrace, Trace
from pgm_engine.lessons.notation import formula, probability, terms_text, weight
from pgm_engine.lessons.playing import last_step, site_keys, step_words
from pgm_engine.lessons.sites import Message
from pgm_engine.lessons.sums import SumOfProducts, cell_of, states_of
from pgm_engine.model import Table
from webapp.commands.viewing import Choose
from webapp.context import Context
from webapp.studies.junction import Passing
from webapp.widgets import Content, Piece, choice, data_table, remark, section, toggle
from webapp.widgets.lessons import (
    MOST_OFFERED,
    PAGE_ROWS,
    block,
    maths,
    paged,
    player,
    solution_downloads,
    topics,
    working,
    working_list,
    workings,
)

_GRAPHS = {"cliques": "Junction tree", "factors": "Factor graph"}
_ROUND_MS = 400


def render(context: Context) -> Content:
    study, trace = context.sight.study, context.sight.outcome.result
    assert isinstance(study, Passing)
    evidence = context.document.evidence
    given = remark(
        f"Given {findings_text(evidence)}." if evidence else "No findings. Enter them under Inspect."
    )
    top = [
        topics("over", _GRAPHS, study.over, step=0, is_playing=False),
        _root(context, study, trace) if trace else None,
        given,
    ]
    if trace is None:
        return [block(*top)]
    last, message = last_step(trace), study.shown(context.document, trace)
    step = min(study.step, last)
    if isinstance(trace, LoopyTrace):
        playing = [
            player(study, last, step_words(trace, step), _ROUND_MS),
            _beside_exact(context, study, trace),
        ]
    else:
        playing = [player(study, last, step_words(trace, step)), None if step else _holdings(study, trace)]
    return [
        block(*top),
        *playing,
        *(_message(context, study, trace, message) if message else ()),
        _marginals(context, trace, message)
        if message and step == last and isinstance(trace, Trace)
        else None,
        solution_downloads() if study.over == "cliques" else None,
    ]


def _root(context: Context, study: Passing, trace: Trace | LoopyTrace) -> Piece:
    graph, keys = trace.graph, site_keys(context.model, trace.graph)
    count, chosen = len(graph.sites if graph.tree else graph.model.names), study.site(context.document, trace)
    offered = {keys[site]: graph.sites[site].title for site in (*range(count)[:MOST_OFFERED], chosen)}
    label = "Root" if isinstance(trace, Trace) else "Watch"
    return html.Div(
        [
            choice(label, offered, keys[chosen], Choose("root", "")),
            remark("For any other, click it on the canvas.") if count > MOST_OFFERED else None,
        ]
    )


def _holdings(study: Passing, trace: Trace) -> Piece:
    if trace.graph.tree is None:
        return None
    sites, model = trace.graph.sites, trace.graph.model
    shown, controls = paged(len(sites), study.page, "clique")
    held = ((sites[at].title, SumOfProducts(model, sites[at].terms, ())) for at in shown)
    rows = [working(title, "", terms_text(product)) for title, product in held]
    return section("What each clique holds", working_list(rows), controls)


def _message(context: Context, study: Passing, trace: Trace | LoopyTrace, message: Message) -> list[Piece]:
    model, weights, offered = context.model, message.weights, study.offered(context.document, trace)
    titles = {number: each.weights.title for number, each in enumerate(offered[:MOST_OFFERED])}
    is_loopy = isinstance(trace, LoopyTrace)
    cell = min(study.cell, weights.logs.size - 1)
    shown, controls = paged(
        weights.logs.size, cell // PAGE_ROWS, "cell", lambda page: Choose("cell", page * PAGE_ROWS)
    )

    def states(number: int) -> str:
        return ", ".join(states_of(model, cell_of(model, weights.scope, number)))

    head = html.Div([html.Span(", ".join(weights.scope)), html.Span("Value")], className="cell head")
    cells = [
        toggle(
            [html.Span(states(at)), html.Span(weight(weights.logs.flat[at]))],
            at == cell,
            Choose("cell", at),
            "cell",
        )
        for at in shown
    ]
    behind = message.cell(model, cell)
    scaled = f"It is {weight(behind.products.log_total)} before the message is scaled to sum to 1."
    return [
        block(
            choice("Show", titles, offered.index(message), Choose("message", 0))
            if len(offered) > 1
            else None,
            maths(formula(message, is_scaled=is_loopy)),
            html.Div([head, *cells], className="cells"),
            controls,
        ),
        section(
            f"The {'sum' if message.summed else 'product'} behind ({states(cell)})",
            *workings(behind, study.page),
            remark(scaled) if is_loopy else None,
        ),
    ]


def _marginals(context: Context, trace: Trace, belief: Message) -> Piece:
    """Every variable's on a small model, and otherwise those of the belief shown."""
    model = context.model
    names = model.names if len(model.names) <= PAGE_ROWS else belief.weights.scope
    return section("Marginals", _compared(context, {name: trace.marginal(name) for name in names}, "Belief"))


def _beside_exact(context: Context, study: Passing, trace: LoopyTrace) -> Piece:
    beliefs, names = trace.rounds[min(study.step, last_step(trace))].beliefs, context.model.names
    watched = study.site(context.document, trace)
    shown = names if len(names) <= PAGE_ROWS else names[watched : watched + 1]
    return block(_compared(context, {name: beliefs[name] for name in shown}, "Loopy"))


def _compared(context: Context, beliefs: dict[str, Table], title: str) -> Piece:
    posterior = context.results.posterior
    if posterior is None:
        return None
    rows = [
        (f"{name} = {state}", probability(value), probability(posterior[name][state]))
        for name, values in beliefs.items()
        for state, value in zip(
            context.model.variable(name).states[:PAGE_ROWS], values.tolist(), strict=False
        )
    ]
    return data_table(("State", title, "Exact" if posterior.exact else "Engine (approximate)"), rows)
