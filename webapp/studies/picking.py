"""A study whose sets of variables are picked by clicking them."""

from typing import Annotated, ClassVar, Self

from msgspec import Meta
from msgspec.structs import replace

from pgm_engine import Variable
from pgm_engine.drawing.highlight import Accent
from pgm_engine.graph.neighbours import Names
from webapp.document import Document
from webapp.studies.study import Result, Study

Index = Annotated[int, Meta(ge=0)]


class Picking(Study[Result], frozen=True):
    """`sets` has the keys of each set's variables, and a click goes to the `active` one."""

    roles: ClassVar[tuple[Accent, ...]]

    sets: tuple[tuple[str, ...], ...] = ()
    active: Index = 0

    def keys(self, document: Document) -> list[tuple[str, ...]]:
        """A set for each role, without the variables that are gone."""
        sets = (*self.sets, *[()] * len(self.roles))[: len(self.roles)]
        return [tuple(key for key in keys if isinstance(document.parts.get(key), Variable)) for keys in sets]

    def names(self, document: Document) -> list[Names]:
        return [tuple(document.variable(key).name for key in keys) for keys in self.keys(document)]

    def accents(self, document: Document) -> dict[str, Accent]:
        sets = zip(self.roles, self.names(document), strict=True)
        return {name: role for role, names in sets for name in names}

    def clicked(self, document: Document, keys: tuple[str, ...]) -> Self | None:
        """A second click takes a variable out again. The first member of a set moves on to an empty next."""
        picked = dict.fromkeys(key for key in keys if isinstance(document.parts.get(key), Variable))
        if not picked:
            return None
        before, active = self.keys(document), min(self.active, len(self.roles) - 1)
        sets = [tuple(key for key in members if key not in picked) for members in before]
        if not picked.keys() <= set(before[active]):
            sets[active] += tuple(picked)
        moves_on = not before[active] and active + 1 < len(sets) and not sets[active + 1]
        return replace(self, sets=tuple(sets), active=active + moves_on)
