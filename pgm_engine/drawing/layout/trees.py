"""Tidy trees: each parent centred on its children, and subtrees as close as their outlines allow.

After Reingold and Tilford, 1981.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from pgm_engine.drawing.layout.components import SCREEN_ASPECT, Floats, Graph, by_component
from pgm_engine.drawing.layout.layers import in_layers
from pgm_engine.drawing.layout.spots import Size
from pgm_engine.model import Point

_SIBLING_GAP, _LEVEL_GAP = 24, 28
_SCREEN_WIDTH = 1_600
_RIBBON = 8  # times broader than deep


def forest(sizes: Mapping[str, Size], edges: Iterable[tuple[str, str]]) -> dict[str, Point]:
    """Each tree grows from its middle: downward, or to the right if that suits a screen much better.

    The root is an even number of edges from a leaf, so in a junction tree it is a clique.

    >>> forest(dict.fromkeys("abc", (40, 20)), [("a", "b"), ("b", "c")])
    {'a': (20.0, 10.0), 'b': (20.0, 58.0), 'c': (20.0, 106.0)}
    """
    return by_component(sizes, edges, _best_tree)


def _best_tree(graph: Graph) -> Floats:
    def screens(points: Floats) -> float:
        width, height = graph.extent(points)[1]
        return float(max(width, height * SCREEN_ASPECT) / _SCREEN_WIDTH)

    depths = graph.distances(_middle(graph))
    children: list[list[int]] = [[] for _ in range(len(graph))]
    for node in list(depths)[1:]:
        children[min(graph.neighbours[node], key=depths.__getitem__)].append(node)
    downward = _tidy(graph.sizes, depths, children)
    sideways = _tidy(graph.sizes[:, ::-1], depths, children)[:, ::-1]
    best = sideways if screens(downward) > max(1, 1.3 * screens(sideways)) else downward
    breadth, depth = graph.extent(best)[1][:: 1 if best is downward else -1]
    if screens(best) > 4 and breadth > _RIBBON * depth:
        return in_layers(replace(graph, edges=[(node, child) for node in depths for child in children[node]]))
    return best


def _middle(graph: Graph) -> int:
    """About halfway along a longest path."""
    from_start = graph.distances(next(reversed(graph.distances(0))))
    end, length = next(reversed(from_start.items()))
    from_end, steps = graph.distances(end), (length + 1) // 4 * 2
    return next(node for node, far in from_end.items() if far == steps and from_start[node] == length - steps)


@dataclass
class _Side:
    """A subtree's left or right outline, deepest level first. `shift` is added to every entry."""

    levels: list[float]
    shift: float = 0

    def behind(self, front: "_Side") -> "_Side":
        """`front` where it reaches and this side below, in the time that the shorter of the two takes."""
        if len(front.levels) >= len(self.levels):
            return front
        self.levels[-len(front.levels) :] = [x + front.shift - self.shift for x in front.levels]
        return self


def _tidy(sizes: Floats, depths: dict[int, int], children: list[list[int]]) -> Floats:
    """Columns: across the levels, and along them. `depths` lists parents before children."""
    outlines: dict[int, tuple[_Side, _Side]] = {}
    across = [0.0] * len(depths)
    for node in reversed(depths):
        left, right, offsets = _abreast([outlines.pop(child) for child in children[node]])
        middle = offsets[-1] / 2
        for child, offset in zip(children[node], offsets, strict=False):
            across[child] = offset - middle
        for side, sign in (left, -1), (right, 1):
            side.shift -= middle
            side.levels.append(sign * float(sizes[node, 0]) / 2 - side.shift)
        outlines[node] = left, right
    for node in depths:
        for child in children[node]:
            across[child] += across[node]
    return np.column_stack([across, _levels(sizes, depths, children, across)])


def _abreast(subtrees: list[tuple[_Side, _Side]]) -> tuple[_Side, _Side, list[float]]:
    """Their joint outline, and how far each root stands from the first."""
    left, right = subtrees[0] if subtrees else (_Side([]), _Side([]))
    offsets = [0.0]
    for next_left, next_right in subtrees[1:]:
        facing = zip(reversed(right.levels), reversed(next_left.levels), strict=False)
        offsets.append(max(a - b for a, b in facing) + right.shift - next_left.shift + _SIBLING_GAP)
        next_left.shift += offsets[-1]
        next_right.shift += offsets[-1]
        left, right = next_left.behind(left), right.behind(next_right)
    return left, right, offsets


def _levels(sizes: Floats, depths: dict[int, int], children: list[list[int]], across: list[float]) -> Floats:
    """A level stands further off where the edges to it fan out widely."""
    level_of = np.array([depths[node] for node in range(len(depths))])
    thickness, reach = np.zeros((2, level_of.max() + 1))
    np.maximum.at(thickness, level_of, sizes[:, 1])
    for node, depth in depths.items():
        if children[node]:
            reach[depth + 1] = max(reach[depth + 1], across[children[node][-1]] - across[node])
    ends = np.cumsum(thickness + _LEVEL_GAP + np.minimum(reach / 8, 400))
    return np.asarray((ends - thickness / 2)[level_of])
