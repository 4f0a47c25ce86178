"""The scene that a tab shows: the same for the canvas and for an export."""

from pgm_engine.drawing.compose import compose
from pgm_engine.drawing.highlight import (
    Accent,
    Highlight,
    blanket_highlight,
    cycle_highlight,
    group_highlight,
)
from pgm_engine.drawing.scene import Scene
from webapp.solver import Answer
from webapp.tab import Tab, selected


def wants_cliques(tab: Tab) -> bool:
    return tab.view.cliques == "moral" or tab.page == "structure"


def picture(answer: Answer, tab: Tab) -> Scene:
    return compose(answer.document.model, tab.view, answer.results, _highlight(answer, tab))


def _highlight(answer: Answer, tab: Tab) -> Highlight:
    model = answer.document.model
    cycle = selected(answer.document, tab.refused_cycle).names
    if len(cycle) > 1:
        return cycle_highlight(cycle, (cycle[0], cycle[1]))
    selection = selected(answer.document, tab.selection)
    if answer.clash and tab.view.kind != "junction-tree":
        return group_highlight(
            answer.clash, Accent("red", "clashes"), "Findings that cannot hold together", False
        )
    if selection.is_single and selection.variables:
        return blanket_highlight(model, selection.variables[0].name)
    if selection.is_single and selection.cliques:
        return group_highlight(selection.names, Accent("blue"), "The selected clique")
    if selection.is_single and selection.factors:
        return group_highlight(selection.names, Accent("blue"), "Covered by the selected factor")
    return Highlight(subject=selection.names)
