"""A picture as SVG, with real text."""

from html import escape

from pgm_engine.drawing.flatten import Picture, Shape, Triangle
from pgm_engine.drawing.scene import DASH, Box, Line, Text
from pgm_engine.drawing.text import FONT_STACK
from pgm_engine.model import Point

_ANCHORS = {"left": "", "center": ' text-anchor="middle"', "right": ' text-anchor="end"'}


def svg_text(picture: Picture) -> str:
    width, height = picture.width, picture.height
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT_STACK}" xml:space="preserve">'
    )
    return "\n".join([opening, *map(_element, picture.shapes), "</svg>\n"])


def _element(shape: Shape) -> str:
    match shape:
        case Box():
            size = f'width="{_length(shape.width)}" height="{_length(shape.height)}"'
            corners = f' rx="{_length(shape.radius)}"' if shape.radius else ""
            stroke = _stroke(shape.stroke, shape.stroke_width, shape.dashed) if shape.stroke else ""
            return f'<rect {_place(shape)} {size}{corners} fill="{shape.fill or "none"}"{stroke}/>'
        case Text():
            style = f'font-size="{_length(shape.size)}" fill="{shape.color}"{_ANCHORS[shape.align]}'
            weight = ' font-weight="bold"' if shape.bold else ""
            return f"<text {_place(shape)} {style}{weight}>{escape(shape.lines[0], quote=False)}</text>"
        case Line():
            way = f"Q{_point(shape.control)} " if shape.control else "L"
            stroke = _stroke(shape.color, shape.width, shape.dashed)
            path = f"M{_point(shape.start)}{way}{_point(shape.end)}"
            return f'<path d="{path}" fill="none"{stroke} stroke-linecap="round"/>'
        case Triangle():
            return f'<polygon points="{" ".join(map(_point, shape.corners))}" fill="{shape.fill}"/>'


def _stroke(color: str, width: float, dashed: bool) -> str:
    dashes = f' stroke-dasharray="{DASH[0]} {DASH[1]}"' if dashed else ""
    return f' stroke="{color}" stroke-width="{_length(width)}"{dashes}'


def _place(shape: Box | Text) -> str:
    return f'x="{_length(shape.x)}" y="{_length(shape.y)}"'


def _point(point: Point) -> str:
    return f"{_length(point[0])},{_length(point[1])}"


def _length(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
