"""The options and the report of `pgm-editor fit`."""

from collections.abc import Sequence
from pathlib import Path

import pgm_engine as pgm
from pgm_engine.drawing.wording import factor_title
from pgm_engine.learning.dataset import quoted
from pgm_engine.learning.fitting import THIN_CASES
from pgm_engine.words import counted, listed

_ADVICE = "Correct the file, or say what is meant with --value VAR VALUE STATE or --missing VALUE."


def fitted(
    model: pgm.Network,
    data: Path,
    pseudo_count: float,
    seed: int,
    column: Sequence[Sequence[str]],
    value: Sequence[Sequence[str]],
    missing: Sequence[str],
    lock: Sequence[str],
    unlock: Sequence[str],
) -> tuple[pgm.Fit, list[str]]:
    """The fit, and all that the user should know about how the file was used."""
    values: dict[str, dict[str, str]] = {}
    for name, text, state in value:
        values.setdefault(name, {})[text] = state
    matching = pgm.match_data(
        model, data, {heading: name or None for heading, name in column}, values, missing
    )
    matching.check(_ADVICE)
    locked, unlocked = (
        [table for text in texts for table in _tables(model, text)] for texts in (lock, unlock)
    )
    result = pgm.fit(model, matching, pseudo_count, locked=locked, unlocked=unlocked, seed=seed)
    unused = [heading for heading, name in matching.columns.items() if name is None]
    about_columns = [f"Columns that are not used: {quoted(unused)}."] if unused else []
    return result, [*matching.data.notices, *about_columns, *result.notices]


def _tables(model: pgm.Network, text: str) -> list[pgm.Factor]:
    if isinstance(model, pgm.BayesianNetwork):
        return [model.table(text)]
    names = {text} if text in model.indices else {model.variable(n.strip()).name for n in text.split(",")}
    if tables := [factor for factor in model.factors if set(factor.scope) == names]:
        return tables
    raise pgm.PgmError(f'No factor covers exactly "{text}".')


def fit_report(result: pgm.Fit) -> str:
    model = result.model
    tables = [model.factors[index] for index in result.fitted]
    steps = f" in {counted(len(result.history), 'step')}" if result.method != "counting" else ""
    lines = [
        f"Fitted {counted(len(tables), 'table')} to {counted(result.rows, 'row')} by {result.method}{steps}.",
        f"Log-likelihood  {result.log_likelihood:.3f}",
        f"BIC             {result.bic:.3f} ({counted(result.parameters, 'free parameter')})",
    ]
    if thin := [factor_title(model, table) for table in tables if result.thin(table).any()]:
        lines.append(f"Fewer than {THIN_CASES} cases stand behind parts of {listed(thin)}.")
    return "\n".join(lines)
