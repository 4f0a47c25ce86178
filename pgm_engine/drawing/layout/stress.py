"""Undirected graphs, placed so that distances in the picture follow distances in the graph.

Pivot MDS (Brandes and Pich, 2006) gives a start, and sparse stress (Ortmann, Klimenta and Brandes, 2016)
refines it. Points are complex numbers here, and an edge is about 1 long.
"""

import cmath
import heapq
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pgm_engine.drawing.layout.components import GAP_DOWN, Floats, Graph, by_component
from pgm_engine.drawing.layout.layers import in_layers
from pgm_engine.drawing.layout.spots import Size, free_spots
from pgm_engine.drawing.layout.spread import stretch
from pgm_engine.model import Point

Plane = NDArray[np.complex128]

_MIN_PIVOTS, _MAX_PIVOTS, _PIVOT_WORK = 12, 100, 100_000
_MIN_ROUNDS, _MAX_ROUNDS, _ROUND_WORK = 20, 200, 10_000_000
_PROJECTED_PIVOTS = 24
_LONGEST_STRAIGHT_CHAIN = 8
_COMPASS = (1, 1j, -1, -1j)


def organic(sizes: Mapping[str, Size], edges: Iterable[tuple[str, str]]) -> dict[str, Point]:
    """A grid comes out as a grid, and a cycle as a ring.

    >>> square = organic(dict.fromkeys("abcd", (40, 40)), ["ab", "bc", "cd", "da"])
    >>> sorted(square.values())
    [(20.0, 20.0), (20.0, 124.0), (124.0, 20.0), (124.0, 124.0)]
    """
    return by_component(sizes, edges, _placed)


def _placed(graph: Graph) -> Floats:
    room = graph.sizes + GAP_DOWN
    if len(graph.edges) < len(graph) and max(map(len, graph.neighbours)) <= 2:
        return _on_lattice(graph, _snake(graph))
    pivots, distances = _pivot_distances(graph)
    plane = _projected(pivots, distances)
    if (lattice := _lattice(graph, _upright(graph, plane))) is not None:
        return _on_lattice(graph, lattice)
    plane = _upright(graph, _relaxed(graph, plane, pivots, distances))
    if (lattice := _lattice(graph, plane)) is not None:
        return _on_lattice(graph, lattice)
    if arcs := _side_to_side(graph):
        return in_layers(replace(graph, edges=arcs))
    points = np.column_stack([plane.real, plane.imag])
    typical = np.median(room, axis=0)
    points *= np.clip(stretch(points, room), 1.2 * typical, max(3, len(graph) ** 0.3) * typical)
    # Hubs first, so that it is the leaves that give way.
    order = sorted(range(len(graph)), key=lambda node: -len(graph.neighbours[node]))
    centres, rooms = points.tolist(), room.tolist()
    points[order] = free_spots([(tuple(centres[node]), tuple(rooms[node])) for node in order], (), margin=0)
    return points


def _snake(graph: Graph) -> Plane:
    """A chain, in rows that run to and fro."""
    per_row = max(_LONGEST_STRAIGHT_CHAIN, round(math.sqrt(len(graph))))
    end = next(node for node, others in enumerate(graph.neighbours) if len(others) == 1)
    plane = np.zeros(len(graph), complex)
    for node, distance in graph.distances(end).items():
        row, column = divmod(distance, per_row)
        plane[node] = complex(per_row - 1 - column if row % 2 else column, row)
    return plane


def _side_to_side(graph: Graph) -> list[tuple[int, int]]:
    """The edges as arcs, if two sides are densely joined to each other, as in a Boltzmann machine."""
    odd = {node for node, distance in graph.distances(0).items() if distance % 2}
    sides = len(odd), len(graph) - len(odd)
    dense = len(graph.edges) > max(len(graph), 0.6 * math.prod(sides))
    if not dense or any((a in odd) == (b in odd) for a, b in graph.edges):
        return []
    return list(dict.fromkeys((a, b) if b in odd else (b, a) for a, b in graph.edges))


