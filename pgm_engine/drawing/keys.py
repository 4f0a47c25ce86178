"""The keys of a scene's parts. Edges and cliques have none of their own, and go by their variables'."""

from collections.abc import Iterable
from typing import Literal

from pgm_engine.model import Network

Compound = Literal["edge", "added", "clique"]


def joined_key(kind: Compound, keys: Iterable[str]) -> str:
    return f"{kind}:{':'.join(keys)}"


def compound_key(kind: Compound, model: Network, names: Iterable[str]) -> str:
    return joined_key(kind, [model.variable(name).key for name in names])


def split_key(key: str) -> tuple[str, list[str]]:
    """The kind of a compound key, and the keys of its variables."""
    kind, *members = key.split(":")
    return kind, members
