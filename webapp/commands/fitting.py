"""Locking tables, applying a fit, keeping a sample, and stepping through the rows of the data."""

from dataclasses import replace

import numpy as np

from pgm_engine import Dataset, PgmError
from pgm_engine.drawing.wording import factor_title
from pgm_engine.learning.dataset import Codes, quoted
from pgm_engine.learning.matching import UNKNOWN
from pgm_engine.model.edits.variables import with_factors
from pgm_engine.words import counted
from webapp.commands.state import Command, State
from webapp.commands.viewing import Choose
from webapp.document import document_of
from webapp.model_data import CaseFile
from webapp.studies import study_of
from webapp.studies.fitting import Preview
from webapp.studies.rows import Rows

_ROW_LABEL = "Observe row "


class Lock(Command, frozen=True):
    key: str
    is_locked: bool

    def apply(self, state: State) -> State:
        data, title = state.document.data, factor_title(state.model, state.document.factor(self.key))
        locked = data.choosing(locks={**data.choices.locks, self.key: self.is_locked})
        return state.with_data(f"{'Lock' if self.is_locked else 'Unlock'} {title}", locked)


class StartFit(Command, frozen=True):
    def apply(self, state: State) -> State:
        return Choose("is_started", True).apply(state.showing(page="fit"))


class ApplyFit(Command, frozen=True):
    """Put the previewed tables in the model, as one step."""

    def apply(self, state: State) -> State:
        preview = state.read_result()
        if not isinstance(preview, Preview) or preview.fit is None or not preview.is_of(state.document):
            raise PgmError("The model or its data changed after that fit. Look at the new one first.")
        tables = [
            replace(preview.fit.model.factors[i], key=state.model.factors[i].key) for i in preview.fit.fitted
        ]
        what = f"{counted(len(tables), 'table')} to {state.document.data.dataset.name}"
        state = state.edited(f"Fit {what}", with_factors(state.model, tables)).telling(f"Fitted {what}.")
        return Choose("is_started", False).apply(state)


class KeepSample(Command, frozen=True):
    """Make the sample on show the model's data."""

    def apply(self, state: State) -> State:
        if not isinstance(drawn := state.read_result(), Dataset):
            raise PgmError("The sample is not drawn yet.")
        kept = replace(state.document.data.removed(), file=CaseFile.of(drawn)).pinned(state.model)
        return state.with_data("Keep a sample as the data", kept).showing(page="columns")


class ObserveRow(Command, frozen=True):
    """Put a row in place of the evidence: the one numbered `value`, or that `step` rows from the one on show.

    The selected variable is the target, so it stays unobserved.
    """

    value: str = ""
    step: int = 0

    def apply(self, state: State) -> State:
        matching = state.document.data.matching(state.model)
        numbers, targets = matching.data.numbers, [v.name for v in state.selection.variables[-1:]]
        row = self._row(state, numbers)
        evidence = {name: found for name, found in matching.evidence(row).items() if name not in targets}
        label, last = f"{_ROW_LABEL}{numbers[row]:,}", state.history.present
        document = replace(state.document, findings=document_of(state.model, evidence).findings)
        # Walking through a file is one step to undo, or it would push every edit out of the history.
        if last.label.startswith(_ROW_LABEL) and last.author == state.author:
            state = replace(state, history=state.history.amended(document, label))
        else:
            state = state.changed(label, document)
        links = matching.links.values()
        if unknown := [k.column.name for k in links if k.states[k.column.codes[row]] == UNKNOWN]:
            state = state.telling(f"Row {numbers[row]:,} has an unknown value for {quoted(unknown)}.")
        return Choose("number", int(numbers[row])).apply(state.showing(page="rows"))

    def _row(self, state: State, numbers: Codes) -> int:
        if self.step:
            study = study_of(state.tab)
            shown = study.number if isinstance(study, Rows) else 0
            row = numbers.searchsorted(shown, "right") if self.step > 0 else numbers.searchsorted(shown) - 1
            return int(np.clip(row, 0, len(numbers) - 1))
        digits = self.value.strip().replace(",", "")
        if not (digits.isdecimal() and len(digits) < 12 and numbers[0] <= int(digits) <= numbers[-1]):
            raise PgmError(
                f"The rows of data are numbered from {numbers[0]:,} to {numbers[-1]:,}, as in the file."
            )
        return int(numbers.searchsorted(int(digits)))
