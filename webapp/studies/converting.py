"""Converting a model to the other kind of network."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import ClassVar

from msgspec import structs

import pgm_engine as pgm
from pgm_engine.drawing.highlight import Highlight
from pgm_engine.drawing.scene import Scene
from pgm_engine.lessons.conversions import Conversion
from pgm_engine.lessons.frames import graph_scene, line_legend
from webapp.document import Document
from webapp.solver import Answer
from webapp.studies.study import Interim, Progress, Study, drawn_as
from webapp.tab import Tab

MOST_LOST = 30


@dataclass(frozen=True)
class Converted:
    conversion: Conversion
    lost: tuple[pgm.Independence, ...] = ()


def _conversion(model: pgm.Network) -> Conversion:
    return (pgm.to_markov_network if isinstance(model, pgm.BayesianNetwork) else pgm.to_bayesian_network)(
        model
    )


class Converting(Study[Converted], frozen=True):
    imposed: ClassVar[Mapping[str, object]] = drawn_as("network")

    def subject(self, answer: Answer, tab: Tab) -> object:
        return answer.version

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Converted:
        converted = Converted(_conversion(answer.document.model))
        for lost in islice(converted.conversion.lost(), MOST_LOST):
            progress(Interim(converted))
            converted = replace(converted, lost=(*converted.lost, lost))
        return converted

    def picture(self, answer: Answer, tab: Tab, result: Converted) -> Scene:
        """The converted model, with its nodes where they are now."""
        now, added = answer.document.model, result.conversion.added
        model = replace(result.conversion.model, variables=now.variables, notes=now.notes, scenarios=())
        scene = graph_scene(model, "network", tab.view.theme, Highlight(edges=dict.fromkeys(added, "red")))
        legend = line_legend(f"Added by the conversion ({len(added):,})", "red", tab.view.theme)
        return structs.replace(scene, legend=(legend,))

    def offspring(self, document: Document) -> pgm.Network:
        model = _conversion(document.model).model
        return replace(
            model, name=f"{model.name} ({'Markov' if isinstance(model, pgm.MarkovNetwork) else 'Bayesian'})"
        )
