"""Variables, factors and notes as self-contained JSON records: the parts of the native file.

Every later release must read what these write. A new field needs a default and a new native version.
"""

import json
import math
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats.numerals import format_rows, parse_rows
from pgm_engine.model import Definition, Deterministic, Factor, Gate, NoisyMax, Note, Point, Table, Variable
from pgm_engine.model.tables import MAX_AXES, check_shape, uniform
from pgm_engine.model.variable import MAX_STATES, new_key

_Record = TypeVar("_Record")
_ABSENT = msgspec.Raw()


class VariableRecord(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    states: list[str]
    label: str = ""
    description: str = ""
    position: Point | None = None
    color: str = ""

    def variable(self, key: str) -> Variable:
        return Variable(self.name, self.states, self.label, self.description, self.position, self.color, key)


class NoteRecord(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    position: Point

    def note(self, key: str) -> Note:
        return Note(self.text, self.position, key)


class _DeterministicRecord(msgspec.Struct, tag="deterministic", forbid_unknown_fields=True):
    pass


class _GateRecord(msgspec.Struct, tag="gate", forbid_unknown_fields=True):
    operator: Literal["and", "or"]
    true_states: tuple[int, ...]


class _NoisyMaxRecord(msgspec.Struct, tag="noisy-max", forbid_unknown_fields=True):
    levels: list[int]
    off_states: list[int]
    leak: list[float]
    effects: list[list[list[float]]]


_DefinitionRecord: Any = _DeterministicRecord | _GateRecord | _NoisyMaxRecord


class FactorRecord(msgspec.Struct, forbid_unknown_fields=True):
    """Rows and definitions stay as text until the shape is known to be within the limits."""

    scope: list[str]
    shape: Annotated[
        tuple[Annotated[int, msgspec.Meta(ge=1, le=MAX_STATES)], ...], msgspec.Meta(max_length=MAX_AXES)
    ]
    placeholder: bool = False
    definition: msgspec.Raw = _ABSENT
    rows: msgspec.Raw = _ABSENT
    draft: msgspec.Raw = _ABSENT

    @property
    def _place(self) -> str:
        return f"The table over ({', '.join(self.scope[:MAX_AXES])})"

    def factor(self, key: str) -> Factor:
        check_shape(self.shape, self._place)
        definition = self._definition()
        values = self._table(self.rows) if self.rows else _implied(self.shape, definition, self.placeholder)
        if values is None:
            raise PgmError(f"{self._place} has no rows.")
        draft = self._table(self.draft) if self.draft else None
        return Factor(self.scope, values, definition, self.placeholder, draft, key)

    def _definition(self) -> Definition | None:
        if not self.definition:
            return None
        text = bytes(self.definition)
        if text.count(b",") > (sum(self.shape) + 2) * (math.prod(self.shape[-1:]) + 2) + 10:
            raise PgmError(f"{self._place} has a definition that is too large for its shape.")
        match _decoded(text, _DefinitionRecord):
            case _DeterministicRecord():
                return Deterministic()
            case _GateRecord(operator, true_states):
                return Gate(operator, true_states)
            case _NoisyMaxRecord(levels, off_states, leak, effects):
                return NoisyMax(effects, leak, levels, off_states)
        return None

    def _table(self, rows: msgspec.Raw) -> Table:
        count, width = math.prod(self.shape[:-1]), math.prod(self.shape[-1:])
        table = parse_rows(bytes(rows).decode()[1:-1].replace("[", " ").replace("]", ";"), count, width)
        if table is None:
            raise PgmError(f"{self._place} needs {count:,} rows of {width:,} numbers.")
        return table.reshape(self.shape)


def _implied(shape: tuple[int, ...], definition: Definition | None, placeholder: bool) -> Table | None:
    """The table of a record without rows."""
    if shape and isinstance(definition, Gate | NoisyMax):
        return definition.table(shape)
    return uniform(shape) if shape and placeholder else None


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def json_list(items: list[str], indent: str = "  ") -> str:
    """JSON texts as an array with one on each line."""
    if not items:
        return "[]"
    return "[\n" + indent + ",\n".join(items).replace("\n", "\n" + indent) + "\n]"


def _json_rows(table: Table) -> str:
    return json_list([f"[{row}]" for row in format_rows(table, ", ")])


def _json_object(fields: dict[str, str]) -> str:
    return "{" + ", ".join(f'"{name}": {text}' for name, text in fields.items()) + "}"


def variable_json(variable: Variable) -> str:
    fields = {name: getattr(variable, name) for name in VariableRecord.__struct_fields__}
    return as_json({name: value for name, value in fields.items() if value})


def note_json(note: Note) -> str:
    return as_json({"text": note.text, "position": note.position})


def factor_json(factor: Factor) -> str:
    fields = {"scope": as_json(factor.scope), "shape": as_json(factor.values.shape)}
    if factor.placeholder:
        fields["placeholder"] = "true"
    if factor.definition is not None:
        fields["definition"] = _definition_json(factor.definition)
    implied = _implied(factor.values.shape, factor.definition, factor.placeholder)
    if implied is None or not np.array_equal(implied, factor.values):
        fields["rows"] = _json_rows(factor.values)
    if factor.draft is not None:
        fields["draft"] = _json_rows(factor.draft)
    return _json_object(fields)


def _definition_json(definition: Definition) -> str:
    if isinstance(definition, Deterministic):
        return as_json({"type": "deterministic"})
    if isinstance(definition, Gate):
        true_states = list(map(int, definition.true_states))
        return as_json({"type": "gate", "operator": definition.operator, "true_states": true_states})
    return _json_object(
        {
            "type": '"noisy-max"',
            "levels": as_json(list(map(int, definition.levels))),
            "off_states": as_json(list(map(int, definition.off_states))),
            "leak": as_json(definition.leak.tolist()),
            "effects": json_list([as_json(effect.tolist()) for effect in definition.effects]),
        }
    )


def _decoded(data: bytes, kind: type[_Record]) -> _Record:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise PgmError(f"A record is damaged: {error}.") from error


def encode_variable(variable: Variable) -> bytes:
    return variable_json(variable).encode()


def decode_variable(data: bytes, key: str) -> Variable:
    return _decoded(data, VariableRecord).variable(key or new_key())


def encode_factor(factor: Factor) -> bytes:
    return factor_json(factor).encode()


def decode_factor(data: bytes, key: str) -> Factor:
    return _decoded(data, FactorRecord).factor(key)


def encode_note(note: Note) -> bytes:
    return note_json(note).encode()


def decode_note(data: bytes, key: str) -> Note:
    return _decoded(data, NoteRecord).note(key or new_key())
