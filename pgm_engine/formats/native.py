"""The native file, `*.pgm.json`: everything in a model, with one variable or one table row on a line."""

import math
import re
from typing import Literal, TypeVar

import msgspec

from pgm_engine.errors import PgmError
from pgm_engine.formats import records
from pgm_engine.formats.finding_records import ScenarioRecord, scenario_record
from pgm_engine.formats.limits import MAX_FACTORS, MAX_NESTING, MAX_STATES_IN_ALL, Budget
from pgm_engine.formats.outcomes import Exported, Imported, LineError, quoted
from pgm_engine.model import BayesianNetwork, MarkovNetwork, Network
from pgm_engine.model.network import MAX_VARIABLES
from pgm_engine.model.tables import MAX_MODEL_CELLS
from pgm_engine.model.variable import new_key

VERSION = 1
_MARK = "pgm-editor"
_MAX_STRINGS = 5_000_000
_Part = TypeVar("_Part")


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0


class _File(_Header, forbid_unknown_fields=True, kw_only=True):
    kind: Literal["bayesian", "markov"]
    name: str = ""
    description: str = ""
    variables: list[records.VariableRecord]
    factors: list[records.FactorRecord]
    notes: list[records.NoteRecord] = []
    scenarios: list[ScenarioRecord] = []


def read(text: str) -> Imported:
    data = text.encode()
    header = _decoded(data, _Header)
    if header.format != _MARK or header.version < 1:
        raise PgmError(f'This JSON is not a pgm-editor model, which has "format": "{_MARK}" and a "version".')
    if header.version > VERSION:
        raise PgmError(
            f"A newer pgm-editor saved this file, as version {header.version}. This one reads up to "
            f"version {VERSION}: upgrade it to open the file."
        )
    Budget(_MAX_STRINGS, "names and fields").spend(data.count(b'"') // 2)
    file = _decoded(data, _File)
    Budget(MAX_VARIABLES, "variables").spend(len(file.variables))
    Budget(MAX_VARIABLES, "notes").spend(len(file.notes))
    Budget(MAX_FACTORS, "factors").spend(len(file.factors))
    Budget(MAX_STATES_IN_ALL, "states").spend(sum(len(record.states) for record in file.variables))
    Budget(MAX_MODEL_CELLS, "table cells").spend(sum(math.prod(record.shape) for record in file.factors))
    names = {record.name for record in file.variables}
    if unknown := [name for record in file.factors for name in record.scope if name not in names]:
        raise PgmError(f"A table refers to {quoted(unknown[0])}, which is not declared.")
    kind = BayesianNetwork if file.kind == "bayesian" else MarkovNetwork
    variables = [record.variable(new_key()) for record in file.variables]
    factors = [record.factor(new_key()) for record in file.factors]
    notes = [record.note(new_key()) for record in file.notes]
    scenarios = [record.scenario() for record in file.scenarios]
    return Imported(kind(variables, factors, file.name, file.description, notes, scenarios))


def _decoded(data: bytes, kind: type[_Part]) -> _Part:
    try:
        return msgspec.json.decode(data, type=kind)
    except RecursionError as error:
        raise PgmError(f"The file is nested more than {MAX_NESTING} deep, which is the limit.") from error
    except msgspec.ValidationError as error:
        raise PgmError(f"This is not a valid model: {str(error)[:300]}.") from error
    except msgspec.DecodeError as error:
        offset = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(offset[1]) if offset else len(data.rstrip())) + 1
        raise LineError(f"{error}.", line) from error


def write(model: Network) -> Exported:
    fields = {
        "format": records.as_json(_MARK),
        "version": str(VERSION),
        "kind": '"bayesian"' if isinstance(model, BayesianNetwork) else '"markov"',
        "name": records.as_json(model.name),
        "description": records.as_json(model.description),
        "variables": records.json_list(list(map(records.variable_json, model.variables))),
        "factors": records.json_list(list(map(records.factor_json, model.factors))),
        "notes": records.json_list(list(map(records.note_json, model.notes))),
    }
    if scenarios := [msgspec.to_builtins(scenario_record(scenario)) for scenario in model.scenarios]:
        fields["scenarios"] = records.json_list(list(map(records.as_json, scenarios)))
    body = ",\n".join(f'"{name}": {text}' for name, text in fields.items())
    return Exported("{\n  " + body.replace("\n", "\n  ") + "\n}\n")
