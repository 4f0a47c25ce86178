"""What one browser tab is looking at. The tab keeps it and sends it along, so a restart does not lose it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from pgm_engine import BayesianNetwork, Factor, Network, Note, Variable
from pgm_engine.drawing.keys import split_key
from pgm_engine.drawing.view import View
from pgm_engine.model.edits.edges import covering
from webapp.document import Document


class Tab(Struct, frozen=True):
    """`selection` has scene keys in the order picked. `refused_cycle` those of a cycle just refused.

    `choices` has the fields of each page's study.
    """

    view: View = View()
    selection: tuple[str, ...] = ()
    page: str = "inspect"
    dialog: str = ""
    refused_cycle: tuple[str, ...] = ()
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Selection:
    """Selected keys, looked up in a document. Those that it no longer has are left out."""

    keys: tuple[str, ...]
    variables: tuple[Variable, ...]
    edges: tuple[tuple[str, str], ...]
    factors: tuple[Factor, ...]
    notes: tuple[Note, ...]
    cliques: tuple[tuple[str, ...], ...]

    @property
    def is_single(self) -> bool:
        return len(self.keys) == 1

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every variable that is selected, itself or through an edge, a factor or a clique."""
        groups = [*self.edges, *(factor.scope for factor in self.factors), *self.cliques]
        return tuple(
            dict.fromkeys([*(v.name for v in self.variables), *(n for group in groups for n in group)])
        )

    def table(self, model: Network) -> Factor | None:
        """The one table that the selection stands for."""
        if not self.is_single or self.notes or self.cliques:
            return None
        if self.factors:
            return self.factors[0]
        if isinstance(model, BayesianNetwork):
            return model.table(self.names[-1])
        candidates = [f for f in covering(model, self.names) if self.edges or len(f.scope) == 1]
        return min(candidates, key=lambda factor: len(factor.scope), default=None)


def selected(document: Document, keys: Sequence[str]) -> Selection:
    found: dict[str, Variable | Factor | Note | tuple[str, ...]] = {}
    edges = set(document.model.edges) if any(key.startswith("edge:") for key in keys) else set()
    for key in keys:
        kind, members = split_key(key)
        names = tuple(part.name for m in members if isinstance(part := document.parts.get(m), Variable))
        if key in document.parts:
            found[key] = document.parts[key]
        elif len(names) == len(members) > 0 and (kind == "clique" or names in edges):
            found[key] = names
    groups = {key: names for key, names in found.items() if isinstance(names, tuple)}
    return Selection(
        keys=tuple(found),
        variables=tuple(part for part in found.values() if isinstance(part, Variable)),
        edges=tuple((names[0], names[1]) for key, names in groups.items() if not key.startswith("clique:")),
        factors=tuple(part for part in found.values() if isinstance(part, Factor)),
        notes=tuple(part for part in found.values() if isinstance(part, Note)),
        cliques=tuple(names for key, names in groups.items() if key.startswith("clique:")),
    )
