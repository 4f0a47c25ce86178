"""From independence to factors: the minimal graph, the Markov properties and the canonical potentials."""

from itertools import islice

import numpy as np

from pgm_engine.lessons.canonical import CanonicalForm
from pgm_engine.lessons.markov_properties import TOLERANCE, MarkovProperties
from pgm_engine.lessons.notation import MOST_NAMED, edges_text, independence_text
from pgm_engine.lessons.sites import clique_title
from pgm_engine.lessons.sums import cell_of, states_of
from pgm_engine.words import counted, signed
from webapp.commands.viewing import Choose
from webapp.context import Context
from webapp.studies.clifford import Factorisation, Factorising, chosen_states
from webapp.widgets import Content, Piece, button, choice, data_table, long_field, remark, row, section
from webapp.widgets.lessons import block, fact, maths, open_result, paged, state_choices, topics, verdict
from webapp.workspace import OpenExample

_SOURCES = {"model": "This model", "table": "A typed table"}
_TOLERANCES = {TOLERANCE: "Exact", 1e-3: "Rounded, within 0.1%", 0.02: "Rounded, within 2%"}
_SAMPLE = "A B p\n0 0 0.3\n0 1 0.2\n1 0 0.1\n1 1 0.4"
_VERDICTS = {True: "holds", False: "fails", None: "too large to test"}


def render(context: Context) -> Content:
    study, result = context.sight.study, context.sight.outcome.result
    assert isinstance(study, Factorising)
    ignored = context.document.findings and study.source == "model"
    top = block(
        topics("source", _SOURCES, study.source),
        *(_entry(study) if study.source == "table" else ()),
        remark("Findings do not count here.") if ignored else None,
        remark("Add some nodes first, or type a table.")
        if result is False and study.source == "model"
        else None,
    )
    if not result:
        return [top]
    graph = section(
        "Minimal Markov graph",
        remark("An edge joins two variables unless they are independent given all the others."),
        remark(edges_text(result.graph.edges) or "No edges", look="plain"),
    )
    potentials = _potentials(context, study, result, result.form) if result.form else _zeros(context, result)
    return [top, graph, _properties(context, result), potentials]


def _entry(study: Factorising) -> list[Piece]:
    return [
        remark("Type or paste a column for each variable, and then the weights. Rows left out count as 0."),
        long_field("Joint table", study.text, Choose("text", ""), _SAMPLE, "bare typed-table"),
        row(
            choice("Precision", _TOLERANCES, study.tolerance, Choose("tolerance", TOLERANCE), "bare"),
            button("Read the table", Choose("page", 0), look="outlined"),
        ),
    ]


def _properties(context: Context, result: Factorisation) -> Piece:
    drawn = "Moral graph" if context.is_directed else "Drawn graph"
    graphs = {drawn: result.drawn, "Minimal graph": result.minimal}
    tested = {title: found for title, found in graphs.items() if found}
    columns = [(found.pairwise, found.local, found.global_) for found in tested.values()]
    rows = [
        (name, *(_VERDICTS[column[at].holds] for column in columns))
        for at, name in enumerate(("Pairwise", "Local", "Global"))
    ]
    return section(
        "Markov properties",
        data_table(("Property", *tested), rows),
        *(_counterexample(title, found) for title, found in tested.items()),
        None if result.drawn else remark("To test the drawn graph too, give the table the same variables."),
    )


def _counterexample(graph: str, found: MarkovProperties) -> Piece:
    if (failed := found.global_.counterexample) is None:
        return None
    return remark(f"The {graph.lower()} claims {independence_text(failed)}, which is false.")


def _potentials(context: Context, study: Factorising, result: Factorisation, form: CanonicalForm) -> Piece:
    model = result.source
    cells = [(each, int(at)) for each in form.potentials for at in np.flatnonzero(abs(each.logs) > TOLERANCE)]
    shown, controls = paged(len(cells), study.page, "value")
    rows = [
        (
            each.title,
            ", ".join(states_of(model, cell_of(model, each.scope, at))),
            signed(each.logs.flat[at], ".4f"),
        )
        for each, at in cells[shown.start : shown.stop]
    ]
    return section(
        "Canonical potentials",
        remark("Each is 0 wherever one of its variables is at the reference state:"),
        state_choices(model, chosen_states(model, model.names, study.states)),
        maths("ln P(x) = constant + Σ ψ(x)"),
        fact("Constant", signed(form.constant, ".4f")),
        data_table(("Potential", "At", "Value"), rows, labels=2) if rows else None,
        controls,
        remark("All values not listed are 0."),
        _vanishing(form),
        open_result(context, "Open as a Markov network"),
    )


def _vanishing(form: CanonicalForm) -> Piece:
    if not form.other_sets:
        return remark("Every set of variables is a clique of this graph.")
    sets = ", ".join(map(clique_title, islice(form.off_cliques(), MOST_NAMED // 2)))
    more = " and so on" * (form.other_sets > MOST_NAMED // 2)
    return verdict(
        True,
        "They vanish off the cliques",
        f"On the {counted(form.other_sets, 'set')} outside every clique, {sets}{more}, the largest value is "
        f"{form.largest_elsewhere:.2g}, which is rounding.",
    )


def _zeros(context: Context, result: Factorisation) -> Piece:
    why = "Factors with zeros may still give it, but the canonical potentials take the logarithm of each row."
    if result.unexplained:
        why = (
            f"No product over the cliques of the minimal graph gives it. The row "
            f"{', '.join(result.unexplained)} has probability 0, yet its part in each clique occurs in some "
            "possible row, so no factor can be 0 there."
        )
    example = button("Open Moussouris’s example", OpenExample("Moussouris"), look="outlined")
    return section(
        "Canonical potentials",
        verdict(False, "There are zeros", result.refusal),
        remark(why, look="plain"),
        None if context.model.name == "Moussouris" else example,
    )
