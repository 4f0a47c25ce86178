"""A picture as a standalone LaTeX document with one `tikzpicture`."""

from pgm_engine.drawing.flatten import Picture, Shape, Triangle
from pgm_engine.drawing.scene import DASH, Box, Line, Text
from pgm_engine.drawing.tex import tex_document, tex_text
from pgm_engine.model import Point

_POINTS_PER_PIXEL = 0.75
_MAX_POINTS = 14_000  # TeX's lengths stop at 16,383 pt, and PDF's pages at 14,400
_PDFLATEX_SHAPES = 12_000
_USE_LUALATEX = (
    "% !TEX program = lualatex\n% This picture is too large for the fixed memory of other engines.\n"
)
_ANCHORS = {"left": "base west", "center": "base", "right": "base east"}


def tikz_text(picture: Picture) -> str:
    advice = _USE_LUALATEX if len(picture.shapes) > _PDFLATEX_SHAPES else ""
    return advice + tex_document("{standalone}", r"\usepackage{tikz}", tikz_picture(picture))


def tikz_picture(picture: Picture) -> str:
    pen = _Pen(min(_POINTS_PER_PIXEL, _MAX_POINTS / max(picture.width, picture.height)))
    commands = [pen.command(shape) for shape in picture.shapes]
    lines = [
        r"\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0pt, outer sep=0pt, line cap=round,",
        r"    size/.style={font=\sffamily\fontsize{#1}{#1}\selectfont},",
        r"    bold/.style={font=\sffamily\bfseries\fontsize{#1}{#1}\selectfont}]",
        *(rf"\definecolor{{{name}}}{{HTML}}{{{color[1:].upper()}}}" for color, name in pen.colors.items()),
        rf"\useasboundingbox (0,0) rectangle {pen.point((picture.width, picture.height))};",
        *commands,
        r"\end{tikzpicture}",
    ]
    return "\n".join(lines)


class _Pen:
    """Turns pixels into points, and names each colour as it is first used."""

    def __init__(self, scale: float) -> None:
        self._scale = scale
        self.colors: dict[str, str] = {}

    def command(self, shape: Shape) -> str:
        match shape:
            case Box():
                return self._box(shape)
            case Text():
                font = f"{'bold' if shape.bold else 'size'}={max(0.1, float(self._length(shape.size)))}"
                options = f"{font}, text={self._color(shape.color)}, anchor={_ANCHORS[shape.align]}"
                return (
                    rf"\node[{options}] at {self.point((shape.x, shape.y))} {{{tex_text(shape.lines[0])}}};"
                )
            case Line():
                stroke = self._stroke(shape.color, shape.width, shape.dashed)
                return (
                    rf"\path[{stroke}] {self.point(shape.start)} {self._way(shape)} {self.point(shape.end)};"
                )
            case Triangle():
                corners = " -- ".join(map(self.point, shape.corners))
                return rf"\fill[{self._color(shape.fill)}] {corners} -- cycle;"

    def point(self, point: Point) -> str:
        return f"({self._length(point[0])},{self._length(point[1])})"

    def _box(self, box: Box) -> str:
        options = (
            box.fill and f"fill={self._color(box.fill)}",
            box.stroke and self._stroke(box.stroke, box.stroke_width, box.dashed),
            f"rounded corners={self._length(box.radius)}pt" if box.radius else "",
        )
        corners = self.point((box.x, box.y)), self.point((box.x + box.width, box.y + box.height))
        return rf"\path[{', '.join(filter(None, options))}] {corners[0]} rectangle {corners[1]};"

    def _way(self, line: Line) -> str:
        """TikZ has only cubic curves. Their controls lie two thirds of the way to the quadratic one."""
        if line.control is None:
            return "--"
        cx, cy = line.control
        first, second = (self.point(((x + 2 * cx) / 3, (y + 2 * cy) / 3)) for x, y in (line.start, line.end))
        return f".. controls {first} and {second} .."

    def _stroke(self, color: str, width: float, dashed: bool) -> str:
        on, off = (max(0.1, float(self._length(length))) for length in DASH)
        dashes = f", dash pattern=on {on}pt off {off}pt" if dashed else ""
        return f"draw={self._color(color)}, line width={self._length(width)}pt{dashes}"

    def _color(self, color: str) -> str:
        return self.colors.setdefault(color.lower(), f"pgm{len(self.colors)}")

    def _length(self, pixels: float) -> str:
        return f"{round(pixels * self._scale, 2):.7g}"
