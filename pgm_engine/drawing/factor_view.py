"""The factor graph: a square for each table, linked to the variables that it covers."""

from functools import lru_cache
from statistics import fmean

from pgm_engine.drawing.diagram import Diagram
from pgm_engine.drawing.highlight import Highlight
from pgm_engine.drawing.layout import free_spots
from pgm_engine.drawing.network_view import cut_links, forced, variable_diagram
from pgm_engine.drawing.scene import Box, LegendEntry, Link, Node
from pgm_engine.drawing.theme import THEMES
from pgm_engine.drawing.view import Results, View
from pgm_engine.drawing.wording import factor_title
from pgm_engine.model import Network, Point

SIDE = 18

_free_spots = lru_cache(maxsize=8)(free_spots)


def factor_diagram(model: Network, view: View, results: Results, highlight: Highlight) -> Diagram:
    theme = THEMES[view.theme]
    diagram = variable_diagram(model, view, results, highlight)
    members = [[model.variable(name).key for name in factor.scope] for factor in model.factors]
    wanted = tuple((_between([diagram.nodes[key] for key in keys]), (SIDE, SIDE)) for keys in members)
    taken = tuple(((node.x, node.y), (node.width, node.height)) for node in diagram.nodes.values())
    square = (Box(-SIDE / 2, -SIDE / 2, SIDE, SIDE, 2, theme.observed),)
    for factor, keys, (x, y) in zip(model.factors, members, _free_spots(wanted, taken), strict=True):
        diagram.nodes[factor.key] = Node("factor", factor_title(model, factor), x, y, SIDE, SIDE, 2, square)
        diagram.links.update(
            {f"covers:{factor.key}:{key}": Link(factor.key, key, theme.edge) for key in keys}
        )
    tables = (model.factors[model.index(name)] for name in forced(results))
    cut_links(
        diagram, [f"covers:{t.key}:{model.variable(p).key}" for t in tables for p in t.scope[:-1]], theme
    )
    diagram.legend.append(
        LegendEntry(f"Factors ({len(members):,})", (Box(-6, -6, 12, 12, 2, theme.observed),))
    )
    diagram.bend_links()
    if highlight.dims_rest:
        lit = [
            factor.key for factor in model.factors if all(name in highlight.nodes for name in factor.scope)
        ]
        diagram.focus_on([*lit, *(model.variable(name).key for name in highlight.nodes)])
    return diagram


def _between(nodes: list[Node]) -> Point:
    if len(nodes) == 1:
        return nodes[0].x, nodes[0].y - nodes[0].height / 2 - 40
    return (fmean(node.x for node in nodes), fmean(node.y for node in nodes)) if nodes else (0, 0)
