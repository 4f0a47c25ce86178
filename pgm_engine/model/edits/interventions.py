"""The model in which some variables are forced into a state."""

import numpy as np

from pgm_engine.model.edits.variables import Model, with_factors
from pgm_engine.model.factor import Factor
from pgm_engine.model.findings import Do, Evidence, weights_of
from pgm_engine.model.network import BayesianNetwork


def intervened(model: Model, evidence: Evidence, keeps_arcs: bool = False) -> Model:
    """Each variable under `Do` loses its parents, and is certain to be in its state.

    With `keeps_arcs` its table only ignores them, so that the model's plan still serves.
    """
    forced = {name: finding for name, finding in evidence.items() if isinstance(finding, Do)}
    model.check_evidence(forced)
    if not forced or not isinstance(model, BayesianNetwork):
        return model
    tables = []
    for name, finding in forced.items():
        old = model.table(name)
        scope = old.scope if keeps_arcs else (name,)
        values = np.broadcast_to(weights_of(model.variable(name), finding), model.shape(scope))
        tables.append(Factor(scope, values, key=old.key))
    return with_factors(model, tables)
