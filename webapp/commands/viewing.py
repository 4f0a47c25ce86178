"""Commands that change what a tab shows, and not the document."""

from dataclasses import replace
from typing import Any

import msgspec

from pgm_engine import PgmError
from pgm_engine.drawing.view import View
from webapp.commands.state import Command, State
from webapp.studies import study_of, with_study


class Select(Command, frozen=True):
    keys: tuple[str, ...] = ()
    reveal: bool = False

    def apply(self, state: State) -> State:
        if (
            (study := study_of(state.tab))
            and not self.reveal
            and (chosen := study.clicked(state.document, self.keys))
        ):
            return replace(state, tab=with_study(state.tab, chosen)).selecting(())
        state = state.selecting(self.keys)
        return state.revealing("selection") if self.reveal else state


class SelectAll(Command, frozen=True):
    def apply(self, state: State) -> State:
        return state.selecting(
            part.key for parts in (state.model.variables, state.model.notes) for part in parts
        )


class SelectNext(Command, frozen=True):
    """Walk through the variables and then the notes, in the order they were added."""

    step: int
    extend: bool = False

    def apply(self, state: State) -> State:
        keys = [part.key for parts in (state.model.variables, state.model.notes) for part in parts]
        if not keys:
            return state
        held = state.selection.keys
        index = keys.index(held[-1]) + self.step if held and held[-1] in keys else min(self.step, 0)
        chosen = keys[index % len(keys)]
        kept = [key for key in held if key != chosen] if self.extend else []
        return state.selecting([*kept, chosen]).revealing("selection")


class Find(Command, frozen=True):
    """Select the best match by name or label, or the next best if that one is selected already."""

    value: str
    extend: bool = False

    def apply(self, state: State) -> State:
        wanted = self.value.strip().casefold()
        ranked = []
        for index, variable in enumerate(state.model.variables):
            texts = [text.casefold() for text in (variable.name, variable.label)]
            if any(wanted in text for text in texts):
                starts = any(text.startswith(wanted) for text in texts)
                ranked.append(
                    (variable.name != self.value, wanted not in texts, not starts, index, variable.key)
                )
        if not ranked:
            raise PgmError(f'No node has "{self.value}" in its name or label.')
        keys, held = [match[-1] for match in sorted(ranked)], state.selection.keys
        if self.extend:
            return state.selecting([*held, keys[0]]).revealing("selection")
        again = len(held) == 1 and held[0] in keys and all(match[1] for match in ranked)
        chosen = keys[(keys.index(held[0]) + 1) % len(keys)] if again else keys[0]
        return state.selecting([chosen]).revealing("selection")


class SetView(Command, frozen=True):
    setting: str
    value: Any

    def apply(self, state: State) -> State:
        before = state.tab.view
        try:
            view = msgspec.convert(msgspec.structs.asdict(before) | {self.setting: self.value}, View)
        except msgspec.ValidationError as error:
            raise PgmError(f"There is no such view: {error}.") from error
        state = state.showing(view=view)
        moves = (view.kind == "junction-tree") != (before.kind == "junction-tree")
        return state.revealing("all") if moves else state


class ShowPage(Command, frozen=True):
    page: str

    def apply(self, state: State) -> State:
        return state.showing(page=self.page)


class Choose(Command, frozen=True):
    """Set a field of the open page's study."""

    field: str
    value: Any

    def apply(self, state: State) -> State:
        if (study := study_of(state.tab)) is None:
            return state
        try:
            fields = msgspec.to_builtins(study) | {self.field: self.value}
            return replace(
                state, tab=with_study(state.tab, msgspec.convert(fields, type(study), strict=False))
            )
        except msgspec.ValidationError as error:
            raise PgmError(f"That cannot be chosen: {error}.") from error


class ShowDialog(Command, frozen=True):
    dialog: str = ""

    def apply(self, state: State) -> State:
        return state.showing(dialog=self.dialog)
