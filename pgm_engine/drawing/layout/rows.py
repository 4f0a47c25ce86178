"""Sliding nodes along their rows until each stands near its neighbours."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from pgm_engine.drawing.layout.components import GAP_ACROSS, Floats, Graph

_MIN_SWEEPS, _MAX_SWEEPS = 4, 60
_WORK = 60_000  # nodes and arcs visited in all sweeps together


def aligned(graph: Graph, rows: list[list[int]], keep_order: bool) -> Floats:
    """The x of each node, by least squares on the arcs. Without `keep_order`, nodes may pass each other."""
    widths, neighbours = (graph.sizes[:, 0] + GAP_ACROSS).tolist(), graph.neighbours
    x = [0.0] * len(graph)

    def place(row: list[int], wishes: Mapping[int, float]) -> None:
        wanted = [(wishes[node], widths[node], len(neighbours[node])) for node in row]
        for node, centre in zip(row, _side_by_side(wanted), strict=True):
            x[node] = centre

    for row in rows:
        place(row, dict.fromkeys(row, 0))
    affordable = int(graph.share * _WORK / (len(graph) + len(graph.edges)))
    for sweep in range(max(_MIN_SWEEPS, min(_MAX_SWEEPS, affordable))):
        before = x.copy()
        for row in rows[:: 1 if sweep % 2 else -1]:
            wishes = {node: sum(map(x.__getitem__, neighbours[node])) / len(neighbours[node]) for node in row}
            place(row if keep_order else sorted(row, key=wishes.__getitem__), wishes)
        if math.dist(before, x) < 0.1:
            break
    return np.array(x)


def _side_by_side(wanted: Iterable[tuple[float, float, int]]) -> list[float]:
    """For each (wish, width, weight), the nearest centre that keeps the order: pool adjacent violators.

    >>> _side_by_side([(0, 10, 1), (0, 10, 1), (100, 10, 1)])
    [-5.0, 5.0, 100.0]
    """
    offsets: list[float] = []
    pools: list[tuple[float, int, int]] = []
    used = 0.0
    for wish, width, weight in wanted:
        offsets.append(used + width / 2)
        used += width
        shift, count = wish - offsets[-1], 1
        while pools and pools[-1][0] > shift:
            other_shift, other_weight, other_count = pools.pop()
            shift = (shift * weight + other_shift * other_weight) / (weight + other_weight)
            weight, count = weight + other_weight, count + other_count
        pools.append((shift, weight, count))
    shifts = (shift for shift, _, count in pools for _ in range(count))
    return [offset + shift for offset, shift in zip(offsets, shifts, strict=True)]
