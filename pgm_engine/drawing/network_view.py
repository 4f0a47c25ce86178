"""The network itself, and its moral and triangulated graphs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from msgspec.structs import replace

from pgm_engine.drawing.diagram import Diagram
from pgm_engine.drawing.highlight import Highlight, highlight_legend
from pgm_engine.drawing.keys import Compound, compound_key, joined_key
from pgm_engine.drawing.reuse import reused
from pgm_engine.drawing.scene import Box, LegendEntry, Line, Link, Region
from pgm_engine.drawing.theme import THEMES, Hue, Theme
from pgm_engine.drawing.variable_nodes import accents, note_node, readouts, variable_nodes
from pgm_engine.drawing.view import Results, View
from pgm_engine.graph.moral import marriages
from pgm_engine.model import BayesianNetwork, Network
from pgm_engine.model.findings import Do

MAX_SHADED_CLIQUES = 2_000

_CLIQUE_HUES: tuple[Hue, ...] = ("sky", "orange", "green", "pink", "yellow", "blue")
_Pair = tuple[str, str]


def network_diagram(model: Network, view: View, results: Results, highlight: Highlight) -> Diagram:
    theme = THEMES[view.theme]
    diagram = variable_diagram(model, view, results, highlight)
    arrows = view.kind == "network" and isinstance(model, BayesianNetwork)
    diagram.links.update(_edge_links(model, theme, arrows))
    if isinstance(model, BayesianNetwork):
        arcs = ((parent, name) for name in forced(results) for parent in model.parents(name))
        cut_links(diagram, [compound_key("edge", model, arc) for arc in arcs], theme)
    if view.shows_moral_edges and isinstance(model, BayesianNetwork):
        _add_overlay(diagram, model, list(marriages(model)), "Moral edges", Link("", "", theme.sky, 2, True))
    if view.shows_fill_edges and results.junction_tree is not None:
        fill = results.junction_tree.fill_edges
        _add_overlay(diagram, model, fill, "Fill-in edges", Link("", "", theme.red, 2.75, True))
    _shade_cliques(diagram, model, view, results)
    _colour_links(diagram, model, highlight, arrows, theme)
    diagram.bend_links()
    if highlight.dims_rest:
        diagram.focus_on(model.variable(name).key for name in highlight.nodes)
    return diagram


def variable_diagram(model: Network, view: View, results: Results, highlight: Highlight) -> Diagram:
    """The variables and notes, not yet linked."""
    theme = THEMES[view.theme]
    nodes = {note.key: note_node(note, theme) for note in model.notes} | variable_nodes(model, view, results)
    return Diagram(
        nodes,
        readouts=readouts(model, results, theme) if view.nodes == "bars" else {},
        accents=accents(model, nodes, view, results, highlight),
        legend=highlight_legend(highlight, theme),
    )


def forced(results: Results) -> list[str]:
    return [name for name, finding in results.evidence.items() if isinstance(finding, Do)]


def cut_links(diagram: Diagram, keys: Sequence[str], theme: Theme) -> None:
    """What an intervention cuts stays as a faint trace, without its arrowhead."""
    for key in keys:
        diagram.links[key] = replace(diagram.links[key], color=theme.border, dashed=True, arrow=False)
    if keys:
        diagram.legend.append(
            LegendEntry("Cut by do()", (Line((-12, 0), (12, 0), theme.border, dashed=True),))
        )


@reused
def _edge_links(model: Network, theme: Theme, arrows: bool) -> dict[str, Link]:
    return _links(model, "edge", model.edges, Link("", "", theme.edge, arrow=arrows, selectable=True))


def _links(model: Network, kind: Compound, pairs: Iterable[_Pair], like: Link) -> dict[str, Link]:
    variables, indices = model.variables, model.indices
    ends = [(variables[indices[source]].key, variables[indices[target]].key) for source, target in pairs]
    return {joined_key(kind, pair): replace(like, source=pair[0], target=pair[1]) for pair in ends}


def _add_overlay(diagram: Diagram, model: Network, pairs: Sequence[_Pair], title: str, like: Link) -> None:
    diagram.links.update(_links(model, "added", pairs, like))
    sample = Line((-12, 0), (12, 0), like.color, like.width, like.dashed)
    diagram.legend.append(LegendEntry(f"{title} ({len(pairs):,})", (sample,)))


def _links_between(diagram: Diagram, model: Network, pair: Sequence[str]) -> list[str]:
    kinds: tuple[Compound, ...] = ("edge", "added")
    keys = (compound_key(kind, model, ends) for kind in kinds for ends in (pair, pair[::-1]))
    return [key for key in keys if key in diagram.links]


def _colour_links(diagram: Diagram, model: Network, highlight: Highlight, arrows: bool, theme: Theme) -> None:
    for pair, hue in highlight.edges.items():
        for key in _links_between(diagram, model, pair):
            if not diagram.links[key].dashed:
                diagram.links[key] = replace(diagram.links[key], color=theme.hue(hue), width=2.25)
    for pair, hue in highlight.added_edges.items():
        diagram.links.update(_links(model, "added", [pair], Link("", "", theme.hue(hue), 2.25, True, arrows)))


def _shade_cliques(diagram: Diagram, model: Network, view: View, results: Results) -> None:
    if view.cliques == "moral" and results.maximal_cliques is not None:
        cliques, complete = results.maximal_cliques.cliques, results.maximal_cliques.complete
        graph = "moral graph" if isinstance(model, BayesianNetwork) else "graph as drawn"
    elif view.cliques == "triangulated" and results.junction_tree is not None:
        cliques, complete, graph = results.junction_tree.cliques, True, "triangulated graph"
    else:
        return
    theme, shaded = THEMES[view.theme], cliques[:MAX_SHADED_CLIQUES]
    for clique, level in zip(shaded, _levels(shaded), strict=True):
        color = theme.hue(_CLIQUE_HUES[level])
        nodes = tuple(model.variable(name).key for name in clique)
        links = tuple(key for pair in combinations(clique, 2) for key in _links_between(diagram, model, pair))
        diagram.regions.append(
            Region(nodes, links, 7 + 5 * level, theme.tint(color, 0.2), theme.tint(color, 0.7))
        )
    diagram.regions.sort(key=lambda region: -region.padding)
    amount = (
        f"{len(shaded):,}" if complete and len(shaded) == len(cliques) else f"only the first {len(shaded):,}"
    )
    sample = Box(-12, -7, 24, 14, 7, theme.tint(theme.sky, 0.2), theme.tint(theme.sky, 0.7))
    diagram.legend.append(LegendEntry(f"Maximal cliques of the {graph} ({amount})", (sample,)))


def _levels(cliques: Sequence[Sequence[str]]) -> list[int]:
    """Cliques that share a variable get different levels while these last, so their grounds nest visibly."""
    used: dict[str, set[int]] = defaultdict(set)
    levels = []
    for index, clique in enumerate(cliques):
        taken = set().union(*(used[name] for name in clique))
        free = (level for level in range(len(_CLIQUE_HUES)) if level not in taken)
        levels.append(next(free, index % len(_CLIQUE_HUES)))
        for name in clique:
            used[name].add(levels[-1])
    return levels
