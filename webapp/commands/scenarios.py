"""Naming sets of findings, and switching between them."""

from collections.abc import Iterable
from dataclasses import replace

from pgm_engine import Scenario
from webapp.commands.state import Command, State
from webapp.document import document_of


def _with_scenarios(state: State, label: str, scenarios: Iterable[Scenario]) -> State:
    return state.edited(label, replace(state.model, scenarios=tuple(scenarios)))


def _replacing(state: State, label: str, old: Scenario, new: Scenario) -> State:
    return _with_scenarios(state, label, (new if each is old else each for each in state.model.scenarios))


class SaveScenario(Command, frozen=True):
    """Store the present findings under a new name."""

    value: str

    def apply(self, state: State) -> State:
        scenario = Scenario(self.value.strip(), state.document.evidence)
        return _with_scenarios(
            state, f"Save the scenario {scenario.name}", [*state.model.scenarios, scenario]
        )


class ApplyScenario(Command, frozen=True):
    value: str

    def apply(self, state: State) -> State:
        if not self.value:
            return state
        findings = state.model.scenario(self.value).findings
        return state.changed(f"Switch to {self.value}", document_of(state.model, findings))


class UpdateScenario(Command, frozen=True):
    """Put the present findings in place of the scenario's."""

    name: str

    def apply(self, state: State) -> State:
        new = Scenario(self.name, state.document.evidence)
        return _replacing(state, f"Update the scenario {self.name}", state.model.scenario(self.name), new)


class RenameScenario(Command, frozen=True):
    name: str
    value: str

    def apply(self, state: State) -> State:
        old = state.model.scenario(self.name)
        return _replacing(
            state, f"Rename the scenario {self.name}", old, replace(old, name=self.value.strip())
        )


class DeleteScenario(Command, frozen=True):
    name: str

    def apply(self, state: State) -> State:
        kept = (scenario for scenario in state.model.scenarios if scenario.name != self.name)
        return _with_scenarios(state, f"Delete the scenario {self.name}", kept)
