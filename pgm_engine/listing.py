"""A table of results as plain data, which `tabular` writes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Listing:
    """Its first `label_count` columns are text, and the others numbers. `rows` may be read only once."""

    title: str
    header: Sequence[str]
    label_count: int
    rows: Iterable[tuple[Sequence[str], Sequence[float]]]
