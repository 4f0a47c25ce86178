"""Files of cases that are dropped on the editor. All that is slow happens here, so that no edit waits."""

from collections.abc import Mapping

from pgm_engine import BayesianNetwork, PgmError
from pgm_engine.formats.registry import format_to_read
from pgm_engine.learning.reading import DATA_EXTENSIONS, read_bytes
from webapp.commands.data import TakeUpload
from webapp.desk import Desk
from webapp.model_data import CaseFile, Upload, started_from
from webapp.storage.library import Library
from webapp.workspace import Outcome, open_files

_TEXT_EXTENSIONS = (".txt", ".dat", ".data")


def open_dropped(desk: Desk, library: Library, files: Mapping[str, bytes], current: str) -> Outcome:
    """A file of cases goes to the model that came with it, or else to the current one."""
    others = {name: data for name, data in files.items() if not _holds_cases(name, data)}
    if len(others) == len(files):
        return open_files(library, files, current)
    name, *more = (name for name in files if name not in others)
    if more:
        raise PgmError("A model takes one file of data. Drop one at a time.")
    opened = open_files(library, others, current)
    target = desk.open(library, opened.open or current)
    model = target.history.present.document.model
    data = read_bytes(files[name], name, model)
    start = None if model.variables else started_from(data, isinstance(model, BayesianNetwork))
    target.upload = Upload(CaseFile.of(data), start)
    return Outcome(opened.open, opened.notices, TakeUpload())


def _holds_cases(filename: str, data: bytes) -> bool:
    name = filename.lower().removesuffix(".gz")
    if not name.endswith(_TEXT_EXTENSIONS):
        return name.endswith(DATA_EXTENSIONS)
    try:
        format_to_read(name, data[:10_000].decode(errors="ignore"))
    except PgmError:
        return True
    return False
