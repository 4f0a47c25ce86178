"""From a model, a view and results to the one scene that the screen and every export draw."""

from collections.abc import Callable

from pgm_engine.drawing.diagram import Diagram
from pgm_engine.drawing.factor_view import factor_diagram
from pgm_engine.drawing.highlight import Highlight
from pgm_engine.drawing.network_view import network_diagram
from pgm_engine.drawing.scene import Scene
from pgm_engine.drawing.theme import THEMES
from pgm_engine.drawing.tree_view import tree_diagram
from pgm_engine.drawing.view import Results, View, ViewKind
from pgm_engine.drawing.wording import caveats, findings_text, weight_text
from pgm_engine.model import BayesianNetwork, Network

_DIAGRAMS: dict[ViewKind, Callable[[Network, View, Results, Highlight], Diagram]] = {
    "network": network_diagram,
    "moral": network_diagram,
    "triangulated": network_diagram,
    "junction-tree": tree_diagram,
    "factor-graph": factor_diagram,
}


def compose(model: Network, view: View, results: Results, highlight: Highlight | None = None) -> Scene:
    """Every variable needs a position: `layout.arranged` gives them one."""
    diagram = _DIAGRAMS[view.kind](model, view, results, highlight or Highlight())
    theme = THEMES[view.theme]
    return Scene(
        diagram.nodes,
        diagram.links,
        diagram.readouts,
        diagram.accents,
        tuple(diagram.regions),
        diagram.focus,
        tuple(diagram.legend),
        _caption(model, results) if diagram.readouts else (),
        theme.background,
        theme.ink,
    )


def _caption(model: Network, results: Results) -> tuple[str, ...]:
    given = f"Given {findings_text(results.evidence)}" if results.evidence else ""
    weight = weight_text(model, results) if given or not isinstance(model, BayesianNetwork) else ""
    return tuple(line for line in (given, weight, *caveats(model, results)) if line)
