"""Copying subgraphs with their tables. The clipboard is the workspace's, so it spans models and tabs."""

from dataclasses import replace

from pgm_engine import Network, PgmError, formats
from pgm_engine.drawing.cards import node_size
from pgm_engine.drawing.layout import free_spots
from pgm_engine.model import Point
from pgm_engine.model.edits.subgraphs import merged, subgraph
from pgm_engine.words import counted
from webapp.commands.connections import Delete
from webapp.commands.state import Command, State

_NOTE_SIZE = (120.0, 40.0)


def _selected_part(state: State) -> Network:
    selection = state.selection
    if not (selection.variables or selection.notes):
        raise PgmError("Select the nodes to copy first.")
    return replace(subgraph(state.model, [v.name for v in selection.variables]), notes=selection.notes)


def _boxes(model: Network) -> list[tuple[Point, tuple[float, float]]]:
    cards = [(variable.position or (0, 0), node_size(variable)) for variable in model.variables]
    return cards + [(note.position, _NOTE_SIZE) for note in model.notes]


def _with_copy(state: State, label: str, part: Network, near: Point | None) -> State:
    """The copy goes to the free place nearest to `near`, or to where the original was."""
    xs = [x + side * width / 2 for (x, _), (width, _) in _boxes(part) for side in (-1, 1)]
    ys = [y + side * height / 2 for (_, y), (_, height) in _boxes(part) for side in (-1, 1)]
    centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    size = max(xs) - min(xs) + 40, max(ys) - min(ys) + 40
    ((x, y),) = free_spots([(near or centre, size)], _boxes(state.model))
    model = merged(state.model, part, (x - centre[0], y - centre[1]))
    added = [
        p.key for parts in (model.variables, model.notes) for p in parts if p.key not in state.document.parts
    ]
    return state.edited(label, model).selecting(added).revealing("selection")


class Copy(Command, frozen=True):
    cut: bool = False

    def apply(self, state: State) -> State:
        part = _selected_part(state)
        state = replace(state, copied=formats.write(part, "native").text)
        if self.cut:
            return Delete(tuple(p.key for parts in (part.variables, part.notes) for p in parts)).apply(state)
        return state.telling(f"Copied {counted(len(part.variables) + len(part.notes), 'node')}.")


class Paste(Command, frozen=True):
    position: Point | None = None

    def apply(self, state: State) -> State:
        text = state.copied or state.read_clipboard()
        if not text:
            raise PgmError("Copy some nodes first.")
        return _with_copy(state, "Paste", formats.read(text.encode(), "copied.pgm.json").model, self.position)


class Duplicate(Command, frozen=True):
    def apply(self, state: State) -> State:
        return _with_copy(state, "Duplicate", _selected_part(state), None)
