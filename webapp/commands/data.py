"""Giving a model its data, and saying how the data is to be read."""

import re
from dataclasses import replace

from pgm_engine import BayesianNetwork, Factor, PgmError
from pgm_engine.drawing.layout import arranged
from pgm_engine.learning.matching import UNKNOWN, Link
from pgm_engine.learning.spelling import folded, numbers_in
from pgm_engine.learning.starting import bin_names, variable_from
from pgm_engine.model.edits.variables import add_variable, set_states, unused_name, with_factors
from pgm_engine.model.tables import uniform
from pgm_engine.words import counted
from webapp.commands.state import Command, State
from webapp.commands.viewing import Choose
from webapp.model_data import ModelData, start_notice
from webapp.studies import with_study
from webapp.studies.columns import PAGE_LENGTH, Columns

MOST_EXCUSED = 1_000


def _link(state: State, column: str) -> Link:
    for link in state.document.data.matching(state.model).links.values():
        if link.column.name == column:
            return link
    raise PgmError(f'The column "{column}" has no variable.')


class TakeUpload(Command, frozen=True):
    """Take the file that was just dropped. An empty model gets a variable for each of its columns."""

    def apply(self, state: State) -> State:
        if (upload := state.upload) is None:
            raise PgmError("The server no longer has that file. Drop it again.")
        label, state = f"Open {upload.file.dataset.name}", state.showing(page="columns", dialog="")
        if upload.start is None or state.model.variables:
            return state.with_data(label, state.document.data.with_file(upload.file, state.model))
        made, state = upload.start.model, state.telling(start_notice(upload.start))
        name = made.name if state.model.name == "Untitled" else state.model.name
        model = replace(state.model, variables=made.variables, factors=made.factors, name=name)
        return state.with_data(label, ModelData(upload.file).pinned(model), model).revealing("all")


class RemoveData(Command, frozen=True):
    def apply(self, state: State) -> State:
        return state.with_data("Remove the data", state.document.data.removed())


class OpenColumn(Command, frozen=True):
    """Show a column's details on the page of columns, or none."""

    column: str

    def apply(self, state: State) -> State:
        if not self.column:
            return Choose("column", "").apply(state)
        dataset = state.document.data.dataset
        place = dataset.columns.index(dataset.column(self.column))
        return replace(state, tab=with_study(state.tab, Columns(self.column, place - place % PAGE_LENGTH)))


def _linking(data: ModelData, column: str, key: str) -> ModelData:
    """A variable has one column, so its former one is left out."""
    others = {name: "" if other == key else other for name, other in data.choices.columns.items()}
    return data.choosing(columns={**others, column: key})


class LinkColumn(Command, frozen=True):
    """`value` names the column's variable, or is empty to leave the column out."""

    column: str
    value: str

    def apply(self, state: State) -> State:
        column = state.document.data.dataset.column(self.column).name
        key = state.model.variable(self.value).key if self.value else ""
        return state.with_data(f"Match the column {column}", _linking(state.document.data, column, key))


class AddColumn(Command, frozen=True):
    """Add a variable that is made from a column."""

    column: str

    def apply(self, state: State) -> State:
        variable, model = variable_from(state.document.data.dataset.column(self.column)), state.model
        if variable.name in model.indices:
            variable = replace(variable, name=unused_name(model.indices, f"{variable.name} ", first=2))
        data = _linking(state.document.data, self.column, variable.key)
        state = state.with_data(f"Add {variable.name}", data, arranged(add_variable(model, variable)))
        return state.selecting([variable.key]).revealing("selection")


def _meaning(state: State, column: str, meanings: dict[str, str]) -> ModelData:
    values = state.document.data.choices.values
    return state.document.data.choosing(values={**values, column: {**values.get(column, {}), **meanings}})


class MeanValue(Command, frozen=True):
    """`value` is the state that `text` means, or empty if it means missing."""

    column: str
    text: str
    value: str

    def apply(self, state: State) -> State:
        if self.value:
            _link(state, self.column).variable.index(self.value)
        data = _meaning(state, self.column, {self.text: self.value})
        return state.with_data(f"Read {self.text[:40]} as {self.value or 'missing'}", data)


def _unknown_values(link: Link) -> list[str]:
    values = [value for value, state in zip(link.column.values, link.states, strict=True) if state == UNKNOWN]
    if len(values) > MOST_EXCUSED:
        raise PgmError(f"That would take {len(values):,} values at once; the limit is {MOST_EXCUSED:,}.")
    return values


class ExcuseValues(Command, frozen=True):
    """Read a column's unknown values as missing."""

    column: str

    def apply(self, state: State) -> State:
        values = _unknown_values(_link(state, self.column))
        data = _meaning(state, self.column, dict.fromkeys(values, ""))
        return state.with_data(f"Read {counted(len(values), 'value')} as missing", data)


class AdoptValues(Command, frozen=True):
    """Make a column's unknown values states of its variable."""

    column: str

    def apply(self, state: State) -> State:
        link = _link(state, self.column)
        added = list({folded(value): value for value in reversed(_unknown_values(link))}.values())[::-1]
        name, states = link.variable.name, link.variable.states
        model = set_states(state.model, name, [*states, *added], [*range(len(states)), *[None] * len(added)])
        return state.edited(f"Add {counted(len(added), 'state')} to {name}", model)


class CutBins(Command, frozen=True):
    """Give a column's variable a bin between each two of the numbers in `value`. Its tables start afresh."""

    column: str
    value: str

    def apply(self, state: State) -> State:
        variable = _link(state, self.column).variable
        states = bin_names(_cuts(self.value))
        if states == list(variable.states):
            return state
        model = state.model
        if isinstance(model, BayesianNetwork):
            model = with_factors(model, [_emptied(f) for f in model.factors if variable.name in f.scope])
        model = set_states(model, variable.name, states, [None] * len(states))
        return state.edited(f"Cut the bins of {variable.name}", model)


def _emptied(factor: Factor) -> Factor:
    return Factor(factor.scope, uniform(factor.values.shape), placeholder=True, key=factor.key)


def _cuts(text: str) -> list[float]:
    """
    >>> _cuts("18, 40.5 65"), _cuts("0,5; 1,5"), _cuts("1,2,3")
    ([18.0, 40.5, 65.0], [0.5, 1.5], [1.0, 2.0, 3.0])
    """
    parts = [part for part in re.split(r"[;\s]+" if ";" in text else r"[,\s]+", text) if part]
    numbers = numbers_in(parts).tolist()
    if bad := [part for part, number in zip(parts, numbers, strict=True) if number != number]:
        raise PgmError(f'"{bad[0][:40]}" is not a number. Write the cuts like 18, 40.5, 65.')
    return list(numbers)
