"""The lessons' numbers and formulas as text, the same in the editor as in a worked solution."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pgm_engine.drawing.wording import power_of_ten
from pgm_engine.graph.independences import Independence
from pgm_engine.lessons.sites import Message
from pgm_engine.lessons.sums import Row, SumOfProducts
from pgm_engine.model import BayesianNetwork, Network
from pgm_engine.words import listed

MOST_NAMED = 12


def weight(log: float) -> str:
    return power_of_ten(log / math.log(10))


def probability(value: float) -> str:
    """
    >>> [probability(x) for x in (0.6942670, 1, 0, 1.38853e-6)]
    ['0.694267', '1.000000', '0', '1.3885e-6']
    """
    return f"{value:.6f}" if value >= 1e-4 else weight(math.log(value)) if value else "0"


def names_text(names: Sequence[str]) -> str:
    return listed(names, MOST_NAMED)


def edges_text(edges: Sequence[tuple[str, str]]) -> str:
    return names_text([f"{a} – {b}" for a, b in edges])


def independence_text(statement: Independence, holds: bool = True) -> str:
    """
    >>> independence_text(Independence(("A",), ("C",), ("B", "D")))
    'A ⊥ C | B, D'
    """
    given = f" | {names_text(statement.given)}" if statement.given else ""
    return f"{'' if holds else 'not '}{names_text(statement.xs)} ⊥ {names_text(statement.ys)}{given}"


def trail_text(model: Network, trail: Sequence[str]) -> str:
    """
    >>> from pgm_engine.examples import asia
    >>> trail_text(asia(), ["tub", "either", "lung"])
    'tub → either ← lung'
    """

    def link(a: str, b: str) -> str:
        return ("→" if a in model.parents(b) else "←") if isinstance(model, BayesianNetwork) else "–"

    return " ".join([trail[0], *(f"{link(a, b)} {b}" for a, b in pairwise(trail))])


def _product(factors: Iterable[str], sign: str) -> str:
    texts = list(factors)
    return sign.join([*texts[: 2 * MOST_NAMED], *["…"] * (len(texts) > 2 * MOST_NAMED)]) or "1"


def terms_text(total: SumOfProducts | Message) -> str:
    return _product((term.title for term in total.terms), " · ")


def row_text(row: Row) -> str:
    return _product(map(weight, row.logs), " × ")


def formula(message: Message, is_scaled: bool = False) -> str:
    total = f"Σ[{names_text(message.summed)}] " if message.summed else ""
    return f"{message.weights.title} {'∝' if is_scaled else '='} {total}{terms_text(message)}"
