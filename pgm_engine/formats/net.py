"""Hugin's NET language, as Hugin, SamIam, GeNIe, bnlearn and aGrUM write it. Its y axis points up."""

import re
from dataclasses import dataclass, field

from pgm_engine.errors import PgmError
from pgm_engine.formats import originals
from pgm_engine.formats.adapting import ANNOTATIONS, adapted, losses, whole_positions
from pgm_engine.formats.builder import Builder, numeric_states, unsupported
from pgm_engine.formats.fields import VALUE, Fields
from pgm_engine.formats.naming import NameRule
from pgm_engine.formats.numerals import format_point, format_rows, parse_point
from pgm_engine.formats.outcomes import AtLine, Exported, Imported, named, quoted
from pgm_engine.formats.scanner import ESCAPED_STRING, Scanner, Syntax, escaped
from pgm_engine.model import BayesianNetwork, Factor, Point, Variable

_SYNTAX = Syntax(ESCAPED_STRING, r"%[^\n]*+", "%")
_WRAPPER = re.compile(r"(?:net|class\s++(?P<name>[^\s{]++))\s*+\{", re.IGNORECASE)
_STATEMENT = re.compile(rf"(?P<key>[\w.]++)\s*+=(?P<value>{VALUE});")
_EXPRESSION = re.compile(rf'(?P<key>model_data)\s*+=(?P<value>(?:[^;"{{}}]++|{ESCAPED_STRING})*+);')
_NODE = re.compile(
    r"(?P<kind>(?:(?:discrete|continuous|temporal)\s++){0,2}(?:node|decision|utility|function))"
    r"\s++(?P<name>[^\s{}]++)\s*+\{|(?P<instance>instance)\s++(?P<of>\w++)[^{}]*+\{",
    re.IGNORECASE,
)
_POTENTIAL = re.compile(r"potential\s*+\(([^{}()]{0,60000}+)\)\s*+\{", re.IGNORECASE)

_KEYWORDS = (
    "net|node|potential|data|experience|class|instance|discrete|continuous|decision|utility|function|temporal"
)
_NAMES = NameRule(rf"(?!(?:{_KEYWORDS})$)[A-Za-z_][A-Za-z0-9_]*")
# In a state's name pyAgrum reads no escape, and nothing beyond ASCII.
_STATES = NameRule(r'(?:(?!["\\])[ -~])+')


@dataclass
class _File:
    about: Fields
    classes: list[str] = field(default_factory=list)
    nodes: list[tuple[str, Fields]] = field(default_factory=list)
    potentials: list[tuple[str, Fields]] = field(default_factory=list)
    other_kinds: dict[str, str] = field(default_factory=dict)


def read(text: str) -> Imported:
    file = _parse(Scanner(text, _SYNTAX))
    if file.other_kinds:
        raise unsupported(file.other_kinds)
    if len(file.classes) > 1:
        raise PgmError(
            f"The file has several classes, {named(file.classes)}. Save the one to open on its own."
        )
    about = file.about
    name = about.text("label") or about.text("name") or "".join(file.classes)
    builder = Builder(weights=True, name=name, description=about.text("hr_desc"))
    origin = originals.decoded_origin(about.text(originals.ORIGIN))
    for name, fields in file.nodes:
        with AtLine(fields.line):
            _add_variable(builder, name, fields, origin)
    for header, fields in file.potentials:
        with AtLine(fields.line):
            _add_table(builder, header, fields)
    return builder.finish()


def _parse(scanner: Scanner) -> _File:
    file, in_class = _File(Fields(1, scanner.items)), False
    if scanner.at_end:
        raise scanner.unexpected('"net {"')
    while in_class or not scanner.at_end:
        line = scanner.line
        if node := scanner.take(_NODE):
            _add_node(file, node, _block(scanner, Fields(line, scanner.items)))
        elif potential := scanner.take(_POTENTIAL):
            file.potentials.append((potential[1], _block(scanner, Fields(line, scanner.items))))
        elif in_class and (statement := scanner.take(_STATEMENT)):
            file.about.add(statement, line)
        elif in_class:
            scanner.expect_symbol("}")
            in_class = False
        elif name := scanner.expect(_WRAPPER, 'a "net", "node" or "potential" block')["name"]:
            file.classes.append(name)
            in_class = True
        else:
            _block(scanner, file.about)
    return file


