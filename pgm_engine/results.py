"""The result of an analysis as a file: its numbers as CSV, or its chart as a picture."""

import os
from pathlib import Path
from typing import Protocol, runtime_checkable

from pgm_engine.charts import Chart
from pgm_engine.drawing.render import FIGURE_FORMATS
from pgm_engine.drawing.theme import ThemeName
from pgm_engine.errors import PgmError
from pgm_engine.formats.files import replace_file
from pgm_engine.listing import Listing
from pgm_engine.tabular import listing_text


@runtime_checkable
class Listed(Protocol):
    def listing(self) -> Listing: ...


@runtime_checkable
class Charted(Protocol):
    def chart(self) -> Chart: ...


def result_bytes(result: Listed | Charted | Chart, filename: str, theme: ThemeName = "light") -> bytes:
    """In the format that the extension names. Fonts and writers load only now, to keep imports quick."""
    from pgm_engine.drawing.chart_scene import chart_scene
    from pgm_engine.drawing.figure import figure

    suffix = Path(filename).suffix.lower()
    chart = result.chart() if isinstance(result, Charted) and suffix in FIGURE_FORMATS else result
    if suffix == ".csv" and isinstance(result, Listed):
        return listing_text(result.listing(), "csv").encode()
    if suffix in FIGURE_FORMATS and isinstance(chart, Chart):
        return figure(chart_scene(chart, theme), FIGURE_FORMATS[suffix])
    endings = [".csv"] * isinstance(result, Listed) + [*FIGURE_FORMATS] * isinstance(result, Charted | Chart)
    if not endings:
        raise PgmError(f"A {type(result).__name__} is no table or chart to save.")
    raise PgmError(f"{filename}: The name must end in one of {', '.join(endings)}.")


def save_result(result: Listed | Charted | Chart, path: str | os.PathLike[str]) -> None:
    """Write what an analysis returned as `.csv`, or its chart as `.svg`, `.png`, `.pdf` or `.tex`."""
    replace_file(Path(path), result_bytes(result, Path(path).name))
