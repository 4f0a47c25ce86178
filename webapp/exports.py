"""What a tab can download: the model, its picture, its tables and its marginals."""

from dataclasses import dataclass
from typing import Literal

import msgspec
from msgspec import Struct

from pgm_engine import PgmError, formats
from pgm_engine.drawing.figure import figure
from pgm_engine.drawing.table_places import with_tables
from pgm_engine.drawing.view import NodeStyle
from pgm_engine.formats.registry import format_named
from pgm_engine.tabular import marginals_text, tables_text
from webapp.desk import OpenModel
from webapp.picture import picture, wants_cliques
from webapp.solver import Answer
from webapp.tab import Tab

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    notices: tuple[str, ...] = ()


def _computed(model: OpenModel, tab: Tab) -> Answer:
    with model.lock:
        model.solver.ask(model.history.present.document, wants_cliques(tab))
    answer = model.solver.answer(_PATIENCE_SECONDS, whole=True)
    if not answer.is_complete:
        raise PgmError("The marginals are still being computed. Export again when the bars are in.")
    return answer


def _named(model: OpenModel, ending: str) -> str:
    return f"{model.history.present.document.model.name[:100] or 'model'}{ending}"


class ModelFile(Struct, frozen=True, tag=True):
    format: str = "native"

    def file(self, model: OpenModel, tab: Tab) -> File:
        exported = formats.write(model.history.present.document.model, self.format)
        name = _named(model, format_named(self.format).extensions[0])
        return File(name, exported.text.encode(), exported.notices)


class Figure(Struct, frozen=True, tag=True):
    """What is on screen, but for these options."""

    format: Literal["svg", "png", "pdf", "tikz"]
    nodes: NodeStyle | None = None
    tables: bool = False
    legend: bool = True
    transparent: bool = False
    scale: float = 2

    def file(self, model: OpenModel, tab: Tab) -> File:
        answer = _computed(model, tab)
        view = msgspec.structs.replace(tab.view, nodes=self.nodes or tab.view.nodes)
        if answer.problem and view.nodes == "bars" and view.kind != "junction-tree":
            raise PgmError(f"There are no bars to export. {answer.problem}")
        scene = picture(answer, msgspec.structs.replace(tab, view=view))
        if self.tables:
            scene = with_tables(scene, answer.document.model)
        data = figure(scene, self.format, legend=self.legend, transparent=self.transparent, scale=self.scale)
        return File(_named(model, ".tex" if self.format == "tikz" else f".{self.format}"), data)


class Numbers(Struct, frozen=True, tag=True):
    what: Literal["tables", "marginals"]
    format: Literal["csv", "latex"]

    def file(self, model: OpenModel, tab: Tab) -> File:
        name = _named(model, f" {self.what}.{'csv' if self.format == 'csv' else 'tex'}")
        if self.what == "tables":
            return File(name, tables_text(model.history.present.document.model, self.format).encode())
        answer = _computed(model, tab)
        if answer.problem or answer.results.posterior is None:
            raise PgmError(f"There are no marginals to export. {answer.problem}")
        return File(
            name, marginals_text(answer.document.model, answer.results.posterior, self.format).encode()
        )


Download = ModelFile | Figure | Numbers
