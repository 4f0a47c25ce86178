"""Entering and retracting findings."""

from dataclasses import replace

from pgm_engine import PgmError
from webapp.commands.state import Command, State
from webapp.document import document_of


class Observe(Command, frozen=True):
    """Observe a state, or retract it if it is the one observed."""

    key: str
    state: str

    def apply(self, state: State) -> State:
        variable, findings = state.document.variable(self.key), state.document.findings
        variable.index(self.state)
        if findings.get(self.key) == self.state:
            return Retract((self.key,)).apply(state)
        document = replace(state.document, findings={**findings, self.key: self.state})
        return state.changed(f"Observe {variable.name} = {self.state}", document)


class ObserveSelected(Command, frozen=True):
    """`number` counts the states from 1."""

    number: int

    def apply(self, state: State) -> State:
        variable = state.only_variable
        if not 1 <= self.number <= len(variable.states):
            raise PgmError(f'"{variable.name}" has no state number {self.number}.')
        return Observe(variable.key, variable.states[self.number - 1]).apply(state)


class Retract(Command, frozen=True):
    """Retract the findings on these variables, or all."""

    keys: tuple[str, ...] | None = None

    def apply(self, state: State) -> State:
        findings = state.document.findings
        kept = {
            key: value for key, value in findings.items() if self.keys is not None and key not in self.keys
        }
        return state.changed("Retract evidence", replace(state.document, findings=kept))


class LoadEvidence(Command, frozen=True):
    evidence: dict[str, str]

    def apply(self, state: State) -> State:
        return state.changed("Load evidence", document_of(state.model, self.evidence))
