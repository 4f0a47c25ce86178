"""Message passing as steps, each in words and as a picture. Step 0 comes before the first move."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.drawing.keys import compound_key
from pgm_engine.drawing.scene import Link, Scene
from pgm_engine.drawing.theme import THEMES, Hue, ThemeName
from pgm_engine.drawing.tree_view import separator_key
from pgm_engine.drawing.view import Results
from pgm_engine.lessons.frames import Words, accented, graph_scene, line_legend
from pgm_engine.lessons.messages import LoopyTrace, Move, Phase, Trace
from pgm_engine.lessons.notation import names_text, weight
from pgm_engine.lessons.sites import Message, Sites
from pgm_engine.model import BayesianNetwork, Network
from pgm_engine.words import counted

_HUES: dict[Phase, Hue] = {"request": "sky", "collect": "orange", "distribute": "green"}
_LONGEST_TAG = 26


def last_step(trace: Trace | LoopyTrace) -> int:
    return len(trace.moves) + 1 if isinstance(trace, Trace) else len(trace.rounds) - 1


def step_words(trace: Trace | LoopyTrace, step: int) -> Words:
    if isinstance(trace, LoopyTrace):
        return _round_words(trace, step)
    sites = trace.graph.sites
    if step == 0:
        roots = names_text([sites[root].title for root in trace.roots])
        placing = "Each factor and finding goes to the smallest clique that covers it. " * bool(
            trace.graph.tree
        )
        return Words("Start", f"{placing}Messages flow in to {roots}, and then back out.")
    if step > len(trace.moves):
        total = "P(e)" if isinstance(trace.graph.model, BayesianNetwork) else "Z"
        text = (
            "A belief is all that a node holds times all that it has heard. Scaled, it is the exact marginal."
        )
        return Words("Beliefs", f"{text} The total weight is {total} = {weight(trace.log_z)}.")
    move = trace.moves[step - 1]
    source, target = sites[move.source].title, sites[move.target].title
    texts = {
        "request": f"{source} asks {target} for a message.",
        "collect": f"{source} has heard from all its other neighbours, and answers {target}.",
        "distribute": f"{source} tells {target} all that it knows from elsewhere.",
    }
    return Words(move.phase.capitalize(), texts[move.phase])


def _round_words(trace: LoopyTrace, step: int) -> Words:
    text = f"The largest change in a message was {trace.rounds[step].change:.2g}."
    if step == 0:
        text = "On a cycle no message can wait for all the others. Each starts as 1, and is sent every round."
    elif step == last_step(trace):
        rounds = counted(len(trace.rounds), "round")
        text = (
            f"The messages have converged after {rounds}. On a cycle, that need not be the exact answer."
            if trace.converged
            else f"The messages have not converged in {rounds}, where the player stops. {text}"
        )
    return Words(f"Loopy propagation, round {step + 1}", text)


def site_keys(model: Network, graph: Sites) -> list[str]:
    if graph.tree:
        return [compound_key("clique", model, clique) for clique in graph.tree.cliques]
    return [part.key for parts in (model.variables, model.factors) for part in parts]


def trace_scene(model: Network, trace: Trace, step: int, theme: ThemeName) -> Scene:
    """`model` is the traced one as it looks now."""
    keys = site_keys(model, trace.graph)
    scene = _arrows(_bare(model, trace.graph, theme), trace.graph, keys, trace.moves[:step], theme)
    accents = {keys[root]: Accent("blue", "root") for root in trace.roots}
    if 0 < step <= len(trace.moves):
        move = trace.moves[step - 1]
        route, hue = _route(trace.graph, keys, move.source, move.target), _HUES[move.phase]
        accents |= {key: Accent(hue, accents[key].tag if key in accents else "") for key in route}
        scene = replace(scene, flow=tuple(route))
        if move.message:
            accents[route[1]] = Accent(hue, _values(move.message))
    legend = (line_legend(phase.capitalize(), hue, theme, phase == "request") for phase, hue in _HUES.items())
    return replace(accented(scene, accents, theme), legend=tuple(legend))


def loopy_scene(
    model: Network, trace: LoopyTrace, step: int, shown: Message | None, theme: ThemeName
) -> Scene:
    keys, beliefs = site_keys(model, trace.graph), trace.rounds[step].beliefs
    moves = [Move("collect", shown.source, shown.target)] if shown else []
    scene = _arrows(_bare(model, trace.graph, theme), trace.graph, keys, moves, theme)
    accents = {
        v.key: Accent("blue", f"{v.states[0][:12]}: {beliefs[v.name][0]:.1%}") for v in model.variables
    }
    return replace(
        accented(scene, accents, theme), legend=(line_legend("The message shown", "orange", theme),)
    )


def _bare(model: Network, graph: Sites, theme: ThemeName) -> Scene:
    results = Results(junction_tree=graph.tree)
    return graph_scene(model, "junction-tree" if graph.tree else "factor-graph", theme, Highlight(), results)


def _values(message: Message) -> str:
    """The numbers themselves, if they fit under a node."""
    logs = message.weights.logs
    text = " | ".join(map(weight, logs.flat[:_LONGEST_TAG]))
    return text if len(text) <= _LONGEST_TAG else counted(logs.size, "number")


def _route(graph: Sites, keys: Sequence[str], source: int, target: int) -> list[str]:
    """In a junction tree, a message passes through a separator."""
    if graph.tree is None:
        return [keys[source], keys[target]]
    return [keys[source], separator_key(graph.edge_numbers[frozenset((source, target))]), keys[target]]


def _arrows(
    scene: Scene, graph: Sites, keys: Sequence[str], moves: Iterable[Move], theme: ThemeName
) -> Scene:
    """Each link shows the latest move along it."""
    links = dict(scene.links)
    between = {frozenset((link.source, link.target)): key for key, link in links.items()}
    for move in moves:
        color = THEMES[theme].hue(_HUES[move.phase])
        for source, target in pairwise(_route(graph, keys, move.source, move.target)):
            key = between[frozenset((source, target))]
            bend = links[key].bend if links[key].source == source else -links[key].bend
            links[key] = Link(source, target, color, 2.25, move.phase == "request", True, bend)
    return replace(scene, links=links)
