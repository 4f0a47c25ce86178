"""Separation in words and as a picture."""

from collections.abc import Mapping
from itertools import pairwise

from msgspec.structs import replace

from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.drawing.scene import Box, LegendEntry, Region, Scene
from pgm_engine.drawing.theme import THEMES, Hue, ThemeName
from pgm_engine.graph.separation import Passage, Separation
from pgm_engine.lessons.frames import graph_scene, line_legend
from pgm_engine.model import Network

_SHADE_PADDING = 12


def passage_text(passage: Passage, is_open: bool) -> str:
    """Why a trail gets through a node, or does not."""
    node, kind = passage.node, passage.kind.capitalize()
    if passage.kind == "separator":
        return f"{node} is not given." if is_open else f"Separator: {node} is given."
    if passage.kind != "collider":
        return f"{kind}: {node} is {'not ' * is_open}given."
    if passage.opened_by is None:
        return f"Collider: neither {node} nor a descendant is given."
    if passage.opened_by == node:
        return f"Collider: {node} is given."
    return f"Collider: {node} is not given, but its descendant {passage.opened_by} is."


def separation_scene(
    model: Network, found: Separation, sets: Mapping[str, Accent], theme: ThemeName
) -> Scene:
    """`sets` marks the members of X, Y and Z, with those letters as their tags."""
    hue: Hue = "red" if found.separated else "green"
    accents, pairs = dict(sets), list(pairwise(found.trail))
    for block in found.passages if found.separated else ():
        pairs += [(block.before, block.node), (block.node, block.after)]
        tag = f"{accents[block.node].tag}, {block.kind}" if block.node in accents else block.kind
        accents[block.node] = Accent("red", tag)
    scene = graph_scene(model, "network", theme, Highlight(accents, dict.fromkeys(pairs, hue)))
    colors = THEMES[theme]
    fill, outline = colors.tint(colors.blue, 0.16), colors.tint(colors.blue, 0.4)
    starts = [name for name, accent in sets.items() if accent.tag == "X"]
    shaded = dict.fromkeys(model.variable(name).key for name in (*starts, *found.reachable))
    links = (key for key, link in scene.links.items() if link.source in shaded and link.target in shaded)
    legend = [LegendEntry("X can reach these", (Box(-12, -7, 24, 14, 7, fill, outline),))]
    if pairs:
        legend.append(line_legend("Blocked here" if found.separated else "An open trail", hue, theme))
    region = Region(tuple(shaded), tuple(links), _SHADE_PADDING, fill, outline)
    return replace(scene, regions=(region,), legend=tuple(legend))
