"""The cases that go with a model: the file, how it is matched, and which tables a fit leaves alone."""

import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from pgm_engine import Dataset, Factor, Matching, Network, PgmError, match_data, model_from_data
from pgm_engine.drawing.layout import arranged
from pgm_engine.graph.derived import once_per_model
from pgm_engine.learning.dataset import Codes, Column
from pgm_engine.learning.matching import linked_columns
from pgm_engine.learning.scores import starts_locked
from pgm_engine.learning.starting import Start
from pgm_engine.words import listed

_BYTES_PER_VALUE = 70


class _Array(Struct, array_like=True):
    kind: str
    packed: bytes


class _StoredColumn(Struct):
    name: str
    heading: str
    values: list[str]
    codes: _Array


class _Stored(Struct):
    name: str
    columns: list[_StoredColumn]
    numbers: _Array
    notices: tuple[str, ...]


def _packed(codes: Codes) -> _Array:
    return _Array(codes.dtype.str, zlib.compress(codes.tobytes(), 1))


def _unpacked(array: _Array) -> Codes:
    return np.frombuffer(zlib.decompress(array.packed), array.kind)


@dataclass(frozen=True, eq=False)
class CaseFile:
    """A data set as it is stored. It is unpacked when first needed, so its model opens as fast as any."""

    body: bytes = field(repr=False)
    last_matching: dict[object, Matching] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, data: Dataset) -> "CaseFile":
        columns = [_StoredColumn(c.name, c.heading, list(c.values), _packed(c.codes)) for c in data.columns]
        return cls(msgspec.msgpack.encode(_Stored(data.name, columns, _packed(data.numbers), data.notices)))

    @cached_property
    def dataset(self) -> Dataset:
        stored = msgspec.msgpack.decode(self.body, type=_Stored)
        columns = (Column(c.name, c.heading, c.values, _unpacked(c.codes)) for c in stored.columns)
        return Dataset(stored.name, tuple(columns), _unpacked(stored.numbers), stored.notices)

    @property
    def nbytes(self) -> int:
        columns = self.dataset.columns if "dataset" in vars(self) else ()
        return len(self.body) + sum(c.codes.nbytes + _BYTES_PER_VALUE * len(c.values) for c in columns)


class DataChoices(Struct, frozen=True):
    """`columns` has a column's variable by key, or "" for none. `values` has, by column, a value's state, or
    "" for missing. `locks` goes by a factor's key. A choice of something that is gone is passed over.
    """

    columns: dict[str, str] = {}
    values: dict[str, dict[str, str]] = {}
    locks: dict[str, bool] = {}


@once_per_model
def _spellings(model: Network) -> tuple[object, ...]:
    return tuple((v.key, v.name, v.label, v.states) for v in model.variables)


@dataclass(frozen=True)
class ModelData:
    file: CaseFile | None = None
    choices: DataChoices = field(default_factory=DataChoices)

    def choosing(self, **changes: object) -> "ModelData":
        return replace(self, choices=msgspec.structs.replace(self.choices, **changes))

    def removed(self) -> "ModelData":
        """Only the locks are left: the other choices quote the data."""
        return ModelData(choices=DataChoices(locks=self.choices.locks))

    def is_locked(self, factor: Factor) -> bool:
        return self.choices.locks.get(factor.key, starts_locked(factor))

    @property
    def dataset(self) -> Dataset:
        if self.file is None:
            raise PgmError("This model has no data. Drop a CSV, TSV or Excel file on it.")
        return self.file.dataset

    def basis(self, model: Network) -> tuple[object, ...]:
        """All that the matching depends on."""
        return _spellings(model), self._reading, self.file

    @cached_property
    def _reading(self) -> bytes:
        return msgspec.json.encode((self.choices.columns, self.choices.values))

    def matching(self, model: Network) -> Matching:
        """The last one is kept, since a column of a million different numbers takes seconds."""
        known, basis = self.file.last_matching if self.file else {}, self.basis(model)[:-1]
        if (matching := known.get(basis)) is None:
            chosen, values = self._chosen(model), {}
            for name, column in linked_columns(model, self.dataset, chosen).items():
                meanings, states = self.choices.values.get(column, {}), {"", *model.variable(name).states}
                values[name] = {value: state or None for value, state in meanings.items() if state in states}
            matching = match_data(model, self.dataset, chosen, values)
            known.clear()
            known[basis] = matching
        return matching

    def with_file(self, file: CaseFile, model: Network) -> "ModelData":
        """Choices carry over to columns of the same name. Under another header, a match by name wins."""
        columns, data = self.choices.columns, file.dataset
        if self.file and list(self.dataset) != list(data):
            crossed = {
                column
                for column, name in self._chosen(model).items()
                if name
                and name != column
                and (column in model.indices or (name in data and columns.get(name) != ""))
            }
            columns = {column: key for column, key in columns.items() if column not in crossed}
        return replace(self.choosing(columns=columns), file=file).pinned(model)

    def pinned(self, model: Network) -> "ModelData":
        """With each match by name made a choice, so that it follows a variable that is renamed."""
        chosen = self._chosen(model)
        linked = linked_columns(model, self.dataset, chosen)
        columns = {column: self.choices.columns[column] for column in chosen}
        columns |= {column: model.variable(name).key for name, column in linked.items()}
        return self.choosing(
            columns=columns, values={c: v for c, v in self.choices.values.items() if c in columns}
        )

    def _chosen(self, model: Network) -> dict[str, str | None]:
        names, present = {variable.key: variable.name for variable in model.variables}, set(self.dataset)
        choices = self.choices.columns.items()
        return {
            column: names.get(key)
            for column, key in choices
            if column in present and (key in names or not key)
        }


class Upload(NamedTuple):
    """A file that was read, until a command takes it. `start` is for a model that was empty."""

    file: CaseFile
    start: Start | None


def started_from(data: Dataset, directed: bool) -> Start:
    model, left_out = model_from_data(data, directed=directed)
    return Start(arranged(model), left_out)


def start_notice(start: Start) -> str:
    left_out = f" Left out: {listed(list(start.left_out.values()), 1)}" if start.left_out else ""
    return f"Each column is a variable now. Drag from a node's rim to connect it, and then fit.{left_out}"
