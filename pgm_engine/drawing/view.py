"""What to draw: the choices a user makes, and the results that a picture shows."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from pgm_engine.drawing.theme import ThemeName
from pgm_engine.model.findings import Evidence

if TYPE_CHECKING:
    from pgm_engine import Posterior
    from pgm_engine.graph.cliques import Cliques
    from pgm_engine.graph.junction_tree import JunctionTree

ViewKind = Literal["network", "moral", "triangulated", "junction-tree", "factor-graph"]
NodeStyle = Literal["bars", "circles"]


class View(Struct, frozen=True, forbid_unknown_fields=True):
    """`cliques` names the graph whose maximal cliques are shaded."""

    kind: ViewKind = "network"
    nodes: NodeStyle = "bars"
    moral_edges: bool = False
    fill_edges: bool = False
    cliques: Literal["none", "moral", "triangulated"] = "none"
    theme: ThemeName = "light"

    @property
    def shows_fill_edges(self) -> bool:
        return self.fill_edges or "triangulated" in (self.kind, self.cliques)

    @property
    def shows_moral_edges(self) -> bool:
        """Fill-in edges and cliques make no sense without the moral edges under them."""
        return self.moral_edges or self.shows_fill_edges or "moral" in (self.kind, self.cliques)


@dataclass(frozen=True)
class Results:
    """What has been computed for a model. A part that is None is left out of the picture.

    `stale` bars belong to an earlier state of the model or the evidence, and are drawn gray.
    """

    evidence: Evidence = field(default_factory=dict)
    posterior: "Posterior | None" = None
    prior: "Posterior | None" = None
    junction_tree: "JunctionTree | None" = None
    maximal_cliques: "Cliques | None" = None
    stale: bool = False
