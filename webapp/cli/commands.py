"""One function a command. Its docstring is the command's line in `--help`."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pgm_engine as pgm
from pgm_engine import formats
from pgm_engine.drawing.render import FIGURE_FORMATS
from pgm_engine.drawing.view import Results
from pgm_engine.drawing.wording import caveats
from pgm_engine.formats.files import format_to_write, replace_file
from pgm_engine.inference.warming import awaits_compiling, warm_up
from pgm_engine.tabular import TABLE_FORMATS
from webapp.cli import reports
from webapp.cli.findings import findings


def serve(file: Path | None, host: str, port: int | None, data_dir: Path | None, open_browser: bool) -> None:
    """Start the editor and print the URL to open."""
    from webapp import server

    server.serve(file, host, port, data_dir, open_browser)


def infer(
    file: Path, evidence: Sequence[str], evidence_file: Path | None, as_json: bool, output: Path | None
) -> None:
    """Print every marginal, given the evidence."""
    suffix = output.suffix.lower() if output else ""
    if output and suffix not in ((".json",) if as_json else (".json", *TABLE_FORMATS)):
        endings = ".json, since --json is given" if as_json else ".csv, .tex or .json"
        raise pgm.PgmError(f"{output.name}: The name must end in {endings}.")
    model = _opened(file)
    if output and output.exists() and output.samefile(file):
        raise pgm.PgmError(f"The marginals would overwrite the model in {file}. Choose another name.")
    observed = findings(model, evidence, evidence_file)
    _compile_aloud()
    posterior = pgm.Inference(model).posterior(observed)
    _tell(caveats(model, Results(posterior=posterior)) if as_json or output else ())
    if suffix in TABLE_FORMATS:
        text = pgm.marginals_text(model, posterior, TABLE_FORMATS[suffix])
    elif as_json or output:
        text = json.dumps(reports.marginals_data(posterior)) + "\n"
    else:
        text = reports.marginals_report(model, observed, posterior)
    if output:
        replace_file(output, text.encode())
    else:
        print(text, end="")


def inspect(file: Path, as_json: bool) -> None:
    """Print the moral graph, Markov blankets, maximal cliques and junction tree."""
    model = _opened(file)
    data = reports.structure_data(model)
    if not data["maximal_cliques_complete"]:
        _tell([f"The list of maximal cliques is cut after {len(data['maximal_cliques']):,}."])
    print(json.dumps(data) if as_json else reports.structure_report(model, data))


def convert(file: Path, out: Path) -> None:
    """Write a model in another format, or its tables as CSV or LaTeX."""
    model, suffix = _opened(file), out.suffix.lower()
    if suffix in TABLE_FORMATS:
        replace_file(out, pgm.tables_text(model, TABLE_FORMATS[suffix]).encode())
    elif suffix in FIGURE_FORMATS:
        _tell(pgm.render(model, out))
    else:
        _tell(pgm.save(model, out))


def render(file: Path, out: Path, evidence: Sequence[str], evidence_file: Path | None, **style: Any) -> None:
    """Draw a model as SVG, PNG, PDF or TikZ."""
    model = _opened(file)
    observed = findings(model, evidence, evidence_file)
    if style["nodes"] == "bars":
        _compile_aloud()
    _tell(pgm.render(model, out, evidence=observed, **style))


def fit(file: Path, data: Path, out: Path, **options: Any) -> None:
    """Fill a model's tables from a CSV, TSV or Excel file of cases."""
    from webapp.cli.fitting import fit_report, fitted

    if out.exists() and data.exists() and out.samefile(data):
        raise pgm.PgmError(f"The model would overwrite the data in {data}. Choose another name.")
    format_to_write(out.name)  # A wrong name is refused before a long fit.
    result, notices = fitted(_opened(file), data, **options)
    _tell([*notices, *pgm.save(result.model, out)])
    print(fit_report(result))


def _opened(file: Path) -> pgm.Network:
    imported = formats.read_file(file)
    _tell(imported.notices)
    return imported.model


def _compile_aloud() -> None:
    """A first run at a terminal would otherwise seem to hang."""
    if sys.stderr.isatty() and awaits_compiling():
        _tell(["Compiling the engine. That happens once, and takes about 15 seconds."])
        warm_up()


def _tell(notices: Iterable[str]) -> None:
    for notice in notices:
        print(f"Note: {notice}", file=sys.stderr)
