"""The chapters of a worked solution, with every figure and table."""

from collections.abc import Iterator

from pgm_engine.graph.construction import Construction
from pgm_engine.lessons.building import stage_scene, stage_words, stages
from pgm_engine.lessons.handouts import Block, Heading, Sheet
from pgm_engine.lessons.messages import Trace
from pgm_engine.lessons.notation import formula, probability, row_text, terms_text, weight
from pgm_engine.lessons.playing import last_step, step_words, trace_scene
from pgm_engine.lessons.sites import Message
from pgm_engine.lessons.sums import SumOfProducts, cell_of, states_of
from pgm_engine.lessons.weights import Weights
from pgm_engine.model import Network
from pgm_engine.words import counted


def building_chapter(model: Network, built: Construction) -> Iterator[Block]:
    yield Heading(2, "Build the junction tree")
    for stage in stages(model, built):
        words = stage_words(model, built, stage)
        yield from (Heading(3, words.title), words.text, stage_scene(model, built, stage, "light"))
    yield f"The engine's own order costs {counted(built.engine_cells, 'cell')}."


def messages_chapter(model: Network, trace: Trace) -> Iterator[Block]:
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


def beliefs_chapter(model: Network, trace: Trace) -> Iterator[Block]:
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
