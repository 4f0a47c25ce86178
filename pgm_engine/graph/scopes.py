"""A model's structure as numbers: all that planning reads."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from pgm_engine.graph.compiled import Integers
from pgm_engine.model import Network


class Scopes(NamedTuple):
    """Variable v has `sizes[v]` states, and factor f covers `members[starts[f] : starts[f + 1]]`.

    A variable that is `cut` will always be observed, so it joins no others.
    """

    sizes: Integers
    cut: Integers
    starts: Integers
    members: Integers


def scopes_of(model: Network, extra: Sequence[Sequence[str]] = ()) -> Scopes:
    """The scopes of the model's factors, and then the `extra` ones."""
    scopes = [*(factor.scope for factor in model.factors), *extra]
    indices = model.indices
    return Scopes(
        np.array([len(variable.states) for variable in model.variables], np.int64),
        np.zeros(len(indices), np.int64),
        np.array([0, *accumulate(map(len, scopes))], np.int64),
        np.array([indices[name] for scope in scopes for name in scope], np.int64),
    )
