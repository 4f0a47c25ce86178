"""The pictures of Hammersley-Clifford: the two groups of factors, and a minimal graph beside a drawn one."""

from dataclasses import replace

from msgspec import structs

from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.drawing.scene import Scene
from pgm_engine.drawing.theme import THEMES, Hue, ThemeName
from pgm_engine.graph.moral import moral_edges
from pgm_engine.graph.neighbours import moral_neighbours
from pgm_engine.lessons.frames import accented, graph_scene, line_legend
from pgm_engine.lessons.splitting import Side, Split
from pgm_engine.model import MarkovNetwork, Network


def split_scene(model: Network, split: Split, theme: ThemeName) -> Scene:
    sides: dict[Hue, tuple[str, Side]] = {"blue": ("f", split.first), "orange": ("g", split.second)}
    accents = {model.variable(name).key: Accent("gray", "S") for name in split.separator}
    scene = graph_scene(model, "factor-graph", theme, Highlight())
    if not split.second.variables:
        return accented(scene, accents, theme)
    for hue, (letter, side) in sides.items():
        accents |= {model.variable(name).key: Accent(hue) for name in side.variables}
        accents |= {model.factors[index].key: Accent(hue, letter) for index in side.factors}
    links = {
        key: structs.replace(link, color=THEMES[theme].hue(accents[link.source].hue), width=2.25)
        for key, link in scene.links.items()
    }
    legend = tuple(line_legend(f"The factors of {letter}", hue, theme) for hue, (letter, _) in sides.items())
    return structs.replace(accented(scene, accents, theme), links=links, legend=legend)


def minimal_graph_scene(graph: MarkovNetwork, drawn: Network | None, theme: ThemeName) -> Scene:
    """`drawn` has the same variables, and lends its places."""
    edges: dict[tuple[str, str], Hue] = dict.fromkeys(graph.edges, "green")
    spare: dict[tuple[str, str], Hue] = {}
    if drawn is not None:
        edges |= {(a, b): "red" for a, b in graph.edges if b not in moral_neighbours(drawn)[a]}
        spare = {(a, b): "gray" for a, b in moral_edges(drawn) if b not in moral_neighbours(graph)[a]}
        graph = replace(
            graph, variables=[replace(drawn.variable(v.name), states=v.states) for v in graph.variables]
        )
    scene = graph_scene(graph, "network", theme, Highlight(edges=edges, added_edges=spare))
    meanings: dict[Hue, str] = {
        "green": "Needed",
        "red": "Needed, but not drawn",
        "gray": "Drawn, but not needed",
    }
    used = {*edges.values(), *spare.values()}
    legend = (line_legend(text, hue, theme, hue == "gray") for hue, text in meanings.items() if hue in used)
    return structs.replace(scene, legend=tuple(legend))
