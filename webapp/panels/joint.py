"""The joint posterior of the selected variables, as a heat map and a table."""

import numpy as np

from pgm_engine.analysis.joint import Joint
from pgm_engine.charts import number_text
from webapp.context import Context
from webapp.widgets import Content, data_table, remark, section
from webapp.widgets.analysis import downloads, variables_picker
from webapp.widgets.charts import graph

_MOST_CELLS = 200  # Of the table on the page, labels included.


def render(context: Context) -> Content:
    hint = (
        remark("Choose two or more. They need not be neighbours.")
        if len(context.selection.names) < 2
        else None
    )
    picker = section("Variables", variables_picker(context), hint)
    if (result := context.sight.outcome.result) is None:
        return [picker]
    chart = result.chart(most_rows=32, most_columns=21)
    shown = len(chart.rows) * len(chart.columns)
    cut = (
        remark(f"The first {shown:,} of {result.values.size:,} cells.")
        if shown < result.values.size
        else None
    )
    return [
        picker,
        section("Heat map", graph(chart, context.theme, "joint"), cut),
        section("Table", *_table(result)),
    ]


def _table(result: Joint) -> Content:
    values, most = result.values.ravel(), _MOST_CELLS // (len(result.variables) + 1)
    is_cut = values.size > most
    shown = np.argsort(-values, kind="stable")[:most] if is_cut else np.arange(values.size)
    rows = [
        [
            *(v.states[i] for v, i in zip(result.variables, cell, strict=True)),
            number_text(result.values[cell]),
        ]
        for cell in zip(*np.unravel_index(shown, result.values.shape), strict=True)
    ]
    return [
        data_table([*(v.name for v in result.variables), "Probability"], rows, len(result.variables)),
        remark(f"The {most} most probable of {values.size:,} rows. The CSV has all.") if is_cut else None,
        downloads("joint"),
    ]
