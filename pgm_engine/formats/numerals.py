"""Numbers to and from text, a table at a time and to full precision."""

import re
from collections.abc import Sequence
from itertools import chain

import msgspec
import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats.outcomes import LineError, quoted
from pgm_engine.model import Point, Table

NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_FIRST_NON_NUMBER = re.compile(rf"(?:\s*+{NUMBER}(?!\S))*+\s*+(\S*)", re.ASCII)
_COMMA = r"\s*+[,\s]\s*+|\s++"
_POINT = re.compile(rf"[\s(]*+({NUMBER})(?:{_COMMA})({NUMBER})[\s)]*+")
_JSON_ROWS = msgspec.json.Decoder(list[list[float]])
# Python's lists take many times the memory of an array.
_MAX_AS_JSON = 4_000_000


def _parsed(text: str) -> Table | None:
    try:
        # NumPy reads a blank text as one number.
        return np.empty(0) if text.isspace() else np.fromstring(text, sep=" ")
    except ValueError:
        return None


def parse_numbers(text: str, line: int, separators: str = ",") -> Table:
    """The finite numbers in `text`, which starts on `line`, between white space and `separators`."""
    # Text copied from a web page has no-break spaces.
    for separator in f"{separators}\xa0":
        text = text.replace(separator, " ")
    numbers = _parsed(text)
    if numbers is not None and np.isfinite(numbers).all():
        return numbers
    found = _FIRST_NON_NUMBER.match(text)
    if found is None or not found[1]:
        raise LineError("A number is too large.", line)
    raise LineError(f"{quoted(found[1])} is not a number.", line + text.count("\n", 0, found.start(1)))


def parse_rows(text: str, count: int, width: int) -> Table | None:
    """`count` rows of `width` finite numbers, each ended by a semicolon. None for anything else.

    >>> parse_rows("1, 2; 3 4;", 2, 2).tolist(), parse_rows("1; 2 3 4;", 2, 2)
    ([[1.0, 2.0], [3.0, 4.0]], None)
    """
    if text.count(";") != count:
        return None
    if len(text) < _MAX_AS_JSON:
        # Most rows are JSON but for their brackets, and msgspec reads those several times as fast as NumPy.
        try:
            *lists, rest = _JSON_ROWS.decode(f"[[{text.replace(';', '],[')}]]")
            if not rest and len(lists) == count and set(map(len, lists)) == {width}:
                return np.fromiter(chain.from_iterable(lists), float, count * width).reshape(count, width)
        except msgspec.DecodeError:
            pass
    numbers = _parsed(text.replace(",", " ").replace(";", " nan "))
    if numbers is None or numbers.size != count * (width + 1):
        return None
    rows = numbers.reshape(count, width + 1)[:, :-1]
    return rows if np.isfinite(rows).all() else None


def parse_point(text: str) -> Point | None:
    """
    >>> parse_point("(73, -16.5)"), parse_point("73 16"), parse_point("here")
    ((73.0, -16.5), (73.0, 16.0), None)
    """
    found = _POINT.fullmatch(text)
    return (float(found[1]), float(found[2])) if found else None


def parse_count(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 15):
        raise PgmError(f"Expected a whole number, but found {quoted(text)}.")
    return int(text)


def format_rows(table: Table, separator: str = " ") -> list[str]:
    """One text for each row along the last axis, in the fewest digits that read back exactly.

    >>> format_rows(np.array([[0.1, 0.9], [1 / 3, 2 / 3]]))
    ['0.1 0.9', '0.3333333333333333 0.6666666666666666']
    """
    rows = table.reshape(-1, table.shape[-1] if table.ndim else 1)
    return msgspec.json.encode(rows.tolist()).decode()[2:-2].replace(",", separator).split(f"]{separator}[")


def format_point(point: Sequence[float], separator: str = " ") -> str:
    """
    >>> format_point((3.0, -0.25))
    '3 -0.25'
    """
    return separator.join(repr(coordinate + 0.0).removesuffix(".0") for coordinate in point)
