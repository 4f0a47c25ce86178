"""The Bayesian Interchange Format, as JavaBayes, bnlearn, aGrUM, pgmpy and Quantum Fog write it."""

import re
from itertools import product

from pgm_engine.errors import PgmError
from pgm_engine.formats.adapting import ANNOTATIONS, adapted, losses
from pgm_engine.formats.builder import Builder, unsupported
from pgm_engine.formats.naming import IDENTIFIER, NameRule, mapped
from pgm_engine.formats.numerals import format_rows
from pgm_engine.formats.outcomes import AtLine, Exported, Imported, LineError, quoted
from pgm_engine.formats.properties import add_variable, describe_network, text_property, variable_properties
from pgm_engine.formats.rows import STRING, Block, add_tables, declared_states, scan_block, shorthand
from pgm_engine.formats.scanner import SLASH_COMMENT, Scanner, Syntax, unquoted
from pgm_engine.model import BayesianNetwork, Factor

_SYNTAX = Syntax(STRING, SLASH_COMMENT, "/")
_NAME = rf'(?:{STRING}|[^{{}}"\n]++)*+'
_HEADER = (
    rf'(?:(?P<kind>network|variable)(?![^\s"{{])\s*+(?P<name>{_NAME})'
    rf'|probability\s*+\((?P<scope>(?:{STRING}|[^{{}}";]++)*+))\s*+\{{'
)
_BLOCK = re.compile(_HEADER, re.IGNORECASE)
# Free text may stand between blocks. It never holds a brace, so that no misspelt block is skipped.
_FREE_TEXT = re.compile(r"[^{\n]++")
_BROKEN_BLOCK = re.compile(
    r"variable\s++\S++\s*+$|probability\s*+\(|type\s++discrete|table\s++[\d.]|\([^)]*+\)[\s\d.,]++;",
    re.IGNORECASE,
)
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

# Names that both pgmpy and pyAgrum read. pgmpy folds letter case, and finds keywords inside longer words.
_WORD = r"(?!(?:network|variable|probability|property|type|discrete|table|default)$)[A-Za-z_][A-Za-z0-9_.-]*"
_NAMES = NameRule(rf"(?!.*(?:table|default)[-.eE0-9]){_WORD}", ignore_case=True)
_STATES = NameRule(rf"{_WORD}|-?[0-9]+")
_NETWORK_NAMES = NameRule(rf"(?!.*(?:variable|probability))(?={IDENTIFIER.pattern}$){_WORD}")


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
                describe_network(builder, unquoted(header["name"].strip()), _properties(scanner))
                # Quantum Fog leaves this block open until the end of the file.
                if not scanner.skip("}") and scanner.at_end:
                    raise scanner.unexpected('"}"')
    if not is_bif:
        raise PgmError('This is not BIF: it has no "network" or "variable" block.')
    add_tables(builder, blocks, by_index=False)
    return builder.finish()


def _skip_free_text(scanner: Scanner) -> None:
    line = scanner.line
    if scanner.skip("}") or scanner.skip(";"):
        return
    text = scanner.expect(_FREE_TEXT, 'a "network", "variable" or "probability" block')[0]
    is_cut_keyword = scanner.at_end and any(
        word.startswith(text.strip()) for word in ("variable", "probability")
    )
    if is_cut_keyword or _BROKEN_BLOCK.match(text):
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
    states = declared_states(name, declared[1], declared[2])
    properties += _properties(scanner)
    scanner.expect_symbol("}")
    add_variable(builder, name, states, properties)


def _probability(scanner: Scanner, header: str, line: int) -> Block:
    scope = header.rstrip().removesuffix(")")
    if any(re.match(r"function\W++(max|plus)", text) for text in _properties(scanner)):
        raise shorthand(scope)
    return scan_block(scanner, scope, line)


def write(original: BayesianNetwork) -> Exported:
    fitted = adapted(original, _NAMES, _STATES)
    model = fitted.model
    [name] = mapped([model.name or "unknown"], _NETWORK_NAMES, "x")
    about = text_property("label", model.name * (name != model.name)) + text_property(
        "description", model.description
    )
    blocks = [_written_block(f"network {name}", [f"property {text}" for text in about])]
    for variable in model.variables:
        states = f"type discrete [ {len(variable.states)} ] {{ {', '.join(variable.states)} }}"
        properties = [
            f"property {text}" for text in variable_properties(variable, fitted.originals[variable.name])
        ]
        blocks.append(_written_block(f"variable {variable.name}", [states, *properties]))
    blocks += [_written_table(model, table) for table in model.factors]
    return Exported("".join(blocks), fitted.notices + losses(original, (*ANNOTATIONS, "colours")))


def _written_block(header: str, statements: list[str]) -> str:
    return f"{header} {{\n" + "".join(f"  {statement};\n" for statement in statements) + "}\n"


def _written_table(model: BayesianNetwork, table: Factor) -> str:
    *parents, child = table.scope
    rows = format_rows(table.values, ", ")
    if not parents:
        return _written_block(f"probability ( {child} )", [f"table {rows[0]}"])
    labels = product(*(model.variable(parent).states for parent in parents))
    statements = [f"({', '.join(label)}) {row}" for label, row in zip(labels, rows, strict=True)]
    return _written_block(f"probability ( {child} | {', '.join(parents)} )", statements)
