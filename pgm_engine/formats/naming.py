"""Names that a format can hold, in place of those that it cannot."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

_SIGNS = {"<=": " le ", ">=": " ge ", "<": " lt ", ">": " gt ", "+": " plus ", "%": " pct "}


@dataclass(frozen=True)
class NameRule:
    """A name must match `pattern`. With `ignore_case`, two names must differ by more than letter case."""

    pattern: str
    ignore_case: bool = False

    def allows(self, name: str) -> bool:
        return re.fullmatch(self.pattern, name) is not None

    def key(self, name: str) -> str:
        return name.lower() if self.ignore_case else name


IDENTIFIER = NameRule("[A-Za-z][A-Za-z0-9_]*")


def mapped(names: Sequence[str], rule: NameRule, prefix: str) -> list[str]:
    """Distinct names that follow `rule`. Those that follow it already stay.

    >>> mapped(["wet road", "wet_road", "tôt", "<5", "12"], IDENTIFIER, "x")
    ['wet_road_2', 'wet_road', 'tot', 'lt_5', 'x12']
    """
    owners = {rule.key(name): name for name in reversed(names) if rule.allows(name)}
    tries: Counter[str] = Counter()
    result = []
    for name in names:
        candidate = name
        if owners.get(rule.key(name)) != name:
            candidate = stem = _plain(name, rule, prefix)
            while rule.key(candidate) in owners:
                tries[stem] += 1
                candidate = f"{stem}_{tries[stem] + 1}"
            owners[rule.key(candidate)] = ""
        result.append(candidate)
    return result


def _plain(name: str, rule: NameRule, prefix: str) -> str:
    spelt = re.sub("[<>]=?|[+%]", lambda sign: _SIGNS[sign[0]], name)
    letters = "".join(c for c in unicodedata.normalize("NFKD", spelt) if not unicodedata.combining(c))
    stem = "_".join(re.findall("[A-Za-z0-9]+", letters))[:100]
    stem = stem if stem[:1].isalpha() else prefix + stem
    # What is left to break a rule is a keyword, and keywords are in lower case.
    return stem if rule.allows(stem) else stem.upper()
