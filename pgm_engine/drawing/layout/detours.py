"""Bending edges round the nodes in their way."""

from collections.abc import Mapping, Sequence

import numpy as np

from pgm_engine.drawing.layout.components import Floats
from pgm_engine.drawing.layout.spots import Placed

MAX_NODES, MAX_EDGES = 150, 400

_CLEARANCE = 6
_MAX_BEND_PER_LENGTH = 0.7
_BENDS = np.array(
    [side * bend for bend in (20, 40, 60, 85, 110, 140, 175, 215, 260, 320) for side in (1, -1)], float
)
_ALONG = np.linspace(0, 1, 26)[1:-1]
_BEZIER = np.array([(1 - _ALONG) ** 2, 2 * _ALONG * (1 - _ALONG), _ALONG**2])


def bends(boxes: Mapping[str, Placed], pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each pair the least `Link.bend` that passes under no third box, or 0 if there is none.

    Past MAX_NODES or MAX_EDGES all are 0: this runs after every move.

    >>> column = {key: ((0, y), (40, 40)) for key, y in zip("abc", (0, 100, 200))}
    >>> bends(column, [("a", "b"), ("a", "c")])
    [0.0, 60.0]
    """
    if not 0 < len(pairs) <= MAX_EDGES or len(boxes) > MAX_NODES:
        return [0.0] * len(pairs)
    numbers = {key: number for number, key in enumerate(boxes)}
    ends = np.array([(numbers[a], numbers[b]) for a, b in pairs])
    centres, sizes = np.array(list(boxes.values()), float).transpose(1, 0, 2)
    return list(detours(centres, sizes / 2, ends)[1].tolist())


def detours(centres: Floats, halves: Floats, ends: np.ndarray) -> tuple[np.ndarray, Floats]:
    """For each edge, whether it passes under a box when straight, and its bend."""
    blocked, near = _obstacles(centres, halves, ends)
    amounts = np.zeros(len(ends))
    if blocked.any():
        amounts[blocked] = _least_bends(centres, halves, ends[blocked], near[blocked])
    return blocked, amounts


def _obstacles(centres: Floats, halves: Floats, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which edges pass under a box when straight, and for each edge which boxes a bend might reach."""
    start, end = centres[ends[:, 0]], centres[ends[:, 1]]
    dx, dy = ((end - start) / 2).T[:, :, None]
    x, y = centres.T[:, None, :] - ((start + end) / 2).T[:, :, None]
    width, height = (halves + 2).T
    length = np.hypot(dx, dy)
    # Separating axes, the last two scaled by `length`: x, y, the edge's normal and the edge itself.
    beyond = np.maximum(np.abs(x) - width - np.abs(dx), np.abs(y) - height - np.abs(dy))
    aside = np.abs(x * dy - y * dx) - width * np.abs(dy) - height * np.abs(dx)
    past = np.abs(x * dx + y * dy) - width * np.abs(dx) - height * np.abs(dy) - length**2
    near = (past < 0) & (aside < length * np.minimum(0.75 * _BENDS.max(), 1.2 * length))
    near[np.arange(len(ends))[:, None], ends] = False
    return (near & (beyond < 0) & (aside < 0)).any(axis=1), near


def _least_bends(centres: Floats, halves: Floats, ends: np.ndarray, near: np.ndarray) -> Floats:
    """Try every bend on every edge at once. The arrays' axes: edge, bend, x or y, point of the curve."""
    start, end = centres[ends[:, 0], None], centres[ends[:, 1], None]
    length = np.linalg.norm(end - start, axis=-1, keepdims=True)
    control = (start + end) / 2 + (end - start)[..., ::-1] * [-1, 1] / length * _BENDS[:, None]

    def on_outline(centre: Floats, half: Floats) -> Floats:
        reach = np.abs((control - centre) / np.maximum(half, 1)).max(axis=-1, keepdims=True)
        return np.asarray(centre + (control - centre) / np.maximum(reach, 1))

    first, last = on_outline(start, halves[ends[:, 0], None]), on_outline(end, halves[ends[:, 1], None])
    curves = (np.stack([first, control, last], axis=-1) @ _BEZIER).astype(np.float32)
    edge, box = np.nonzero(near)
    offsets = np.abs(curves[edge] - centres[box, None, :, None].astype(np.float32))
    within = offsets < (halves[box, None, :, None] + _CLEARANCE).astype(np.float32)
    hits = (within[:, :, 0] & within[:, :, 1]).any(axis=-1)
    clear = ~np.logical_or.reduceat(hits, np.searchsorted(edge, np.arange(len(ends))))
    clear &= np.abs(_BENDS) <= _MAX_BEND_PER_LENGTH * length[:, 0]
    return np.where(clear.any(axis=1), _BENDS[clear.argmax(axis=1)], 0)
