"""Adding, naming and describing variables, notes and the model itself."""

from collections import Counter
from dataclasses import replace
from typing import Any, Literal

from pgm_engine import Network, Note, PgmError, Variable
from pgm_engine.drawing.cards import node_size
from pgm_engine.drawing.layout import free_spots
from pgm_engine.model import Point
from pgm_engine.model.edits.variables import add_variable, rename_variables, unused_name, with_variables
from pgm_engine.model.variable import check_name
from webapp.commands.state import Command, NewKey, State


class AddNode(Command, frozen=True):
    """With `make_room`, the node goes to the nearest free place."""

    key: NewKey
    position: Point
    make_room: bool = False

    def apply(self, state: State) -> State:
        _check_can_add(state, self.key)
        model = state.model
        name = unused_name(model.indices, "X")
        variable = Variable(name, _usual_states(model), position=self.position, key=self.key)
        if self.make_room:
            taken = [(other.position or (0, 0), node_size(other)) for other in model.variables]
            width, height = node_size(variable)
            (spot,) = free_spots([(self.position, (width + 70, height + 70))], taken)
            variable, state = replace(variable, position=spot), state.revealing("selection")
        return state.edited(f"Add {name}", add_variable(model, variable)).selecting([self.key])


class AddNote(Command, frozen=True):
    key: NewKey
    position: Point

    def apply(self, state: State) -> State:
        _check_can_add(state, self.key)
        notes = [*state.model.notes, Note("Note", self.position, self.key)]
        return state.edited("Add a note", replace(state.model, notes=notes)).selecting([self.key])


def _check_can_add(state: State, key: str) -> None:
    if state.tab.view.kind == "junction-tree":
        raise PgmError("The junction tree follows from the network. Switch to the network view to draw.")
    if key in state.document.parts:
        raise PgmError("That has been added already.")


def _usual_states(model: Network) -> tuple[str, ...]:
    """The states that most variables share, if they do."""
    for states, count in Counter(tuple(variable.states) for variable in model.variables).most_common(1):
        if count > max(1, len(model.variables) / 2):
            return states
    return "yes", "no"


class Rename(Command, frozen=True):
    """Set a variable's name or a note's text. If it `is_new`, adding and naming it are one step to undo."""

    key: str
    value: str
    is_new: bool = False

    def apply(self, state: State) -> State:
        text, history = self.value.strip(), state.history
        if isinstance(note := state.document.parts.get(self.key), Note):
            notes = [
                replace(n, text=text) if n is note else n for n in state.model.notes if text or n is not note
            ]
            model, label, added = replace(state.model, notes=notes), "Edit a note", "Add a note"
        else:
            old = state.document.variable(self.key).name
            model, label, added = rename_variables(state.model, {old: text}), f"Rename {old}", f"Add {text}"
        if self.is_new and history.past and self.key not in history.past[-1].document.parts:
            return replace(state, history=history.amended(state.document.with_model(model), added))
        return state.edited(label, model)


class Describe(Command, frozen=True):
    """Set a field of these variables, or of the selected ones."""

    field: Literal["label", "description", "color"]
    value: str
    keys: tuple[str, ...] | None = None

    def apply(self, state: State) -> State:
        variables = (
            state.selection.variables if self.keys is None else map(state.document.variable, self.keys)
        )
        changes: dict[str, Any] = {self.field: self.value.strip()}
        model = with_variables(state.model, [replace(variable, **changes) for variable in variables])
        return state.edited(f"Change a {self.field.replace('color', 'colour')}", model)


class DescribeModel(Command, frozen=True):
    field: Literal["name", "description"]
    value: str

    def apply(self, state: State) -> State:
        if self.field == "name":
            check_name(self.value, "A model's name")
        changes: dict[str, Any] = {self.field: self.value.strip()}
        return state.edited(f"Change the model's {self.field}", replace(state.model, **changes))
