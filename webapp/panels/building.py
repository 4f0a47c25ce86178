"""Building the junction tree, one step at a time."""

from pgm_engine.graph.construction import Construction
from pgm_engine.lessons.building import Stage, stage_words, stages
from pgm_engine.lessons.notation import edges_text, names_text
from pgm_engine.lessons.sites import clique_title
from pgm_engine.words import counted
from webapp.commands.viewing import Choose
from webapp.context import Context
from webapp.studies.junction import Building
from webapp.widgets import Content, Piece, button, remark, section
from webapp.widgets.lessons import (
    PAGE_ROWS,
    by_name,
    fact,
    player,
    selectable,
    solution_downloads,
    verdict,
    working,
    working_list,
)


def render(context: Context) -> Content:
    study, built = context.sight.study, context.sight.outcome.result
    assert isinstance(study, Building)
    reset = button("Reset", Choose("order", ()), look="link") if study.order else None
    if built is None:
        return [section("Order", aside=reset) if reset else None]
    model, stage = context.model, study.stage(context.model, built)
    can_pick = stage.eliminated < len(built.removals)
    return [
        player(study, len(stages(model, built)) - 1, stage_words(model, built, stage)),
        _intersection(context, built) if stage.kind == "tree" else None,
        section(
            "Your order" if study.order else "The engine’s order",
            remark("Click a node to eliminate it next, or step forward to let the engine choose.")
            if can_pick
            else None,
            by_name("Eliminate by name") if can_pick else None,
            _removals(built, stage),
            *_costs(study, built, stage),
            aside=reset,
        ),
        solution_downloads(),
    ]


def _removals(built: Construction, stage: Stage) -> Piece:
    rows = [
        working(
            f"{number}. {each.variable}",
            counted(each.cells, "cell") if each.is_maximal else "–",
            clique_title(each.clique) + (f", adds {edges_text(each.fill)}" if each.fill else ""),
        )
        for number, each in list(enumerate(built.removals[: stage.eliminated], 1))[-PAGE_ROWS:]
    ]
    return working_list(rows) if rows else None


def _costs(study: Building, built: Construction, stage: Stage) -> list[Piece]:
    is_over = stage.eliminated == len(built.removals)
    so_far = sum(each.cells for each in built.removals[: stage.eliminated] if each.is_maximal)
    finished = fact("If the engine does the rest", counted(built.tree.cells, "cell"))
    return [
        fact("Cost" if is_over else "Cost so far", counted(so_far, "cell")),
        finished if study.order and not is_over else None,
        fact("The engine’s own order", counted(built.engine_cells, "cell")),
    ]


def _intersection(context: Context, built: Construction) -> Piece:
    tree, names = built.tree, context.selection.names
    cliques, links = (sum({*names} <= {*each} for each in sets) for sets in (tree.cliques, tree.separators))
    shown: Piece = remark("Choose a variable to light up the cliques that hold it.")
    if names and cliques:
        title = f"{names_text(names)}: {counted(cliques, 'clique')}, {counted(links, 'separator')}"
        shown = verdict(cliques == links + 1, title, "They form one subtree: no path between them leaves it.")
    variables = {variable.key: variable.name for variable in context.model.variables}
    return section("Running intersection", selectable(context, variables), shown)
