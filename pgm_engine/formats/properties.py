"""The `key = value` properties of BIF and XMLBIF."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from pgm_engine.formats import originals
from pgm_engine.formats.builder import Builder
from pgm_engine.formats.numerals import format_point, parse_point
from pgm_engine.formats.scanner import unquoted
from pgm_engine.model import Variable

# What would end a property, or start a block, in the readers of pgmpy and pyAgrum.
_UNSAFE = re.compile(r"[;=]|v(?=ariable)|p(?=robability)")


def text_property(key: str, text: str) -> list[str]:
    r"""The value is a JSON string. An empty text needs no property.

    >>> print(*text_property("label", 'a "b"; c'))
    label = "a \u0022b\u0022\u003b c"
    """
    inner = json.dumps(text, ensure_ascii=False)[1:-1].replace('\\"', "\\u0022")
    safe = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", inner)
    return [f'{key} = "{safe}"'] if text else []


def variable_properties(variable: Variable, entries: list[originals.Entry]) -> list[str]:
    return [
        *([f"position = ({format_point(variable.position, ', ')})"] if variable.position else []),
        *text_property("label", variable.label),
        *text_property("description", variable.description),
        *text_property("color", variable.color),
        *text_property(originals.PROPERTY, originals.encoded(entries)),
    ]


def fields_of(properties: Iterable[str]) -> dict[str, str]:
    fields = {}
    for text in properties:
        key, _, value = unquoted(text.strip()).partition("=")
        value = value.strip()
        if value.startswith('"'):
            with suppress(ValueError):
                value = json.loads(value)
        fields[key.strip().lower()] = value
    return fields


def describe_network(builder: Builder, name: str, properties: Iterable[str]) -> None:
    fields = fields_of(properties)
    builder.name = fields.get("label", name)
    builder.description = fields.get("description") or fields.get("detailed") or fields.get("short", "")


def add_variable(builder: Builder, name: str, states: Sequence[str], properties: Sequence[str]) -> None:
    if not properties:
        builder.add_variable(name, states)
        return
    fields = fields_of(properties)
    description, color = fields.get("description", ""), fields.get("color", "")
    builder.add_variable(
        name,
        states,
        fields.get("label", ""),
        # aGrUM repeats the name where it has no description.
        "" if description == name and "fast" in fields else description,
        parse_point(fields["position"]) if "position" in fields else None,
        color,
        fields.get(originals.PROPERTY, ""),
    )
