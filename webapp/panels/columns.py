"""The model's data file, and how its columns and values are read."""

import numpy as np
from dash import html

from pgm_engine import Matching
from pgm_engine.learning.cases import MISSING
from pgm_engine.learning.dataset import Column
from pgm_engine.learning.matching import UNKNOWN, Link
from pgm_engine.learning.spelling import numbers_in
from pgm_engine.learning.starting import cuts_of
from pgm_engine.words import counted, listed
from webapp.commands.data import (
    AddColumn,
    AdoptValues,
    CutBins,
    ExcuseValues,
    LinkColumn,
    MeanValue,
    OpenColumn,
    RemoveData,
)
from webapp.commands.fitting import StartFit
from webapp.context import Context
from webapp.studies.columns import Columns
from webapp.widgets import (
    Content,
    Piece,
    attributes,
    button,
    choice,
    icon_button,
    remark,
    row,
    section,
    text_field,
)
from webapp.widgets.data import no_data, window
from webapp.workspace import StartFromData

_MOST_VARIABLES, _MOST_STATES = 100, 30
_UNDECIDED = " "  # No state can have this name.


def render(context: Context) -> Content:
    study, matching = context.sight.study, context.sight.outcome.result
    if context.document.data.file is None:
        return [no_data(), html.Section(remark("On an empty model, each column becomes a variable."))]
    if matching is None or not isinstance(study, Columns):
        return []
    troubled = {matching.links[name].column.name for name in matching.unknown}.union(
        *matching.rivals.values()
    )
    columns = matching.data.columns
    shown, pager = window("first", study.first, len(columns), "column")
    entries = [_entry(matching, study, columns[index]) for index in shown]
    return [
        _file(context, matching),
        _trouble(matching, [column for column in columns if column.name in troubled]),
        section(
            "Columns",
            *(piece for entry in entries for piece in entry),
            aside=pager,
        ),
    ]


def _file(context: Context, matching: Matching) -> Piece:
    data, links = matching.data, matching.links
    absent = [name for name in context.model.names if name not in links]
    size = f"{counted(data.rows, 'row')} · {len(links):,} of {counted(len(data), 'column')} used"
    is_unrelated = not links and not matching.rivals
    start = button(
        "Start a new model from it",
        StartFromData(context.model_id),
        look="primary" if is_unrelated else "link",
    )
    fit = button("Fit the tables", StartFit(), look="primary", disabled=bool(matching.problems()))
    return html.Section(
        [
            row(
                html.Div(
                    [
                        html.B(data.name),
                        remark(size),
                    ],
                    className="grow file-name",
                ),
                icon_button("open", "Open another file", "openFile"),
                icon_button("trash", "Remove the data", RemoveData()),
            ),
            *map(remark, data.notices),
            remark("No column is named after a variable of this model. Match them below, or:", look="plain")
            if is_unrelated
            else None,
            remark(f"No column for {listed(absent)}.") if absent and links else None,
            row(None if is_unrelated else fit, start, look="spread"),
        ]
    )


def _trouble(matching: Matching, columns: list[Column]) -> Piece:
    if not columns:
        return None
    names = listed([column.name for column in columns], 3)
    show = button("Show", OpenColumn(columns[0].name), look="outlined small")
    return html.Section(
        row(remark(f"Before fitting, say how to read {names}.", look="error grow"), show, look="trouble")
    )


def _entry(matching: Matching, study: Columns, column: Column) -> list[Piece]:
    name, is_open = matching.columns[column.name], column.name == study.column
    rivalled = next((variable for variable, rivals in matching.rivals.items() if column.name in rivals), None)
    if name in matching.unknown:
        status = html.Small(counted(len(matching.unknown[name]), "unknown value"), className="wrong")
    elif rivalled:
        status = html.Small(f"one of several for {rivalled}", className="wrong")
    else:
        status = html.Small(f"→ {name}" if name else "not used", className="linked" if name else None)
    entry = button(
        [html.Span(column.name), status],
        OpenColumn("" if is_open else column.name),
        look="entry",
        **attributes(aria_pressed=is_open),
    )
    return [
        entry,
        html.Div(_details(matching, study, column), className="column-details") if is_open else None,
    ]


