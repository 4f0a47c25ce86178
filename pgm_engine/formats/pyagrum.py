"""A Python script that builds the model in pyAgrum, as `model`, and prints its marginals when run."""

from pgm_engine.formats.adapting import losses
from pgm_engine.formats.outcomes import Exported
from pgm_engine.formats.scripts import states_of, tables_of
from pgm_engine.model import BayesianNetwork, Network

_SCRIPT = """\
import pyagrum as gum

{states}

# Each table has its variables, and then its numbers with the last variable changing fastest.
tables = {tables}

model = gum.{model_class}({name!r})
for name in states:
    model.add(gum.LabelizedVariable(name, name, states[name]))
# In pyAgrum the first variable changes fastest.
{add_tables}

if __name__ == "__main__":
    inference = gum.{engine}(model)
    for name in states:
        print(inference.posterior(name))
"""
_ADD_CONDITIONALS = """\
for (*parents, child), numbers in tables:
    for parent in reversed(parents):
        model.addArc(parent, child)
    model.cpt(child).fillWith(numbers)"""
_ADD_FACTORS = """\
for scope, numbers in tables:
    model.addFactor(scope[::-1]).fillWith(numbers)"""


def write(model: Network) -> Exported:
    directed = isinstance(model, BayesianNetwork)
    text = _SCRIPT.format(
        states=states_of(model),
        tables=tables_of(model),
        model_class="BayesNet" if directed else "MarkovRandomField",
        name=model.name,
        add_tables=_ADD_CONDITIONALS if directed else _ADD_FACTORS,
        engine="LazyPropagation" if directed else "ShaferShenoyMRFInference",
    )
    return Exported(text, losses(model, []))
