"""Laying out each connected part of a graph on its own, and packing the parts into a screen's shape."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pgm_engine.drawing.layout.spots import Size
from pgm_engine.model import Point

Floats = NDArray[np.float64]

SCREEN_ASPECT = 1.6
GAP_ACROSS, GAP_DOWN = 36, 52  # room between cards for an arrow, and for a tag above the lower one


@dataclass(frozen=True)
class Graph:
    """Nodes numbered from 0, with a row of `sizes` each.

    `share` is its part of all nodes being laid out, and so of any budget of work.
    """

    sizes: Floats
    edges: list[tuple[int, int]]
    share: float = 1

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def neighbours(self) -> list[list[int]]:
        neighbours: list[list[int]] = [[] for _ in range(len(self))]
        for a, b in self.edges:
            neighbours[a].append(b)
            neighbours[b].append(a)
        return neighbours

    def distances(self, start: int) -> dict[int, int]:
        """The number of edges to each node in reach, nearest first."""
        distances, queue, neighbours = {start: 0}, [start], self.neighbours
        for node in queue:
            further = distances[node] + 1
            for other in neighbours[node]:
                if other not in distances:
                    distances[other] = further
                    queue.append(other)
        return distances

    def extent(self, points: Floats) -> tuple[Floats, Floats]:
        """The top left corner and the size of all nodes together."""
        corner = (points - self.sizes / 2).min(axis=0)
        return corner, (points + self.sizes / 2).max(axis=0) - corner


def by_component(
    sizes: Mapping[str, Size], edges: Iterable[tuple[str, str]], lay_out: Callable[[Graph], Floats]
) -> dict[str, Point]:
    """`lay_out` gets connected graphs of two nodes or more, with no loops or repeated edges."""
    if not sizes:
        return {}
    numbers = {key: number for number, key in enumerate(sizes)}
    pairs = dict.fromkeys((numbers[a], numbers[b]) for a, b in edges if a != b)
    points = np.zeros((len(sizes), 2))
    parts = _components(Graph(np.array(list(sizes.values()), dtype=float), list(pairs)))
    extents = []
    layouts: dict[object, Floats] = {}  # a model of many parts mostly repeats a few
    for members, part in parts:
        if (form := (part.sizes.tobytes(), *part.edges)) not in layouts:
            layouts[form] = lay_out(part) if part.edges else np.zeros((1, 2))
        local = layouts[form]
        corner, extent = part.extent(local)
        points[members] = local - corner
        extents.append((float(extent[0]) + 1.5 * GAP_ACROSS, float(extent[1]) + GAP_DOWN))
    for (members, _), shift in zip(parts, _packed(extents), strict=True):
        points[members] += shift
    return {key: (x, y) for key, (x, y) in zip(sizes, points.round(1).tolist(), strict=True)}


def _components(graph: Graph) -> list[tuple[list[int], Graph]]:
    groups: list[list[int]] = []
    places: dict[int, tuple[int, int]] = {}
    for node in range(len(graph)):
        if node not in places:
            members = sorted(graph.distances(node))
            places.update((member, (len(groups), number)) for number, member in enumerate(members))
            groups.append(members)
    edges: list[list[tuple[int, int]]] = [[] for _ in groups]
    for a, b in graph.edges:
        edges[places[a][0]].append((places[a][1], places[b][1]))
    return [
        (members, Graph(graph.sizes[members], own, len(members) / len(graph)))
        for members, own in zip(groups, edges, strict=True)
    ]


def _packed(sizes: list[Size]) -> Floats:
    """Top left corners, on shelves of the width that needs the smallest screen."""
    ideal = math.sqrt(sum(width * height for width, height in sizes) * SCREEN_ASPECT)
    widest = max(width for width, _ in sizes)
    limits = dict.fromkeys(max(widest, ideal * slack) for slack in (1.1, 1.3, 1.7, 3, 1_000))
    packings = (np.array(_shelved(sizes, limit), float) for limit in limits)
    return min(packings, key=lambda corners: ((corners + sizes) * [1, SCREEN_ASPECT]).max())


def _shelved(sizes: list[Size], limit: float) -> list[Point]:
    """Tallest first, in rows. Low parts stack up beside a tall one."""
    corners: list[Point] = [(0, 0)] * len(sizes)
    x = y = top = bottom = right = 0.0
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index][1]):
        width, height = sizes[index]
        if y + height > bottom or x + width > limit:
            x, y = right, top
        if x + width > limit:
            x, y, top, right = 0, bottom, bottom, 0
        corners[index] = x, y
        y, right = y + height, max(right, x + width)
        bottom = max(bottom, y)
    return corners
