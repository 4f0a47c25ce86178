"""Where links meet nodes, and how far marks reach."""

import math
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from pgm_engine.drawing.scene import ARROW_LENGTH, ARROW_WIDTH, Bars, Box, Line, Link, Mark, Node, Text
from pgm_engine.drawing.text import text_width
from pgm_engine.model import Point

Bounds = tuple[float, float, float, float]  # left, top, right, bottom


def link_line(link: Link, nodes: Mapping[str, Node]) -> Line | None:
    """The stroke from outline to outline, or None if both nodes stand on one spot."""
    source, target = nodes[link.source], nodes[link.target]
    dx, dy = target.x - source.x, target.y - source.y
    if not (length := math.hypot(dx, dy)):
        return None
    middle = source.x + dx / 2 - dy / length * link.bend, source.y + dy / 2 + dx / length * link.bend
    start, end = _on_outline(source, middle), _on_outline(target, middle)
    return Line(start, end, link.color, link.width, link.dashed, link.arrow, middle if link.bend else None)


def _on_outline(node: Node, toward: Point) -> Point:
    dx, dy = toward[0] - node.x, toward[1] - node.y
    reach = 1 / max(abs(dx) / (node.width / 2), abs(dy) / (node.height / 2))
    corner_x, corner_y = node.width / 2 - node.radius, node.height / 2 - node.radius
    if abs(dx) * reach > corner_x and abs(dy) * reach > corner_y:
        # The further crossing of the ray with the corner's circle.
        square, along = dx**2 + dy**2, abs(dx) * corner_x + abs(dy) * corner_y
        outside = corner_x**2 + corner_y**2 - node.radius**2
        reach = (along + math.sqrt(max(0, along**2 - square * outside))) / square
    return node.x + dx * reach, node.y + dy * reach


def arrowhead(line: Line) -> tuple[Line, tuple[Point, ...]]:
    """The shaft, which stops short so that its round cap does not blunt the tip, and the head's corners."""
    tip, behind = complex(*line.end), complex(*(line.control or line.start))
    back = (behind - tip) / (abs(behind - tip) or 1)
    base, wing = tip + back * ARROW_LENGTH, back * 1j * ARROW_WIDTH / 2
    end, *corners = ((point.real, point.imag) for point in (base - back, tip, base + wing, base - wing))
    return replace(line, end=end, arrow=False), tuple(corners)


def point_at(line: Line, share: float) -> Point:
    start, end = complex(*line.start), complex(*line.end)
    control = complex(*line.control) if line.control else (start + end) / 2
    point = (1 - share) ** 2 * start + 2 * share * (1 - share) * control + share**2 * end
    return point.real, point.imag


def union_bounds(marks: Iterable[Mark]) -> Bounds:
    all_bounds = [_bounds(mark) for mark in marks if not isinstance(mark, Text) or mark.lines]
    lefts, tops, rights, bottoms = zip(*all_bounds or [(0, 0, 0, 0)], strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _bounds(mark: Mark) -> Bounds:
    match mark:
        case Box():
            return mark.x, mark.y, mark.x + mark.width, mark.y + mark.height
        case Bars():
            last = mark.y + mark.step * (len(mark.fractions) - 1)
            return mark.x, mark.y, mark.x + mark.width, last + mark.height
        case Text():
            width = max(text_width(line, mark.size, mark.bold) for line in mark.lines)
            left = mark.x - width * {"left": 0, "center": 0.5, "right": 1}[mark.align]
            last = mark.y + mark.step * (len(mark.lines) - 1)
            return left, mark.y - 0.8 * mark.size, left + width, last + 0.25 * mark.size
        case Line():
            steps = 16 if mark.control else 1
            xs, ys = zip(*(point_at(mark, step / steps) for step in range(steps + 1)), strict=True)
            cap = mark.width / 2
            return min(xs) - cap, min(ys) - cap, max(xs) + cap, max(ys) + cap
