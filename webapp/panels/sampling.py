"""Drawing cases from the model."""

from dash import html

from pgm_engine import Dataset
from pgm_engine.drawing.wording import findings_text
from pgm_engine.words import counted
from webapp.commands.fitting import KeepSample
from webapp.commands.viewing import Choose
from webapp.context import Context
from webapp.exports import StudyFile
from webapp.studies.sampling import Sampling
from webapp.widgets import Content, button, data_table, remark, row, section, text_field

_SHOWN_ROWS, _SHOWN_COLUMNS = 8, 12


def controls(context: Context) -> Content:
    study, evidence = context.sight.study, context.document.evidence
    assert isinstance(study, Sampling)
    given = f"given {findings_text(evidence)}" if evidence else "with no evidence"
    fields = row(
        text_field("Rows", study.rows, Choose("rows", ""), look="stacked"),
        text_field("Seed", study.seed, Choose("seed", ""), look="stacked"),
    )
    return [
        html.Section(
            [remark(f"Independent cases, drawn {given}. The same seed gives the same rows."), fields]
        )
    ]


def result(context: Context) -> Content | None:
    drawn: Dataset | None = context.sight.outcome.result
    if drawn is None:
        return None
    columns = drawn.columns[:_SHOWN_COLUMNS]
    lines = [[c.values[c.codes[place]] for c in columns] for place in range(min(drawn.rows, _SHOWN_ROWS))]
    return [
        section(
            "First rows",
            data_table([column.name for column in columns], lines, labels=len(columns)),
            row(
                button("Keep as the data", KeepSample(), look="outlined"),
                button("Download CSV", StudyFile(" sample.csv"), "download", "primary"),
                look="even",
            ),
            aside=html.Span(f"{counted(drawn.rows, 'row')} · {counted(len(drawn), 'column')}"),
        )
    ]
