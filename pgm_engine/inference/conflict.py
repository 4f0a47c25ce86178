"""Explain impossible evidence by a set of findings that clash, none of which can be spared."""

from bisect import bisect_left
from collections.abc import Callable

from pgm_engine.errors import ImpossibleEvidence
from pgm_engine.inference.evidence import Evidence, Likelihood
from pgm_engine.model import BayesianNetwork, Network

_MOST_NAMED = 8


def explain(
    model: Network, evidence: Evidence, is_impossible: Callable[[Evidence], bool]
) -> ImpossibleEvidence:
    """The error to raise for evidence of weight 0."""
    order = model.topological_order if isinstance(model, BayesianNetwork) else model.names
    suspects = [name for name in order if name in evidence]
    clashing = _minimal(suspects, lambda names: is_impossible({name: evidence[name] for name in names}))
    return ImpossibleEvidence(_message([_in_words(name, evidence[name]) for name in clashing]), clashing)


def _minimal(suspects: list[str], clash: Callable[[list[str]], bool]) -> list[str]:
    """The shortest run of suspects that completes the clash ends with a culprit. Bisect for each in turn."""
    culprits: list[str] = []
    while suspects and not clash(culprits):
        last = len(suspects) - 1
        if clash(culprits + suspects[:last]):
            last = bisect_left(range(last), True, key=lambda end: clash(culprits + suspects[: end + 1]))
        culprits.append(suspects[last])
        del suspects[last:]
    return culprits


def _in_words(name: str, finding: str | Likelihood) -> str:
    if not isinstance(finding, Likelihood):
        return f"{name} = {finding}"
    allowed = [state for state, weight in finding.weights.items() if weight]
    return f"{name} = {allowed[0]}" if len(allowed) == 1 else f"{name} in {{{', '.join(allowed)}}}"


def _message(findings: list[str]) -> str:
    if not findings:
        return (
            "The model gives every assignment the weight 0, so it defines no probabilities. "
            "Raise some of the zeros in its tables."
        )
    first, *others = findings
    if not others:
        return f"{first} cannot hold: P({first}) is 0. Retract it."
    if len(findings) > _MOST_NAMED:
        named, more = ", ".join(findings[:_MOST_NAMED]), len(findings) - _MOST_NAMED
        return f"{named} and {more:,} more cannot all hold: their probability is 0. Retract one of them."
    return (
        f"{', '.join(findings[:-1])} and {findings[-1]} cannot {'both' if len(others) == 1 else 'all'} hold: "
        f"P({first} | {', '.join(others)}) is 0. Retract one of them."
    )
