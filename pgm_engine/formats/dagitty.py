"""DAGitty's graph text. It has structure only, so every variable opens with two states and no table."""

import re
from dataclasses import dataclass, field
from itertools import product
from urllib.parse import unquote

import numpy as np

from pgm_engine.formats.adapting import losses, renamings
from pgm_engine.formats.builder import Builder
from pgm_engine.formats.limits import MAX_FACTORS, Budget, check_nesting
from pgm_engine.formats.naming import NameRule, mapped
from pgm_engine.formats.numerals import format_point, parse_numbers, parse_point
from pgm_engine.formats.outcomes import Exported, Imported, LineError, named, quoted
from pgm_engine.formats.scanner import ESCAPED_STRING, SLASH_COMMENT, Scanner, Syntax, unquoted
from pgm_engine.model import BayesianNetwork, Factor, MarkovNetwork, Network, Point

_SYNTAX = Syntax(ESCAPED_STRING, rf"#[^\n]*+|{SLASH_COMMENT}", "#/")
_NAME = re.compile(rf"{ESCAPED_STRING}|[\w.]++")
# The text is often saved with the R call that DAGitty offers around it.
_R_CALL = re.compile(r"(?:[\w.]++\s*+(?:<-|=)\s*+)?(?:dagitty::)?dagitty\s*+\(\s*+'")
_HEADER = re.compile(
    rf"(?:strict\s++)?(dag|digraph|graph|pdag|mag|pag)\b\s*+(?:{_NAME.pattern})?\s*+\{{", re.IGNORECASE
)
_OPTION = re.compile(rf"(?P<key>\w++)(?:\s*+=\s*+(?P<value>{ESCAPED_STRING}|[-+\w.]++))?[\s,;]*+")
_IS_OPTION = re.compile(r"(?=\w++\s*+=)")
_EDGE = re.compile(r"<->|[-@]->|<-@?|->|--@?|@-[-@]")
_OLD_NODE = re.compile(r"(\S++)[ \t]++([1EOAU]++)[ \t]*+(?:@(\S++))?[ \t]*+$", re.MULTILINE)
_OLD_ARCS = re.compile(r"\S++")
_ROLES = {"exposure": "E", "outcome": "O", "adjusted": "A", "latent": "U", "selected": "S"}
_STATES = ("yes", "no")
_CANVAS = np.array([900, 600])
_PIXEL_LIKE = 100
_NAMES = NameRule(r"(?!graph$)[^\\\x7f]+")


@dataclass
class _Graph:
    """Each edge is (from, symbol, to), with the line on which it first stands."""

    kind: str = "dag"
    nodes: dict[str, dict[str, str]] = field(default_factory=dict)
    edges: dict[tuple[str, str, str], int] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    edge_count: Budget = field(default_factory=lambda: Budget(MAX_FACTORS, "edges"))

    def connect(self, sources: list[str], symbol: str, targets: list[str], line: int) -> None:
        self.edge_count.spend(len(sources) * len(targets))
        for a, b in product(sources, targets):
            if symbol not in ("->", "<-", "<->", "--"):
                raise LineError(
                    f"The direction of {quoted(a)} {symbol} {quoted(b)} is undecided. Make it an arrow.", line
                )
            if a == b:
                raise LineError(
                    f"{quoted(a)} {symbol} {quoted(b)} is a cycle, and a model can have none.", line
                )
            if symbol == "->" or (b, symbol, a) not in self.edges:
                self.edges.setdefault((b, "->", a) if symbol == "<-" else (a, symbol, b), line)


