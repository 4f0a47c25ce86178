"""Checks on placed boxes, by brute force."""

import numpy as np


def least_gap(places, sizes):
    """The narrowest gap between two boxes. It is negative if they overlap."""
    points = np.array([places[key] for key in sizes], float).reshape(-1, 2)
    halves = np.array(list(sizes.values()), float).reshape(-1, 2) / 2
    gaps = (np.abs(points[:, None] - points) - halves[:, None] - halves).max(axis=-1)
    np.fill_diagonal(gaps, np.inf)
    return gaps.min(initial=np.inf)


def aspect(places, sizes):
    width, height = np.ptp(list(places.values()), axis=0) + np.max(list(sizes.values()), axis=0)
    return width / height
