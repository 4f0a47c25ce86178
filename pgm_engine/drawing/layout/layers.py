"""Directed graphs in layers, parents above children (Sugiyama, Tagawa and Toda, 1981)."""

import math
from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter

import numpy as np

from pgm_engine.drawing.layout.components import (
    GAP_ACROSS,
    GAP_DOWN,
    SCREEN_ASPECT,
    Floats,
    Graph,
    by_component,
)
from pgm_engine.drawing.layout.rows import aligned
from pgm_engine.drawing.layout.spots import Size
from pgm_engine.model import Point

# fast-sugiyama takes quadratic time: about a second at these sizes.
_MAX_ARCS, _MAX_LAYERS_CROSSED = 1_500, 12_000
_NEVER_FOLDED = 2_400


def layered(sizes: Mapping[str, Size], arcs: Iterable[tuple[str, str]]) -> dict[str, Point]:
    """Centres for an acyclic graph. A layer that is too wide for the whole is folded into several rows.

    >>> layered({"Rain": (100, 40), "Wet": (100, 40)}, [("Rain", "Wet")])
    {'Rain': (50.0, 20.0), 'Wet': (50.0, 112.0)}
    """
    return by_component(sizes, arcs, in_layers)


def in_layers(graph: Graph) -> Floats:
    depths = _depths(graph)
    crossed = sum(depths[child] - depths[parent] for parent, child in graph.edges)
    untangled = len(graph.edges) <= _MAX_ARCS and crossed <= _MAX_LAYERS_CROSSED
    layers = _untangled_layers(graph) if untangled else _walked_layers(graph, depths)
    rows = _folded(graph, layers)
    return np.column_stack([aligned(graph, rows, keep_order=untangled), _heights(graph, rows)])


def _depths(graph: Graph) -> list[int]:
    """Each node below all its parents, and a node without any just above its first child."""
    parents: dict[int, list[int]] = {node: [] for node in range(len(graph))}
    for parent, child in graph.edges:
        parents[child].append(parent)
    depths = [0] * len(graph)
    for node in TopologicalSorter(parents).static_order():
        depths[node] = max((depths[parent] + 1 for parent in parents[node]), default=0)
    return [
        depth or min(depths[child] for child in graph.neighbours[node]) - 1
        for node, depth in enumerate(depths)
    ]


def _untangled_layers(graph: Graph) -> list[list[int]]:
    """Short arcs and few crossings."""
    from fast_sugiyama import from_edges

    places = dict(from_edges(graph.edges)[0][0])
    layers: dict[float, list[int]] = {}
    for node in sorted(range(len(graph)), key=lambda node: (-places[node][1], places[node][0])):
        layers.setdefault(places[node][1], []).append(node)
    return list(layers.values())


def _walked_layers(graph: Graph, depths: list[int]) -> list[list[int]]:
    """In depth-first order, which keeps branches together and takes linear time."""
    layers: list[list[int]] = [[] for _ in range(max(depths) + 1)]
    seen, stack = set(), [0]
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            layers[depths[node]].append(node)
            stack.extend(reversed(graph.neighbours[node]))
    return layers


def _folded(graph: Graph, layers: list[list[int]]) -> list[list[int]]:
    """Deal the nodes of a wide layer out to several rows, so that each stays near its place in the order."""
    room = graph.sizes + np.array([GAP_ACROSS, GAP_DOWN])
    limit = max(_NEVER_FOLDED, 1.25 * math.sqrt(room.prod(axis=1).sum() * SCREEN_ASPECT))
    rows = []
    for layer in layers:
        count = min(len(layer), math.ceil(room[layer, 0].sum() / limit))
        rows += [layer[first::count] for first in range(count)]
    return rows


def _heights(graph: Graph, rows: list[list[int]]) -> Floats:
    """Wide rows stand further apart, because their arcs run flatter."""
    y, top = np.zeros(len(graph)), 0.0
    for above, row in zip([[], *rows], rows, strict=False):
        height = graph.sizes[row, 1].max()
        top += GAP_DOWN + 6 * min(max(len(above), len(row), 2) - 2, 10)
        y[row] = top + height / 2
        top += height
    return y
