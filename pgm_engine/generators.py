"""Models of a standard shape and a chosen size, with tables that show the shape at work."""

from itertools import pairwise, product

from pgm_engine.errors import PgmError
from pgm_engine.model import BayesianNetwork, Factor, MarkovNetwork, Variable

MAX_GENERATED = 10_000

_STATES = ("0", "1")
_ACROSS, _DOWN = 230, 150
_STICKY = [[0.9, 0.1], [0.2, 0.8]]
_TELLING = [[0.8, 0.2], [0.3, 0.7]]


def _check_size(smallest: int, variables: int) -> None:
    if smallest < 1:
        raise PgmError("A size must be at least 1.")
    if variables > MAX_GENERATED:
        raise PgmError(f"That makes {variables:,} variables; the limit is {MAX_GENERATED:,}.")


def _row(prefix: str, length: int, y: float) -> list[Variable]:
    return [Variable(f"{prefix}{i + 1}", _STATES, position=(i * _ACROSS, y)) for i in range(length)]


def chain(length: int) -> BayesianNetwork:
    """X1 → X2 → …"""
    _check_size(length, length)
    steps = _row("X", length, 0)
    transitions = [Factor([a.name, b.name], _STICKY) for a, b in pairwise(steps)]
    return BayesianNetwork(steps, [Factor(["X1"], [0.5, 0.5]), *transitions], f"Chain of {length}")


def hidden_markov(length: int) -> BayesianNetwork:
    """A chain of hidden states X, each with one observation Y."""
    _check_size(length, 2 * length)
    hidden, seen = chain(length), _row("Y", length, _DOWN)
    emissions = [Factor([x, y.name], _TELLING) for x, y in zip(hidden.names, seen, strict=True)]
    name = f"Hidden Markov model of {length}"
    return BayesianNetwork([*hidden.variables, *seen], [*hidden.factors, *emissions], name)


def naive_bayes(features: int) -> BayesianNetwork:
    """One class, and features that are independent given it."""
    _check_size(features, features + 1)
    cause = Variable("Class", _STATES, position=((features - 1) * _ACROSS / 2, 0))
    effects = _row("F", features, _DOWN + 20 * min(features, 30))
    tables = [Factor(["Class"], [0.5, 0.5]), *(Factor(["Class", f.name], _TELLING) for f in effects)]
    return BayesianNetwork([cause, *effects], tables, f"Naive Bayes of {features}")


def grid(rows: int, columns: int) -> MarkovNetwork:
    """A lattice whose neighbours prefer to agree.

    >>> grid(2, 3)
    <MarkovNetwork 'Grid of 2 × 3': 6 variables, 7 edges>
    """
    _check_size(min(rows, columns), rows * columns)
    sites = {
        (r, c): Variable(f"X{r + 1}_{c + 1}", _STATES, position=(c * _ACROSS, r * _DOWN))
        for r, c in product(range(rows), range(columns))
    }
    bonds = [
        Factor([site.name, sites[neighbour].name], [[2, 1], [1, 2]])
        for (r, c), site in sites.items()
        for neighbour in ((r, c + 1), (r + 1, c))
        if neighbour in sites
    ]
    return MarkovNetwork(list(sites.values()), bonds, f"Grid of {rows} × {columns}")
