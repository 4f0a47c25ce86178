"""Commands of the lessons. They build on the tab's present choices, so that no quick click is lost."""

from dataclasses import replace

from msgspec import structs

from pgm_engine import PgmError, local_independences
from webapp.commands.state import Command, State
from webapp.commands.viewing import Choose, Select
from webapp.studies import study_of, with_study
from webapp.studies.junction import Stepping


class Step(Command, frozen=True):
    """Go on or back, between 0 and `last`. A step by hand pauses the player, whose own are ticks."""

    by: int
    last: int
    is_tick: bool = False

    def apply(self, state: State) -> State:
        study = study_of(state.tab)
        if not isinstance(study, Stepping) or (self.is_tick and not study.is_playing):
            return state
        step = max(0, min(min(study.step, self.last) + self.by, self.last))
        moved = structs.replace(study, step=step, is_playing=self.is_tick and step < self.last)
        return replace(state, tab=with_study(state.tab, moved))


class Play(Command, frozen=True):
    """Play on, or from the start if the `last` step is shown."""

    last: int

    def apply(self, state: State) -> State:
        if not isinstance(study := study_of(state.tab), Stepping):
            return state
        playing = structs.replace(study, step=study.step if study.step < self.last else 0, is_playing=True)
        return replace(state, tab=with_study(state.tab, playing))


class ChooseSeveral(Command, frozen=True):
    fields: dict[str, object]

    def apply(self, state: State) -> State:
        for field, value in self.fields.items():
            state = Choose(field, value).apply(state)
        return state


class ChooseState(Command, frozen=True):
    """Set one variable's entry in the study's `states`."""

    name: str
    value: str

    def apply(self, state: State) -> State:
        states = getattr(study_of(state.tab), "states", {})
        return Choose("states", {**states, self.name: self.value}).apply(state)


class PickNamed(Command, frozen=True):
    """Like a click on the variable of this name."""

    value: str

    def apply(self, state: State) -> State:
        return Select((state.model.variable(self.value.strip()).key,)).apply(state)


class AskLocalIndependence(Command, frozen=True):
    """Make X, Y and Z those of a variable's local independence."""

    key: str

    def apply(self, state: State) -> State:
        name = state.document.variable(self.key).name
        if (found := next(local_independences(state.model, [name]), None)) is None:
            raise PgmError(f'"{name}" has no local independence any more.')
        sets = [[state.model.variable(n).key for n in names] for names in (found.xs, found.ys, found.given)]
        return Choose("sets", sets).apply(state)