def _pivot_distances(graph: Graph) -> tuple[list[int], Floats]:
    """Nodes far from one another, and a column of distances for each."""
    count = min(
        len(graph), _MAX_PIVOTS, max(_MIN_PIVOTS, _PIVOT_WORK // (len(graph) + len(graph.edges) // 4))
    )
    pivots: list[int] = []
    table, nearest = np.zeros((len(graph), count)), np.full(len(graph), np.inf)
    for column in table.T:
        pivots.append(int(nearest.argmax()))
        distances = graph.distances(pivots[-1])
        column[list(distances)] = list(distances.values())
        nearest = np.minimum(nearest, column)
    return pivots, table


def _projected(pivots: list[int], distances: Floats) -> Plane:
    if distances.max() == 1:  # A clique has no direction to project on.
        return np.exp(2j * np.pi * np.arange(len(distances)) / len(distances))
    squares = distances[:, :_PROJECTED_PIVOTS] ** 2
    centred = squares - squares.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    axes = np.linalg.eigh(np.einsum("ni,nj->ij", centred, centred)).eigenvectors
    plane = (centred * (axes[:, -1] + 1j * axes[:, -2])).sum(axis=1)
    plane *= distances.sum() / np.abs(plane[:, None] - plane[pivots]).sum()
    return np.asarray(plane)


def _relaxed(graph: Graph, plane: Plane, pivots: list[int], distances: Floats) -> Plane:
    """Each node moves to the mean of where its neighbours and the pivots would have it."""
    # Nodes with the same neighbours start on one spot, where nothing would part them.
    plane = plane + np.random.default_rng(0).normal(0, 0.02, (len(plane), 2)) @ [1, 1j]
    stands_for = np.bincount(distances.argmin(axis=1), minlength=len(pivots))
    weights = np.where(distances > 1, np.minimum(stands_for, distances**2) / np.maximum(distances, 1) ** 2, 0)
    here, there = np.array([*graph.edges, *((b, a) for a, b in graph.edges)]).T
    total, pushes = weights.sum(axis=1) + np.bincount(here), weights * distances
    affordable = int(graph.share * _ROUND_WORK / (distances.size + 3 * len(here) + 2_000))
    for _ in range(min(_MAX_ROUNDS, max(_MIN_ROUNDS, affordable))):
        # No matrix product: on a busy machine BLAS's threads wait on each other for far longer than it takes.
        by_pivots = (weights * plane[pivots] + pushes * _unit(plane[:, None] - plane[pivots])).sum(axis=1)
        wishes = plane[there] + _unit(plane[here] - plane[there])
        by_neighbours = np.bincount(here, wishes.real) + 1j * np.bincount(here, wishes.imag)
        plane = plane + 0.9 * ((by_pivots + by_neighbours) / total - plane)
    return plane


def _unit(vectors: Plane) -> Plane:
    return np.asarray(vectors * (1 / (np.abs(vectors) + 1e-12)))


def _squareness(graph: Graph, plane: Plane) -> complex:
    """1 if all edges are level or plumb, near 0 if they run every way. Its angle is four times their tilt."""
    here, there = np.array(graph.edges).T
    return complex((_unit(plane[here] - plane[there]) ** 4).mean())


def _upright(graph: Graph, plane: Plane) -> Plane:
    """Turned so that edges run level or plumb, with the long side level and the first node top left."""
    here, there = np.array(graph.edges).T
    plane = plane - plane.mean()
    squareness = _squareness(graph, plane)
    if abs(squareness) > 0.3:
        plane *= np.exp(-1j * np.angle(squareness) / 4)
    else:
        plane *= np.exp(-1j * np.angle((plane**2).sum()) / 2)
    tilts = np.angle((plane[here] - plane[there]) ** 4) / 4
    plane *= np.exp(-1j * tilts[np.abs(tilts).argmin()])
    first_step = plane[graph.neighbours[0][0]] - plane[0]
    tallness = plane.imag.std() / (plane.real.std() + 1e-12)
    if tallness > 1.05 or (tallness > 0.95 and abs(first_step.imag) > abs(first_step.real)):
        plane *= 1j
    return np.asarray(
        math.copysign(1, -plane[0].real) * plane.real + 1j * math.copysign(1, -plane[0].imag) * plane.imag
    )


def _lattice(graph: Graph, plane: Plane) -> Plane | None:
    """Whole-numbered places, if each edge can be one step. The edges nearest a compass direction decide."""
    is_ring = len(graph) > 4 and all(len(others) == 2 for others in graph.neighbours)
    if is_ring or _squareness(graph, plane).real < 0.3:
        return None
    places: dict[int, complex] = {}
    queue, points = [(0.0, 0, 0, -1)], plane.tolist()
    while queue:
        _, node, direction, origin = heapq.heappop(queue)
        if node in places:
            continue
        places[node] = places.get(origin, 0) + _COMPASS[direction % 4]
        for other in graph.neighbours[node]:
            if other not in places:
                quarters = cmath.phase(points[other] - points[node]) / (math.pi / 2)
                heapq.heappush(queue, (abs(quarters - round(quarters)), other, round(quarters), node))
            elif abs(places[other] - places[node]) != 1:
                return None
    distinct = len(set(places.values())) == len(graph)
    return np.array([places[node] for node in range(len(graph))], complex) if distinct else None


def _on_lattice(graph: Graph, lattice: Plane) -> Floats:
    """Each column as wide, and each row as high, as its largest node, with room for a factor between."""
    axes = []
    for places, lengths in zip((lattice.real, lattice.imag), graph.sizes.T, strict=True):
        lines = (places - places.min()).astype(int)
        thickness = np.zeros(lines.max() + 1)
        np.maximum.at(thickness, lines, lengths)
        axes.append((np.cumsum(thickness + GAP_DOWN + 12) - thickness / 2)[lines])
    return np.column_stack(axes)
