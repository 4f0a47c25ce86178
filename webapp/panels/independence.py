"""Is X independent of Y given Z: the graph's verdict with its reason, and the numbers beside it."""

from dash import html

from pgm_engine import Independence, local_independences
from pgm_engine.lessons.notation import MOST_NAMED, independence_text, names_text, trail_text
from pgm_engine.lessons.trails import passage_text
from webapp.commands.lessons import AskLocalIndependence
from webapp.commands.viewing import Choose
from webapp.context import Context
from webapp.studies.independence import Reasons, Separating
from webapp.widgets import Content, Piece, button, remark, section
from webapp.widgets.lessons import block, fact, maths, paged, set_picker, verdict


def render(context: Context) -> Content:
    study, reasons = context.sight.study, context.sight.outcome.result
    assert isinstance(study, Separating)
    ignored = (
        remark("Findings do not count here. Put what is known in Z.") if context.document.findings else None
    )
    answers = []
    if reasons is not None and reasons.found is not None:
        answers = [_graph(context, study, reasons), _numbers(reasons), _smallest(context, study, reasons)]
    return [block(*set_picker(context, study), ignored), *answers, _local(context, study)]


def _graph(context: Context, study: Separating, reasons: Reasons) -> Piece:
    model, found = context.model, reasons.found
    assert found is not None
    statement = independence_text(Independence(*study.names(context.document)))
    shown = found.passages[:MOST_NAMED]
    more = remark(f"And {len(found.passages) - len(shown):,} more.") if shown != found.passages else None
    if not found.separated:
        cut = " …" * (len(found.trail) > MOST_NAMED + 2)
        return block(
            verdict(False, "Not separated", f"The graph does not imply {statement}. This trail is open:"),
            maths(trail_text(model, found.trail[: MOST_NAMED + 2]) + cut),
            *(remark(passage_text(passage, is_open=True), look="reason") for passage in shown),
            more,
        )
    why = "Every trail is blocked:" if shown else "No trail joins them."
    blocks = [
        html.Div(
            [
                maths(trail_text(model, (p.before, p.node, p.after))),
                remark(passage_text(p, is_open=False), look="reason"),
            ]
        )
        for p in shown
    ]
    return block(verdict(True, "Separated", f"{statement}, whatever the numbers. {why}"), *blocks, more)


def _numbers(reasons: Reasons) -> Piece:
    if reasons.bits is None:
        return section("In the numbers", remark(reasons.problem or "Computing…"))
    meaning = "Once Z is known, Y still tells this much about X."
    if not reasons.bits:
        meaning = "The tables agree." if reasons.found else "These tables make them independent all the same."
    bits = f"{reasons.bits:.6f}" if reasons.bits >= 1e-4 else f"{reasons.bits:.3g}"
    return section("In the numbers", fact("Mutual information I(X; Y | Z)", f"{bits} bits"), remark(meaning))


def _smallest(context: Context, study: Separating, reasons: Reasons) -> Piece:
    title, names = "A smallest separating set", reasons.smallest
    if names is None:
        return section(title, remark("There is none: X and Y touch, so nothing can block them."))
    xs, ys, zs = study.keys(context.document)
    keys = [context.model.variable(name).key for name in names]
    use = button("Use as Z", Choose("sets", (xs, ys, keys)), look="link") if {*keys} != {*zs} else None
    return section(title, remark(names_text(names) or "The empty set", look="plain"), aside=use)


def _local(context: Context, study: Separating) -> Piece:
    model = context.model
    shown, controls = paged(len(model.names), study.page, "variable")
    entries = [
        button(independence_text(each), AskLocalIndependence(model.variable(each.xs[0]).key), look="entry")
        for each in local_independences(model, model.names[shown.start : shown.stop])
    ]
    rule = (
        "its non-descendants, given its parents" if context.is_directed else "the rest, given its neighbours"
    )
    about = f"Each variable is independent of {rule}." + (
        "" if entries else " Here that leaves nothing to say."
    )
    return section("Local independences", remark(about), *entries, controls)
