"""Files that are dropped on the editor. All that is slow happens here, so that no edit waits."""

from collections.abc import Mapping

from pgm_engine import BayesianNetwork, PgmError, formats
from pgm_engine.formats.registry import format_to_read
from pgm_engine.learning.reading import DATA_EXTENSIONS, read_bytes
from webapp.commands.data import TakeUpload
from webapp.commands.evidence import LoadEvidence
from webapp.commands.state import Notice
from webapp.desk import Desk
from webapp.document import document_of, laid_out
from webapp.model_data import CaseFile, Upload, started_from
from webapp.storage.library import Library
from webapp.workspace import Outcome

_TEXT_EXTENSIONS = (".txt", ".dat", ".data")


def open_dropped(desk: Desk, library: Library, files: Mapping[str, bytes], current: str) -> Outcome:
    """A file of cases goes to the model that came with it, or else to the current one."""
    others = {name: data for name, data in files.items() if not _holds_cases(name, data)}
    if len(others) == len(files):
        return _open_models(desk, library, files, current)
    name, *more = (name for name in files if name not in others)
    if more:
        raise PgmError("A model takes one file of data. Drop one at a time.")
    opened = _open_models(desk, library, others, current)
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


def _open_models(desk: Desk, library: Library, files: Mapping[str, bytes], current: str) -> Outcome:
    """Each model file becomes a new model. An evidence file goes with its model, or else the current one."""
    evidence_files = {
        name: data for name, data in files.items() if name.lower().endswith((".evid", ".evid.gz"))
    }
    if len(evidence_files) == len(files) == 1:
        ((name, data),) = evidence_files.items()
        return Outcome(
            command=LoadEvidence(formats.read_evidence(data, name, library.read(current)[0].model))
        )
    imports = {name: formats.read(data, name) for name, data in files.items() if name not in evidence_files}
    documents = {name: laid_out(imported.model) for name, imported in imports.items()}
    for name, data in evidence_files.items():
        owners = [
            known for known in documents if len(documents) == 1 or name.startswith(known.removesuffix(".gz"))
        ]
        if not owners:
            raise PgmError(f"{name} is named after none of the models that came with it. Open it on its own.")
        model = documents[owners[0]].model
        documents[owners[0]] = document_of(model, formats.read_evidence(data, name, model))
    ids = [desk.create(library, document) for document in documents.values()]
    notices = [f"{name}: {notice}" for name, imported in imports.items() for notice in imported.notices]
    if len(ids) > 1:
        notices.append(f"Opened {len(ids)} models. The others are under My models.")
    return Outcome(ids[-1] if ids else "", tuple(map(Notice, notices)))
