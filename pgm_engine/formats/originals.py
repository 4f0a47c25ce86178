"""What a writer had to change, kept in a property that other tools ignore, so that a reader can undo it.

The property is a list of entries such as `name:wet_road:wet%20road`: a field, what was written, and what it
stood for. An entry counts only while the file still says what was written, so edits in another tool win.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote, unquote

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats.limits import Budget
from pgm_engine.formats.numerals import format_point, parse_point
from pgm_engine.formats.restating import Order, restated
from pgm_engine.model import BayesianNetwork, Deterministic, Factor, Gate, Point, Variable

PROPERTY = "pgm_editor"
# Where the corner of the file's page lies on our canvas, for tools that want no negative coordinates.
ORIGIN = "pgm_editor_origin"
_MAX_CHARACTERS = 20_000_000

Entry = tuple[str, str, str]
# For each field, the original by what was written.
_Entries = defaultdict[str, dict[str, str]]


def encoded(entries: list[Entry]) -> str:
    return " ".join(":".join(quote(part, safe=",") for part in entry) for entry in entries)


def _decoded(text: str) -> _Entries:
    entries: _Entries = defaultdict(dict)
    for parts in (entry.split(":", 3) for entry in text.split(" ")):
        if len(parts) == 3:
            entries[parts[0]][unquote(parts[1])] = unquote(parts[2])
    return entries


def decoded_origin(text: str) -> Point:
    return parse_point(text) or (0.0, 0.0)


def changes(original: Variable, written: Variable, order: Order, table: Factor) -> list[Entry]:
    """State k of `written` is state `order[k]` of `original`."""
    entries = []
    if written.name != original.name:
        entries.append(("name", written.name, original.name))
    if entries or written.label != original.label:
        entries.append(("label", written.title, original.label))
    if written.description != original.description:
        entries.append(("description", written.description, original.description))
    if written.position is not None and original.position is None:
        entries.append(("position", _position(written), ""))
    if written.states != original.states or order != sorted(order):
        entries += [("state", written.states[k], original.states[order[k]]) for k in np.argsort(order)]
    if table.placeholder:
        entries.append(("table", "uniform", "placeholder"))
    return entries


def gate_entry(gate: Gate) -> Entry:
    return "gate", gate.operator, ",".join(map(str, gate.true_states))


def _position(variable: Variable) -> str:
    return format_point(variable.position or (), ",")


def restored(model: BayesianNetwork, properties: Mapping[str, str]) -> BayesianNetwork:
    """`properties` has the property's text by variable name."""
    if not any(properties.values()):
        return model
    Budget(_MAX_CHARACTERS, f"characters in {PROPERTY} properties").spend(sum(map(len, properties.values())))
    entries = [_decoded(properties.get(name, "")) for name in model.names]
    variables, orders = zip(*map(_variable, model.variables, entries), strict=True)
    if len({variable.name for variable in variables}) < len(variables):
        return model
    model = restated(model, variables, orders)
    ranks = [entry["rank"].get(str(i), "").zfill(9) for i, entry in enumerate(entries)]
    return replace(
        model,
        variables=[variables[i] for i in sorted(range(len(ranks)), key=ranks.__getitem__)],
        factors=list(map(_table, model.factors, entries)),
    )


def _variable(variable: Variable, entries: _Entries) -> tuple[Variable, Order]:
    indices = {state: index for index, state in enumerate(variable.states)}
    states = entries["state"] if entries["state"].keys() == indices.keys() else {s: s for s in indices}
    original = replace(
        variable,
        name=entries["name"].get(variable.name, variable.name),
        states=list(states.values()),
        label=entries["label"].get(variable.title, variable.label),
        description=entries["description"].get(variable.description, variable.description),
        position=None if _position(variable) in entries["position"] else variable.position,
    )
    return original, [indices[state] for state in states]


def _table(table: Factor, entries: _Entries) -> Factor:
    if entries["table"] and np.ptp(table.values) == 0:
        return replace(table, placeholder=True)
    if table.definition == Deterministic():
        for operator in ("and", "or"):
            # A table that was edited elsewhere no longer follows from the gate.
            with suppress(KeyError, ValueError, PgmError):
                true_states = tuple(map(int, entries["gate"][operator].split(",")))
                return replace(table, definition=Gate(operator, true_states))
    return table
