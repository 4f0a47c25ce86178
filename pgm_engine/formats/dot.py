"""Graphviz DOT: the graph, for drawing. `neato -n` keeps the positions."""

from pgm_engine.formats.adapting import losses
from pgm_engine.formats.numerals import format_point
from pgm_engine.formats.outcomes import Exported
from pgm_engine.formats.scanner import escaped
from pgm_engine.model import BayesianNetwork, Network, Variable


def write(model: Network) -> Exported:
    kind, symbol = ("digraph", "->") if isinstance(model, BayesianNetwork) else ("graph", "--")
    lines = [f"tooltip={_text(model.description)}"] if model.description else []
    lines += [
        f"{escaped(variable.name)} [{', '.join(_attributes(variable))}]" for variable in model.variables
    ]
    lines += [f"{escaped(a)} {symbol} {escaped(b)}" for a, b in model.edges]
    text = f"{kind} {escaped(model.name)} {{\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
    lost = losses(model, ["labels", "descriptions", "positions", "colours"], tables=False)
    return Exported(text, ("DOT has structure only, so the states and tables are left out.", *lost))


def _text(text: str) -> str:
    # Graphviz reads HTML entities in a plain label too.
    return escaped(text.replace("&", "&amp;"))


def _attributes(variable: Variable) -> list[str]:
    attributes = [f"label={_text(variable.title)}"]
    if variable.description:
        attributes.append(f"tooltip={_text(variable.description)}")
    if variable.position:
        x, y = variable.position
        attributes.append(f'pos="{format_point((x, -y), ",")}"')
    if variable.color:
        attributes.append(f'style=filled, fillcolor="{variable.color}"')
    return attributes
