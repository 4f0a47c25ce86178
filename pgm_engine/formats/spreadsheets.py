"""Text that stays text in a spreadsheet."""

import re

_FORMULA = re.compile(r"(?![-+][0-9]+(\.[0-9]+)?$)\s*[-+=@＝＋－＠]")


def inert(text: str) -> str:
    """
    >>> inert("=1+1"), inert("-1")
    ("'=1+1", '-1')
    """
    return f"'{text}" if _FORMULA.match(text) else text
