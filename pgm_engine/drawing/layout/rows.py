"""Sliding nodes along their rows until each stands near its neighbours."""

from collections.abc import Sequence

import numpy as np

from pgm_engine.drawing.layout.components import GAP_ACROSS, Floats, Graph

_SWEEPS = 24
_MIN_SWEEPS = 4
_WORK = 150_000  # nodes and arcs visited in all sweeps together


def aligned(graph: Graph, rows: list[list[int]], keep_order: bool) -> Floats:
    """The x of each node. Without `keep_order`, nodes may pass each other in a row."""
    widths = (graph.sizes[:, 0] + GAP_ACROSS).tolist()
    x = [0.0] * len(graph)

    def place(row: list[int], wishes: Sequence[float]) -> None:
        for node, place in zip(row, _side_by_side(wishes, [widths[node] for node in row]), strict=True):
            x[node] = place

    for row in rows:
        place(row, [0.0] * len(row))
    for sweep in range(max(_MIN_SWEEPS, min(_SWEEPS, _WORK // (len(graph) + len(graph.edges))))):
        for row in rows[:: 1 if sweep % 2 else -1]:
            wishes = {
                node: sum(map(x.__getitem__, graph.neighbours[node])) / len(graph.neighbours[node])
                for node in row
            }
            order = row if keep_order else sorted(row, key=wishes.__getitem__)
            place(order, [wishes[node] for node in order])
    return np.array(x)


def _side_by_side(wishes: Sequence[float], widths: Sequence[float]) -> list[float]:
    """The centres nearest to `wishes` that keep their order and do not overlap: pool adjacent violators.

    >>> _side_by_side([0, 0, 100], [10, 10, 10])
    [-5.0, 5.0, 100.0]
    """
    offsets: list[float] = []
    pools: list[tuple[float, int]] = []
    used = 0.0
    for wish, width in zip(wishes, widths, strict=True):
        offsets.append(used + width / 2)
        used += width
        shift, count = wish - offsets[-1], 1
        while pools and pools[-1][0] > shift:
            earlier_shift, earlier_count = pools.pop()
            shift = (shift * count + earlier_shift * earlier_count) / (count + earlier_count)
            count += earlier_count
        pools.append((shift, count))
    shifts = (shift for shift, count in pools for _ in range(count))
    return [offset + shift for offset, shift in zip(offsets, shifts, strict=True)]
