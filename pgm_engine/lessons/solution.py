"""The worked solution: building a junction tree and passing its messages, as one file."""

from collections.abc import Sequence
from typing import Literal

from pgm_engine.errors import PgmError
from pgm_engine.graph.construction import construct_junction_tree
from pgm_engine.lessons.messages import junction_tree_trace
from pgm_engine.model import Network
from pgm_engine.model.findings import Evidence
from pgm_engine.words import counted

MAX_VARIABLES = 40
MAX_CELLS = 2_000


def worked_solution(
    model: Network,
    format: Literal["html", "latex"] = "html",
    evidence: Evidence | None = None,
    order: Sequence[str] = (),
    root: Sequence[str] = (),
) -> str:
    """One self-contained file. `order` and `root` are as for `junction_tree_trace`. Save it as UTF-8."""
    # Fonts and writers load only now, to keep imports quick.
    from pgm_engine.drawing.layout import arranged
    from pgm_engine.lessons.chapters import beliefs_chapter, building_chapter, messages_chapter
    from pgm_engine.lessons.handouts import html_text, latex_text

    writers = {"html": html_text, "latex": latex_text}
    if format not in writers:
        raise PgmError(
            f'There is no format "{format}" for a worked solution. The formats are html and latex.'
        )
    built = construct_junction_tree(model, order)
    if len(model.variables) > MAX_VARIABLES or built.tree.cells > MAX_CELLS:
        raise PgmError(
            f"This tree has {len(model.variables):,} variables and {counted(built.tree.cells, 'cell')}. "
            f"The limit for a worked solution is {MAX_VARIABLES} variables and {MAX_CELLS:,} cells."
        )
    model = arranged(model, nodes="circles")
    trace = junction_tree_trace(model, evidence, order, root)
    blocks = [
        *building_chapter(model, built),
        *messages_chapter(model, trace),
        *beliefs_chapter(model, trace),
    ]
    return writers[format](f"{model.name or 'Model'}: a worked solution", blocks)
