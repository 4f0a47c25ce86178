"""The formats. Each has a module with `read(text) -> Imported`, `write(model) -> Exported`, or both."""

import re
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from pgm_engine.errors import PgmError


@dataclass(frozen=True)
class Format:
    """The first of `extensions` is the default. `signature` finds a line that only this format has."""

    name: str
    title: str
    extensions: tuple[str, ...]
    signature: str = ""
    writable: bool = True
    directed_only: bool = False

    @property
    def readable(self) -> bool:
        return bool(self.signature)

    @property
    def module(self) -> ModuleType:
        return import_module(f"pgm_engine.formats.{self.name}")


FORMATS = (
    Format("native", "pgm-editor", (".pgm.json", ".json"), r'\A\s*+\{\s*+"'),
    Format("bif", "BIF", (".bif",), r"^[ \t]*+(network|variable)\b.{0,200}\s{0,9}\{", directed_only=True),
    Format("xmlbif", "XMLBIF", (".xmlbif", ".xml", ".bifxml", ".xbif"), r"<BIF\b", directed_only=True),
    Format("net", "Hugin NET", (".net", ".oobn", ".hugin"), r"^(net|class \w+)\s*+\{", directed_only=True),
    Format("xdsl", "GeNIe XDSL", (".xdsl",), r"<smile\b", directed_only=True),
    Format("dne", "Netica DNE", (".dne", ".dnet"), r"^bnet \w+\s*+\{", writable=False, directed_only=True),
    Format("dsc", "DSC", (".dsc",), r"^belief network|type ?: ?discrete", writable=False, directed_only=True),
    Format("uai", "UAI", (".uai",), r"^[ \t]*+(BAYES|MARKOV)\s++[\d#]"),
    Format("dagitty", "DAGitty", (".dagitty", ".dag"), r"^[ \t]*+(dag|graph|pdag|mag|pag)\s*+\{"),
    Format("dot", "Graphviz DOT", (".dot", ".gv")),
    Format("pgmpy", "Python for pgmpy", (".py", ".pgmpy.py")),
    Format("pyagrum", "Python for pyAgrum", (".pyagrum.py",)),
)

# What a browser adds to the name of a second download.
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.|$)")
_SIGNATURE_REACH = 20_000


def split_name(filename: str) -> tuple[str, Format | None]:
    """The stem, and the format with the longest extension that fits.

    >>> stem, format = split_name("Asia.PGM (1).json.gz")
    >>> stem, format.name
    ('Asia', 'native')
    """
    name = re.sub(r"(?i)\.gz$", "", _COPY_NUMBER.sub("", filename))
    fitting = {
        len(end): format for format in FORMATS for end in format.extensions if name.lower().endswith(end)
    }
    if not fitting:
        return name.rpartition(".")[0] or name, None
    return name[: -max(fitting)], fitting[max(fitting)]


def format_of(filename: str) -> Format | None:
    return split_name(filename)[1]


def format_named(name: str) -> Format:
    for format in FORMATS:
        if format.name == name:
            return format
    raise PgmError(f'There is no format "{name}". The formats are {", ".join(f.name for f in FORMATS)}.')


def format_to_read(filename: str, text: str) -> Format:
    """By extension, unless the text is plainly of another format: Weka saves XMLBIF as `.bif`."""
    claimed = format_of(filename)
    if claimed and not claimed.readable:
        raise PgmError(f"{claimed.title} can be written but not opened.")
    readable = [format for format in FORMATS if format.readable]
    for format in sorted(readable, key=lambda format: format is not claimed):
        if re.search(format.signature, text[:_SIGNATURE_REACH], re.MULTILINE | re.IGNORECASE):
            return format
    if claimed is None:
        extensions = ", ".join(format.extensions[0] for format in readable)
        raise PgmError(f"This is not a model file of a known format: {extensions}.")
    return claimed
