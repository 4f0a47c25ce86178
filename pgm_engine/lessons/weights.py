"""Tables to multiply and sum by hand. They hold logarithms, so that no product overflows or underflows."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pgm_engine.drawing.wording import factor_title
from pgm_engine.errors import ImpossibleEvidence
from pgm_engine.graph.neighbours import Names
from pgm_engine.inference import Inference
from pgm_engine.inference.resolving import resolved
from pgm_engine.model import Network, Table, findings
from pgm_engine.model.findings import Do, Evidence, RuledOut, finding_text
from pgm_engine.model.tables import aligned


@dataclass(frozen=True, eq=False)
class Weights:
    """`logs` has the natural logarithm of each weight, with an axis for each of `scope`."""

    scope: Names
    logs: Table
    title: str = ""

    @property
    def values(self) -> Table:
        return np.asarray(np.exp(self.logs))

    @cached_property
    def log_total(self) -> float:
        return float(self.onto(()).logs)

    def normalised(self) -> "Weights":
        if self.log_total == -math.inf:
            raise ImpossibleEvidence("Every assignment has the weight 0, so there are no probabilities.")
        return Weights(self.scope, self.logs - self.log_total, self.title)

    def over(self, scope: Sequence[str]) -> Table:
        """The logs with their axes in the order of a wider scope, ready to broadcast."""
        return aligned(self.logs, self.scope, scope)

    def onto(self, scope: Sequence[str], title: str = "") -> "Weights":
        """Sum out every other variable."""
        others = [name for name in self.scope if name not in scope]
        logs = self.over([*others, *scope])
        rows = logs.reshape(-1, *logs.shape[len(others) :])
        return Weights(tuple(scope), np.asarray(np.logaddexp.reduce(rows)), title)

    def at(self, states: Mapping[str, int]) -> "Weights":
        """Keep only the given states of some variables, which leave the scope."""
        index = tuple(states.get(name, slice(None)) for name in self.scope)
        scope = tuple(name for name in self.scope if name not in states)
        return Weights(scope, np.asarray(self.logs[index]), self.title)


def weights_of(scope: Sequence[str], values: Table, title: str = "") -> Weights:
    with np.errstate(divide="ignore"):
        return Weights(tuple(scope), np.asarray(np.log(values)), title)


def product(model: Network, terms: Iterable[Weights], scope: Sequence[str], title: str = "") -> Weights:
    logs = np.zeros(model.shape(scope))
    for term in terms:
        logs += term.over(scope)
    return Weights(tuple(scope), logs, title)


def factor_terms(model: Network) -> list[Weights]:
    return [weights_of(f.scope, f.values, factor_title(model, f)) for f in model.factors]


def terms_of(model: Network, evidence: Evidence) -> tuple[list[Weights], list[Weights]]:
    """The factors, and a further one for each finding: a likelihood λ, or 1 at the observed state alone.

    A forced variable's table is replaced by certainty, and a held one gets the likelihood that holds it.
    """
    plain = evidence
    if not all(isinstance(finding, str) for finding in evidence.values()):
        engine, plain = resolved(Inference(model), evidence)
        model = engine.model
    factors, found = factor_terms(model), []
    for name, finding in plain.items():
        is_sharp = isinstance(evidence[name], str | Do | RuledOut)
        title = f"[{finding_text(name, evidence[name])}]" if is_sharp else f"λ({name})"
        found.append(weights_of([name], findings.weights_of(model.variable(name), finding), title))
        if isinstance(evidence[name], Do):
            factors[model.index(name)] = replace(factors[model.index(name)], title=f"do({name})")
    return factors, found
