"""A scene under construction: each view fills in the parts it has."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from pgm_engine.drawing.layout import bends
from pgm_engine.drawing.layout.detours import MAX_NODES
from pgm_engine.drawing.scene import LegendEntry, Link, Marks, Node, Region


@dataclass
class Diagram:
    nodes: dict[str, Node] = field(default_factory=dict)
    links: dict[str, Link] = field(default_factory=dict)
    readouts: dict[str, Marks] = field(default_factory=dict)
    accents: dict[str, Marks] = field(default_factory=dict)
    regions: list[Region] = field(default_factory=list)
    legend: list[LegendEntry] = field(default_factory=list)
    focus: frozenset[str] | None = None

    def focus_on(self, nodes: Iterable[str]) -> None:
        """Dim all but these nodes and the links between them."""
        kept = set(nodes)
        between = (key for key, link in self.links.items() if link.source in kept and link.target in kept)
        self.focus = frozenset([*kept, *between])

    def bend_links(self) -> None:
        """Curve the links that would pass under a node. A large diagram keeps them straight."""
        if len(self.nodes) > MAX_NODES:
            return
        boxes = {key: ((node.x, node.y), (node.width, node.height)) for key, node in self.nodes.items()}
        amounts = bends(boxes, [(link.source, link.target) for link in self.links.values()])
        for (key, link), bend in zip(self.links.items(), amounts, strict=True):
            if bend:
                self.links[key] = replace(link, bend=bend)
