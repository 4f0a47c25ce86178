"""Explain impossible evidence by a set of findings that clash, none of which can be spared."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar

from pgm_engine.errors import ImpossibleEvidence
from pgm_engine.model import BayesianNetwork, Network
from pgm_engine.model.findings import Do, Evidence, Finding, Held, Likelihood, finding_text

_MOST_NAMED = 8
_Suspect = TypeVar("_Suspect")


def explain(
    model: Network, evidence: Evidence, is_impossible: Callable[[Evidence], bool]
) -> ImpossibleEvidence:
    """The error to raise for evidence of weight 0."""
    order = model.topological_order if isinstance(model, BayesianNetwork) else model.names
    suspects = [name for name in order if name in evidence]
    clashing = minimal(suspects, lambda names: is_impossible({name: evidence[name] for name in names}))
    return impossible(clashing, evidence)


def impossible(clashing: Sequence[str], evidence: Evidence) -> ImpossibleEvidence:
    has_probability = not any(isinstance(evidence[name], Do | Held) for name in clashing)
    findings = [_in_words(name, evidence[name]) for name in clashing]
    return ImpossibleEvidence(_message(findings, has_probability), clashing)


def minimal(suspects: list[_Suspect], clash: Callable[[list[_Suspect]], bool]) -> list[_Suspect]:
    """The shortest run of suspects that completes the clash ends with a culprit. Bisect for each in turn."""
    culprits: list[_Suspect] = []
    while suspects and not clash(culprits):
        last = len(suspects) - 1
        if clash(culprits + suspects[:last]):
            last = bisect_left(range(last), True, key=lambda end: clash(culprits + suspects[: end + 1]))
        culprits.append(suspects[last])
        del suspects[last:]
    return culprits


def _in_words(name: str, finding: Finding) -> str:
    if not isinstance(finding, Likelihood):
        return finding_text(name, finding)
    allowed = [state for state, weight in finding.weights.items() if weight]
    return f"{name} = {allowed[0]}" if len(allowed) == 1 else f"{name} in {{{', '.join(allowed)}}}"


def _message(findings: list[str], has_probability: bool) -> str:
    if not findings:
        return (
            "The model gives every assignment the weight 0, so it defines no probabilities. "
            "Raise some of the zeros in its tables."
        )
    first, *others = findings
    if not others:
        return f"{first} cannot hold{f': P({first}) is 0' * has_probability}. Retract it."
    if len(findings) > _MOST_NAMED:
        named, more = ", ".join(findings[:_MOST_NAMED]), len(findings) - _MOST_NAMED
        return f"{named} and {more:,} more cannot all hold: their probability is 0. Retract one of them."
    reason = f": P({first} | {', '.join(others)}) is 0" * has_probability
    return (
        f"{', '.join(findings[:-1])} and {findings[-1]} cannot {'both' if len(others) == 1 else 'all'} hold"
        f"{reason}. Retract one of them."
    )
