"""Converting the model, and what its graph then no longer says."""

from pgm_engine.lessons.notation import independence_text
from pgm_engine.words import counted
from webapp.context import Context
from webapp.widgets import Content, remark, section
from webapp.widgets.lessons import block, fact, maths, open_result, verdict

_HOW = {
    "Markov": "Each table becomes a factor, with Z = 1. A factor joins all its variables, so the "
    "parents of a child become neighbours.",
    "Bayesian": "The graph is triangulated by eliminating its variables. Each gets its remaining neighbours "
    "as parents, and its conditional table from the factors.",
}


def render(context: Context) -> Content:
    result, kind = context.sight.outcome.result, "Markov" if context.is_directed else "Bayesian"
    if result is None:
        return []
    added, unlisted = result.conversion.added, len(result.conversion.added) - len(result.lost)
    lost = [
        remark(
            "Each added edge hides one. They still hold in the numbers, but the new graph cannot show them."
        ),
        *(maths(independence_text(each)) for each in result.lost),
        remark(f"And {unlisted:,} more.") if unlisted else None,
    ]
    return [
        section(
            f"To a {kind} network",
            remark(f"{_HOW[kind]} The joint distribution stays the same.", look="plain"),
            fact("Added edges", f"{len(added):,}"),
            fact("Its tables", counted(result.conversion.model.cells, "cell")),
            open_result(context, f"Open as a {kind} network"),
        ),
        section("Independences the graph loses", *lost)
        if added
        else block(verdict(True, "Nothing is lost", "Both graphs state the same independences.")),
    ]
