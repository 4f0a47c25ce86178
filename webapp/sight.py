"""What a tab has before it, and the scene of that: the same for the canvas and for an export."""

from dataclasses import dataclass
from typing import Any

import msgspec

from pgm_engine.drawing.compose import compose
from pgm_engine.drawing.highlight import (
    Accent,
    Highlight,
    blanket_highlight,
    cycle_highlight,
    group_highlight,
)
from pgm_engine.drawing.scene import Scene
from pgm_engine.drawing.view import View
from webapp.jobs import NOT_YET, Outcome
from webapp.solver import Answer
from webapp.studies import Study
from webapp.tab import Tab, selected


@dataclass(frozen=True, eq=False)
class Sight:
    """The results so far, and the study of the open page with its outcome so far."""

    answer: Answer
    tab: Tab
    study: Study[Any] | None = None
    outcome: Outcome = NOT_YET

    @property
    def is_complete(self) -> bool:
        return self.answer.is_complete and (self.study is None or self.outcome.is_done)

    @property
    def view(self) -> View:
        return msgspec.structs.replace(self.tab.view, **(self.study.imposed if self.study else {}))

    def same_picture(self, other: "Sight") -> bool:
        mine, theirs = self.answer, other.answer
        return (
            mine.document is theirs.document
            and mine.results is theirs.results
            and self.outcome.result is other.outcome.result
            and (mine.clash, self.tab) == (theirs.clash, other.tab)
        )

    def same_progress(self, other: "Sight") -> bool:
        mine, theirs = (
            (each.progress, each.problem, each.is_complete) for each in (self.answer, other.answer)
        )
        return mine == theirs and self.outcome is other.outcome

    def scene(self) -> Scene:
        answer, tab = self.answer, msgspec.structs.replace(self.tab, view=self.view)
        cycle = selected(answer.document, tab.refused_cycle).names
        picture: Highlight | Scene | None = None
        if len(cycle) > 1:
            picture = cycle_highlight(cycle, (cycle[0], cycle[1]))
        elif self.study is not None and self.outcome.result is not None:
            picture = self.study.picture(answer, tab, self.outcome.result)
        if isinstance(picture, Scene):
            return picture
        return compose(
            answer.document.model, tab.view, answer.results, picture or _usual_highlight(answer, tab)
        )


def _usual_highlight(answer: Answer, tab: Tab) -> Highlight:
    selection = selected(answer.document, tab.selection)
    if answer.clash and tab.view.kind != "junction-tree":
        legend = "Findings that cannot hold together"
        return group_highlight(answer.clash, Accent("red", "clashes"), legend, dims_rest=False)
    if selection.is_single and selection.variables:
        return blanket_highlight(answer.document.model, selection.variables[0].name)
    if selection.is_single and selection.cliques:
        return group_highlight(selection.names, Accent("blue"), "The selected clique")
    if selection.is_single and selection.factors:
        return group_highlight(selection.names, Accent("blue"), "Covered by the selected factor")
    return Highlight(subject=selection.names)