def read(text: str) -> Imported:
    scanner = Scanner(text, _SYNTAX)
    graph = (
        _parse_old(scanner)
        if _OLD_NODE.match(scanner.text, scanner.position) and "->" not in text
        else _parse(scanner)
    )
    builder = Builder()
    positions = _positions(graph)
    for name, attributes in graph.nodes.items():
        roles = ", ".join(role for role in _ROLES if role in attributes)
        builder.add_variable(name, _STATES, attributes.get("label", ""), roles, positions.get(name))
    builder.notices.append("DAGitty has structure only, so each variable has the states yes and no.")
    symbols = {symbol for _, symbol, _ in graph.edges}
    if symbols == {"--"} or (graph.kind == "graph" and not symbols):
        factors = [Factor([a, b], np.ones((2, 2)), placeholder=True) for a, _, b in graph.edges]
        notices = (*builder.notices, "Each edge has a factor of ones until you fill it in.")
        return Imported(MarkovNetwork(list(builder.variables.values()), factors), notices)
    _add_arcs(builder, graph)
    return builder.finish()


def _add_arcs(builder: Builder, graph: _Graph) -> None:
    parents: dict[str, list[str]] = {name: [] for name in graph.nodes}
    hidden = []
    for (a, symbol, b), line in graph.edges.items():
        if symbol == "--":
            raise LineError(
                f"{quoted(a)} -- {quoted(b)} has no direction, but other edges do. Make it an arrow.", line
            )
        if symbol == "<->":
            hidden.append(_add_hidden_cause(builder, a, b))
            parents[a].append(hidden[-1])
        parents[b].append(a if symbol == "->" else hidden[-1])
    for name, its_parents in parents.items():
        builder.add_placeholder([*its_parents, name])
    if hidden:
        builder.notices.append(f"Each <-> became a hidden common cause: {named(hidden)}.")


def _add_hidden_cause(builder: Builder, a: str, b: str) -> str:
    name = f"U_{a[:100]}_{b[:100]}"
    while name in builder.variables:
        name += f"_{len(builder.variables)}"
    first, second = builder.variables[a].position, builder.variables[b].position
    above = ((first[0] + second[0]) / 2, min(first[1], second[1]) - 120) if first and second else None
    builder.add_variable(name, _STATES, description="latent", position=above)
    return name


def _positions(graph: _Graph) -> dict[str, Point]:
    """DAGitty stretches its bounding box over the canvas, and so do we unless it is in pixels already."""
    points = {
        name: point for name, options in graph.nodes.items() if (point := parse_point(options.get("pos", "")))
    }
    if not points:
        return {}
    coordinates = np.array(list(points.values())).clip(-1e9, 1e9)
    box = parse_numbers(graph.options.get("bb", ""), 1).clip(-1e9, 1e9)
    span = np.ptp(np.vstack([coordinates, box.reshape(2, 2)]) if box.size == 4 else coordinates, axis=0)
    if span.max() < _PIXEL_LIKE:
        coordinates = (coordinates * _CANVAS / np.where(span > 1e-6, span, np.inf)).round(1)
    return {name: (x, y) for name, (x, y) in zip(points, coordinates.tolist(), strict=True)}


def _parse(scanner: Scanner) -> _Graph:
    graph, in_call = _Graph(), scanner.take(_R_CALL)
    if header := scanner.take(_HEADER):
        graph.kind = header[1].lower()
        _group(scanner, graph, 1)
    elif _EDGE.search(scanner.text):
        while not scanner.at_end and not scanner.text.startswith("'", scanner.position):
            _statement(scanner, graph, 1)
    else:
        raise scanner.unexpected('"dag {"')
    if in_call:
        scanner.expect_symbol("'")
        scanner.expect_symbol(")")
    scanner.skip(";")
    if not scanner.at_end:
        raise scanner.unexpected("the end of the file")
    return graph


def _group(scanner: Scanner, graph: _Graph, depth: int) -> list[str]:
    """From inside the opening brace to past the closing one. Returns the nodes in between."""
    check_nesting(depth)
    names = []
    while not scanner.skip("}"):
        names += _statement(scanner, graph, depth)
    scanner.items.spend(len(names))
    return list(dict.fromkeys(names))


