"""How well a model accounts for cases."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations

from pgm_engine.graph.neighbours import moral_neighbours, reached
from pgm_engine.graph.separation import ancestors
from pgm_engine.inference.plan import Progress
from pgm_engine.learning.matching import Matching, matched
from pgm_engine.learning.reading import Source
from pgm_engine.learning.sweeps import quiet
from pgm_engine.learning.tally import Tally
from pgm_engine.model import BayesianNetwork, Deterministic, Factor, Gate, Network


@dataclass(frozen=True)
class Score:
    """The natural logarithm of the probability of all `rows`, under tables with so many free `parameters`."""

    log_likelihood: float
    parameters: int
    rows: int

    @property
    def bic(self) -> float:
        """The Bayesian information criterion (Schwarz, 1978), on the scale where higher is better."""
        return self.log_likelihood - self.parameters * math.log(self.rows) / 2


def score(model: Network, data: Source | Matching, progress: Progress = quiet) -> Score:
    """The log-likelihood and BIC of a model as it is.

    >>> from pgm_engine.examples import asia
    >>> round(score(asia(), {"smoke": ["yes", "no"]}).log_likelihood, 6)
    -1.386294
    """
    cases = matched(model, data).cases()
    part = informed_part(model, cases.states)
    free = [factor for factor in part.factors if not starts_locked(factor)]
    return Score(Tally(part, cases).log_likelihood(progress), free_parameters(part, free), len(cases))


def starts_locked(factor: Factor) -> bool:
    return isinstance(factor.definition, Deterministic | Gate)


def informed_part(model: Network, seen: Iterable[str]) -> Network:
    """The part of a model on which the distribution of some variables depends.

    That is their ancestors in a Bayesian network, and all that is connected to them in a Markov network.
    """
    names = tuple(seen)
    kept = (
        ancestors(model, names)
        if isinstance(model, BayesianNetwork)
        else reached(moral_neighbours(model), names)
    )
    factors = [factor for factor in model.factors if factor.scope and factor.scope[-1] in kept]
    return type(model)([variable for variable in model.variables if variable.name in kept], factors)


def free_parameters(model: Network, factors: Collection[Factor]) -> int:
    """Factors that overlap in a Markov network share the parameters of the variables that they share."""
    if isinstance(model, BayesianNetwork):
        return sum(factor.values.size - factor.values.size // factor.values.shape[-1] for factor in factors)
    freedom = {variable.name: len(variable.states) - 1 for variable in model.variables}
    scopes = {tuple(sorted(name for name in factor.scope if freedom[name])) for factor in factors}
    terms = {term for scope in scopes for size in range(len(scope)) for term in combinations(scope, size + 1)}
    return sum(math.prod(map(freedom.__getitem__, term)) for term in terms)
