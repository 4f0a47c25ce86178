"""Findings and scenarios as JSON records. An observed state is its name, and any other finding an object."""

from typing import TypeAlias

from msgspec import Struct

from pgm_engine.errors import PgmError
from pgm_engine.model.findings import Do, Finding, Held, Likelihood, RuledOut, Scenario


class _LikelihoodRecord(Struct, tag="likelihood", forbid_unknown_fields=True):
    weights: dict[str, float]


class _HeldRecord(Struct, tag="held", forbid_unknown_fields=True):
    weights: dict[str, float]


class _RuledOutRecord(Struct, tag="ruled-out", forbid_unknown_fields=True):
    states: list[str]


class _DoRecord(Struct, tag="do", forbid_unknown_fields=True):
    state: str


FindingRecord: TypeAlias = str | _LikelihoodRecord | _HeldRecord | _RuledOutRecord | _DoRecord


def finding_record(finding: Finding) -> FindingRecord:
    match finding:
        case Likelihood(weights):
            return _LikelihoodRecord(dict(weights))
        case Held(weights):
            return _HeldRecord(dict(weights))
        case RuledOut(states):
            return _RuledOutRecord(sorted(states))
        case Do(state):
            return _DoRecord(state)
    return finding


def finding_from(record: FindingRecord) -> Finding:
    match record:
        case _LikelihoodRecord(weights):
            return Likelihood(weights)
        case _HeldRecord(weights):
            return Held(weights)
        case _RuledOutRecord(states):
            return RuledOut(*states)
        case _DoRecord(state):
            return Do(state)
    return record


class ScenarioRecord(Struct, forbid_unknown_fields=True):
    name: str
    findings: dict[str, FindingRecord]

    def scenario(self) -> Scenario:
        try:
            findings = {name: finding_from(record) for name, record in self.findings.items()}
        except PgmError as error:
            raise PgmError(f'In the scenario "{self.name[:100]}": {error}') from error
        return Scenario(self.name, findings)


def scenario_record(scenario: Scenario) -> ScenarioRecord:
    return ScenarioRecord(scenario.name, {name: finding_record(f) for name, f in scenario.findings.items()})