def _statement(scanner: Scanner, graph: _Graph, depth: int) -> list[str]:
    if scanner.skip(";") or scanner.skip(","):
        return []
    if scanner.take(_IS_OPTION):
        graph.options.update(_option(scanner))
        return []
    line = scanner.line
    names = sources = _operand(scanner, graph, depth)
    is_node = True
    while edge := scanner.take(_EDGE):
        targets = _operand(scanner, graph, depth)
        graph.connect(sources, edge[0], targets, line)
        names += targets
        sources, is_node = targets, False
    if scanner.skip("["):
        attributes: dict[str, str] = {}
        while not scanner.skip("]"):
            attributes |= _option(scanner)
        if is_node and names == ["graph"]:
            graph.options |= attributes | graph.nodes.pop("graph")
            return []
        scanner.items.spend(len(names) * len(attributes))
        for name in names if is_node else ():
            graph.nodes.setdefault(name, {}).update(attributes)
    return names


def _operand(scanner: Scanner, graph: _Graph, depth: int) -> list[str]:
    if scanner.skip("{"):
        return _group(scanner, graph, depth + 1)
    name = _text(scanner.expect(_NAME, 'a name (in double quotes, unless only letters and digits) or "}"')[0])
    graph.nodes.setdefault(name, {})
    return [name]


def _option(scanner: Scanner) -> dict[str, str]:
    option = scanner.expect(_OPTION, 'an attribute or "]"')
    return {option["key"].lower(): _text(option["value"] or "")}


def _text(word: str) -> str:
    return unquoted(word).replace('\\"', '"').replace("\\\n", "")


def _parse_old(scanner: Scanner) -> _Graph:
    """The form before version 2.3: a line for each node, then a line for each node with its children."""
    graph = _Graph()
    while (next_node := _OLD_NODE.match(scanner.text, scanner.position)) and unquote(
        next_node[1]
    ) not in graph.nodes:
        scanner.take(_OLD_NODE)
        roles = {role: "" for role, letter in _ROLES.items() if letter in next_node[2]}
        graph.nodes[unquote(next_node[1])] = {"pos": next_node[3] or "", **roles}
    source, source_line = "", 0
    while not scanner.at_end:
        line, name = scanner.line, scanner.expect(_OLD_ARCS, "a name")[0]
        if name.startswith("@"):
            continue
        if (name := unquote(name)) not in graph.nodes:
            raise LineError(f"{quoted(name)} is not among the nodes listed first.", line)
        if line == source_line:
            graph.connect([source], "->", [name], line)
        else:
            source, source_line = name, line
    return graph


def write(model: Network) -> Exported:
    names = mapped(model.names, _NAMES, "x")
    words = {old: _word(new) for old, new in zip(model.names, names, strict=True)}
    kind, symbol = ("dag", "->") if isinstance(model, BayesianNetwork) else ("graph", "--")
    lines = [f"{kind} {{"]
    if points := [variable.position for variable in model.variables if variable.position]:
        corners = np.min(points, axis=0) - _PIXEL_LIKE, np.max(points, axis=0) + _PIXEL_LIKE
        lines.append(f'bb="{",".join(format_point(corner.tolist(), ",") for corner in corners)}"')
    for variable in model.variables:
        attributes = [role for role in _ROLES if role in variable.description.split(", ")]
        attributes += [f'pos="{format_point(variable.position, ",")}"'] if variable.position else []
        lines.append(words[variable.name] + (f" [{','.join(attributes)}]" if attributes else ""))
    lines += [f"{words[a]} {symbol} {words[b]}" for a, b in model.edges]
    notices = (
        "DAGitty has structure only, so the states and tables are left out.",
        *renamings("variables", model.names, names),
    )
    return Exported("\n".join([*lines, "}\n"]), notices + losses(model, ["positions"], tables=False))


def _word(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_.]+", name) else '"' + name.replace('"', '\\"') + '"'
