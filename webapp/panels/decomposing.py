"""Is the graph decomposable, is a selection a clique, and is (A, B, C) a decomposition?"""

from pgm_engine.graph.decomposition import Completeness, Decomposition
from pgm_engine.lessons.notation import MOST_NAMED, edges_text, names_text
from webapp.commands.viewing import Choose
from webapp.context import Context
from webapp.studies.decomposing import Decomposing
from webapp.widgets import Content, Piece, button, remark, section
from webapp.widgets.lessons import block, set_picker, topics, verdict

_TOPICS = {"clique": "A clique", "decomposition": "A decomposition"}


def render(context: Context) -> Content:
    study, result = context.sight.study, context.sight.outcome.result
    assert isinstance(study, Decomposing)
    check = result.check if result else None
    if study.topic == "clique":
        content = [_clique(context, check) if check else remark("Shift-click some nodes to select them.")]
    else:
        rule = remark("A, B and C share out all the variables. C is complete, and separates A from B.")
        content = [
            rule,
            *set_picker(context, study),
            *(_decomposition(context, study, check) if check else ()),
        ]
    return [
        block(_chordality(context, result.cycle)) if result else None,
        section("Check", topics("topic", _TOPICS, study.topic), *content),
    ]


def _path(names: tuple[str, ...]) -> str:
    return " – ".join(names if len(names) <= MOST_NAMED else (*names[: MOST_NAMED - 1], "…", names[-1]))


def _chordality(context: Context, cycle: tuple[str, ...]) -> Piece:
    graph = "The moral graph" if context.is_directed else "The graph"
    if cycle:
        return verdict(
            False, f"{graph} is not decomposable", f"The cycle {_path((*cycle, cycle[0]))} has no chord."
        )
    return verdict(True, f"{graph} is decomposable", "Every cycle of four or more has a chord.")


def _clique(context: Context, check: Completeness) -> Piece:
    if not check.is_complete:
        return verdict(False, "Not complete", f"No edge joins {edges_text(check.missing[:MOST_NAMED])}.")
    if not check.is_maximal_clique:
        return verdict(True, "Complete, but not maximal", f"It could take in {names_text(check.joiners)}.")
    names = names_text(context.selection.names)
    return verdict(
        True, "A maximal clique", f"All of {names} are joined, and no other is joined to them all."
    )


def _decomposition(context: Context, study: Decomposing, check: Decomposition) -> list[Piece]:
    if check.is_proper:
        return [
            verdict(True, "A proper decomposition", "C is complete, and every path from A to B meets it.")
        ]
    if check.holds:
        return [verdict(False, "A decomposition, but not a proper one", "Neither A nor B may be empty.")]
    faults = [
        check.left_out and f"No set has {names_text(check.left_out)}.",
        check.bypass and f"The path {_path(check.bypass)} avoids C.",
        check.missing and f"C is not complete: no edge joins {edges_text(check.missing[:MOST_NAMED])}.",
    ]
    a, b, c = study.keys(context.document)
    rest = [context.model.variable(name).key for name in check.left_out]
    return [
        verdict(False, "Not a decomposition", " ".join(fault for fault in faults if fault)),
        button("Put the rest in B", Choose("sets", (a, [*b, *rest], c)), look="outlined") if rest else None,
    ]
