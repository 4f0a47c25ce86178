"""A scene as the bytes of an SVG, PNG, PDF or TikZ file."""

import math
from typing import Literal

from pgm_engine.drawing.convert import converted
from pgm_engine.drawing.flatten import Picture, flattened
from pgm_engine.drawing.scene import Scene
from pgm_engine.drawing.svg import svg_text
from pgm_engine.drawing.table_places import with_tables
from pgm_engine.drawing.text import REGULAR_FONT
from pgm_engine.drawing.tikz import tikz_text
from pgm_engine.errors import PgmError

__all__ = ["FigureFormat", "figure", "with_tables"]

FigureFormat = Literal["svg", "png", "pdf", "tikz"]

MAX_PNG_PIXELS, MAX_PNG_SIDE = 64_000_000, 32_000

_LEAST_READABLE_SCALE = 0.4
_LONGEST_PDF_SIDE = 14_400  # In points. Acrobat cuts a longer page off.


def figure(
    scene: Scene, format: FigureFormat, *, legend: bool = True, transparent: bool = False, scale: float = 2.0
) -> bytes:
    """`scale` is a PNG's pixels to one of the screen's. It is lowered to keep the PNG within its limits."""
    picture = flattened(scene, legend, transparent)
    match format:
        case "svg":
            return svg_text(picture).encode()
        case "tikz":
            return tikz_text(picture).encode()
        case "png" | "pdf":
            scale = _png_scale(picture, scale) if format == "png" else _pdf_scale(picture)
            width, height = (max(int(side * scale), 1) for side in (picture.width, picture.height))
            if data := converted(svg_text(picture), format, width, height, REGULAR_FONT.parent):
                return data
            raise PgmError(
                f"The {format.upper()} could not be made, perhaps for lack of memory. Export an SVG."
            )
    raise PgmError(f'There is no figure format "{format}". The formats are svg, png, pdf and tikz.')


def _pdf_scale(picture: Picture) -> float:
    return min(1, _LONGEST_PDF_SIDE / max(picture.width, picture.height))


def _png_scale(picture: Picture, wanted: float) -> float:
    if not 0.05 <= wanted <= 100:
        raise PgmError(f"The scale must be between 0.05 and 100, not {wanted:g}.")
    width, height = picture.width, picture.height
    largest = min(math.sqrt(MAX_PNG_PIXELS / (width * height)), MAX_PNG_SIDE / max(width, height))
    if largest < min(wanted, _LEAST_READABLE_SCALE):
        raise PgmError(
            f"The picture is {width:,} by {height:,} pixels, too large for a readable PNG: the limit is "
            f"{MAX_PNG_PIXELS // 10**6} million pixels, and {MAX_PNG_SIDE:,} a side. Export it as SVG or PDF."
        )
    return min(wanted, largest)
