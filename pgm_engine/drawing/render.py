"""From a model to a figure in one call. Fonts and writers load only then, to keep imports quick."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from pgm_engine.drawing.theme import ThemeName
from pgm_engine.drawing.view import NodeStyle, Results, View, ViewKind
from pgm_engine.drawing.wording import caveats
from pgm_engine.errors import PgmError
from pgm_engine.formats.files import replace_file
from pgm_engine.graph.cliques import maximal_cliques
from pgm_engine.graph.junction_tree import junction_tree
from pgm_engine.inference import Inference
from pgm_engine.model import MarkovNetwork, Network
from pgm_engine.model.findings import Evidence

if TYPE_CHECKING:
    from pgm_engine.drawing.figure import FigureFormat
    from pgm_engine.drawing.scene import Scene

CliqueGraph = Literal["none", "moral", "triangulated"]

FIGURE_FORMATS: "dict[str, FigureFormat]" = {
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
    ".tex": "tikz",
    ".tikz": "tikz",
}
CHOICES: dict[str, tuple[str, ...]] = {
    "view": get_args(ViewKind),
    "nodes": get_args(NodeStyle),
    "cliques": get_args(CliqueGraph),
    "theme": get_args(ThemeName),
}
MAX_NOTEBOOK_VARIABLES = 2_000


def render(
    model: Network,
    path: str | os.PathLike[str],
    *,
    view: ViewKind = "network",
    evidence: Evidence | None = None,
    nodes: NodeStyle = "bars",
    cliques: CliqueGraph = "none",
    tables: bool = False,
    legend: bool = True,
    transparent: bool = False,
    scale: float = 2.0,
    theme: ThemeName = "light",
) -> tuple[str, ...]:
    """Write a figure in the format that the extension names. Returns the caveats on its numbers, if any."""
    from pgm_engine.drawing.figure import figure, with_tables

    target = Path(path)
    if (format := FIGURE_FORMATS.get(target.suffix.lower())) is None:
        raise PgmError(f"{target.name}: The name of a figure must end in one of {', '.join(FIGURE_FORMATS)}.")
    for option, value in {"view": view, "nodes": nodes, "cliques": cliques, "theme": theme}.items():
        if value not in CHOICES[option]:
            raise PgmError(f'"{option}" must be one of {", ".join(CHOICES[option])}, not {value!r}.')
    chosen = View(view, nodes, cliques=cliques, theme=theme)
    results = _results(model, chosen, dict(evidence or {}))
    scene = _scene(model, chosen, results)
    if tables:
        scene = with_tables(scene, model)
    replace_file(target, figure(scene, format, legend=legend, transparent=transparent, scale=scale))
    return tuple(caveats(model, results)) if results.posterior is not None else ()


def notebook_svg(model: Network) -> str | None:
    """The structure alone, because showing a value should not start an inference."""
    from pgm_engine.drawing.figure import figure

    if not 0 < len(model.variables) <= MAX_NOTEBOOK_VARIABLES:
        return None
    return figure(_scene(model, View(nodes="circles"), Results()), "svg", transparent=True).decode()


def _scene(model: Network, view: View, results: Results) -> "Scene":
    from pgm_engine.drawing.compose import compose
    from pgm_engine.drawing.layout import arranged

    return compose(
        model if view.kind == "junction-tree" else arranged(model, nodes=view.nodes), view, results
    )


def _results(model: Network, view: View, evidence: Evidence) -> Results:
    """Only what the view shows."""
    model.check_evidence(evidence)
    is_tree = view.kind == "junction-tree"
    engine = Inference(model) if view.nodes == "bars" and not is_tree else None
    # A Markov network's P(evidence) is a ratio of two weights.
    needs_prior = bool(evidence) and isinstance(model, MarkovNetwork)
    return Results(
        evidence=evidence,
        posterior=engine.posterior(evidence) if engine else None,
        prior=engine.posterior({}) if engine and needs_prior else None,
        junction_tree=junction_tree(model) if is_tree or view.shows_fill_edges else None,
        maximal_cliques=maximal_cliques(model) if view.cliques == "moral" and not is_tree else None,
    )
