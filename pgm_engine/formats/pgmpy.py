"""A Python script that builds the model in pgmpy, as `model`, and prints its marginals when run."""

from pgm_engine.formats.adapting import losses
from pgm_engine.formats.outcomes import Exported
from pgm_engine.formats.scripts import states_of, tables_of
from pgm_engine.model import BayesianNetwork, Network

_SCRIPT = """\
import numpy as np
from pgmpy.factors.discrete import {table_class}
from pgmpy.inference import VariableElimination
from pgmpy.models import {model_class}

{states}

# Each table has its variables, and then its numbers with the last variable changing fastest.
tables = {tables}

model = {model_class}()
model.name = {name!r}
model.add_nodes_from(states)
for scope, numbers in tables:
    names = {{name: states[name] for name in scope}}
    sizes = [len(states[name]) for name in scope]
{add_table}

if __name__ == "__main__":
    inference = VariableElimination(model)
    for name in states:
        print(inference.query([name], show_progress=False).normalize(inplace=False))
"""
_ADD_CONDITIONAL = """\
    *parents, child = scope
    columns = np.reshape(numbers, (-1, sizes[-1])).T
    model.add_edges_from([(parent, child) for parent in parents])
    model.add_cpds(TabularCPD(child, sizes[-1], columns, parents, sizes[:-1], state_names=names))"""
_ADD_FACTOR = """\
    model.add_edges_from([(a, b) for i, a in enumerate(scope) for b in scope[i + 1 :]])
    model.add_factors(DiscreteFactor(scope, sizes, np.array(numbers), state_names=names))"""


def write(model: Network) -> Exported:
    directed = isinstance(model, BayesianNetwork)
    text = _SCRIPT.format(
        table_class="TabularCPD" if directed else "DiscreteFactor",
        model_class="DiscreteBayesianNetwork" if directed else "DiscreteMarkovNetwork",
        states=states_of(model),
        tables=tables_of(model),
        name=model.name,
        add_table=_ADD_CONDITIONAL if directed else _ADD_FACTOR,
    )
    return Exported(text, losses(model, []))
