"""Fitting the tables: the settings, the progress and scores, a table before and after, and the locks.

Each is a panel of its own, so that progress never redraws a control that is about to be used.
"""

import math

import numpy as np
from dash import html

from pgm_engine import Factor, Fit, Score
from pgm_engine.charts import Curve, LineChart
from pgm_engine.drawing.wording import factor_title
from pgm_engine.learning.fitting import THIN_CASES, Climbing
from pgm_engine.model.tables import Table, normalised
from pgm_engine.words import counted, signed
from webapp.commands.fitting import ApplyFit, Lock, StartFit
from webapp.commands.viewing import Choose, Select
from webapp.context import Context
from webapp.studies.fitting import Fitting, Preview
from webapp.widgets import (
    Content,
    Piece,
    attributes,
    button,
    data_table,
    remark,
    row,
    section,
    text_field,
    toggle,
)
from webapp.widgets.charts import graph
from webapp.widgets.data import no_data, window

_MOST_STATES = 12


def _study(context: Context) -> Fitting:
    assert isinstance(context.sight.study, Fitting)
    return context.sight.study


def _preview(context: Context) -> Preview:
    return context.sight.outcome.result or Preview(context.document)


def controls(context: Context) -> Content:
    if context.document.data.file is None:
        return [no_data()]
    study, preview, data = _study(context), _preview(context), context.document.data.dataset
    stop = Choose("is_started", False)
    if not study.is_started:
        buttons = [button("Fit", StartFit(), look="primary")]
    elif preview.fit:
        apply = button("Apply", ApplyFit(), look="primary", disabled=not preview.fit.fitted)
        buttons = [button("Discard", stop, look="outlined"), apply]
    else:
        buttons = [button("Cancel", stop, look="outlined")]
    imagined = (
        f"The pseudo-count adds imagined cases{' to each cell' if context.is_directed else ', evenly'}."
    )
    return [
        html.Section(
            [
                remark(f"{counted(data.rows, 'row')} of {data.name}. {imagined}"),
                row(
                    text_field(
                        "Pseudo-count", study.pseudo_count, Choose("pseudo_count", ""), look="stacked"
                    ),
                    text_field("Seed", study.seed, Choose("seed", ""), look="stacked"),
                    row(*buttons, look="even fit-buttons"),
                    look="bottom",
                ),
                *(remark(line, look="error") for line in preview.problem.splitlines()),
            ]
        )
    ]


def outcome(context: Context) -> Content | None:
    preview, climbing = _preview(context), context.sight.outcome.progress
    if preview.fit and preview.before:
        return [_scores(preview.fit, preview.before)]
    if not _study(context).is_started or context.sight.outcome.is_done:
        return None
    if not isinstance(climbing, Climbing):
        return [section("Getting ready", html.Progress(), remark("You can go on editing meanwhile."))]
    bar = html.Progress(value=f"{climbing.fraction:.1f}", max=1)
    return [section(f"Step {len(climbing.history) + 1:,}", bar, remark("You can go on editing meanwhile."))]


def _scores(fit: Fit, before: Score) -> Piece:
    def text(value: float) -> str:
        return signed(value, ",.3f") if value > -math.inf else "impossible"

    scores = [
        ["Log-likelihood", text(before.log_likelihood), text(fit.log_likelihood)],
        ["BIC", text(before.bic), text(fit.bic)],
    ]
    return section(
        f"By {fit.method}",
        data_table(["Higher is better", "Now", "Fitted"], scores),
        *map(remark, fit.notices),
        aside=html.Span(counted(fit.parameters, "parameter")),
    )


def convergence(context: Context) -> Content | None:
    fit, climbing = _preview(context).fit, context.sight.outcome.progress
    history = list(fit.history if fit else climbing.history if isinstance(climbing, Climbing) else ())
    if len(history) < 2:
        return None
    curve = Curve("Objective", range(1, len(history) + 1), history)
    chart = graph(LineChart("Convergence", "Step", "Objective", [curve]), context.theme, "convergence")
    settled = html.Span(f"settled in {counted(len(history), 'step')}") if fit and fit.converged else None
    about = remark("The objective is the log-likelihood of the real and the imagined cases. It never falls.")
    return [section("Convergence", chart, about, aside=settled)]


