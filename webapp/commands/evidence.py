"""Entering and retracting findings."""

import math
from dataclasses import replace
from typing import Literal

from pgm_engine import Do, Held, Likelihood, PgmError, RuledOut, Variable
from pgm_engine.model.findings import Finding, finding_text
from webapp import typed_numbers
from webapp.commands.state import Command, State
from webapp.document import Document, document_of
from webapp.tab import Tab

_ROUNDING = 0.002  # Three times 0.333 is meant to be 1.


def _entered(state: State, variable: Variable, finding: Finding | None) -> State:
    if finding is None:
        return Retract((variable.key,)).apply(state)
    state.model.check_evidence({variable.name: finding})
    document = replace(state.document, findings={**state.document.findings, variable.key: finding})
    verb = "Observe" if isinstance(finding, str) else "Enter"
    return state.changed(f"{verb} {finding_text(variable.name, finding)}", document)


class Observe(Command, frozen=True):
    """Observe a state, or retract it if it is the one observed."""

    key: str
    state: str

    def apply(self, state: State) -> State:
        is_again = state.document.findings.get(self.key) == self.state
        return _entered(state, state.document.variable(self.key), None if is_again else self.state)


class Intervene(Command, frozen=True):
    """Force a state, or stop forcing it."""

    key: str
    state: str

    def apply(self, state: State) -> State:
        is_again = state.document.findings.get(self.key) == Do(self.state)
        return _entered(state, state.document.variable(self.key), None if is_again else Do(self.state))


class RuleOut(Command, frozen=True):
    """Rule out one more state, or allow it again."""

    key: str
    state: str

    def apply(self, state: State) -> State:
        before = state.document.findings.get(self.key)
        excluded = (before.states if isinstance(before, RuledOut) else frozenset()) ^ {self.state}
        return _entered(state, state.document.variable(self.key), RuledOut(*excluded) if excluded else None)


class Weigh(Command, frozen=True):
    """Enter a likelihood or hold a distribution. `fields` has what was typed for each of `states`."""

    key: str
    kind: Literal["likelihood", "held"]
    states: tuple[str, ...]
    fields: tuple[str, ...] = ()

    def apply(self, state: State) -> State:
        if len(self.fields) != len(self.states):
            raise PgmError("Enter one number for each state.")
        typed = {name: text for name, text in zip(self.states, self.fields, strict=True) if text.strip()}
        blank = [name for name in self.states if name not in typed]
        numbers = {name: typed_numbers.number(text, is_probability=True) for name, text in typed.items()}
        if self.kind == "likelihood" and blank:
            raise PgmError(f'Enter a likelihood for "{blank[0]}" too. 0 rules the state out.')
        if self.kind == "held":
            numbers = _distribution(numbers, blank, any("%" in text for text in self.fields))
        weights = {name: numbers.get(name, 0) for name in self.states}
        finding = Held(weights) if self.kind == "held" else Likelihood(weights)
        return _entered(state, state.document.variable(self.key), finding)


def _distribution(numbers: dict[str, float], blank: list[str], has_percent_sign: bool) -> dict[str, float]:
    """A number above 1 makes them all percentages. A single blank takes what the others leave."""
    if not has_percent_sign and max(numbers.values(), default=0) > 1:
        numbers = {name: number / 100 for name, number in numbers.items()}
    elif has_percent_sign:  # A sign was left off.
        numbers = {name: number / 100 if number > 1 else number for name, number in numbers.items()}
    total = math.fsum(numbers.values())
    if numbers and len(blank) == 1 and total <= 1:
        return numbers | {blank[0]: round(1 - total, 15)}
    if abs(total - 1) > _ROUNDING:
        raise PgmError(f"The probabilities to hold sum to {100 * total:.6g}%, not 100%.")
    return {name: number / total for name, number in numbers.items()}


class EditFinding(Command, frozen=True):
    """Open the dialog for this variable's finding, or the selected one's. The selection stays as it is."""

    key: str = ""

    def apply(self, state: State) -> State:
        variable = state.document.variable(self.key) if self.key else state.only_variable
        return state.showing(
            dialog="finding", choices={**state.tab.choices, "finding": {"key": variable.key}}
        )


def edited_variable(document: Document, tab: Tab) -> Variable | None:
    part = document.parts.get(str(tab.choices.get("finding", {}).get("key")))
    return part if isinstance(part, Variable) else None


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
