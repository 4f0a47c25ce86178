"""Adding, renaming, removing and reordering a variable's states."""

from dataclasses import replace

from pgm_engine import PgmError, Variable
from pgm_engine.model.edits.variables import set_states, unused_name, with_states
from webapp.commands.state import Command, State


def _reordered(state: State, label: str, variable: Variable, picks: list[int]) -> State:
    states = [variable.states[pick] for pick in picks]
    return state.edited(label, set_states(state.model, variable.name, states, picks))


class AddState(Command, frozen=True):
    key: str
    value: str = ""

    def apply(self, state: State) -> State:
        variable = state.document.variable(self.key)
        count = len(variable.states)
        name = self.value.strip() or unused_name(variable.states, "s", first=count + 1)
        model = set_states(state.model, variable.name, [*variable.states, name], [*range(count), None])
        return state.edited(f"Add the state {name} to {variable.name}", model)


class RenameState(Command, frozen=True):
    key: str
    state: str
    value: str

    def apply(self, state: State) -> State:
        variable, name = state.document.variable(self.key), self.value.strip()
        states = list(variable.states)
        states[variable.index(self.state)] = name
        model = set_states(state.model, variable.name, states, range(len(states)))
        renamed = dict(zip(variable.states, states, strict=True))
        findings = with_states(state.document.findings, self.key, renamed, states)
        label = f"Rename a state of {variable.name}"
        return state.changed(label, replace(state.document, model=model, findings=findings))


class RemoveState(Command, frozen=True):
    key: str
    state: str

    def apply(self, state: State) -> State:
        variable = state.document.variable(self.key)
        if len(variable.states) == 1:
            raise PgmError(f'"{variable.name}" needs at least one state.')
        gone = variable.index(self.state)
        picks = [index for index in range(len(variable.states)) if index != gone]
        return _reordered(state, f"Remove the state {self.state} of {variable.name}", variable, picks)


class MoveState(Command, frozen=True):
    key: str
    state: str
    step: int

    def apply(self, state: State) -> State:
        variable = state.document.variable(self.key)
        picks, index = list(range(len(variable.states))), variable.index(self.state)
        picks.insert(max(0, index + self.step), picks.pop(index))
        return _reordered(state, f"Reorder the states of {variable.name}", variable, picks)