def comparison(context: Context) -> Content | None:
    """The selected table, or else the one that changes most."""
    fit, model = _preview(context).fit, context.model
    if fit is None or not fit.fitted:
        return None
    olds, news = ([_comparable(context, m.factors[i]) for i in fit.fitted] for m in (model, fit.model))
    index = fit.fitted[int(np.argmax([np.abs(new - old).max() for old, new in zip(olds, news, strict=True)]))]
    table = context.table or model.factors[index]
    index = next(index for index, factor in enumerate(model.factors) if factor is table)
    if index not in fit.fitted:
        why = "It is locked" if context.document.data.is_locked(table) else "The data says nothing of it"
        return [section(factor_title(model, table), remark(f"{why}, so it stays as it is."))]
    return [_old_and_new(context, fit, table, fit.model.factors[index])]


def _comparable(context: Context, factor: Factor) -> Table:
    """A Markov network's factor has no scale of its own."""
    return factor.values if context.is_directed else normalised(factor.values.ravel())


def _old_and_new(context: Context, fit: Fit, old: Factor, new: Factor) -> Piece:
    model, cases = context.model, fit.cases(new)
    given = old.scope[: cases.ndim]
    columns = model.variable(old.scope[-1]).states if context.is_directed else ["weight"]
    olds, news = (factor.values.reshape(cases.size, -1)[:, :_MOST_STATES] for factor in (old, new))
    (shown, pager), lines = window("first_row", _study(context).first_row, cases.size, "row"), []
    for place in shown:
        states = zip(given, np.unravel_index(place, cases.shape), strict=True)
        label = ", ".join(model.variable(name).states[int(state)] for name, state in states)
        cells = [
            html.Span([html.Small(f"{a:.3g}"), f"{b:.3g}"], className="change")
            for a, b in zip(olds[place], news[place], strict=True)
        ]
        lines.append([*[label] * bool(given), _cases(cases.flat[place]), *cells])
    header = [*[", ".join(given)] * bool(given), "cases", *columns[:_MOST_STATES]]
    cut = f" The first {_MOST_STATES} of {len(columns):,} states." * (len(columns) > _MOST_STATES)
    thin = f" Marked rows rest on fewer than {THIN_CASES} cases." * bool(fit.thin(new).any())
    return section(
        factor_title(model, old),
        data_table(header, lines, labels=int(bool(given))),
        remark(f"Each fitted number stands under the present one.{thin}{cut}"),
        None if context.table else remark("This table changes most. Select a node to see another."),
        aside=pager,
    )


def _cases(count: float) -> Piece:
    text = f"{count:,.1f}".removesuffix(".0")
    return html.Span(text, className="thin", title="A thin row") if count < THIN_CASES else text


def tables(context: Context) -> Content | None:
    factors = context.model.factors
    if context.document.data.file is None or not factors:
        return None
    shown, pager = window("first", _study(context).first, len(factors), "table")
    # In a large model, selecting a node is the quick way to its lock.
    selected = [index for index, table in enumerate(factors) if table is context.table and index not in shown]
    return [
        section(
            "Tables",
            *(_table(context, index) for index in (*selected, *shown)),
            aside=pager,
        )
    ]


def _table(context: Context, index: int) -> Piece:
    model, fit, table = context.model, _preview(context).fit, context.model.factors[index]
    title, is_locked = factor_title(model, table), context.document.data.is_locked(table)
    thin = int(fit.thin(table).sum()) if fit and index in fit.fitted else 0
    label = [html.Span(title), html.Small(f"{thin:,} thin", className="thin") if thin else None]
    key = model.variables[index].key if context.is_directed else table.key
    lock = toggle(
        None,
        is_locked,
        Lock(table.key, not is_locked),
        "icon lock",
        icon="lock" if is_locked else "unlock",
        title="Locked: a fit leaves it alone" if is_locked else "Lock",
        **attributes(aria_label=f"Lock {title}"),
    )
    return row(
        toggle(label, table is context.table, Select((key,), reveal=True), "entry"), lock, look="fit-table"
    )
