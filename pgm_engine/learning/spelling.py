"""The ways in which people write the same name, number or range."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pgm_engine.model import Table

MISSING_MARKS = ("", "?", "na", "*")

_GAPS = re.compile(r"(?<=\w)[\s_.-]+(?=[^\W\d])|(?<=[^\W\d])[\s_]+|^['#]\s*|\s+|(?<=[^\W\d])\.$")
_SYNONYMS = {"true": "yes", "false": "no"}


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def loose(text: str) -> str:
    """Without what parts words. Signs and decimal points stay.

    >>> [loose(text) for text in ("Wet_Road", "wet-road", "TRUE", "-1.5", "A-")]
    ['wetroad', 'wetroad', 'yes', '-1.5', 'a-']
    """
    plain = _GAPS.sub("", folded(text))
    return _SYNONYMS.get(plain, plain)


def is_missing(text: str) -> bool:
    return text.lower() in MISSING_MARKS


def finder(names: Sequence[str], spelling: Callable[[str], str]) -> Callable[[str], int | None]:
    """Finds the one name that is spelled like a text. A spelling that several names share finds none."""
    places: dict[str, int | None] = {}
    for place, key in enumerate(map(spelling, names)):
        places[key] = None if key in places else place
    return lambda text: places.get(spelling(text))


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d+)?")


_WITH_POINT, _WITH_COMMA = _number_pattern(".", ","), _number_pattern(",", ".")
_FROM_POINT, _FROM_COMMA = str.maketrans("", "", ", '"), str.maketrans(",", ".", ". '")


def numbers_in(values: Iterable[str]) -> Table:
    """The number that each value of one column stands for, or NaN.

    The column as a whole says whether its commas are decimal. If it cannot, 1,234 is no number.

    >>> numbers_in(["1,234", "0,5"]).tolist(), numbers_in(["1,234", "0.5"]).tolist(), numbers_in(["1,234"])
    ([1.234, 0.5], [1234.0, 0.5], array([nan]))
    """
    texts = [v if v.isascii() else unicodedata.normalize("NFKC", v).replace("−", "-") for v in values]
    lead = 0
    if any("," in text for text in texts):
        lead = sum(bool(_WITH_COMMA.fullmatch(text)) - bool(_WITH_POINT.fullmatch(text)) for text in texts)
    pattern, plain = (_WITH_COMMA, _FROM_COMMA) if lead > 0 else (_WITH_POINT, _FROM_POINT)
    numbers = np.array(
        [
            float(text.translate(plain)) if pattern.fullmatch(text) and (lead or "," not in text) else np.nan
            for text in texts
        ]
    )
    return np.where(np.isfinite(numbers), numbers, np.nan)


class Range(NamedTuple):
    """Both ends are in it: an open end is moved in by the least step."""

    low: float
    high: float


_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[-+]?(?:inf|∞)"
_BRACKETED = re.compile(rf"([\[(\]]) ?({_NUMBER}) ?[,;] ?({_NUMBER}) ?([\])\[])")
_ONE_SIDED = re.compile(rf"(<=|>=|[<>≤≥]) ?({_NUMBER})")


def range_of(state: str) -> Range | None:
    """The numbers that a state such as "[0, 5)", "< 0" or "≥ 5" stands for."""
    text = folded(state).replace("−", "-").replace("∞", "inf")
    if found := _ONE_SIDED.fullmatch(text):
        sign, end = found.groups()
        is_closed = sign not in "<>"
        below, above = f"[-inf,{end}{']' if is_closed else ')'}", f"{'[' if is_closed else '('}{end},inf]"
        text = below if sign[0] in "<≤" else above
    if not (found := _BRACKETED.fullmatch(text)):
        return None
    low, high = float(found[2]), float(found[3])
    return Range(
        low if found[1] == "[" else math.nextafter(low, math.inf),
        high if found[4] == "]" else math.nextafter(high, -math.inf),
    )
