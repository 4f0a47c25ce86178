"""Chordless cycles, complete sets and decompositions."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Literal, Self

import pgm_engine as pgm
from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.drawing.scene import Scene
from pgm_engine.graph.decomposition import Completeness, Decomposition
from pgm_engine.graph.neighbours import Names
from pgm_engine.lessons.frames import graph_scene
from webapp.document import Document
from webapp.solver import Answer
from webapp.studies.picking import Picking
from webapp.studies.study import Progress, drawn_as
from webapp.tab import Tab, selected


@dataclass(frozen=True)
class Checks:
    """`check` is None until something is picked."""

    cycle: Names
    check: Completeness | Decomposition | None


class Decomposing(Picking[Checks], frozen=True):
    imposed: ClassVar[Mapping[str, object]] = drawn_as("moral")
    roles: ClassVar[tuple[Accent, ...]] = (Accent("blue", "A"), Accent("orange", "B"), Accent("gray", "C"))

    topic: Literal["clique", "decomposition"] = "clique"

    def subject(self, answer: Answer, tab: Tab) -> object:
        return self, tab.selection, answer.version

    def clicked(self, document: Document, keys: tuple[str, ...]) -> Self | None:
        return super().clicked(document, keys) if self.topic == "decomposition" else None

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Checks:
        document, check = answer.document, None
        if self.topic == "decomposition" and any(sets := self.names(document)):
            return Checks(pgm.chordless_cycle(document.model), pgm.decomposition(document.model, *sets))
        if self.topic == "clique" and (names := selected(document, tab.selection).names):
            check = pgm.completeness(document.model, names)
        return Checks(pgm.chordless_cycle(document.model), check)

    def picture(self, answer: Answer, tab: Tab, result: Checks) -> Scene:
        document, check, cycle = answer.document, result.check, result.cycle
        missing = check.missing if check else ()
        if check is None:
            accents = dict.fromkeys(cycle, Accent("red"))
            path, legend = (*cycle, *cycle[:1]), "A cycle without a chord"
        elif isinstance(check, Decomposition):
            accents, path = self.accents(document), check.bypass
            legend = "A way round C, or an edge that C lacks"
        else:
            accents = dict.fromkeys(selected(document, tab.selection).names, Accent("blue"))
            accents |= dict.fromkeys(
                check.joiners if check.is_complete else (), Accent("green", "could join")
            )
            path, legend = (), "Missing edges"
        highlight = Highlight(
            accents,
            edges=dict.fromkeys(pairwise(path), "red"),
            added_edges=dict.fromkeys(missing, "red"),
            legend={legend: "red"} if path or missing else {},
        )
        return graph_scene(document.model, "moral", tab.view.theme, highlight)
