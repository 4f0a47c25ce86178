"""A command is data from the browser that turns one state of the editor into the next."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from pgm_engine import BayesianNetwork, Network, PgmError, Variable
from webapp.document import Document, check_size
from webapp.history import History
from webapp.model_data import ModelData, Upload
from webapp.tab import Selection, Tab, selected

NewKey = Annotated[str, Meta(pattern=r"\A[0-9a-f]{12}\Z")]
"""The browser names what it adds, so that its next command can refer to it without waiting."""


class Offer(Struct, frozen=True):
    """A button that sends a command."""

    label: str
    command: Any


class Notice(Struct, frozen=True):
    text: str
    level: Literal["info", "error"] = "info"
    offer: Offer | None = None


@dataclass(frozen=True)
class State:
    """`author` is the tab that sends the commands. The last three fields are effects, for the dispatcher.

    `read_result` gives the result of the tab's study, if that is done.
    """

    history: History
    tab: Tab
    author: str
    read_clipboard: Callable[[], str]
    read_result: Callable[[], object] = lambda: None
    upload: Upload | None = None
    copied: str | None = None
    notices: tuple[Notice, ...] = ()
    reveal: Literal["", "selection", "all"] = ""

    @property
    def document(self) -> Document:
        return self.history.present.document

    @property
    def model(self) -> Network:
        return self.document.model

    @property
    def directed_model(self) -> BayesianNetwork:
        if not isinstance(self.model, BayesianNetwork):
            raise PgmError("That needs a Bayesian network, and this is a Markov network.")
        return self.model

    @cached_property
    def selection(self) -> Selection:
        return selected(self.document, self.tab.selection)

    @property
    def only_variable(self) -> Variable:
        if len(self.selection.variables) != 1:
            raise PgmError("Select one node first.")
        return self.selection.variables[0]

    def changed(self, label: str, document: Document) -> "State":
        """One undoable step, unless nothing differs. The model keeps its data, whatever `document` has."""
        return self._stepped(label, replace(document, data=self.document.data))

    def with_data(self, label: str, data: ModelData, model: Network | None = None) -> "State":
        return self._stepped(label, replace(self.document.with_model(model or self.model), data=data))

    def _stepped(self, label: str, document: Document) -> "State":
        if document == self.document:
            return self
        check_size(document.model)
        return replace(self, history=self.history.extended(document, label, self.author))

    def edited(self, label: str, model: Network) -> "State":
        return self.changed(label, self.document.with_model(model))

    def showing(self, **changes: Any) -> "State":
        return replace(self, tab=msgspec.structs.replace(self.tab, **changes))

    def selecting(self, keys: Iterable[str]) -> "State":
        return self.showing(selection=tuple(keys))

    def telling(
        self, text: str, level: Literal["info", "error"] = "info", offer: Offer | None = None
    ) -> "State":
        return replace(self, notices=(*self.notices, Notice(text, level, offer)))

    def revealing(self, what: Literal["selection", "all"]) -> "State":
        return replace(self, reveal=what)


class Command(Struct, frozen=True, tag=True, forbid_unknown_fields=True):
    """Its JSON has the class's name under "type". What a form field holds arrives as `value`."""

    def apply(self, state: State) -> State:
        """The next state. A PgmError refuses the command and leaves the state as it was."""
        raise NotImplementedError
