"""Numbers as people type them, and blocks of them as spreadsheets put them on the clipboard."""

import math
import re

from pgm_engine import PgmError

_PLAIN = re.compile(r"\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<group>[,.'\s])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d*)?")
_GAP = re.compile(r"(?<![/\s=])[ ]+(?![%/\s])")


def number(text: str, is_probability: bool = False) -> float:
    """
    >>> [number(text) for text in ("0.25", "0,25", "25%", "1/4", "2.5e-1", "1,250.5")]
    [0.25, 0.25, 0.25, 0.25, 0.25, 1250.5]
    """
    plain = text.strip().strip('"').removeprefix("=").strip()
    if plain.startswith(("-", "−")):
        raise PgmError(f'"{text}" is negative, and no probability or weight can be.')
    top, slash, bottom = plain.removesuffix("%").partition("/")
    value = _decimal(top.strip(), text, is_probability or plain.endswith("%"))
    if slash:
        divisor = _decimal(bottom.strip(), text, is_probability=False)
        value = value / divisor if divisor else math.inf
    if not math.isfinite(value):
        raise PgmError(f'"{text}" is not a finite number.')
    return float(f"{value / 100:.15g}") if plain.endswith("%") else value


def _decimal(digits: str, typed: str, is_probability: bool) -> float:
    if not _PLAIN.fullmatch(digits):
        if _THOUSANDS_OR_DECIMALS.fullmatch(digits):
            if not is_probability or (digits != "1,000" and "%" not in typed):
                both = f"{digits.replace(',', '')} or {digits.replace(',', '.')}"
                raise PgmError(f'"{typed}" could mean {both}. Write it one of these ways.')
        elif grouped := _GROUPED.fullmatch(digits):
            digits = digits.replace(grouped["group"], "")
        digits = digits.replace(",", ".")
        if not _PLAIN.fullmatch(digits):
            raise PgmError(f'"{typed[:40]}" is not a number. Write it like 0.25, 0,25, 25% or 1/4.')
    return float(digits)


def block(text: str) -> list[list[str]]:
    """Lines of cells, parted by tabs or else by semicolons, commas or spaces. Empty lines do not count.

    >>> block("0,2\\t0,8\\r\\n\\r\\n1\\t0\\r\\n"), block("0.2, 0.8"), block("0,2")
    ([['0,2', '0,8'], ['1', '0']], [['0.2', '0.8']], [['0,2']])
    """
    lines = [line for line in text.removeprefix("\ufeff").splitlines() if line.strip("\t ;,")] or [""]
    for separator in ("\t", ";", ", "):
        if separator in text:
            return [[cell.strip() for cell in line.split(separator)] for line in lines]
    if any(line.count(".") > 1 and "," in line for line in lines):
        return [line.split(",") for line in lines]
    return [_GAP.split(line.strip()) for line in lines]


def whole_number(text: str, what: str) -> int:
    """
    >>> whole_number(" 10,000", "A size"), whole_number("1e6", "A size")
    (10000, 1000000)
    """
    digits = re.sub(r"[,.'\s](?=\d{3}\b)", "", text.strip())
    if not re.fullmatch(r"\d{1,15}|\d{1,3}[eE]\d", digits):
        raise PgmError(f'{what} is a whole number, not "{text[:20]}".')
    return int(float(digits))
