"""From a scene to marks in absolute places, cropped to the content. The figure writers only draw these."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import replace

from pgm_engine.drawing.outlines import Bounds, arrowhead, link_line, union_bounds
from pgm_engine.drawing.scene import DIMMED_OPACITY, Bars, Box, Line, Mark, Node, Region, Scene, Text
from pgm_engine.drawing.text import baseline, text_width, wrapped

MARGIN = 12

_FOOTER_SIZE, _FOOTER_STEP, _SAMPLE_WIDTH = 12, 20, 28
_FOOTER_WIDTHS = (380, 1_300)


@dataclass(frozen=True)
class Triangle:
    corners: tuple[tuple[float, float], ...]
    fill: str


Shape = Box | Text | Line | Triangle


@dataclass(frozen=True)
class Picture:
    """`shapes`, back to front, lie between the origin and (width, height).

    Each Text has one line, and a Line draws no arrow: its head is a Triangle.
    """

    width: int
    height: int
    shapes: tuple[Shape, ...]


def flattened(scene: Scene, legend: bool = True, transparent: bool = False) -> Picture:
    """The caption stays even without the legend, because it says what the numbers are."""
    marks = list(_content(scene))
    left, top, right, bottom = union_bounds(marks)
    marks += _footer(scene, legend, (left, top, right, bottom))
    left, top, right, bottom = union_bounds(marks)
    dx, dy = MARGIN - math.floor(left), MARGIN - math.floor(top)
    width, height = math.ceil(right) + dx + MARGIN, math.ceil(bottom) + dy + MARGIN
    ground = () if transparent else (Box(0, 0, width, height, fill=scene.background),)
    shapes = (shape for mark in marks for shape in _shapes(_moved(mark, dx, dy)))
    return Picture(width, height, (*ground, *shapes))


def _content(scene: Scene) -> Iterator[Mark]:
    def lit(key: str, mark: Mark) -> Mark:
        return mark if scene.focus is None or key in scene.focus else _dimmed(mark, scene.background)

    lines = {key: line for key, link in scene.links.items() if (line := link_line(link, scene.nodes))}
    for region in scene.regions:
        yield from _ground(region, scene.nodes, lines)
    for key, line in lines.items():
        yield lit(key, line)
    for key, node in scene.nodes.items():
        for mark in (*node.marks, *scene.readouts.get(key, ()), *scene.accents.get(key, ())):
            yield lit(key, _moved(mark, node.x, node.y))


def _ground(region: Region, nodes: dict[str, Node], lines: dict[str, Line]) -> Iterator[Mark]:
    for padding, color in (region.padding + 1, region.outline), (region.padding, region.fill):
        for node in map(nodes.__getitem__, region.nodes):
            width, height = node.width + 2 * padding, node.height + 2 * padding
            yield Box(node.x - width / 2, node.y - height / 2, width, height, node.radius + padding, color)
        for line in filter(None, map(lines.get, region.links)):
            yield Line(line.start, line.end, color, 2 * padding, control=line.control)


def _footer(scene: Scene, legend: bool, content: Bounds) -> Iterable[Mark]:
    """The legend and the caption. Under a large picture they grow with it, to stay readable."""
    left, _, right, bottom = content
    width = min(max(right - left, _FOOTER_WIDTHS[0]), _FOOTER_WIDTHS[1])
    marks: list[Mark] = []
    x = y = 0.0
    for entry in scene.legend if legend else ():
        length = _SAMPLE_WIDTH + 6 + text_width(entry.text, _FOOTER_SIZE)
        if not marks or x + length > width:
            x, y = 0, y + _FOOTER_STEP
        marks += [_moved(mark, x + _SAMPLE_WIDTH / 2, y) for mark in entry.sample]
        marks.append(
            Text(x + _SAMPLE_WIDTH + 6, baseline(y, _FOOTER_SIZE), (entry.text,), _FOOTER_SIZE, scene.ink)
        )
        x += length + 20
    lines = tuple(line for text in scene.caption for line in wrapped(text, width, _FOOTER_SIZE, max_lines=12))
    first = baseline(y + _FOOTER_STEP + 4 * bool(marks), _FOOTER_SIZE)
    marks.append(Text(0, first, lines, _FOOTER_SIZE, scene.ink, step=_FOOTER_STEP - 2))
    scale = max(1, (right - left) / _FOOTER_WIDTHS[1])
    return (_moved(mark, left, bottom + 8 * scale, scale) for mark in marks)


def _moved(mark: Mark, dx: float, dy: float, scale: float = 1) -> Mark:
    """Scaled about the origin, and then shifted."""
    if isinstance(mark, Line):
        start, end, control = (
            point and (point[0] * scale + dx, point[1] * scale + dy)
            for point in (mark.start, mark.end, mark.control)
        )
        return replace(mark, start=start, end=end, control=control, width=mark.width * scale)
    if scale != 1:
        lengths = (
            name
            for name in ("width", "height", "radius", "stroke_width", "size", "step")
            if hasattr(mark, name)
        )
        mark = replace(mark, **{name: getattr(mark, name) * scale for name in lengths})
    return replace(mark, x=mark.x * scale + dx, y=mark.y * scale + dy)


def _dimmed(mark: Mark, background: str) -> Mark:
    """Mixing colours looks like opacity over the background, and needs no transparency in print."""
    colors = (name for name in ("fill", "stroke", "color") if getattr(mark, name, ""))
    return replace(mark, **{name: _faded(getattr(mark, name), background) for name in colors})


@lru_cache(maxsize=256)
def _faded(color: str, background: str) -> str:
    channels = zip(bytes.fromhex(color[1:]), bytes.fromhex(background[1:]), strict=True)
    return "#" + bytes(round(b + (a - b) * DIMMED_OPACITY) for a, b in channels).hex()


def _shapes(mark: Mark) -> Iterator[Shape]:
    match mark:
        case Bars():
            for row, fraction in enumerate(mark.fractions):
                if fraction:
                    yield Box(
                        mark.x, mark.y + row * mark.step, mark.width * fraction, mark.height, 0, mark.fill
                    )
        case Text():
            for row, line in enumerate(mark.lines):
                if line.strip():
                    yield replace(mark, y=mark.y + row * mark.step, lines=(line,))
        case Line(arrow=True):
            shaft, corners = arrowhead(mark)
            yield shaft
            yield Triangle(corners, mark.color)
        case Box():
            yield replace(mark, radius=min(mark.radius, mark.width / 2, mark.height / 2))
        case _:
            yield mark