def _add_node(file: _File, header: re.Match[str], fields: Fields) -> None:
    if header["instance"]:
        file.other_kinds[header["of"]] = "class instance"
    elif kind := [word for word in header["kind"].lower().split() if word not in ("discrete", "node")]:
        file.other_kinds[header["name"]] = " ".join(kind)
    else:
        file.nodes.append((header["name"], fields))


def _block(scanner: Scanner, fields: Fields) -> Fields:
    while not scanner.skip("}"):
        line = scanner.line
        fields.add(scanner.take(_EXPRESSION) or scanner.expect(_STATEMENT, '"name = value;" or "}"'), line)
    scanner.skip(";")
    return fields


def _add_variable(builder: Builder, name: str, fields: Fields, origin: Point) -> None:
    subtype = fields.text("subtype").lower()
    states = fields.words("states")
    if subtype == "boolean" and not any(states):
        states = ["false", "true"]
    states = numeric_states(states, fields.words("state_values"), subtype == "interval")
    corner = parse_point(fields.raw("position"))
    position = None if corner is None else (origin[0] + corner[0], origin[1] - corner[1])
    label, description = fields.text("label"), fields.text("hr_desc")
    builder.add_variable(name, states, label, description, position, original=fields.text(originals.PROPERTY))


def _add_table(builder: Builder, header: str, fields: Fields) -> None:
    children, _, parents = header.replace(",", " ").partition("|")
    if len(children.split()) != 1:
        raise PgmError(f'A potential must have one node before the "|", not {quoted(children.strip())}.')
    scope = [*parents.split(), children.strip()]
    if (numbers := fields.numbers("data")).size:
        builder.add_numbers(scope, numbers)
    elif fields.raw("model_data").strip("(), \t\n"):
        raise PgmError(
            f"The table of {quoted(scope[-1])} is an expression. Have Hugin generate it, and save again."
        )
    else:
        builder.add_placeholder(scope)


def _without_quotes(text: str) -> str:
    return text.replace('"', "'")


def write(original: BayesianNetwork) -> Exported:
    positions = whole_positions(original)
    fitted = adapted(original, _NAMES, _STATES, _without_quotes, positions=positions)
    model = fitted.model
    origin = min((x for x, _ in positions), default=0), max((y for _, y in positions), default=0)
    about = {"label": model.name, "HR_Desc": model.description, originals.ORIGIN: format_point(origin)}
    blocks = [_written_block("net", ["node_size = (100 40)", *_texts(about)])]
    blocks += [_node(variable, fitted.originals[variable.name], origin) for variable in model.variables]
    blocks += map(_potential, model.factors)
    notices = fitted.notices + losses(original, ANNOTATIONS)
    if '"' in model.name + model.description:
        notices += ("Double quotes in the model's name and description became single quotes.",)
    return Exported("\n".join(blocks), notices)


def _texts(texts: dict[str, str]) -> list[str]:
    return [f"{key} = {escaped(_without_quotes(text))}" for key, text in texts.items() if text]


def _written_block(header: str, statements: list[str]) -> str:
    return f"{header}\n{{\n" + "".join(f"  {statement};\n" for statement in statements) + "}\n"


def _node(variable: Variable, entries: list[originals.Entry], origin: Point) -> str:
    x, y = variable.position or origin
    texts = {
        "label": variable.label,
        "HR_Desc": variable.description,
        originals.PROPERTY: originals.encoded(entries),
    }
    states = f"states = ({' '.join(map(escaped, variable.states))})"
    position = f"position = ({format_point((x - origin[0], origin[1] - y))})"
    return _written_block(f"node {variable.name}", [states, position, *_texts(texts)])


def _potential(table: Factor) -> str:
    *parents, child = table.scope
    groups = [f"({row})" for row in format_rows(table.values)]
    for size in reversed(table.values.shape[:-1]):
        groups = [
            "(" + "\n    ".join(groups[start : start + size]) + ")" for start in range(0, len(groups), size)
        ]
    given = f" | {' '.join(parents)}" if parents else ""
    return _written_block(f"potential ({child}{given})", [f"data = {groups[0]}"])
