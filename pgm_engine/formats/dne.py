"""Netica's text format, DNET-1."""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats.builder import Builder, numeric_states, unsupported
from pgm_engine.formats.fields import VALUE, Fields
from pgm_engine.formats.limits import MAX_FILE_BYTES, Budget, check_nesting
from pgm_engine.formats.numerals import parse_count, parse_point
from pgm_engine.formats.outcomes import AtLine, Imported, LineError, named, quoted
from pgm_engine.formats.scanner import ESCAPED_STRING, SLASH_COMMENT, Scanner, Syntax
from pgm_engine.model import Point
from pgm_engine.model.variable import MAX_STATES

_SYNTAX = Syntax(ESCAPED_STRING, SLASH_COMMENT, "/")
_STATEMENT = re.compile(rf"(?P<key>\w++)\s*+=(?P<value>{VALUE})(?P<end>[;{{])")
_HEADER = re.compile(
    r"(?P<define>define\s++)?(?P<kind>\w++)\s*+(?P<name>[^\s{}();=]*+)\s*+(?:\((?P<bases>[\w\s,]{0,1000}+)\)\s*+)?\{"
)
_UNDEFINED = ("@imposs", "@undef", "*")
_CONSTANT = ("constant", "assume")


@dataclass
class _Block:
    kind: str
    name: str
    bases: list[str]
    fields: Fields
    blocks: list["_Block"] = field(default_factory=list)

    @property
    def position(self) -> Point | None:
        centres = (block.fields.raw("center") for block in self.blocks if block.kind == "visual")
        return parse_point(next(centres, ""))


def read(text: str) -> Imported:
    top = _parse(Scanner(text, _SYNTAX))
    networks = [block for block in top if block.kind == "bnet"]
    if len(networks) != 1:
        raise PgmError(f'The file must have one "bnet" block, but has {len(networks)}.')
    [network] = networks
    nodes = _nodes([*(block for block in top if block is not network), *network.blocks])
    parents = {parent for node in nodes for parent in node.fields.words("parents")}
    kinds = {node.name: _kind(node.fields) for node in nodes}
    # A constant that feeds no table is text on the canvas.
    texts = {name for name, kind in kinds.items() if kind in _CONSTANT and name not in parents}
    if others := {name: kind for name, kind in kinds.items() if kind != "nature" and name not in texts}:
        raise unsupported(others)
    builder = Builder(
        name=network.fields.text("title") or network.name, description=network.fields.text("comment")
    )
    for node in nodes:
        with AtLine(node.fields.line):
            (_add_note if node.name in texts else _add_variable)(builder, node)
    chance = [node for node in nodes if node.name not in texts]
    for node in chance:
        with AtLine(node.fields.line):
            _add_table(builder, node)
    builder.notices += _left_out(chance, [name for name in kinds if name in texts])
    return builder.finish()


def _parse(scanner: Scanner) -> list[_Block]:
    blocks = []
    while not scanner.at_end:
        blocks.append(_block(scanner, 1))
    return blocks


def _block(scanner: Scanner, depth: int) -> _Block:
    line = scanner.line
    header = scanner.expect(_HEADER, '"name = value;", a block or "}"' if depth > 1 else '"bnet name {"')
    kind = "define" if header["define"] else header["kind"].lower()
    block = _Block(
        kind, header["name"], re.findall(r"\w+", header["bases"] or ""), Fields(line, scanner.items)
    )
    _fill(scanner, block, depth)
    return block


def _fill(scanner: Scanner, block: _Block, depth: int) -> None:
    check_nesting(depth)
    while not scanner.skip("}"):
        line = scanner.line
        statement = scanner.take(_STATEMENT)
        if statement is None:
            block.blocks.append(_block(scanner, depth + 1))
        elif statement["end"] == "{":
            _fill(scanner, _Block("value", "", [], Fields(line, scanner.items)), depth + 1)
        else:
            block.fields.add(statement, line)
    scanner.skip(";")