def _details(matching: Matching, study: Columns, column: Column) -> list[Piece]:
    name, names, command = matching.columns[column.name], matching.model.names, LinkColumn(column.name, "")
    if len(names) > _MOST_VARIABLES:
        picker = text_field("Variable", name or "", command, "Not used", "inline", list="node-names")
    else:
        picker = choice(
            "Variable", {"": "Not used"} | {each: each for each in names}, name or "", command, "inline"
        )
    if name is None:
        examples = ", ".join(value[:30] for value in column.values[:4] if value) or "nothing"
        return [
            picker,
            remark(f"Holds {examples}" + "…" * (len(column.values) > 4)),
            row(button("Add as a new variable", AddColumn(column.name), "plus", "outlined small")),
        ]
    link = matching.links[name]
    return [picker, *_bins(link), *_values(matching, study, link)]


def _bins(link: Link) -> list[Piece]:
    cuts, first = cuts_of(link.variable), link.column.values[:100]
    if not cuts and np.count_nonzero(~np.isnan(numbers_in(first))) < 3:
        return []
    field = text_field(
        "Cut into bins at", ", ".join(cuts), CutBins(link.column.name, ""), "18, 40, 65", "inline"
    )
    if not cuts:
        return [field]
    known = link.states >= 0
    counts = np.bincount(link.states[known], link.column.counts()[known], len(link.variable.states))
    lines = zip(link.variable.states[:_MOST_STATES], counts.tolist(), strict=False)
    return [
        field,
        *(row(html.Span(state), html.Small(counted(int(n), "row")), look="spread") for state, n in lines),
    ]


def _values(matching: Matching, study: Columns, link: Link) -> list[Piece]:
    """Unknown values come first. Numbers that fall in a bin are too many to list."""
    counts, unknown = link.column.counts(), matching.unknown.get(link.variable.name, [])
    is_listed = (counts > 0) & ((link.states < 0) | (not cuts_of(link.variable)))
    codes = np.flatnonzero(is_listed)
    codes = codes[np.argsort(link.states[codes] != UNKNOWN, kind="stable")]
    shown, pager = window("first_value", study.first_value, len(codes), "value")
    lines = [_value(matching, link, code, int(counts[code])) for code in codes[shown.start : shown.stop]]
    excuse = button("Read as missing", ExcuseValues(link.column.name), look="outlined small")
    adopt = button(
        "Add as states" if len(unknown) > 1 else "Add as a state",
        AdoptValues(link.column.name),
        look="outlined small",
    )
    return [
        *lines,
        pager,
        row(html.Small("Unknown:", className="grow"), excuse, adopt) if unknown else None,
    ]


def _value(matching: Matching, link: Link, code: int, count: int) -> Piece:
    value, states, state = link.column.values[code], link.variable.states, link.states[code]
    label, command = value[:60] or "(empty)", MeanValue(link.column.name, value, "")
    chosen = _UNDECIDED if state == UNKNOWN else "" if state == MISSING else states[state]
    if len(states) > _MOST_STATES:
        field = text_field(
            label, chosen.strip(), command, "Unknown" if state == UNKNOWN else "Missing", "inline"
        )
    else:
        options = {_UNDECIDED: "Unknown"} if state == UNKNOWN else {}
        field = choice(
            label, options | {each: each for each in states} | {"": "Missing"}, chosen, command, "inline"
        )
    if state != UNKNOWN:
        return html.Div([field, html.Small(counted(count, "row"))], className="data-value")
    first = matching.data.numbers[np.argmax(link.column.codes == code)]
    where = f"row {first:,}" + (f" and {count - 1:,} more" if count > 1 else "")
    return html.Div([field, html.Small(where, className="wrong")], className="data-value")
