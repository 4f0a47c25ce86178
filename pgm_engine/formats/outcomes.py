"""What reading and writing give back: a result with its notices, or an error with its line."""

from collections.abc import Sequence
from dataclasses import dataclass

from pgm_engine.errors import PgmError
from pgm_engine.model import Network
from pgm_engine.words import listed


@dataclass(frozen=True)
class Imported:
    """`notices` are sentences on whatever the import changed or left out."""

    model: Network
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Exported:
    """`notices` are sentences on whatever the format could not keep."""

    text: str
    notices: tuple[str, ...] = ()


class LineError(PgmError):
    """A fault on a known line of a file."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class AtLine:
    """Gives `line` to any error inside the `with` block that has none yet."""

    def __init__(self, line: int) -> None:
        self.line = line

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, PgmError) and not isinstance(error, LineError):
            raise LineError(str(error), self.line) from error


def quoted(text: str) -> str:
    """A piece of a file, short and printable enough for a message."""
    shown = "".join(c if c.isprintable() else " " for c in text[:60])
    return f'"{shown}…"' if len(text) > 60 else f'"{shown}"'


def named(names: Sequence[str]) -> str:
    return listed([quoted(name) for name in names], last=" and ")
