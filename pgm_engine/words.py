"""Counts and lists, as a sentence has them."""

from collections.abc import Sequence
from decimal import Decimal


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "cell"), counted(1065, "cell"), counted(2**80, "cell")
    ('1 cell', '1,065 cells', '1.2e+24 cells')
    """
    number = f"{count:,}" if count < 10**12 else f"{Decimal(count):.1e}"
    return f"{number} {noun}" + "s" * (count != 1)


def listed(items: Sequence[str], most: int = 5, last: str = ", ") -> str:
    """`last` stands before the last item of a list that is whole.

    >>> listed(["a", "b", "c"]), listed(["a", "b", "c"], last=" and "), listed(["a", "b", "c"], most=2)
    ('a, b, c', 'a, b and c', 'a, b and 1 more')
    """
    if len(items) > most:
        return f"{', '.join(items[:most])} and {len(items) - most:,} more"
    return last.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def signed(number: float, form: str) -> str:
    """With a true minus sign.

    >>> signed(-1234.5, ",.1f")
    '−1,234.5'
    """
    return format(number, form).replace("-", "−")
