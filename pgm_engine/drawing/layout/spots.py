"""Finding room for a box among others."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean

from pgm_engine.model import Point

Size = tuple[float, float]
Placed = tuple[Point, Size]
_Bounds = tuple[float, float, float, float]

MARGIN = 8

_SEARCH_STEPS, _HASTY_STEPS, _SLIDE_STEPS = 60, 12, 8
_PATIENCE = 300  # searches that may fail before the rest are hasty
_RAYS = 2
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_TOUCH = 1e-3  # boxes that share less than this only touch


def free_spots(wanted: Sequence[Placed], taken: Sequence[Placed], margin: float = MARGIN) -> list[Point]:
    """For each wanted box in turn, the nearest centre that is `margin` clear of all taken and earlier ones.

    Deep in a crowd, where the nearest would take long to find, it is a place on the crowd's edge.

    >>> free_spots([((10, 0), (20, 20))], taken=[((0, 0), (100, 100))], margin=0)
    [(60.0, 0)]
    """
    if not wanted:
        return []
    floor = Floor([size for _, size in (*wanted, *taken)], margin)
    for point, size in taken:
        floor.take(point, size)
    spots = []
    for point, size in wanted:
        spots.append(floor.nearest_free(point, size))
        floor.take(spots[-1], size)
    return spots


class Floor:
    """The boxes placed so far, filed in a grid whose cells are about as large as the given sizes."""

    def __init__(self, sizes: Sequence[Size], margin: float = 0) -> None:
        self._margin = margin
        self._cell = [1.5 * fmean(lengths) + margin + 1 for lengths in zip(*sizes, strict=True)]
        self._boxes: defaultdict[tuple[int, int], list[_Bounds]] = defaultdict(list)
        self._heading = 0.0
        self._failures = 0

    def take(self, point: Point, size: Size) -> None:
        bounds = _bounds(point, size, self._margin)
        for cell in self._cells(bounds):
            self._boxes[cell].append(bounds)

    def obstacle(self, point: Point, size: Size) -> _Bounds | None:
        left, top, right, bottom = bounds = _bounds(point, size, -_TOUCH)
        for cell in self._cells(bounds):
            for other in self._boxes.get(cell, ()):
                if other[0] < right and left < other[2] and other[1] < bottom and top < other[3]:
                    return other
        return None

    def nearest_free(self, goal: Point, size: Size) -> Point:
        if near := self._search(
            goal, goal, size, _SEARCH_STEPS if self._failures < _PATIENCE else _HASTY_STEPS
        ):
            return near
        self._failures += 1
        free, blocked = min(
            (self._way_out(goal, size) for _ in range(_RAYS)), key=lambda way: math.dist(way[0], goal)
        )
        return self._search(blocked, goal, size, _SLIDE_STEPS) or free

    def _cells(self, bounds: _Bounds) -> Iterator[tuple[int, int]]:
        width, height = self._cell
        left, top, right, bottom = bounds
        return product(
            range(math.floor(left / width), math.floor(right / width) + 1),
            range(math.floor(top / height), math.floor(bottom / height) + 1),
        )

    def _search(self, start: Point, goal: Point, size: Size, steps: int) -> Point | None:
        """Best first: from a blocked place, step just past each side of what blocks it."""
        queue, seen = [(0.0, start)], {start}
        while queue and steps:
            steps -= 1
            x, y = point = heapq.heappop(queue)[1]
            if (obstacle := self.obstacle(point, size)) is None:
                return point
            left, top, right, bottom = obstacle
            across, down = size[0] / 2, size[1] / 2
            for step in (right + across, y), (left - across, y), (x, bottom + down), (x, top - down):
                if step not in seen:
                    seen.add(step)
                    heapq.heappush(queue, (math.dist(step, goal), step))
        return None

    def _way_out(self, start: Point, size: Size) -> tuple[Point, Point]:
        """A free place on a fresh ray from `start`, and a blocked one just before it."""
        self._heading += _GOLDEN_ANGLE
        dx, dy = math.cos(self._heading) * self._cell[0], math.sin(self._heading) * self._cell[1]

        def along(distance: float) -> Point:
            return start[0] + distance * dx, start[1] + distance * dy

        blocked, free = 0.0, 1.0
        while self.obstacle(along(free), size):
            blocked, free = free, 2 * free
        while free - blocked > 0.5:
            middle = (blocked + free) / 2
            blocked, free = (middle, free) if self.obstacle(along(middle), size) else (blocked, middle)
        return along(free), along(blocked)


def _bounds(point: Point, size: Size, margin: float) -> _Bounds:
    across, down = size[0] / 2 + margin, size[1] / 2 + margin
    return point[0] - across, point[1] - down, point[0] + across, point[1] + down
