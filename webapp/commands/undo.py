"""Stepping through a model's history, which all its tabs share."""

from dataclasses import replace

from webapp.commands.state import Command, State
from webapp.history import History, Step


class Undo(Command, frozen=True):
    def apply(self, state: State) -> State:
        history = state.history
        return _moved(state, history.undone(), "Undid", history.present) if history.past else state


class Redo(Command, frozen=True):
    def apply(self, state: State) -> State:
        history = state.history
        return _moved(state, history.redone(), "Redid", history.future[0]) if history.future else state


def _moved(state: State, history: History, verb: str, step: Step) -> State:
    state = replace(state, history=history)
    if step.author == state.author:
        return state
    return state.telling(f"{verb} “{step.label}”, which was done in another tab or before a reload.")
