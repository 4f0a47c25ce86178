"""XMLBIF. Version 0.3 lists a table with the child fastest, and version 0.2 with the child slowest."""

from dataclasses import replace

from pgm_engine.errors import PgmError
from pgm_engine.formats import properties, xml_tree
from pgm_engine.formats.adapting import ANNOTATIONS, adapted, losses
from pgm_engine.formats.builder import Builder, child_first, unsupported
from pgm_engine.formats.naming import NameRule
from pgm_engine.formats.numerals import format_rows
from pgm_engine.formats.outcomes import AtLine, Exported, Imported, LineError, quoted
from pgm_engine.formats.xml_tree import Element, nested, tag
from pgm_engine.model import BayesianNetwork, Factor

_NAMES = NameRule(r"\S(.*\S)?")
_CHANCE = ("", "nature", "chance", "discrete")


def read(text: str) -> Imported:
    root = xml_tree.parse(text, "BIF")
    if not root.all("network"):
        raise PgmError("The file has no <NETWORK>.")
    network, builder = root.one("network"), Builder()
    _check_children(network, "name", "property", "variable", "definition", "probability")
    properties.describe_network(builder, network.one("name").text.strip(), network.texts("property"))
    variables = [(variable.one("name").text.strip(), variable) for variable in network.all("variable")]
    if others := {name: _kind(variable) for name, variable in variables if _kind(variable) not in _CHANCE}:
        raise unsupported(others)
    for name, variable in variables:
        with AtLine(variable.line):
            properties.add_variable(
                builder, name, variable.texts("outcome", "value"), variable.texts("property")
            )
    is_old = root.attributes.get("version", "0.2").strip() < "0.3"
    for table in network.all("definition", "probability"):
        with AtLine(table.line):
            _add_table(builder, table, is_old and table.tag == "probability")
    # SamIam keeps the upward y axis of its Hugin files.
    if "Produced by SamIam" in text[:1000]:
        for name, found in builder.variables.items():
            builder.variables[name] = replace(
                found, position=found.position and (found.position[0], -found.position[1])
            )
    return builder.finish()


def _kind(variable: Element) -> str:
    return variable.attributes.get("type", variable.one("type").text).strip().lower()


def _check_children(element: Element, *known: str) -> None:
    """Skipping an unknown element here could lose a parent or a table."""
    for child in element.children:
        if child.tag not in known:
            raise LineError(
                f"The element {quoted(child.tag.upper())} cannot be read in <{element.tag.upper()}>.",
                child.line,
            )


def _add_table(builder: Builder, table: Element, child_slowest: bool) -> None:
    _check_children(table, "for", "given", "table", "property")
    scope = [*table.texts("given"), table.one("for").text.strip()]
    numbers = table.one("table").numbers()
    if not numbers.size:
        builder.add_placeholder(scope)
    elif child_slowest:
        builder.add_table(scope, child_first(numbers, builder.reserve(scope), scope[-1]))
    else:
        builder.add_numbers(scope, numbers)


def write(original: BayesianNetwork) -> Exported:
    fitted = adapted(original, _NAMES, _NAMES)
    model = fitted.model
    lines = [tag("NAME", model.name or "unknown")]
    lines += [tag("PROPERTY", text) for text in properties.text_property("description", model.description)]
    for variable in model.variables:
        parts = [tag("NAME", variable.name), *(tag("OUTCOME", state) for state in variable.states)]
        parts += [
            tag("PROPERTY", text)
            for text in properties.variable_properties(variable, fitted.originals[variable.name])
        ]
        lines += nested('VARIABLE TYPE="nature"', parts)
    for table in model.factors:
        lines += _definition(table)
    text = xml_tree.document(nested('BIF VERSION="0.3"', nested("NETWORK", lines)))
    return Exported(text, fitted.notices + losses(original, (*ANNOTATIONS, "colours")))


def _definition(table: Factor) -> list[str]:
    *parents, child = table.scope
    scope = [tag("FOR", child), *(tag("GIVEN", parent) for parent in parents)]
    return nested("DEFINITION", scope + nested("TABLE", format_rows(table.values)))
