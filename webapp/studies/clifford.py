"""Hammersley-Clifford, both ways."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, field

import pgm_engine as pgm
from pgm_engine.drawing.highlight import Accent
from pgm_engine.drawing.layout import arranged
from pgm_engine.drawing.scene import Scene
from pgm_engine.graph.neighbours import Names
from pgm_engine.lessons.canonical import CanonicalForm, NotPositive
from pgm_engine.lessons.factor_pictures import minimal_graph_scene, split_scene
from pgm_engine.lessons.markov_properties import TOLERANCE, MarkovProperties
from pgm_engine.lessons.splitting import Split
from webapp.document import Document
from webapp.solver import Answer
from webapp.studies.picking import Index, Picking
from webapp.studies.study import Progress, Study, drawn_as
from webapp.tab import Tab
from webapp.typed_joint import MAX_CHARACTERS, joint_model


def chosen_states(model: pgm.Network, names: Names, states: Mapping[str, str]) -> dict[str, str]:
    """The first state stands in for one that is not chosen, or no longer there."""
    variables = map(model.variable, names)
    return {v.name: states[v.name] if states.get(v.name) in v.states else v.states[0] for v in variables}


class Splitting(Picking[Split], frozen=True):
    imposed: ClassVar[Mapping[str, object]] = drawn_as("factor-graph")
    roles: ClassVar[tuple[Accent, ...]] = (Accent("gray", "S"),)

    states: dict[str, str] = field(default_factory=dict)

    def subject(self, answer: Answer, tab: Tab) -> object:
        return self.sets, answer.version

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Split:
        return pgm.split_factors(answer.document.model, self.names(answer.document)[0])

    def picture(self, answer: Answer, tab: Tab, result: Split) -> Scene:
        return split_scene(answer.document.model, result, tab.view.theme)


@dataclass(frozen=True)
class Factorisation:
    """`drawn` is None if a typed table has other variables than the drawing. Zeros leave no `form`."""

    source: pgm.Network
    graph: pgm.MarkovNetwork
    minimal: MarkovProperties
    drawn: MarkovProperties | None
    form: CanonicalForm | None = None
    refusal: str = ""
    unexplained: Names | None = None


class Factorising(Study[Factorisation | Literal[False]], frozen=True):
    """`states` is the reference state. The result is False until there is a table or a node."""

    imposed: ClassVar[Mapping[str, object]] = drawn_as("moral")

    source: Literal["model", "table"] = "model"
    text: Annotated[str, Meta(max_length=MAX_CHARACTERS)] = ""
    tolerance: Annotated[float, Meta(ge=TOLERANCE, le=1)] = TOLERANCE
    states: dict[str, str] = field(default_factory=dict)
    page: Index = 0

    def subject(self, answer: Answer, tab: Tab) -> object:
        return self.source, self.text, self.tolerance, self.states, answer.version

    def _distribution(self, document: Document) -> tuple[pgm.Network, float]:
        """What to factorise, and how exact its numbers are."""
        if self.source == "table":
            return joint_model(self.text, document.model.names), self.tolerance
        return document.model, TOLERANCE

    def _form(self, model: pgm.Network, tolerance: float) -> CanonicalForm:
        return pgm.canonical_potentials(model, chosen_states(model, model.names, self.states), tolerance)

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Factorisation | Literal[False]:
        if not (self.text.strip() if self.source == "table" else answer.document.model.variables):
            return False
        drawing, (model, tolerance) = answer.document.model, self._distribution(answer.document)
        graph = arranged(pgm.minimal_markov_graph(model, tolerance), nodes="circles")
        progress(0.3)
        drawn = (
            pgm.markov_properties(model, drawing, tolerance) if {*model.names} == {*drawing.names} else None
        )
        progress(0.6)
        found = Factorisation(model, graph, pgm.markov_properties(model, graph, tolerance), drawn)
        try:
            return replace(found, form=self._form(model, tolerance))
        except NotPositive as error:
            return replace(found, refusal=str(error), unexplained=pgm.unexplained_zero(model, graph))

    def picture(self, answer: Answer, tab: Tab, result: Factorisation | Literal[False]) -> Scene | None:
        if not result:
            return None
        return minimal_graph_scene(
            result.graph, answer.document.model if result.drawn else None, tab.view.theme
        )

    def offspring(self, document: Document) -> pgm.Network:
        model, tolerance = self._distribution(document)
        return self._form(model, tolerance).network(f"{model.name} (canonical)")
