"""Observed states and likelihoods, as the kernels take them."""

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.graph.compiled import NONE, Integers
from pgm_engine.model import Factor, Network
from pgm_engine.model.findings import Evidence, Likelihood, weights_of


def certain_states(model: Network, look: bool) -> Integers:
    """The state of each variable whose own table allows only one, which is as good as a finding; or NONE."""
    states = np.empty(len(model.variables), np.int64)
    states.fill(NONE)
    for factor in model.factors if look else ():
        if len(factor.scope) == 1 and np.count_nonzero(factor.values) == 1:
            states[model.indices[factor.scope[0]]] = factor.values.argmax()
    return states


def findings_of(
    model: Network, certain: Integers, evidence: Evidence
) -> tuple[Integers, tuple[Factor, ...]] | None:
    """Each variable's known state, or NONE; and a factor for each likelihood, in declared order.

    None if there is a finding of another kind, which must be resolved first.
    """
    try:
        findings = evidence.items()
    except AttributeError:
        message = f"Evidence maps variables to states, such as {{'rain': 'yes'}}, not {evidence!r}."
        raise PgmError(message) from None
    variables, indices, states, likelihoods = model.variables, model.indices, certain.copy(), {}
    for name, finding in findings:
        try:
            index = indices[name]
            states[index] = variables[index].states.index(finding)
        except (KeyError, ValueError):
            if isinstance(finding, Likelihood):
                likelihoods[model.index(name)] = Factor([name], weights_of(model.variable(name), finding))
            elif isinstance(finding, str):
                model.variable(name).index(finding)  # It says what is wrong.
            else:
                return None
    return states, tuple(map(likelihoods.__getitem__, sorted(likelihoods))) if likelihoods else ()
