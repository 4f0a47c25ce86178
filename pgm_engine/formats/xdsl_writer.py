"""Writes XDSL as GeNIe requires it: plain identifiers, parents first, and a noisy-MAX's absent state last."""

import numpy as np

from pgm_engine.formats import originals
from pgm_engine.formats.adapting import ANNOTATIONS, adapted, losses, whole_positions
from pgm_engine.formats.naming import IDENTIFIER, NameRule, mapped
from pgm_engine.formats.numerals import format_rows
from pgm_engine.formats.outcomes import Exported, named
from pgm_engine.formats.restating import Order
from pgm_engine.formats.xml_tree import document, escaped, nested, tag
from pgm_engine.model import BayesianNetwork, Factor, Gate, NoisyMax, Point, Table, Variable

DEFAULT_COLOR = "e5f6f7"
_NAMES = NameRule(IDENTIFIER.pattern, ignore_case=True)
_FONT = '<font color="000000" name="Arial" size="8" />'
_HALF_WIDTH, _HALF_HEIGHT = 50, 22


def write(original: BayesianNetwork) -> Exported:
    orders = [_state_order(table) for table in original.factors]
    positions = whole_positions(original)
    fitted = adapted(original, _NAMES, IDENTIFIER, orders=orders, positions=positions)
    model = fitted.model
    nodes = []
    for place, name in enumerate(model.topological_order):
        index = model.index(name)
        entries = fitted.originals[name]
        if isinstance(gate := original.factors[index].definition, Gate):
            entries.append(originals.gate_entry(gate))
        if model.topological_order != model.names:
            entries.append(("rank", str(place), str(index)))
        nodes += _node(model.variables[index], model.table(name), entries)
    corners = [*positions, *(note.position for note in model.notes)]
    origin = tuple(round(min((point[axis] for point in corners), default=0)) - 80 for axis in (0, 1))
    body = [
        *nested("properties", [f'<property id="{originals.ORIGIN}">{origin[0]} {origin[1]}</property>']),
        *nested("nodes", nodes),
        *nested("extensions", _genie(model, (origin[0], origin[1]))),
    ]
    [identifier] = mapped([model.name or "unknown"], IDENTIFIER, "x")
    notices = fitted.notices + losses(original, (*ANNOTATIONS, "colours", "notes", "definitions"))
    if reordered := [
        name for name, order in zip(original.names, orders, strict=True) if order != sorted(order)
    ]:
        notices += (
            "GeNIe needs the states of a noisy-MAX node from strongest to absent, so the file lists those of "
            f"{named(reordered)} that way. pgm-editor opens it in your order.",
        )
    return Exported(
        document(nested(f'smile version="1.0" id="{identifier}" numsamples="10000"', body)), notices
    )


def _state_order(table: Factor) -> Order:
    if isinstance(table.definition, NoisyMax):
        return list(table.definition.levels[::-1])
    return list(range(table.values.shape[-1]))


def _numbers(name: str, table: Table) -> str:
    # pgmpy splits at single spaces only.
    return f"<{name}>{' '.join(format_rows(table))}</{name}>"


def _node(variable: Variable, table: Factor, entries: list[originals.Entry]) -> list[str]:
    lines = [f'<state id="{state}" />' for state in variable.states]
    if entries:
        lines.append(f'<property id="{originals.PROPERTY}">{originals.encoded(entries)}</property>')
    if len(table.scope) > 1:
        lines.append(tag("parents", " ".join(table.scope[:-1])))
    if table.definition is None:
        kind, definition = "cpt", [_numbers("probabilities", table.values)]
    elif isinstance(table.definition, NoisyMax):
        kind, definition = "noisymax", _noisy_max(table.definition)
    else:
        results = [variable.states[index] for index in table.values.argmax(axis=-1).flat]
        kind, definition = "deterministic", [tag("resultingstates", " ".join(results))]
    return nested(f'{kind} id="{variable.name}"', lines + definition)


def _noisy_max(definition: NoisyMax) -> list[str]:
    strengths, rows = [], []
    for effect, off in zip(definition.effects, definition.off_states, strict=True):
        order = [*(state for state in range(len(effect)) if state != off), off]
        strengths += order
        rows.append(effect[order])
    return [
        tag("strengths", " ".join(map(str, strengths))),
        _numbers("parameters", np.vstack([*rows, definition.leak])),
    ]


def _genie(model: BayesianNetwork, origin: Point) -> list[str]:
    lines = _comment(model.description)
    for variable in model.variables:
        look = [
            tag("name", variable.title),
            f'<interior color="{variable.color[1:] or DEFAULT_COLOR}" />',
            '<outline color="000080" />',
            _FONT,
            _position(variable.position or origin, origin),
        ]
        lines += nested(f'node id="{variable.name}"', look + _comment(variable.description))
    for note in model.notes:
        lines += nested("textbox", [tag("caption", note.text), _FONT, _position(note.position, origin)])
    return nested(f'genie version="1.0" app="pgm-editor" name="{escaped(model.name or "unknown")}"', lines)


def _comment(text: str) -> list[str]:
    return [tag("comment", text)] if text else []


def _position(centre: Point, origin: Point) -> str:
    x, y = round(centre[0] - origin[0]), round(centre[1] - origin[1])
    return tag("position", f"{x - _HALF_WIDTH} {y - _HALF_HEIGHT} {x + _HALF_WIDTH} {y + _HALF_HEIGHT}")
