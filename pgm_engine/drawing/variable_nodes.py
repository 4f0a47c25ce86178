"""The variables of a scene: their cards, their bars and their warnings."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from pgm_engine.drawing.cards import CACHED_CARDS, card, card_marks, readout, rounded
from pgm_engine.drawing.highlight import Highlight, accent_marks, tag_marks
from pgm_engine.drawing.reuse import reused
from pgm_engine.drawing.scene import Box, Marks, Node, Text
from pgm_engine.drawing.text import baseline, text_width, wrapped
from pgm_engine.drawing.theme import THEMES, Theme, ThemeName
from pgm_engine.drawing.view import NodeStyle, Results, View
from pgm_engine.inference import Posterior
from pgm_engine.model import BayesianNetwork, Network, Note, Variable
from pgm_engine.model.findings import Do, Finding, Held, Likelihood, RuledOut, fixed_state, weights_of

NOTE_SIZE, NOTE_STEP, NOTE_WIDTH, NOTE_PADDING = 13, 18, 240, 12


def variable_nodes(model: Network, view: View, results: Results) -> dict[str, Node]:
    fixed = (model.variable(name) for name, finding in results.evidence.items() if fixed_state(finding))
    return _unobserved(model, view.nodes, view.theme) | {
        v.key: _node(v, view.nodes, True, view.theme) for v in fixed
    }


@reused
def _unobserved(model: Network, style: NodeStyle, theme: ThemeName) -> dict[str, Node]:
    """An edit leaves most variables as they were, so their nodes are used again."""
    return {variable.key: _node(variable, style, False, theme) for variable in model.variables}


@lru_cache(maxsize=CACHED_CARDS)
def _node(variable: Variable, style: NodeStyle, is_observed: bool, theme: ThemeName) -> Node:
    title, states = variable.title, tuple(variable.states)
    shape = card(title, states, style)
    marks = card_marks(title, states, style, variable.color, is_observed, theme)
    x, y = variable.position or (0, 0)
    box = x, y, shape.width, shape.height, shape.radius
    tooltip = f"{title}\n{variable.description}" if variable.description else title
    return Node("variable", variable.name, *box, marks, shape.columns, tooltip)


@reused
def readouts(model: Network, results: Results, theme: Theme) -> dict[str, Marks]:
    """A finding shows at once. Stale numbers show only where the states are still the same."""
    shown = _thousandths(results.posterior) if results.posterior is not None else {}
    for name, finding in results.evidence.items():
        if state := fixed_state(finding):
            variable = model.variable(name)
            shown[name, variable.states] = tuple(rounded(weights_of(variable, state)))
    outdated = results.stale or any(factor.draft is not None for factor in model.factors)
    computed = (theme.border, theme.muted) if outdated else (theme.bar, theme.ink)
    observed, evidence = (theme.observed, theme.ink), results.evidence
    return {
        v.key: readout(
            card(v.title, v.states, "bars"), numbers, *(observed if v.name in evidence else computed)
        )
        for v in model.variables
        if (numbers := shown.get((v.name, v.states)))
    }


def _thousandths(posterior: Posterior) -> dict[tuple[str, Sequence[str]], tuple[int, ...]]:
    """By each variable's name and states."""
    numbers = iter(rounded(posterior.flat))
    return {(v.name, v.states): tuple(islice(numbers, len(v.states))) for v in posterior.variables}


def accents(
    model: Network, nodes: dict[str, Node], view: View, results: Results, highlight: Highlight
) -> dict[str, Marks]:
    theme = THEMES[view.theme]
    marks: dict[str, Marks] = {}
    for name, accent in highlight.nodes.items():
        key = model.variable(name).key
        marks[key] = accent_marks(nodes[key], accent, theme)
    for name, (text, fill, ink) in _flags(model, view, results, theme).items():
        key = model.variable(name).key
        if view.nodes == "bars" or name not in highlight.nodes or not highlight.nodes[name].tag:
            marks[key] = (*marks.get(key, ()), *tag_marks(nodes[key], text, fill, ink, right=True))
    return marks


def _flags(model: Network, view: View, results: Results, theme: Theme) -> dict[str, tuple[str, str, str]]:
    """What a node must say about itself, as text, ground and ink."""
    if view.nodes == "circles":
        return {name: (_tag(f), theme.muted, theme.card) for name, f in results.evidence.items()}
    flags = {
        name: (_tag(finding), theme.observed, theme.card)
        for name, finding in results.evidence.items()
        if not isinstance(finding, str)
    }
    if isinstance(model, BayesianNetwork):
        for factor in model.factors:
            if factor.draft is not None:
                flags[factor.scope[-1]] = ("row sum ≠ 1", theme.red, theme.card)
            elif factor.placeholder and factor.scope[-1] not in flags:
                flags[factor.scope[-1]] = ("no table yet", theme.tint(theme.gray, 0.2), theme.ink)
    return flags


def _tag(finding: Finding) -> str:
    match finding:
        case Do(state):
            return f"do({state[:14]})"
        case RuledOut(states):
            return f"not {min(states)[:14]}" if len(states) == 1 else f"{len(states)} ruled out"
        case Likelihood():
            return "likelihood"
        case Held():
            return "held"
    return f"= {finding[:20]}"


def note_node(note: Note, theme: Theme) -> Node:
    lines = wrapped(note.text, NOTE_WIDTH, NOTE_SIZE, max_lines=30) or ("",)
    width = round(max(40, *(text_width(line, NOTE_SIZE) for line in lines))) + 2 * NOTE_PADDING
    height = NOTE_STEP * len(lines) + 2 * NOTE_PADDING - 4
    x, y = -width / 2, -height / 2
    first = baseline(y + NOTE_PADDING - 2 + NOTE_STEP / 2, NOTE_SIZE)
    marks = (
        Box(x, y, width, height, 4, theme.tint("#ffd43b", 0.22), theme.tint("#e0b000", 0.5)),
        Text(x + NOTE_PADDING, first, lines, NOTE_SIZE, theme.ink, step=NOTE_STEP),
    )
    return Node("note", note.text, *note.position, width, height, 4, marks)
