"""Copying part of a model into another, or into itself."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count

from pgm_engine.errors import PgmError
from pgm_engine.model.edits.variables import Model, remove_variables, rename_variables
from pgm_engine.model.network import BayesianNetwork, Network
from pgm_engine.model.variable import Point, new_key


def subgraph(model: Model, names: Collection[str]) -> Model:
    """These variables with their tables, averaged over any parents that are left behind."""
    return remove_variables(replace(model, notes=(), scenarios=()), set(model.names).difference(names))


def merged(model: Model, part: Network, shift: Point) -> Model:
    """The model with a copy of `part` after its own parts. Names that are in use get a number."""
    if isinstance(model, BayesianNetwork) and part.variables and not isinstance(part, BayesianNetwork):
        raise PgmError(
            "Nodes of a Markov network cannot go into a Bayesian one: their edges have no direction."
        )
    taken, names = {*model.names, *part.names}, {}
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for name in (name for name in part.names if name in model.indices):
        stem = re.sub(r"\d+$", "", name)
        names[name] = next(new for number in numbers[stem] if (new := f"{stem}{number}") not in taken)
        taken.add(names[name])
    part = rename_variables(part, names)

    def moved(position: Point | None) -> Point:
        x, y = position or (0, 0)
        return x + shift[0], y + shift[1]

    factors = part.factors
    if not isinstance(model, BayesianNetwork):
        factors = [replace(factor, definition=None, draft=None) for factor in factors]
    return replace(
        model,
        variables=[
            *model.variables,
            *(replace(v, position=moved(v.position), key=new_key()) for v in part.variables),
        ],
        factors=[*model.factors, *(replace(factor, key=new_key()) for factor in factors)],
        notes=[*model.notes, *(replace(n, position=moved(n.position), key=new_key()) for n in part.notes)],
    )
