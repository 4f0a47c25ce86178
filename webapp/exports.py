"""What a tab can download: the model, its picture, its tables and its marginals."""

from dataclasses import dataclass, replace
from typing import Literal

import msgspec
from msgspec import Struct

from pgm_engine import Network, PgmError, formats
from pgm_engine.drawing.figure import figure
from pgm_engine.drawing.table_places import with_tables
from pgm_engine.drawing.view import NodeStyle
from pgm_engine.formats.registry import format_named
from pgm_engine.tabular import marginals_text, tables_text
from webapp.desk import OpenModel
from webapp.sight import Sight
from webapp.tab import Tab

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """The model and the tab that a download is made from."""

    model: OpenModel
    author: str
    tab: Tab

    @property
    def network(self) -> Network:
        return self.model.history.present.document.model

    def sight(self) -> Sight:
        sight = self.model.sight(self.author, self.tab, _PATIENCE_SECONDS)
        if not sight.is_complete:
            raise PgmError("The results are still being computed. Export again when they are in.")
        return sight

    def named(self, ending: str) -> str:
        return f"{self.network.name[:100] or 'model'}{ending}"


class ModelFile(Struct, frozen=True, tag=True):
    format: str = "native"

    def file(self, source: Source) -> File:
        exported = formats.write(source.network, self.format)
        name = source.named(format_named(self.format).extensions[0])
        return File(name, exported.text.encode(), exported.notices)


class Figure(Struct, frozen=True, tag=True):
    """What is on screen, but for these options."""

    format: Literal["svg", "png", "pdf", "tikz"]
    nodes: NodeStyle | None = None
    tables: bool = False
    legend: bool = True
    transparent: bool = False
    scale: float = 2

    @property
    def extension(self) -> str:
        return "tex" if self.format == "tikz" else self.format

    def file(self, source: Source) -> File:
        sight, tab = source.sight(), source.tab
        answer = sight.answer
        view = msgspec.structs.replace(tab.view, nodes=self.nodes or tab.view.nodes)
        sight = replace(sight, tab=msgspec.structs.replace(tab, view=view))
        if answer.problem and sight.view.nodes == "bars" and sight.view.kind != "junction-tree":
            raise PgmError(f"There are no bars to export. {answer.problem}")
        scene = sight.scene()
        if self.tables:
            scene = with_tables(scene, answer.document.model)
        data = figure(scene, self.format, legend=self.legend, transparent=self.transparent, scale=self.scale)
        return File(source.named(f".{self.extension}"), data)


class Numbers(Struct, frozen=True, tag=True):
    what: Literal["tables", "marginals"]
    format: Literal["csv", "latex"]

    def file(self, source: Source) -> File:
        name = source.named(f" {self.what}.{'csv' if self.format == 'csv' else 'tex'}")
        if self.what == "tables":
            return File(name, tables_text(source.network, self.format).encode())
        answer = source.sight().answer
        if answer.problem or answer.results.posterior is None:
            raise PgmError(f"There are no marginals to export. {answer.problem}")
        return File(
            name, marginals_text(answer.document.model, answer.results.posterior, self.format).encode()
        )


class StudyFile(Struct, frozen=True, tag=True):
    """The result of the open page's study."""

    ending: str

    def file(self, source: Source) -> File:
        sight = source.sight()
        if sight.study is None or sight.outcome.result is None:
            raise PgmError(f"There is no result to export. {sight.outcome.problem}")
        data = sight.study.file(sight.answer, sight.tab, sight.outcome.result, self.ending)
        return File(source.named(self.ending), data)


Download = ModelFile | Figure | Numbers | StudyFile
