"""The junction tree: cliques, the separators between them, and the size of each one's table."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod

from msgspec.structs import replace

from pgm_engine.drawing.diagram import Diagram
from pgm_engine.drawing.highlight import Accent, Highlight, accent_marks
from pgm_engine.drawing.keys import compound_key
from pgm_engine.drawing.layout import forest
from pgm_engine.drawing.scene import Box, LegendEntry, Link, Node, Text
from pgm_engine.drawing.text import baseline, shortened, text_width, wrapped
from pgm_engine.drawing.theme import THEMES, Theme
from pgm_engine.drawing.view import Results, View
from pgm_engine.graph.junction_tree import JunctionTree
from pgm_engine.model import Network, Point
from pgm_engine.words import counted

_TEXT_WIDTH, _STEP, _COUNT_SIZE = 200, 16, 10.5


def tree_diagram(model: Network, view: View, results: Results, highlight: Highlight) -> Diagram:
    tree, theme = results.junction_tree, THEMES[view.theme]
    if tree is None:
        return Diagram()
    diagram, members = _unplaced(model, tree, theme)
    sizes = tuple((key, (node.width, node.height)) for key, node in diagram.nodes.items())
    for key, (x, y) in _places(
        sizes, tuple((link.source, link.target) for link in diagram.links.values())
    ).items():
        diagram.nodes[key] = replace(diagram.nodes[key], x=x, y=y)
    diagram.legend += [
        LegendEntry(
            f"{counted(len(tree.cliques), 'clique')} with {counted(tree.cells, 'cell')} in all",
            (_frame(24, 14, True, theme, radius=7),),
        ),
        LegendEntry("Separators", (_frame(20, 12, False, theme, radius=2),)),
    ]
    if highlight.subject:
        _light_subtree(diagram, members, highlight.subject, theme)
    return diagram


@lru_cache(maxsize=8)
def _places(
    sizes: tuple[tuple[str, tuple[float, float]], ...], edges: tuple[tuple[str, str], ...]
) -> dict[str, Point]:
    return forest(dict(sizes), edges)


def _unplaced(model: Network, tree: JunctionTree, theme: Theme) -> tuple[Diagram, dict[str, Sequence[str]]]:
    """The diagram with every node at the origin, and the variables of each node."""
    keys = [compound_key("clique", model, clique) for clique in tree.cliques]
    members: dict[str, Sequence[str]] = dict(zip(keys, tree.cliques, strict=True))
    links = {}
    for index, (ends, separator) in enumerate(zip(tree.edges, tree.separators, strict=True)):
        key = separator_key(index)
        members[key] = separator
        links.update({f"{key}:{end}": Link(keys[end], key, theme.edge) for end in ends})
    nodes = {
        key: _node(
            tuple(model.variable(name).title for name in names),
            prod(model.shape(names)),
            key.startswith("clique"),
            theme,
        )
        for key, names in members.items()
    }
    return Diagram(nodes, links), members


def separator_key(index: int) -> str:
    return f"separator:{index}"


def _frame(width: float, height: float, is_clique: bool, theme: Theme, radius: float) -> Box:
    fill, stroke = (
        (theme.tint(theme.blue, 0.1), theme.tint(theme.blue, 0.6))
        if is_clique
        else (theme.card, theme.border)
    )
    return Box(-width / 2, -height / 2, width, height, radius, fill, stroke)


@lru_cache(maxsize=30_000)
def _node(titles: tuple[str, ...], cells: int, is_clique: bool, theme: Theme) -> Node:
    size, padding, radius = (13, 14, 16) if is_clique else (11.5, 8, 3)
    name = ", ".join(shortened(title, _TEXT_WIDTH - 10, size, is_clique) for title in titles)
    lines, count = wrapped(name, _TEXT_WIDTH, size, is_clique, max_lines=20), counted(cells, "cell")
    text = max(text_width(count, _COUNT_SIZE), *(text_width(line, size, is_clique) for line in lines))
    width, height = round(text) + 2 * padding, _STEP * (len(lines) + 1) + padding
    first = -height / 2 + padding / 2 + _STEP / 2
    marks = (
        _frame(width, height, is_clique, theme, radius),
        Text(0, baseline(first, size), lines, size, theme.ink, "center", is_clique, _STEP),
        Text(
            0, baseline(first + _STEP * len(lines), _COUNT_SIZE), (count,), _COUNT_SIZE, theme.muted, "center"
        ),
    )
    return Node("clique" if is_clique else "separator", name, 0, 0, width, height, radius, marks)


def _light_subtree(
    diagram: Diagram, members: dict[str, Sequence[str]], subject: tuple[str, ...], theme: Theme
) -> None:
    lit = [key for key, names in members.items() if all(name in names for name in subject)]
    if not lit:
        return
    diagram.accents = {key: accent_marks(diagram.nodes[key], Accent("blue"), theme) for key in lit}
    diagram.focus_on(lit)
    sample = Box(-11, -6, 22, 12, 4, theme.card, theme.blue, 2)
    diagram.legend.append(LegendEntry(shortened(f"Holds {', '.join(subject)}", 260, 12), (sample,)))
