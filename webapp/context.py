"""What a panel may read. Panels change nothing: their controls send commands."""

from dataclasses import dataclass
from functools import cached_property

from pgm_engine import BayesianNetwork, Factor, Network, Variable
from pgm_engine.drawing.theme import THEMES, Theme
from pgm_engine.drawing.view import Results
from webapp.document import Document
from webapp.history import History
from webapp.sight import Sight
from webapp.solver import Answer
from webapp.storage.library import Library
from webapp.tab import Selection, Tab, selected


@dataclass(frozen=True)
class Context:
    """`origin` is the server as the browser addresses it. `is_idle` is true once the page has settled."""

    library: Library
    model_id: str
    history: History
    sight: Sight
    origin: str
    is_owner: bool
    is_idle: bool

    @property
    def answer(self) -> Answer:
        return self.sight.answer

    @property
    def tab(self) -> Tab:
        return self.sight.tab

    @property
    def document(self) -> Document:
        return self.answer.document

    @property
    def model(self) -> Network:
        return self.document.model

    @property
    def is_directed(self) -> bool:
        return isinstance(self.model, BayesianNetwork)

    @property
    def results(self) -> Results:
        return self.answer.results

    @property
    def theme(self) -> Theme:
        return THEMES[self.tab.view.theme]

    @cached_property
    def selection(self) -> Selection:
        return selected(self.document, self.tab.selection)

    @property
    def variable(self) -> Variable | None:
        """The selected variable, if nothing else is selected."""
        return self.selection.variables[0] if self.selection.is_single and self.selection.variables else None

    @cached_property
    def table(self) -> Factor | None:
        return self.selection.table(self.model)
