"""A study is a question about the model that has a page of the side panel: a lesson or an analysis."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Generic, Self, TypeVar

from msgspec import Struct

from pgm_engine import Network, PgmError
from pgm_engine.drawing.highlight import Highlight
from pgm_engine.drawing.scene import Scene
from pgm_engine.drawing.view import ViewKind
from webapp.document import Document
from webapp.solver import Answer
from webapp.tab import Tab

Result = TypeVar("Result")

Progress = Callable[[object], None]
"""Tells the page how far the work is, usually as a fraction. It raises once nobody waits for the result."""


@dataclass(frozen=True)
class Interim:
    """Reported as progress, its `result` is shown while the rest is still being computed."""

    result: object


def drawn_as(kind: ViewKind) -> Mapping[str, object]:
    """What a study imposes that draws its own picture of the graph."""
    return {"kind": kind, "nodes": "circles", "moral_edges": False, "fill_edges": False, "cliques": "none"}


def check_possible(answer: Answer) -> None:
    if answer.clash:
        raise PgmError(answer.problem)


class Study(Struct, Generic[Result], frozen=True):
    """Its fields are the user's choices. They name variables by key, which may be deleted since."""

    imposed: ClassVar[Mapping[str, object]] = {}
    """Settings of the view that hold while its page is open. The toolbar does not offer them then."""

    def subject(self, answer: Answer, tab: Tab) -> object:
        """What the result depends on. It is computed again when this no longer compares equal."""
        return self, answer.version, answer.document.findings

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Result:
        """Runs in a thread of its own, once the answer is complete. A PgmError is shown in the panel."""
        raise NotImplementedError

    def picture(self, answer: Answer, tab: Tab, result: Result) -> Highlight | Scene | None:
        """What the canvas shows of the result: a highlight on the usual view, or a scene in its place."""
        return None

    def clicked(self, document: Document, keys: tuple[str, ...]) -> Self | None:
        """The choices after a click on these parts of the canvas, or None if the click selects as usual."""
        return None

    def file(self, answer: Answer, tab: Tab, result: Result, ending: str) -> bytes:
        """The result as a download. `ending` is that of its name, such as " ranking.csv"."""
        raise PgmError("This page has nothing to download.")

    def offspring(self, document: Document) -> Network:
        """The result as a model of its own."""
        raise PgmError("This page has no model to open.")
