"""Models to and from files and bytes, in any format."""

import gzip
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pgm_engine.errors import PgmError
from pgm_engine.formats.limits import MAX_FACTORS, MAX_FILE_BYTES, MAX_ITEMS, MAX_STATES_IN_ALL
from pgm_engine.formats.outcomes import Exported, Imported, LineError
from pgm_engine.formats.registry import FORMATS, format_named, format_of, format_to_read, split_name
from pgm_engine.model import BayesianNetwork, Network

_NO_NAME = ("", "unknown", "unnamed")


def load(path: str | os.PathLike[str]) -> Network:
    """The model in a file of any readable format. `formats.read_file` also tells what the import changed."""
    return read_file(path).model


def save(model: Network, path: str | os.PathLike[str]) -> tuple[str, ...]:
    """Write the format that the extension names, gzipped after `.gz`. Returns what it could not keep."""
    target = Path(path)
    format_name = format_to_write(target.name)
    with naming(target.name):
        exported = write(model, format_name)
    data = exported.text.encode()
    replace_file(target, gzip.compress(data, 6, mtime=0) if target.suffix.lower() == ".gz" else data)
    return exported.notices


def format_to_write(filename: str) -> str:
    if (format := format_of(filename)) is None:
        extensions = ", ".join(format.extensions[0] for format in FORMATS if format.writable)
        raise PgmError(f"{filename}: The name must end in the extension of a format: {extensions}.")
    return format.name


def read_file(path: str | os.PathLike[str]) -> Imported:
    return read(file_bytes(path, MAX_FILE_BYTES), Path(path).name)


def file_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    """At most one byte more than the limit, which is enough to refuse the file."""
    try:
        with Path(path).open("rb") as file:
            return file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise PgmError(f"Cannot open {path}: {_reason(error)}.") from error


def read(data: bytes, filename: str) -> Imported:
    from pgm_engine.formats.text import text_of

    with naming(filename):
        text = text_of(data)
        format = format_to_read(filename, text)
        imported: Imported = format.module.read(text)
    name = imported.model.name
    if name and (format.name == "native" or name.lower() not in _NO_NAME):
        return imported
    stem = "".join(filter(str.isprintable, split_name(filename)[0]))
    return replace(imported, model=replace(imported.model, name=stem))


def read_evidence(data: bytes, filename: str, model: Network) -> dict[str, str]:
    """The findings in a UAI evidence file, as the state of each observed variable."""
    from pgm_engine.formats import uai
    from pgm_engine.formats.text import text_of

    with naming(filename):
        return uai.read_evidence(text_of(data), model)


def write(model: Network, format_name: str) -> Exported:
    format = format_named(format_name)
    if not format.writable:
        raise PgmError(f"{format.title} can be opened but not written.")
    if format.directed_only and not isinstance(model, BayesianNetwork):
        raise PgmError(
            f"{format.title} holds only Bayesian networks, and this is a Markov network. "
            "Save it as .pgm.json or .uai."
        )
    exported: Exported = format.module.write(model)
    if format.readable and _is_near_limits(model, exported.text, format.name):
        notice = "The file is so large that it may pass the limits on what pgm-editor opens."
        return replace(exported, notices=(*exported.notices, notice))
    return exported


def _is_near_limits(model: Network, text: str, format_name: str) -> bool:
    states = sum(len(variable.states) for variable in model.variables)
    many_items = format_name != "native" and text.count("\n") + states > MAX_ITEMS // 2
    many_parts = states > MAX_STATES_IN_ALL or len(model.factors) > MAX_FACTORS
    return len(text.encode()) > MAX_FILE_BYTES or many_items or many_parts


def replace_file(path: Path, data: bytes) -> None:
    """Afterwards the file holds all of `data` or, on an error, what it held before."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("The file is read-only")
        partial = target.parent / f".{secrets.token_hex(8)}.part"
        try:
            with partial.open("xb") as file:
                if target.is_file():
                    shutil.copymode(target, partial)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise PgmError(f"Cannot write {path}: {_reason(error)}.") from error


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


@contextmanager
def naming(filename: str) -> Iterator[None]:
    try:
        yield
    except LineError as error:
        raise PgmError(f"{filename}, line {error.line}: {error}") from error
    except PgmError as error:
        raise PgmError(f"{filename}: {error}") from error