def _nodes(blocks: list[_Block]) -> list[_Block]:
    """The nodes, each with the fields that it inherits from a `define`."""
    defined: dict[str, Fields] = {}
    inherited = Budget(MAX_FILE_BYTES // 10, "inherited characters")
    for block in blocks:
        for base in reversed(block.bases):
            if base not in defined:
                raise LineError(
                    f"{quoted(block.name)} inherits from {quoted(base)}, which is not defined.",
                    block.fields.line,
                )
            inherited.spend(sum(len(text) + 1 for text, _ in defined[base].values.values()))
            block.fields.values = defined[base].values | block.fields.values
        if block.kind == "define":
            defined[block.name] = block.fields
        elif block.kind not in ("node", "param") and ("probs" in block.fields or "parents" in block.fields):
            raise LineError(f'Expected "node", but found {quoted(block.kind)}.', block.fields.line)
    return [block for block in blocks if block.kind in ("node", "param")]


def _is_continuous(fields: Fields) -> bool:
    return fields.raw("discrete").lower() == "false"


def _kind(fields: Fields) -> str:
    kind = fields.raw("kind").lower() or "nature"
    if kind == "nature" and re.search("[1-9]", fields.raw("delays")):
        return "temporal"
    if kind == "nature" and _is_continuous(fields) and not fields.words("levels"):
        return "continuous"
    return kind


def _add_note(builder: Builder, node: _Block) -> None:
    title, value = node.fields.text("title") or node.name, node.fields.text("value")
    text = "\n".join([f"{title} = {value}" if value else title, node.fields.text("comment")])
    builder.add_note(text.strip(), node.position)


def _add_variable(builder: Builder, node: _Block) -> None:
    fields = node.fields
    count = min(parse_count(fields.raw("numstates") or "0"), MAX_STATES + 1)
    names = fields.words("states") or [title.strip() for title in fields.words("statetitles")] or [""] * count
    states = numeric_states(names, fields.words("levels"), _is_continuous(fields))
    builder.add_variable(node.name, states, fields.text("title"), fields.text("comment"), node.position)


def _add_table(builder: Builder, node: _Block) -> None:
    fields = node.fields
    scope = [*fields.words("parents"), node.name]
    if (numbers := fields.numbers("probs", _UNDEFINED)).size:
        builder.add_numbers(scope, numbers)
    elif results := fields.words("functable"):
        known = {state: index for index, state in enumerate(builder.states(node.name))}
        known |= {f"#{index}": index for index in known.values()} | dict.fromkeys(_UNDEFINED, -1)
        if values := list(dict.fromkeys(result for result in results if result not in known)):
            known |= _states_at(node, values)
        builder.add_results(scope, [known[result] for result in results])
    elif fields.text("equation").strip():
        raise PgmError(
            f'"{node.name}" has an equation but no table. Use "Equation to Table" in Netica, and save again.'
        )
    else:
        builder.add_placeholder(scope)


def _states_at(node: _Block, values: list[str]) -> dict[str, int]:
    """The state of each real value: the one with that level, or the interval that holds it."""
    levels, numbers = (
        np.array(list(map(_real, node.fields.words("levels")))),
        np.array(list(map(_real, values))),
    )
    if levels.size < 1 + _is_continuous(node.fields):
        raise PgmError(f'"{node.name}" has no state {quoted(values[0])}.')
    order = np.argsort(levels)
    places = np.searchsorted(levels[order], numbers, side="right") - 1
    if _is_continuous(node.fields):
        fits = (numbers >= levels.min()) & (numbers <= levels.max())
        places = places.clip(0, levels.size - 2)
        indices = np.minimum(order[places], order[places + 1])
    else:
        indices = order[places]
        fits = levels[indices] == numbers
    if not fits.all():
        raise PgmError(f'"{node.name}" has no state {quoted(values[fits.argmin()])}.')
    return dict(zip(values, indices.tolist(), strict=True))


def _real(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan


def _left_out(nodes: list[_Block], constants: list[str]) -> list[str]:
    notices = [f"The constants {named(constants)} became notes."] if constants else []
    if observed := [node.name for node in nodes if "evidence" in node.fields or "likelihood" in node.fields]:
        notices.append(f"The findings saved for {named(observed)} are not applied.")
    if computed := [node.name for node in nodes if node.fields.text("equation").strip()]:
        notices.append(f"The equations of {named(computed)} are left out, and their tables kept.")
    if titled := [node.name for node in nodes if "states" in node.fields and "statetitles" in node.fields]:
        notices.append(f"The states of {named(titled)} show their names, not their titles.")
    return notices
