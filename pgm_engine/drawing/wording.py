"""Numbers and parts of a model in words, the same in a picture as beside it."""

import math
from decimal import Decimal

from pgm_engine.drawing.view import Results
from pgm_engine.model import BayesianNetwork, Factor, Network
from pgm_engine.model.findings import Evidence, finding_text
from pgm_engine.words import listed


def power_of_ten(exponent: float) -> str:
    """A weight given by its log10, which may lie far outside the range of a float.

    >>> [power_of_ten(x) for x in (math.log10(7201840), math.log10(0.004501375), 0, 606.279)]
    ['7,201,840', '0.00450138', '1', '1.9011e+606']
    """
    if 5 <= exponent < 12:
        return f"{10**exponent:,.0f}"
    if -4 <= exponent < 5:
        return f"{float(f'{10**exponent:.12g}'):,.6g}"
    return f"{Decimal(10) ** Decimal(exponent):.4e}" if math.isfinite(exponent) else "0"


def factor_title(model: Network, factor: Factor) -> str:
    if not isinstance(model, BayesianNetwork):
        return f"φ({', '.join(factor.scope)})"
    *parents, child = factor.scope
    return f"P({child} | {', '.join(parents)})" if parents else f"P({child})"


def findings_text(evidence: Evidence) -> str:
    return listed([finding_text(name, finding) for name, finding in evidence.items()])


def weight_text(model: Network, results: Results) -> str:
    """P(evidence), and for a Markov network Z, the weight of all assignments."""
    posterior, prior = results.posterior, results.prior
    if posterior is None or results.stale:
        return ""
    equals = "=" if posterior.exact else "≈"
    if isinstance(model, BayesianNetwork):
        return f"P(evidence) {equals} {power_of_ten(posterior.log10_z)}"
    if not results.evidence:
        return f"Z {equals} {power_of_ten(posterior.log10_z)}"
    if prior is None:
        return f"Z(evidence) {equals} {power_of_ten(posterior.log10_z)}"
    equals = equals if prior.exact else "≈"
    chance = power_of_ten(posterior.log10_z - prior.log10_z)
    return f"Z {equals} {power_of_ten(prior.log10_z)}  ·  P(evidence) {equals} {chance}"


def caveats(model: Network, results: Results) -> list[str]:
    """Why the bars may not be what the reader takes them for."""
    lines = []
    if unbalanced := [factor.scope[-1] for factor in model.factors if factor.draft is not None]:
        lines.append(
            f"The marginals ignore what is typed for {listed(unbalanced, 3)}: "
            "a row that does not sum to 1 counts with its last valid numbers."
        )
    if results.posterior is not None and not results.posterior.exact:
        outcome = "converged" if results.posterior.converged else "did not converge"
        lines.append(f"Approximate: the model is too wide for exact inference. The approximation {outcome}.")
    return lines
