"""Model files: one module a format, and one registry of them."""

from pgm_engine.formats.files import load, read, read_evidence, read_file, save, write
from pgm_engine.formats.limits import MAX_FILE_BYTES
from pgm_engine.formats.outcomes import Exported, Imported
from pgm_engine.formats.registry import FORMATS, Format, format_of

__all__ = [
    "FORMATS",
    "MAX_FILE_BYTES",
    "Exported",
    "Format",
    "Imported",
    "format_of",
    "load",
    "read",
    "read_evidence",
    "read_file",
    "save",
    "write",
]
