"""Is X independent of Y given Z?"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import pgm_engine as pgm
from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.drawing.scene import Scene
from pgm_engine.graph.neighbours import Names
from pgm_engine.lessons.frames import captioned, graph_scene
from pgm_engine.lessons.joint import check_rows
from pgm_engine.lessons.notation import independence_text
from pgm_engine.lessons.trails import separation_scene
from webapp.solver import Answer
from webapp.studies.picking import Index, Picking
from webapp.studies.study import Interim, Progress, drawn_as
from webapp.tab import Tab

MAX_INFORMATION_ROWS = 1_000_000


@dataclass(frozen=True)
class Reasons:
    """Empty until X and Y are picked. `bits` comes last, or else the `problem` with it."""

    found: pgm.Separation | None = None
    smallest: Names | None = None
    bits: float | None = None
    problem: str = ""


class Separating(Picking[Reasons], frozen=True):
    imposed: ClassVar[Mapping[str, object]] = drawn_as("network")
    roles: ClassVar[tuple[Accent, ...]] = (Accent("blue", "X"), Accent("orange", "Y"), Accent("gray", "Z"))

    page: Index = 0

    def subject(self, answer: Answer, tab: Tab) -> object:
        return self.sets, answer.version

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Reasons:
        model, (xs, ys, zs) = answer.document.model, self.names(answer.document)
        if not xs or not ys:
            return Reasons()
        reasons = Reasons(pgm.separation(model, xs, ys, zs), pgm.smallest_separator(model, xs, ys))
        progress(Interim(reasons))
        try:
            check_rows(model, xs + ys + zs, "The joint table of X, Y and Z", MAX_INFORMATION_ROWS)
            engine = answer.engine or pgm.Inference(model)
            return replace(reasons, bits=pgm.mutual_information(engine, xs, ys, zs, progress=progress))
        except pgm.PgmError as error:
            return replace(reasons, problem=str(error))

    def picture(self, answer: Answer, tab: Tab, result: Reasons) -> Scene:
        document, theme = answer.document, tab.view.theme
        if result.found is None:
            return graph_scene(document.model, "network", theme, Highlight(self.accents(document)))
        scene = separation_scene(document.model, result.found, self.accents(document), theme)
        statement = independence_text(pgm.Independence(*self.names(document)))
        return captioned(scene, f"The graph {'implies' if result.found else 'does not imply'} {statement}.")
