"""From factors to probabilities by brute force: the joint table, Bayes' rule, and what the graph saves."""

import math
from dataclasses import dataclass

from pgm_engine.errors import PgmError
from pgm_engine.graph.neighbours import Names
from pgm_engine.lessons.sums import SumOfProducts
from pgm_engine.lessons.weights import Weights, terms_of
from pgm_engine.model import BayesianNetwork, Network
from pgm_engine.model.findings import Evidence, fixed_state
from pgm_engine.model.tables import check_shape
from pgm_engine.words import counted

MAX_JOINT_ROWS = 65_536


@dataclass(frozen=True)
class BayesRule:
    """P(x | e) = α Σ_y P(x, e, y). There is one of `sums` for each state x, and `totals` has their values."""

    sums: tuple[SumOfProducts, ...]
    totals: Weights
    posterior: dict[str, float]

    @property
    def log_alpha(self) -> float:
        return -self.totals.log_total


@dataclass(frozen=True)
class ParameterCount:
    """The free numbers of the conditional tables, or all those of the factors, and of one full table."""

    model: int
    joint: int


def check_rows(model: Network, scope: Names, what: str, limit: int = MAX_JOINT_ROWS) -> None:
    if (rows := math.prod(model.shape(scope))) > limit:
        raise PgmError(f"{what} has {counted(rows, 'row')}; the limit is {limit:,}.")
    check_shape(model.shape(scope), what)


def joint_table(model: Network, evidence: Evidence | None = None) -> SumOfProducts:
    """A row for each assignment that agrees with the observed states. Their total is Z, or P(e).

    >>> from pgm_engine.examples import misconception
    >>> table = joint_table(misconception())
    >>> table.row(6).states, round(math.exp(table.row(6).log_product)), round(table.products.values.sum())
    (('0', '1', '1', '0'), 5000000, 7201840)
    """
    factors, found = terms_of(model, evidence or {})
    states = {name: fixed_state(finding) for name, finding in (evidence or {}).items()}
    seen = {name: model.variable(name).index(state) for name, state in states.items() if state is not None}
    soft = [term for term in found if term.scope[0] not in seen]
    table = SumOfProducts(model, factors + soft, model.names).fixing(seen)
    check_rows(model, table.scope, "The joint table")
    return table


def bayes_rule(model: Network, name: str, evidence: Evidence | None = None) -> BayesRule:
    """
    >>> from pgm_engine.examples import asia
    >>> round(bayes_rule(asia(), "lung", {"xray": "yes"}).posterior["yes"], 6)
    0.488711
    """
    states, table = model.variable(name).states, joint_table(model, evidence)
    if name not in table.scope:
        raise PgmError(f'"{name}" is observed, so there is nothing to work out. Ask about another variable.')
    totals = table.products.onto([name])
    posterior = dict(zip(states, totals.normalised().values.tolist(), strict=True))
    return BayesRule(tuple(table.fixing({name: index}) for index in range(len(states))), totals, posterior)


def parameter_count(model: Network) -> ParameterCount:
    """
    >>> from pgm_engine.examples import asia
    >>> parameter_count(asia())
    ParameterCount(model=18, joint=255)
    """
    is_directed = isinstance(model, BayesianNetwork)
    rows = sum(f.values.size // f.values.shape[-1] for f in model.factors) if is_directed else 0
    return ParameterCount(model.cells - rows, math.prod(model.shape(model.names)) - 1)
