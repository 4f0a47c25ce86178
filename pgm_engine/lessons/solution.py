"""The worked solution: building a junction tree and passing its messages, with every figure and table."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pgm_engine.drawing.layout import arranged
from pgm_engine.drawing.wording import counted
from pgm_engine.errors import PgmError
from pgm_engine.graph.construction import Construction, construct_junction_tree
from pgm_engine.lessons.building import stage_scene, stage_words, stages
from pgm_engine.lessons.handouts import Block, Heading, Sheet, html_text, latex_text
from pgm_engine.lessons.messages import Trace, junction_tree_trace
from pgm_engine.lessons.notation import formula, probability, row_text, terms_text, weight
from pgm_engine.lessons.playing import last_step, step_words, trace_scene
from pgm_engine.lessons.sites import Message
from pgm_engine.lessons.sums import SumOfProducts, cell_of, states_of
from pgm_engine.lessons.weights import Weights
from pgm_engine.model import Network
from pgm_engine.model.findings import Evidence

MAX_VARIABLES = 40
MAX_CELLS = 2_000

_WRITERS = {"html": html_text, "latex": latex_text}


def worked_solution(
    model: Network,
    format: Literal["html", "latex"] = "html",
    evidence: Evidence | None = None,
    order: Sequence[str] = (),
    root: Sequence[str] = (),
) -> str:
    """One self-contained file. `order` and `root` are as for `junction_tree_trace`. Save it as UTF-8."""
    if format not in _WRITERS:
        raise PgmError(
            f'There is no format "{format}" for a worked solution. The formats are html and latex.'
        )
    built = construct_junction_tree(model, order)
    if len(model.variables) > MAX_VARIABLES or built.tree.cells > MAX_CELLS:
        raise PgmError(
            f"This tree has {len(model.variables):,} variables and {counted(built.tree.cells, 'cell')}. "
            f"The limit for a worked solution is {MAX_VARIABLES} variables and {MAX_CELLS:,} cells."
        )
    model = arranged(model, nodes="circles")
    trace = junction_tree_trace(model, evidence, order, root)
    blocks = [*_building(model, built), *_passing(model, trace), *_beliefs(model, trace)]
    return _WRITERS[format](f"{model.name or 'Model'}: a worked solution", blocks)


def _building(model: Network, built: Construction) -> Iterator[Block]:
    yield Heading(2, "Build the junction tree")
    for stage in stages(model, built):
        words = stage_words(model, built, stage)
        yield from (Heading(3, words.title), words.text, stage_scene(model, built, stage, "light"))
    yield f"The engine's own order costs {counted(built.engine_cells, 'cell')}."


def _passing(model: Network, trace: Trace) -> Iterator[Block]:
    sites = trace.graph.sites
    yield from (Heading(2, "Pass the messages"), step_words(trace, 0).text)
    held = [(site.title, terms_text(SumOfProducts(model, site.terms, site.scope))) for site in sites]
    yield Sheet(("Clique", "Holds"), held)
    for term in (term for site in sites for term in site.terms):
        cells = enumerate(term.logs.flat)
        yield Sheet(
            (_scope(term), term.title), [(_states(model, term, at), weight(log)) for at, log in cells]
        )
    requests = [step for step, move in enumerate(trace.moves, 1) if move.message is None]
    if requests:
        yield from (Heading(3, "Request"), " ".join(step_words(trace, step).text for step in requests))
        yield trace_scene(model, trace, requests[-1], "light")
    for step, move in enumerate(trace.moves, 1):
        if move.message:
            words = step_words(trace, step)
            yield from (Heading(3, words.title), words.text, trace_scene(model, trace, step, "light"))
            yield from _workings(model, move.message)


def _beliefs(model: Network, trace: Trace) -> Iterator[Block]:
    yield from (Heading(2, "Read the answers"), step_words(trace, last_step(trace)).text)
    for belief in trace.beliefs:
        yield from _workings(model, belief)
    yield Heading(3, "Marginals")
    rows = [
        (variable.name, state, probability(value))
        for variable in model.variables
        for state, value in zip(variable.states, trace.marginal(variable.name).tolist(), strict=True)
    ]
    yield Sheet(("Variable", "State", "Probability"), rows)


def _workings(model: Network, message: Message) -> Iterator[Block]:
    weights = message.weights
    rows = [
        (_states(model, weights, at), " + ".join(map(row_text, message.cell(model, at).rows())), weight(log))
        for at, log in enumerate(weights.logs.flat)
    ]
    yield from (formula(message), Sheet((_scope(weights), "Sum of products", "Value"), rows))


def _scope(weights: Weights) -> str:
    return ", ".join(weights.scope)


def _states(model: Network, weights: Weights, number: int) -> str:
    return ", ".join(states_of(model, cell_of(model, weights.scope, number)))
