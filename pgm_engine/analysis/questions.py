"""What the analyses share: exact answers or none, progress over many queries, and the evidence in words."""

from collections.abc import Iterable

from pgm_engine.errors import PgmError, TooWide
from pgm_engine.graph.separation import ancestors
from pgm_engine.inference import Inference, Posterior
from pgm_engine.inference.plan import Progress
from pgm_engine.model import BayesianNetwork, Network, Variable
from pgm_engine.model.edits.axes import on_state
from pgm_engine.model.findings import Do, Evidence, finding_text, fixed_state


def exact_posterior(engine: Inference, evidence: Evidence, progress: Progress | None = None) -> Posterior:
    posterior = engine.posterior(evidence, progress)
    if not posterior.exact:
        raise TooWide(engine.memory_budget)
    return posterior


def step(progress: Progress | None, number: int, steps: int) -> Progress | None:
    """The progress of one of several equal steps, counted from 0."""
    return progress and (lambda fraction: progress(min((number + fraction) / steps, 1.0)))


def open_target(model: Network, name: str, evidence: Evidence) -> Variable:
    variable = model.variable(name)
    if fixed_state(evidence.get(name)):
        raise PgmError(
            f"{finding_text(name, evidence[name])} is a finding, so nothing can move it. "
            "Retract it, or choose another target."
        )
    return variable


def telling_states(variable: Variable) -> tuple[int, ...]:
    """One of two states says it all: the one that is not called "no" or the like, or else the first."""
    return (on_state(variable),) if len(variable.states) == 2 else tuple(range(len(variable.states)))


def relevant_tables(model: Network, names: Iterable[str], evidence: Evidence) -> list[int]:
    """The factors that the distribution of these variables depends on, under the evidence's interventions.

    In a Bayesian network they are the tables of the variables and their ancestors, nearest first.
    """
    if not isinstance(model, BayesianNetwork):
        return list(range(len(model.factors)))
    forced = {name for name, finding in evidence.items() if isinstance(finding, Do)}
    above = ancestors(model, tuple(name for name in names if name not in forced), forced)
    return [model.indices[name] for name in above]


def caption_of(evidence: Evidence) -> tuple[str, ...]:
    findings = ", ".join(finding_text(name, finding) for name, finding in evidence.items())
    return (f"Given {findings}",) if evidence else ()
