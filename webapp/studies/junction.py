"""Building a junction tree and passing messages, step by step. The second uses the tree of the first."""

from collections.abc import Mapping
from typing import ClassVar, Literal, Self

import msgspec
from msgspec.structs import replace

import pgm_engine as pgm
from pgm_engine.drawing.keys import split_key
from pgm_engine.drawing.scene import Scene
from pgm_engine.graph.construction import Construction
from pgm_engine.graph.neighbours import Names
from pgm_engine.lessons.building import Stage, first_elimination, stage_scene, stage_words, stages
from pgm_engine.lessons.frames import captioned
from pgm_engine.lessons.messages import LoopyTrace, Trace, factor_graph_trace, junction_tree_trace
from pgm_engine.lessons.playing import last_step, loopy_scene, site_keys, step_words, trace_scene
from pgm_engine.lessons.sites import Message
from pgm_engine.lessons.solution import worked_solution
from webapp.document import Document
from webapp.solver import Answer
from webapp.studies.picking import Index
from webapp.studies.study import Progress, Result, Study, check_possible, drawn_as
from webapp.tab import Tab, selected


class Stepping(Study[Result], frozen=True):
    """`step` may lie past the end, after an edit."""

    imposed: ClassVar[Mapping[str, object]] = drawn_as("network")

    step: Index = 0
    is_playing: bool = False

    def file(self, answer: Answer, tab: Tab, result: Result, ending: str) -> bytes:
        check_possible(answer)
        document, order = answer.document, chosen_order(answer.document, tab)
        passing = msgspec.convert(tab.choices.get("messages", {}), Passing, strict=False)
        root = passing.root_clique(document, order)
        format: Literal["html", "latex"] = "latex" if ending.endswith(".tex") else "html"
        return worked_solution(document.model, format, document.evidence, order, root).encode()


class Building(Stepping[Construction], frozen=True):
    """`order` has the keys of the variables to eliminate first."""

    order: tuple[str, ...] = ()

    def subject(self, answer: Answer, tab: Tab) -> object:
        return self.order, answer.version

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Construction:
        return pgm.construct_junction_tree(answer.document.model, selected(answer.document, self.order).names)

    def stage(self, model: pgm.Network, built: Construction) -> Stage:
        every = stages(model, built)
        return every[min(self.step, len(every) - 1)]

    def clicked(self, document: Document, keys: tuple[str, ...]) -> Self | None:
        """While variables remain, a click on one eliminates it next."""
        model, picked = document.model, selected(document, keys).variables
        count = max(0, self.step + 1 - first_elimination(model))
        if len(picked) != 1 or count >= len(model.variables):
            return None
        order = selected(document, self.order).names
        if count > len(order):
            order = tuple(dict.fromkeys([*order, *pgm.junction_tree(model).order]))
        if picked[0].name in order[:count]:
            return self
        chosen = (*(model.variable(name).key for name in order[:count]), picked[0].key)
        return replace(self, order=chosen, step=first_elimination(model) + count, is_playing=False)

    def picture(self, answer: Answer, tab: Tab, result: Construction) -> Scene:
        model, subject = answer.document.model, selected(answer.document, tab.selection).names
        stage = self.stage(model, result)
        words = stage_words(model, result, stage)
        return captioned(stage_scene(model, result, stage, tab.view.theme, subject), words.title, words.text)


class Passing(Stepping[Trace | LoopyTrace], frozen=True):
    """`root` is a clique's or a variable's key. On a loopy graph, that variable's messages are on offer.

    `message` counts among those or among the final beliefs, and `cell` in the table of the one shown.
    """

    over: Literal["cliques", "factors"] = "cliques"
    root: str = ""
    message: Index = 0
    cell: Index = 0
    page: Index = 0

    def subject(self, answer: Answer, tab: Tab) -> object:
        order = chosen_order(answer.document, tab)
        return self.over, self.root, order, answer.version, answer.document.findings

    def root_clique(self, document: Document, order: Names) -> Names:
        """The root's variables, while one clique holds them all."""
        names = selected(document, [self.root]).names
        cliques = pgm.construct_junction_tree(document.model, order).tree.cliques if names else ()
        return names if any({*names} <= {*clique} for clique in cliques) else ()

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Trace | LoopyTrace:
        check_possible(answer)
        document, order = answer.document, chosen_order(answer.document, tab)
        if self.over == "factors":
            root = next(iter(selected(document, [self.root]).names), None)
            return factor_graph_trace(document.model, document.evidence, root, progress)
        clique = self.root_clique(document, order)
        return junction_tree_trace(document.model, document.evidence, order, clique, progress)

    def clicked(self, document: Document, keys: tuple[str, ...]) -> Self | None:
        is_site = len(keys) == 1 and (selected(document, keys).variables or split_key(keys[0])[0] == "clique")
        return replace(self, root=keys[0]) if is_site else None

    def offered(self, document: Document, trace: Trace | LoopyTrace) -> tuple[Message, ...]:
        """The messages that this step can show."""
        step = min(self.step, last_step(trace))
        if isinstance(trace, LoopyTrace):
            site = self.site(document, trace)
            return tuple(each for each in trace.rounds[step].messages if site in (each.source, each.target))
        if step == last_step(trace):
            root = self.site(document, trace)
            return trace.beliefs[root:] + trace.beliefs[:root]
        return tuple(filter(None, [trace.moves[step - 1].message])) if step else ()

    def site(self, document: Document, trace: Trace | LoopyTrace) -> int:
        """The number of the root, or of the variable whose messages are on offer."""
        if isinstance(trace, Trace):
            keys = site_keys(document.model, trace.graph)
            return keys.index(self.root) if self.root in keys else trace.roots[0]
        names = selected(document, [self.root]).names
        return document.model.index(names[0]) if names else trace.graph.edges[0][0]

    def shown(self, document: Document, trace: Trace | LoopyTrace) -> Message | None:
        offered = self.offered(document, trace)
        return offered[min(self.message, len(offered) - 1)] if offered else None

    def picture(self, answer: Answer, tab: Tab, result: Trace | LoopyTrace) -> Scene:
        document, step = answer.document, min(self.step, last_step(result))
        if isinstance(result, Trace):
            scene = trace_scene(document.model, result, step, tab.view.theme)
        else:
            scene = loopy_scene(document.model, result, step, self.shown(document, result), tab.view.theme)
        words = step_words(result, step)
        return captioned(scene, words.title, words.text)


def chosen_order(document: Document, tab: Tab) -> Names:
    return selected(
        document, msgspec.convert(tab.choices.get("building", {}), Building, strict=False).order
    ).names
