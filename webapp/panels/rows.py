"""Stepping through the rows of the data, and a target's posterior for all of them."""

import numpy as np
from dash import html

from pgm_engine.learning.cases import MISSING
from pgm_engine.learning.predictions import RowPosteriors
from pgm_engine.words import counted
from webapp.commands.fitting import ObserveRow
from webapp.context import Context
from webapp.exports import StudyFile
from webapp.studies.rows import Rows
from webapp.widgets import Content, Piece, button, data_table, remark, row, section, text_field
from webapp.widgets.analysis import target_picker
from webapp.widgets.data import no_data

_MOST_STATES, _MOST_COLUMNS = 20, 40


def stepper(context: Context) -> Content:
    study = context.sight.study
    if context.document.data.file is None or not isinstance(study, Rows):
        return [no_data()]
    data = context.document.data.dataset
    first, last = int(data.numbers[0]), int(data.numbers[-1])
    number = study.number if first <= study.number <= last else 0
    return [
        html.Section(
            [
                remark(f"A row of {data.name} takes the place of the evidence. The target stays unobserved."),
                row(
                    text_field("Row", str(number or ""), ObserveRow(), f"{first} to {last}", "stacked"),
                    button("Previous", ObserveRow(step=-1), look="outlined", disabled=number <= first),
                    button("Next", ObserveRow(step=1), look="primary", disabled=number == last),
                    look="bottom",
                ),
                target_picker(context, "Pick one to get its posterior for every row."),
            ]
        )
    ]


def results(context: Context) -> Content | None:
    study, result = context.sight.study, context.sight.outcome.result
    if context.document.data.file is None or not isinstance(study, Rows):
        return None
    data = context.document.data.dataset
    places = np.flatnonzero(data.numbers == study.number).tolist()
    pieces = [_every_row(result)] if result else []
    for place in places:
        cells = [[c.name, c.values[c.codes[place]][:60]] for c in data.columns[:_MOST_COLUMNS]]
        cut = remark(f"The first {len(cells)} of {len(data):,} columns.") if len(cells) < len(data) else None
        pieces.append(
            section(
                f"Row {study.number:,}",
                _posterior(result, place) if result else None,
                data_table(["Column", "Value"], cells, labels=2),
                cut,
            )
        )
    return pieces


def _every_row(result: RowPosteriors) -> Piece:
    lines = []
    if known := int(np.count_nonzero(result.known != MISSING)):
        hits = np.count_nonzero((result.known != MISSING) & (result.most_probable == result.known))
        share = f"{hits:,} of {counted(known, 'row')} ({hits / known:.1%})"
        lines.append(remark(f"Its most probable state is the recorded one in {share}."))
    if len(impossible := result.data.numbers[result.is_impossible]):
        rows = f"{counted(len(impossible), 'row')}, the first of them row {impossible[0]:,}"
        lines.append(remark(f"The model rules out {rows}.", look="error"))
    download = button("Download CSV", StudyFile(" posteriors.csv"), "download", "outlined")
    return section(f"{result.target.name} for every row", *lines, row(download))


def _posterior(result: RowPosteriors, place: int) -> Piece:
    if result.is_impossible[place]:
        return remark("The model rules this row out.", look="error")
    states = enumerate(zip(result.target.states[:_MOST_STATES], result.probabilities[place], strict=False))
    lines = [
        [state + " (recorded)" * (at == int(result.known[place])), f"{p:.6f}"] for at, (state, p) in states
    ]
    return data_table([result.target.name, "Given the rest"], lines)
