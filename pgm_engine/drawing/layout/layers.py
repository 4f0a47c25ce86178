"""Directed graphs in layers, parents above children (Sugiyama, Tagawa and Toda, 1981)."""

import math
import random
from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter
from itertools import pairwise

import numpy as np

from pgm_engine.drawing.layout.components import (
    GAP_ACROSS,
    GAP_DOWN,
    SCREEN_ASPECT,
    Floats,
    Graph,
    by_component,
)
from pgm_engine.drawing.layout.detours import MAX_EDGES, MAX_NODES, detours
from pgm_engine.drawing.layout.rows import aligned
from pgm_engine.drawing.layout.spots import Size
from pgm_engine.model import Point

# fast-sugiyama takes quadratic time: about a second at these sizes.
_MAX_ARCS, _MAX_LAYERS_CROSSED = 1_500, 12_000
_MAX_POLISHED_ARCS = 1_000
_ATTEMPTS, _MAX_LANES = 8, 1_000  # the second counts layers crossed, in all attempts together
_NEVER_FOLDED = 3_200
_SLOPE, _WIDEST_GAP = 0.2, 150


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
    plain = _with_heights(graph, rows, aligned(graph, rows, keep_order=untangled))
    attempts = min(_ATTEMPTS, int(graph.share * _MAX_LANES / crossed))
    if attempts and len(graph.edges) <= MAX_EDGES and len(graph) <= MAX_NODES:
        laned = (_with_lanes(graph, rows, seed) for seed in range(attempts))
        return min([plain, *laned], key=lambda points: _clutter(graph, points))
    if len(rows) == len(graph) <= len(graph.edges):
        # In one column, the arcs that skip a row would all lie under the nodes.
        plain[np.ravel(rows[1::2]), 0] += graph.sizes[:, 0].max() + GAP_ACROSS
    return plain


def _with_lanes(graph: Graph, rows: list[list[int]], seed: int) -> Floats:
    """A long arc gets a node of no size in each row that it passes, which keeps a lane free for it."""
    row_of = {node: number for number, row in enumerate(rows) for node in row}
    count = len(graph)
    steps: list[tuple[int, int]] = []
    for parent, child in random.Random(seed).sample(graph.edges, len(graph.edges)):
        passed = row_of[child] - row_of[parent] - 1
        steps += pairwise([parent, *range(count, count + passed), child])
        count += passed
    laned = Graph(np.vstack([graph.sizes, np.zeros((count - len(graph), 2))]), steps, graph.share)
    x = aligned(laned, _untangled_layers(laned), keep_order=True)
    return _with_heights(graph, rows, x[: len(graph)])


def _clutter(graph: Graph, points: Floats) -> float:
    """Crossings, arcs that must bend or pass under a node, and length to settle ties. Width is dear."""
    ends = np.array(graph.edges)
    start, end = (points @ [1, 1j])[ends.T]
    sides = [((tip - start[:, None]) * (end - start).conj()[:, None]).imag.round(3) for tip in (start, end)]
    straddles = sides[0] * sides[1] < 0
    blocked, bends = detours(points, graph.sizes / 2, ends)
    crossings, hidden = (straddles & straddles.T).sum() / 2, (blocked & (bends == 0)).sum()
    faults = crossings + blocked.sum() + 4 * hidden + np.abs(end - start).sum() / 1_000
    return float(faults * max(1, np.ptp(points[:, 0]) / _NEVER_FOLDED) ** 3)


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

    places = dict(from_edges(graph.edges, transpose=len(graph.edges) <= _MAX_POLISHED_ARCS)[0][0])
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
    limit = max(_NEVER_FOLDED * 0.7, 1.4 * math.sqrt(room.prod(axis=1).sum() * SCREEN_ASPECT))
    rows = []
    for layer in layers:
        width = room[layer, 0].sum()
        count = min(len(layer), math.ceil(width / limit)) if width > _NEVER_FOLDED else 1
        rows += [layer[first::count] for first in range(count)]
    return rows


def _with_heights(graph: Graph, rows: list[list[int]], x: Floats) -> Floats:
    """Rows stand further apart where the arcs between them would run flat."""
    y, top = np.zeros(len(graph)), 0.0
    for above, row in zip([set(), *map(set, rows)], rows, strict=False):
        spans = (
            abs(x[node] - x[other]) for node in row for other in graph.neighbours[node] if other in above
        )
        height = graph.sizes[row, 1].max()
        top += min(max(GAP_DOWN, _SLOPE * max(spans, default=0)), _WIDEST_GAP)
        y[row] = top + height / 2
        top += height
    return np.column_stack([x, y])
