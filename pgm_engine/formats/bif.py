"""The Bayesian Interchange Format, as JavaBayes, bnlearn, aGrUM, pgmpy and Quantum Fog write it."""

import re

from pgm_engine.errors import PgmError
from pgm_engine.formats.builder import Builder, unsupported
from pgm_engine.formats.numerals import parse_count, parse_point
from pgm_engine.formats.outcomes import AtLine, Imported, LineError, quoted
from pgm_engine.formats.rows import STRING, Block, RowReader, scan_block, split_names
from pgm_engine.formats.scanner import SLASH_COMMENT, Scanner, Syntax, unquoted

_SYNTAX = Syntax(STRING, SLASH_COMMENT, "/")
_NAME = rf'(?:{STRING}|[^{{}}"\n]){{0,1100}}+'
_HEADER = (
    rf'(?:(?P<kind>network|variable)(?![^\s"{{])\s*+(?P<name>{_NAME})'
    rf'|probability\s*+\((?P<scope>(?:{STRING}|[^{{}}";]){{0,60000}}+))\s*+\{{'
)
_BLOCK = re.compile(_HEADER, re.IGNORECASE)
# Free text may stand between blocks. It never holds a brace, so that no misspelt block is skipped.
_FREE_TEXT = re.compile(r"[^{\n]++")
_TYPE = re.compile(
    rf'type\s++discrete\s*+(?:\[\s*+(\w++)\s*+\])?\s*+\{{((?:[^{{}}"]++|{STRING})*+)\}}[\s;]*+', re.IGNORECASE
)
_OTHER_TYPE = re.compile(r"type\s++(continuous|decision|utility)", re.IGNORECASE)
# Some writers leave out the semicolon, so a line that starts another statement ends a property too.
_PROPERTY = re.compile(
    rf'property\b((?:[^;"\n{{}}]++|{STRING}|"|\{{[^{{}}\n]*+\}}'
    r"|\n\s*+(?![(}]|(?:property|type|table|default|variable|probability)\b))*+);?",
    re.IGNORECASE,
)


def read(text: str) -> Imported:
    scanner, builder = Scanner(text, _SYNTAX), Builder()
    blocks: list[Block] = []
    is_bif = False
    while not scanner.at_end:
        line = scanner.line
        header = scanner.take(_BLOCK)
        if header is None:
            _skip_free_text(scanner)
            continue
        is_bif = True
        with AtLine(line):
            if header["kind"] is None:
                blocks.append(_probability(scanner, header["scope"], line))
            elif header["kind"].lower() == "variable":
                _variable(scanner, builder, unquoted(header["name"].strip()))
            else:
                builder.name = unquoted(header["name"].strip())
                _properties(scanner)
                scanner.skip("}")
    if not is_bif:
        raise PgmError('This is not BIF: it has no "network" or "variable" block.')
    reader = RowReader(builder, by_index=False)
    for block in blocks:
        reader.add(block)
    return builder.finish()


def _skip_free_text(scanner: Scanner) -> None:
    line = scanner.line
    if scanner.skip("}") or scanner.skip(";"):
        return
    text = scanner.expect(_FREE_TEXT, 'a "network", "variable" or "probability" block')[0]
    if re.match(
        r"(variable\s++\S++\s*+$|probability\s*+\(|type\s++discrete|table\s++[\d.]|\(.*\)[\s\d.,]++;)", text
    ):
        raise LineError(
            f"{quoted(text)} is not part of a whole block. Is a brace missing, or the file cut off?", line
        )


def _properties(scanner: Scanner) -> list[str]:
    properties = []
    while found := scanner.take(_PROPERTY):
        properties.append(unquoted(found[1].strip()))
    return properties


def _variable(scanner: Scanner, builder: Builder, name: str) -> None:
    properties = _properties(scanner)
    declared = scanner.take(_TYPE)
    if declared is None:
        if other := scanner.take(_OTHER_TYPE):
            raise unsupported({name: other[1].lower()})
        raise scanner.unexpected(f'"type discrete [ n ] {{ … }}" with the states of {quoted(name)}')
    count = parse_count(declared[1]) if declared[1] else None
    states = split_names(declared[2], count)
    if count not in (None, len(states)):
        raise PgmError(f"{quoted(name)} declares {count} states but lists {len(states)}.")
    properties += _properties(scanner)
    scanner.expect_symbol("}")
    fields = {key.strip(): value for key, _, value in (p.partition("=") for p in properties)}
    builder.add_variable(name, states, position=parse_point(fields.get("position", "")))


def _probability(scanner: Scanner, header: str, line: int) -> Block:
    scope = header.rstrip().removesuffix(")")
    if any(re.match(r"function\W++(max|plus)", text) for text in _properties(scanner)):
        raise PgmError(
            f"The table of {quoted(scope.partition('|')[0].strip())} is noisy-max shorthand, which BIF "
            "does not define. Save it with full tables, or as XDSL."
        )
    return scan_block(scanner, scope, line)
