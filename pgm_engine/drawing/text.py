"""Measuring and fitting text. Every painter uses the same font, so what fits here fits there."""

import unicodedata
from functools import cache, lru_cache
from itertools import repeat
from pathlib import Path

import font_roboto
from PIL import ImageFont

FONT_STACK = "Roboto, Helvetica, Arial, sans-serif"
REGULAR_FONT = Path(font_roboto.font_files["Roboto"])
BOLD_FONT = Path(font_roboto.font_files["RobotoBold"])

_MEASURED_SIZE = 1000


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BOLD_FONT if bold else REGULAR_FONT, _MEASURED_SIZE)


@lru_cache(maxsize=10_000)
def _advance(character: str, bold: bool) -> float:
    # Chinese, Japanese, Korean and emoji come from another font, a full square each.
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return _font(bold).getlength(character) / _MEASURED_SIZE


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(map(_advance, text, repeat(bold)))


def baseline(middle: float, size: float) -> float:
    """The baseline that centres capitals and digits on `middle`."""
    return round(middle + 0.355 * size, 1)


def _fitting(text: str, width: float, size: float, bold: bool) -> int:
    """How many characters fit, and at least one."""
    used = 0.0
    for count, character in enumerate(text):
        used += size * _advance(character, bold)
        if used > width + 1e-6:
            return max(count, 1)
    return len(text)


@lru_cache(maxsize=30_000)
def shortened(text: str, width: float, size: float, bold: bool = False) -> str:
    """Cut in the middle if too wide, because names of one family tend to differ at the end."""
    if _fitting(text, width, size, bold) == len(text):
        return text
    room = width - text_width("…", size, bold)
    head, tail = _fitting(text, room * 0.6, size, bold), _fitting(text[::-1], room * 0.4, size, bold)
    return f"{text[:head]}…{text[-tail:]}"


def wrapped(text: str, width: float, size: float, bold: bool = False, max_lines: int = 2) -> tuple[str, ...]:
    """Break at line ends, spaces and underscores, and inside a word only if there is none.

    >>> wrapped("Visit to Asia", 45, 12)
    ('Visit to', 'Asia')
    """
    lines: list[str] = []
    rest = text.strip()
    while rest and len(lines) < max_lines - 1:
        paragraph = rest.split("\n", 1)[0]
        end = _fitting(paragraph, width, size, bold)
        if end < len(paragraph):
            end = max(paragraph.rfind(" ", 0, end + 1), paragraph.rfind("_", 0, end)) + 1 or end
        lines.append(paragraph[:end].rstrip())
        rest = rest[end:].removeprefix("\n")
    return (*lines, shortened(" ".join(rest.split()), width, size, bold)) if rest else tuple(lines)
