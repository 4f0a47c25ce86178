"""Microsoft's DSC, as bnlearn, GeNIe and MSBN write it."""

import re

from pgm_engine.errors import PgmError
from pgm_engine.formats.builder import Builder, unsupported
from pgm_engine.formats.fields import Fields
from pgm_engine.formats.numerals import parse_point
from pgm_engine.formats.outcomes import AtLine, Imported, quoted
from pgm_engine.formats.rows import STRING, add_tables, declared_states, scan_block
from pgm_engine.formats.scanner import SLASH_COMMENT, Scanner, Syntax, unquoted

_SYNTAX = Syntax(STRING, SLASH_COMMENT, "/")
_TEXT = rf'(?:[^{{}}"]++|{STRING})*+'
_NETWORK = re.compile(
    rf"(?:belief\s++)?network[ \t]*+({STRING}|[^\s{{]*+)(?:\s*+\{{{_TEXT}\}})?", re.IGNORECASE
)
_PROPERTY_TYPES = re.compile(rf"properties\s*+\{{{_TEXT}\}}", re.IGNORECASE)
_NODE = re.compile(r"node\s++([^{}\n]++)\s*+\{", re.IGNORECASE)
_PROBABILITY = re.compile(r"probability\s*+\(([^{}();]*+)\)\s*+\{", re.IGNORECASE)
_STATEMENT = re.compile(
    rf'(?P<key>\w++)\s*+(?:[:=]|is\b)(?P<value>(?:[^;{{}}"]++|{STRING}|\{{{_TEXT}\}})*+);', re.IGNORECASE
)
_DISCRETE = re.compile(
    r"discrete\s*+\[\s*+(\w++)\s*+\]\s*+(?:[:=]|is)?\s*+\{(.*)\}", re.IGNORECASE | re.DOTALL
)


def read(text: str) -> Imported:
    scanner = Scanner(text, _SYNTAX)
    builder = Builder(name=unquoted(scanner.expect(_NETWORK, '"belief network"')[1]))
    blocks = []
    while not scanner.at_end:
        line = scanner.line
        if node := scanner.take(_NODE):
            with AtLine(line):
                _add_variable(builder, unquoted(node[1].strip()), _fields(scanner, line))
        elif not scanner.take(_PROPERTY_TYPES):
            header = scanner.expect(_PROBABILITY, 'a "node" or "probability" block')[1]
            blocks.append(scan_block(scanner, header, line))
    add_tables(builder, blocks, by_index=True)
    return builder.finish()


def _fields(scanner: Scanner, line: int) -> Fields:
    fields = Fields(line, scanner.items)
    while not scanner.skip("}"):
        line = scanner.line
        fields.add(scanner.expect(_STATEMENT, '"name : value;" or "}"'), line)
    return fields


def _add_variable(builder: Builder, name: str, fields: Fields) -> None:
    declared = _DISCRETE.fullmatch(fields.raw("type"))
    if declared is None:
        if fields.raw("type").lower().startswith("continuous"):
            raise unsupported({name: "continuous"})
        raise PgmError(f'{quoted(name)} needs "type : discrete [ n ] = {{ … }};" with its states.')
    states = declared_states(name, declared[1], declared[2])
    position = parse_point(fields.raw("position"))
    builder.add_variable(name, states, fields.text("name"), fields.text("description"), position)
