"""Stretching an arrangement until its boxes fit."""

import numpy as np

from pgm_engine.drawing.layout.components import Floats

_SAMPLE = 400
_ASPECTS = (1, 1.25, 0.8, 1.6, 0.625)
_OUTLIER = 1.8  # times the median's need


def stretch(points: Floats, room: Floats) -> Floats:
    """The least factors for x and y that part the boxes, or infinity if most share their place with another.

    Pairs far closer than the usual are left overlapping: moving one of them harms the picture less.

    >>> stretch(np.array([[0.0, 0], [50, 0], [0, 50]]), np.full((3, 2), 100.0)).tolist()
    [2.0, 2.0]
    """
    aspects = np.array(_ASPECTS)
    needs = []
    for node in range(0, len(points), -(-len(points) // _SAMPLE)):
        apart = np.abs(points - points[node]) / ((room + room[node]) / 2)
        apart[node] = np.inf
        with np.errstate(divide="ignore", over="ignore"):
            needs.append(1 / np.maximum(apart[:, 0], aspects[:, None] * apart[:, 1]).min(axis=1))
    usual = np.sort(needs, axis=0)[len(needs) // 2]
    across = np.where(needs <= _OUTLIER * usual, needs, 0).max(axis=0)
    # Distortion must pay for itself.
    best = np.argmin(across * np.sqrt(aspects) * np.maximum(aspects, 1 / aspects) ** 0.55)
    return np.array([across[best], across[best] * aspects[best]])
