"""A document as separately stored parts, so that an edit rewrites only what it changed."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from pgm_engine import BayesianNetwork, Factor, MarkovNetwork, Note, Variable
from pgm_engine.formats import records
from pgm_engine.formats.finding_records import (
    FindingRecord,
    ScenarioRecord,
    finding_from,
    finding_record,
    scenario_record,
)
from webapp.document import Document
from webapp.model_data import CaseFile, DataChoices, ModelData


class About(Struct, frozen=True):
    directed: bool
    name: str
    description: str


class Order(Struct, frozen=True):
    variables: list[str]
    factors: list[str]
    notes: list[str]


Part = (
    Variable
    | Factor
    | Note
    | About
    | Order
    | list[tuple[str, FindingRecord]]
    | list[ScenarioRecord]
    | CaseFile
    | DataChoices
)


@dataclass(frozen=True)
class Difference:
    written: Mapping[str, Part]
    removed: tuple[str, ...]


def _parts(document: Document) -> dict[str, Part]:
    model = document.model
    return {
        "about": About(isinstance(model, BayesianNetwork), model.name, model.description),
        "order": Order(
            *([part.key for part in parts] for parts in (model.variables, model.factors, model.notes))
        ),
        "findings": [(key, finding_record(finding)) for key, finding in document.findings.items()],
        "scenarios": list(map(scenario_record, model.scenarios)),
        "data choices": document.data.choices,
        **({"data": document.data.file} if document.data.file else {}),
        **document.parts,
    }


def difference(before: Document | None, after: Document) -> Difference:
    old, new = _parts(before) if before else {}, _parts(after)
    written = {key: part for key, part in new.items() if old.get(key) is not part and old.get(key) != part}
    return Difference(written, tuple(old.keys() - new.keys()))


def encoded(part: Part) -> bytes:
    match part:
        case Variable():
            return records.encode_variable(part)
        case Factor():
            return records.encode_factor(part)
        case Note():
            return records.encode_note(part)
        case CaseFile():
            return part.body
    return msgspec.json.encode(part)


def assembled(bodies: Mapping[str, bytes]) -> Document:
    about = msgspec.json.decode(bodies["about"], type=About)
    order = msgspec.json.decode(bodies["order"], type=Order)
    scenarios = msgspec.json.decode(bodies.get("scenarios", b"[]"), type=list[ScenarioRecord])
    findings = msgspec.json.decode(bodies["findings"], type=list[tuple[str, FindingRecord]])
    model = (BayesianNetwork if about.directed else MarkovNetwork)(
        [records.decode_variable(bodies[key], key) for key in order.variables],
        [records.decode_factor(bodies[key], key) for key in order.factors],
        about.name,
        about.description,
        [records.decode_note(bodies[key], key) for key in order.notes],
        [record.scenario() for record in scenarios],
    )
    data = ModelData(
        CaseFile(bodies["data"]) if "data" in bodies else None,
        msgspec.json.decode(bodies.get("data choices", b"{}"), type=DataChoices),
    )
    return Document(model, {key: finding_from(record) for key, record in findings}, data)
