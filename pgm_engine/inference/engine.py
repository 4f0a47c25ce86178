"""Plan once, ask many times."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from pgm_engine.errors import ImpossibleEvidence, PgmError, TooWide
from pgm_engine.graph.junction_tree import JunctionTree, join_cliques
from pgm_engine.graph.scopes import scopes_of, with_factors
from pgm_engine.inference.conditioning import by_conditioning
from pgm_engine.inference.conflict import explain
from pgm_engine.inference.evidence import certain_states, findings_of
from pgm_engine.inference.loopy import approximate
from pgm_engine.inference.plan import Outcome, Progress
from pgm_engine.inference.planner import Planner
from pgm_engine.inference.posterior import Explanation, FactorPosteriors, Posterior
from pgm_engine.inference.propagation import FACTOR_BELIEFS, LAST_BELIEF, MARGINALS, MAXIMUM, WEIGHT, Goal
from pgm_engine.inference.resolving import resolved
from pgm_engine.model import BayesianNetwork, Factor, Network
from pgm_engine.model.findings import Evidence
from pgm_engine.model.tables import Table, check_shape
from pgm_engine.model.variable import first_repeat

MEMORY_BUDGET = 800_000_000


class Inference:
    """Answers queries on one model: exactly if that fits in `memory_budget` bytes. Threads may share it.

    `thorough` searches longer for a small junction tree.

    >>> from pgm_engine.examples import asia
    >>> round(Inference(asia()).posterior({"xray": "yes"})["lung"]["yes"], 6)
    0.488711
    """

    def __init__(self, model: Network, *, memory_budget: int = MEMORY_BUDGET, thorough: bool = False) -> None:
        self._is_directed = isinstance(model, BayesianNetwork)
        if not (self._is_directed or isinstance(model, Network)):
            raise PgmError(f"Inference needs a model, such as pgm.load returns, not {model!r}.")
        if not memory_budget >= 0:
            raise PgmError(f"The memory budget is a number of bytes, not {memory_budget!r}.")
        self.model, self.memory_budget, self.thorough = model, memory_budget, thorough
        scopes = scopes_of(model)
        self._planner = Planner(scopes, self._is_directed, memory_budget, thorough)
        self._certain = certain_states(model, self._planner.is_costly)
        bounds = [0, *accumulate(scopes.sizes.tolist())]
        self._places = dict(zip(model.names, map(slice, bounds, bounds[1:]), strict=True))
        self._extended: dict[tuple[tuple[str, ...], ...], Planner] = {}

    def updated(self, model: Network) -> "Inference":
        """An engine for an edited model. If the structure is the same, it shares this one's plan."""
        if not _same_structure(self.model, model):
            return Inference(model, memory_budget=self.memory_budget, thorough=self.thorough)
        engine = Inference.__new__(Inference)
        vars(engine).update(vars(self), model=model, _certain=certain_states(model, self._planner.is_costly))
        return engine

    @cached_property
    def junction_tree(self) -> JunctionTree:
        return join_cliques(self.model, self._planner.triangulation)

    @property
    def rough_cells(self) -> float:
        """The size of the whole tree after a brief search: what a query may cost, before any is made."""
        return self._planner.rough_cells

    @property
    def nbytes(self) -> int:
        """The memory held for the next query. Engines that share a plan share this too."""
        return self._planner.nbytes

    def posterior(self, evidence: Evidence | None = None, progress: Progress | None = None) -> Posterior:
        """Every marginal. `progress` is called with the fraction done, and may raise to cancel."""
        outcome, exact, converged = self._answer(evidence or {}, MARGINALS, progress)
        log10_z = self._log10_z(evidence, outcome)
        return Posterior(self.model, self._places, outcome.marginals, log10_z, exact, converged)

    def most_probable(
        self, evidence: Evidence | None = None, progress: Progress | None = None
    ) -> Explanation:
        """The heaviest assignment to all the variables that agrees with the evidence."""
        outcome, _, _ = self._answer(evidence or {}, MAXIMUM, progress)
        chosen = zip(self.model.variables, outcome.assignment.tolist(), strict=True)
        return Explanation(
            {variable.name: variable.states[i] for variable, i in chosen}, outcome.log10_weight
        )

    def factor_posteriors(
        self, evidence: Evidence | None = None, progress: Progress | None = None
    ) -> FactorPosteriors:
        """The posterior over the scope of every factor, from one propagation."""
        outcome, _, _ = self._answer(evidence or {}, FACTOR_BELIEFS, progress)
        outcome.factor_beliefs.setflags(write=False)
        tables = [factor.values for factor in self.model.factors]
        bounds = pairwise(accumulate((table.size for table in tables), initial=0))
        beliefs = (
            outcome.factor_beliefs[a:b].reshape(t.shape) for t, (a, b) in zip(tables, bounds, strict=True)
        )
        return FactorPosteriors(tuple(beliefs), self._log10_z(evidence, outcome))

    def joint(
        self, names: Sequence[str], evidence: Evidence | None = None, progress: Progress | None = None
    ) -> Table:
        """The joint posterior of any variables, with one axis for each, in the order given."""
        scope = (names,) if isinstance(names, str) else tuple(names)
        if repeated := first_repeat(scope):
            raise PgmError(f'A joint posterior cannot list "{repeated}" twice.')
        shape = self.model.shape(scope)
        check_shape(shape, "The joint posterior")
        outcome = self._attempt_joint(scope, shape, evidence or {}, progress)
        if outcome.log10_weight == -math.inf:
            raise self._conflict(evidence or {}, progress)
        table = outcome.factor_beliefs.reshape(shape)
        table.setflags(write=False)
        return table

    def log10_weight(self, evidence: Evidence | None = None, progress: Progress | None = None) -> float:
        """A posterior's `log10_z` for about half the work, and -inf for impossible evidence."""
        try:
            return self._attempt(evidence or {}, WEIGHT, progress)[0].log10_weight
        except ImpossibleEvidence:
            return -math.inf

    def _log10_z(self, evidence: Evidence | None, outcome: Outcome) -> float:
        return 0.0 if self._is_directed and not evidence else outcome.log10_weight

    def _answer(
        self, evidence: Evidence, goal: Goal, progress: Progress | None
    ) -> tuple[Outcome, bool, bool]:
        """The outcome, whether it is exact, and whether it converged."""
        answer = self._attempt(evidence, goal, progress)
        if answer[0].log10_weight == -math.inf:
            raise self._conflict(evidence, progress)
        return answer

    def _conflict(self, evidence: Evidence, progress: Progress | None) -> PgmError:
        still_working = progress and (lambda _: progress(1.0))
        return explain(
            self.model,
            evidence,
            lambda part: self._attempt(part, WEIGHT, still_working)[0].log10_weight == -math.inf,
        )

    def _attempt(
        self, evidence: Evidence, goal: Goal, progress: Progress | None
    ) -> tuple[Outcome, bool, bool]:
        if (findings := findings_of(self.model, self._certain, evidence)) is None:
            engine, plain = resolved(self, evidence, progress)
            return engine._attempt(plain, goal, progress)
        states, likelihoods = findings
        planner, factors = self._planner, self.model.factors
        if likelihoods:
            planner, factors = self._planner_with(likelihoods), (*factors, *likelihoods)
        if route := planner.route(states, self._certain, goal, goal != WEIGHT):
            return route.run(factors, states, goal, progress), True, True
        if goal not in (WEIGHT, MARGINALS):
            raise TooWide(self.memory_budget)
        outcome, converged = approximate(planner.scopes, factors, states, progress)
        return outcome, False, converged

    def _attempt_joint(
        self, scope: tuple[str, ...], shape: tuple[int, ...], evidence: Evidence, progress: Progress | None
    ) -> Outcome:
        """The joint is the outcome's only factor belief."""
        model = self.model
        if (findings := findings_of(model, self._certain, evidence)) is None:
            engine, plain = resolved(self, evidence, progress)
            return engine._attempt_joint(scope, shape, plain, progress)
        states, likelihoods = findings
        planner, factors = self._planner, model.factors
        if likelihoods:
            planner, factors = self._planner_with(likelihoods), (*factors, *likelihoods)
        if scope and (plan := planner.cheap_plan()):
            query = [model.indices[name] for name in scope]
            if outcome := by_conditioning(plan, factors, states, query, shape, self._is_directed):
                return outcome
        # A factor of ones changes no probability, but gets its variables a clique, and so a belief.
        ones = Factor(scope, np.ones(shape))
        scopes = with_factors(planner.scopes, model, [ones])._replace(is_rooted=True)
        route = planner.joint_route(scopes, states, self._certain) if self._is_directed else None
        route = route or planner.extended(scopes).route(states, self._certain, LAST_BELIEF, False)
        if route is None:
            raise TooWide(self.memory_budget)
        return route.run((*factors, ones), states, LAST_BELIEF, progress)

    def _planner_with(self, extra: Sequence[Factor]) -> Planner:
        scopes = tuple(factor.scope for factor in extra)
        planner = self._extended.get(scopes) or self._planner.extended(
            with_factors(self._planner.scopes, self.model, extra)
        )
        self._extended = {scopes: planner}
        return planner


def _same_structure(old: Network, new: Network) -> bool:
    if type(old) is not type(new) or old.names != new.names or len(old.factors) != len(new.factors):
        return False
    variables, factors = (
        zip(old.variables, new.variables, strict=True),
        zip(old.factors, new.factors, strict=True),
    )
    return (
        old.variables is new.variables or all(len(a.states) == len(b.states) for a, b in variables)
    ) and all(a.scope == b.scope for a, b in factors if a is not b)
