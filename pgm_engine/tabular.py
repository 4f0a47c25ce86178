"""Tables and marginals as CSV and LaTeX."""

import csv
import io
from collections.abc import Sequence
from typing import Literal

from pgm_engine.drawing.sheets import factor_sheet, short_number
from pgm_engine.drawing.tex import tex_document, tex_text
from pgm_engine.errors import PgmError
from pgm_engine.formats.spreadsheets import inert
from pgm_engine.inference import Posterior
from pgm_engine.listing import Listing
from pgm_engine.model import Factor, Network
from pgm_engine.model.variable import MAX_STATES

TableFormat = Literal["csv", "latex"]
TABLE_FORMATS: dict[str, TableFormat] = {".csv": "csv", ".tex": "latex"}

_LATEX_COLUMNS, _LATEX_DIGITS = 8, 6


def tables_text(model: Network, format: TableFormat, factors: Sequence[Factor] | None = None) -> str:
    """The model's tables, or only `factors`, one below the other. Save the text as UTF-8.

    >>> from pgm_engine.examples import asia
    >>> print(tables_text(asia(), "csv", [asia().table("lung")]).lstrip("\\ufeff"), end="")
    "smoke","lung = yes","lung = no"
    "yes",0.1,0.9
    "no",0.01,0.99
    """
    blocks = []
    for factor in model.factors if factors is None else factors:
        sheet = factor_sheet(model, factor, MAX_STATES if format == "csv" else _LATEX_COLUMNS)
        columns = [f"{sheet.subject} = {column}" if sheet.subject else column for column in sheet.columns]
        blocks.append(Listing(sheet.title, [*sheet.labels, *columns], len(sheet.labels), sheet.rows()))
    return _written(blocks, format)


def marginals_text(model: Network, posterior: Posterior, format: TableFormat) -> str:
    """A row for each state of each variable. The heading of the numbers says if they are approximate."""
    heading = "probability"
    if not posterior.exact:
        heading = f"approximate probability ({'converged' if posterior.converged else 'not converged'})"
    rows = (((name, state), [p]) for name in model.names for state, p in posterior[name].items())
    return _written([Listing("Marginals", ["variable", "state", heading], 2, rows)], format)


def listing_text(listing: Listing, format: TableFormat) -> str:
    return _written([listing], format)


def _written(blocks: Sequence[Listing], format: TableFormat) -> str:
    if format not in TABLE_FORMATS.values():
        raise PgmError(f'There is no table format "{format}". The formats are csv and latex.')
    return _csv(blocks) if format == "csv" else _latex(blocks)


def _csv(blocks: Sequence[Listing]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # Excel reads UTF-8 only after this mark.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    for number, block in enumerate(blocks):
        if len(blocks) > 1:
            writer.writerows([[], [block.title]] if number else [[block.title]])
        writer.writerow(map(inert, block.header))
        writer.writerows([*map(inert, labels), *values] for labels, values in block.rows)
    return text.getvalue()


def _latex(blocks: Sequence[Listing]) -> str:
    tables = [_longtable(block) for block in blocks]
    # A table too wide for A4 widens the paper, where it would otherwise be cut off.
    paper = min(14_000, max([597, *(width + 114 for _, width in tables)]))
    packages = "\n".join(
        [r"\usepackage{booktabs,longtable}", rf"\usepackage[paperwidth={paper}pt,margin=2cm]{{geometry}}"]
    )
    return tex_document("[a4paper]{article}", packages, "\n\n".join(text for text, _ in tables) or r"\null")


def _longtable(block: Listing) -> tuple[str, int]:
    """Its source, and about how many points wide it is."""
    rows = [[*labels, *(short_number(x, _LATEX_DIGITS) for x in values)] for labels, values in block.rows]
    header, *body = (" & ".join(map(tex_text, row)) + r" \\" for row in (block.header, *rows))
    alignment = ("l" * block.label_count).ljust(len(block.header), "r")
    lines = [
        rf"\begin{{longtable}}{{{alignment}}}",
        rf"\multicolumn{{{len(alignment)}}}{{c}}{{\makebox[0pt]{{\textbf{{{tex_text(block.title)}}}}}}} \\",
        r"\toprule",
        header,
        r"\midrule\endhead",
        r"\bottomrule\endfoot",
        *body,
        r"\end{longtable}",
    ]
    width = sum(6 * max(map(len, column)) + 12 for column in zip(block.header, *rows, strict=True))
    return "\n".join(lines), max(width, 6 * len(block.title))
