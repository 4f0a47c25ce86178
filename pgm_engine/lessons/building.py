"""The construction of a junction tree as steps, each in words and as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from pgm_engine.drawing.compose import compose
from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.drawing.scene import Scene
from pgm_engine.drawing.theme import Hue, ThemeName
from pgm_engine.drawing.tree_view import separator_key
from pgm_engine.drawing.view import Results, View
from pgm_engine.graph.construction import Construction, Removal
from pgm_engine.graph.moral import marriages
from pgm_engine.lessons.frames import Words, accented, graph_scene, line_legend
from pgm_engine.lessons.notation import edges_text, names_text
from pgm_engine.lessons.sites import clique_title
from pgm_engine.model import BayesianNetwork, Network
from pgm_engine.words import counted


@dataclass(frozen=True)
class Stage:
    """By its end, so many variables are `eliminated` and so many pairs of cliques `joined`."""

    kind: Literal["graph", "moralize", "eliminate", "cliques", "join", "tree"]
    eliminated: int = 0
    joined: int = 0


def first_elimination(model: Network) -> int:
    """The number of the stage that eliminates the first variable."""
    return 1 + isinstance(model, BayesianNetwork)


def stages(model: Network, built: Construction) -> list[Stage]:
    variables, joins = len(built.removals), len(built.joins)
    return [
        *[Stage("graph"), Stage("moralize")][: first_elimination(model)],
        *(Stage("eliminate", count) for count in range(1, variables + 1)),
        Stage("cliques", variables),
        *(Stage("join", variables, count) for count in range(1, joins + 1)),
        Stage("tree", variables, joins),
    ]


def stage_words(model: Network, built: Construction, stage: Stage) -> Words:
    tree = built.tree
    size = f"{counted(len(tree.cliques), 'clique')} with {counted(tree.cells, 'cell')} in all"
    match stage.kind:
        case "graph":
            return Words("The graph", "Messages need a tree, so we gather the variables into cliques.")
        case "moralize":
            added = [f"{a} – {b} (for {names_text(c)})" for (a, b), c in marriages(model).items()]
            outcome = f"This adds {names_text(added)}." if added else "This adds no edge."
            return Words("Moralize", f"Join the parents of each child, and drop the arrows. {outcome}")
        case "eliminate":
            return _removal_words(built.removals[stage.eliminated - 1])
        case "cliques":
            filled = f"With {edges_text(tree.fill_edges)}" if tree.fill_edges else "Without a fill-in edge"
            text = f"{filled}, the graph is triangulated. Leaving out the cliques within others gives {size}."
            return Words("Collect the cliques", text)
        case "join":
            join = built.joins[stage.joined - 1]
            (a, b), shared = (
                (clique_title(tree.cliques[end]) for end in tree.edges[join]),
                tree.separators[join],
            )
            return Words(
                "Join two cliques",
                f"{a} and {b} share {names_text(shared)}, a separator of weight {len(shared)}. "
                "No heavier one is left that closes no cycle.",
            )
    return Words("The junction tree", f"It has {size}. The cliques that hold any one variable are connected.")


def _removal_words(removal: Removal) -> Words:
    joining = "It has no neighbour left."
    if removal.fill:
        joining = f"Joining its neighbours {names_text(removal.neighbours)} adds {edges_text(removal.fill)}."
    elif len(removal.neighbours) == 1:
        joining = f"Its only neighbour is {removal.neighbours[0]}."
    elif removal.neighbours:
        joining = f"Its neighbours {names_text(removal.neighbours)} are joined already."
    cost = f"has {counted(removal.cells, 'cell')}" if removal.is_maximal else "lies within an earlier one"
    return Words(
        f"Eliminate {removal.variable}", f"{joining} The clique {clique_title(removal.clique)} {cost}."
    )


def stage_scene(
    model: Network, built: Construction, stage: Stage, theme: ThemeName, subject: Sequence[str] = ()
) -> Scene:
    """In the finished tree, the cliques that hold all of `subject` light up."""
    results = Results(junction_tree=built.tree)
    match stage.kind:
        case "graph" | "moralize":
            return graph_scene(model, "network" if stage.kind == "graph" else "moral", theme, Highlight())
        case "eliminate":
            return _removal_scene(model, built.removals[: stage.eliminated], theme)
        case "cliques":
            return compose(
                model, View("triangulated", "circles", cliques="triangulated", theme=theme), results
            )
        case "join":
            scene = graph_scene(model, "junction-tree", theme, Highlight(), results)
            return _partly_joined(scene, built.joins, stage.joined, theme)
    return graph_scene(model, "junction-tree", theme, Highlight(subject=tuple(subject)), results)


def _removal_scene(model: Network, removals: Sequence[Removal], theme: ThemeName) -> Scene:
    *earlier, now = removals
    accents = {each.variable: Accent("gray", str(number)) for number, each in enumerate(earlier, 1)}
    accents |= dict.fromkeys(now.neighbours, Accent("blue"))
    accents[now.variable] = Accent("orange", str(len(removals)))
    fill: dict[tuple[str, str], Hue] = {edge: "red" for each in removals for edge in each.fill}
    highlight = Highlight(
        accents,
        edges={(now.variable, other): "orange" for other in now.neighbours},
        added_edges=fill,
        legend={"Eliminated now": "orange", "Its neighbours": "blue"},
    )
    scene = graph_scene(model, "moral", theme, highlight)
    gone = {model.variable(each.variable).key for each in earlier}
    links = (key for key, link in scene.links.items() if gone.isdisjoint((link.source, link.target)))
    legend = (*scene.legend, line_legend(f"Fill-in edges ({len(fill):,})", "red", theme, dashed=True))
    return replace(scene, focus=frozenset([*(scene.nodes.keys() - gone), *links]), legend=legend)


def _partly_joined(scene: Scene, joins: Sequence[int], count: int, theme: ThemeName) -> Scene:
    later = set(map(separator_key, joins[count:]))
    scene = replace(
        scene,
        nodes={key: node for key, node in scene.nodes.items() if key not in later},
        links={key: link for key, link in scene.links.items() if link.target not in later},
    )
    return accented(scene, {separator_key(joins[count - 1]): Accent("orange")}, theme)
