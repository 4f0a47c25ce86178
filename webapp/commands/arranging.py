"""Moving variables and notes. None of this touches a probability."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from pgm_engine import Note, PgmError, Variable
from pgm_engine.drawing.cards import node_size
from pgm_engine.drawing.layout import arranged
from pgm_engine.drawing.theme import THEMES
from pgm_engine.drawing.variable_nodes import note_node
from pgm_engine.model import Point
from webapp.commands.state import Command, State

Axis = Literal["x", "y"]
_SMALLEST_GAP = 24


def _placed(state: State, label: str, positions: Mapping[str, Point]) -> State:
    model = state.model
    variables = [replace(v, position=positions[v.key]) if v.key in positions else v for v in model.variables]
    notes = [replace(n, position=positions[n.key]) if n.key in positions else n for n in model.notes]
    return state.edited(label, replace(model, variables=variables, notes=notes))


def _movable(state: State) -> list[Variable | Note]:
    return [*state.selection.variables, *state.selection.notes]


class Move(Command, frozen=True):
    positions: dict[str, Point]

    def apply(self, state: State) -> State:
        return _placed(state, "Move", self.positions)


class Nudge(Command, frozen=True):
    by: Point

    def apply(self, state: State) -> State:
        starts = {part.key: part.position or (0, 0) for part in _movable(state)}
        return _placed(
            state, "Move", {key: (x + self.by[0], y + self.by[1]) for key, (x, y) in starts.items()}
        )


class AutoLayout(Command, frozen=True):
    def apply(self, state: State) -> State:
        return state.edited("Automatic layout", arranged(state.model, afresh=True)).revealing("all")


def _spans(state: State, axis: Axis, fewest: int) -> list[tuple[float, float, Variable | Note]]:
    """The centre and the length of each selected node along an axis, in order of their centres."""
    parts, index = _movable(state), "xy".index(axis)
    if len(parts) < fewest:
        raise PgmError(f"Select at least {fewest} nodes first.")
    spans = [((part.position or (0, 0))[index], _size(state, part)[index], part) for part in parts]
    return sorted(spans, key=lambda span: span[0])


def _size(state: State, part: Variable | Note) -> tuple[float, float]:
    if isinstance(part, Variable):
        return node_size(part, state.tab.view.nodes)
    node = note_node(part, THEMES["light"])
    return node.width, node.height


def _at(part: Variable | Note, axis: Axis, centre: float) -> Point:
    x, y = part.position or (0, 0)
    return (centre, y) if axis == "x" else (x, centre)


class Align(Command, frozen=True):
    """`side` is -1 for the left or top edges, 0 for the centres and 1 for the right or bottom edges."""

    axis: Axis
    side: Literal[-1, 0, 1]

    def apply(self, state: State) -> State:
        spans = _spans(state, self.axis, fewest=2)
        edges = [centre + self.side * length / 2 for centre, length, _ in spans]
        line = {-1: min(edges), 0: (min(edges) + max(edges)) / 2, 1: max(edges)}[self.side]
        positions = {
            part.key: _at(part, self.axis, line - self.side * length / 2) for _, length, part in spans
        }
        return _placed(state, "Align", positions)


class Distribute(Command, frozen=True):
    """Equal gaps between the outermost two, which move apart if the rest would not fit."""

    axis: Axis

    def apply(self, state: State) -> State:
        spans = _spans(state, self.axis, fewest=3)
        edge, end = spans[0][0] - spans[0][1] / 2, spans[-1][0] + spans[-1][1] / 2
        gap = max(_SMALLEST_GAP, (end - edge - sum(length for _, length, _ in spans)) / (len(spans) - 1))
        positions = {}
        for _, length, part in spans:
            positions[part.key] = _at(part, self.axis, edge + length / 2)
            edge += length + gap
        return _placed(state, "Distribute", positions)
