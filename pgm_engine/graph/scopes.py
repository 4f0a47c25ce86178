"""A model's structure as numbers: all that planning reads."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from pgm_engine.graph.compiled import Integers
from pgm_engine.model import Factor, Network


class Scopes(NamedTuple):
    """Variable v has `sizes[v]` states, and factor f covers `members[starts[f] : starts[f + 1]]`.

    A variable that is `cut` will always be observed, so it joins no others. If `is_rooted`, a search leaves
    the last factor's variables to the end, so that their joint is known once the way up is done.
    """

    sizes: Integers
    cut: Integers
    starts: Integers
    members: Integers
    is_rooted: bool = False


def scopes_of(model: Network) -> Scopes:
    scopes = [factor.scope for factor in model.factors]
    indices = model.indices
    return Scopes(
        np.array([len(variable.states) for variable in model.variables], np.int64),
        np.zeros(len(indices), np.int64),
        np.array([0, *accumulate(map(len, scopes))], np.int64),
        np.array([indices[name] for scope in scopes for name in scope], np.int64),
    )


def with_factors(scopes: Scopes, model: Network, extra: Sequence[Factor]) -> Scopes:
    """The model's `scopes`, and then those of the `extra` factors."""
    members = np.array([model.indices[name] for factor in extra for name in factor.scope], np.int64)
    ends = list(accumulate((len(factor.scope) for factor in extra), initial=len(scopes.members)))
    return scopes._replace(
        starts=np.concatenate([scopes.starts[:-1], ends]), members=np.concatenate([scopes.members, members])
    )
