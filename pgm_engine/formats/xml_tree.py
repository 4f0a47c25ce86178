"""XML as a small tree that knows its lines. No entity is ever expanded or fetched."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from pgm_engine.errors import PgmError
from pgm_engine.formats.limits import MAX_ITEMS, Budget, check_nesting
from pgm_engine.formats.numerals import parse_numbers
from pgm_engine.formats.outcomes import LineError
from pgm_engine.model import Table

# XMLBIF 0.2 starts with "<?XML", and the declared encoding no longer applies to decoded text.
_DECLARATION = re.compile(r"\s*+<\?xml\b[^>]*+>", re.IGNORECASE)
_DOCTYPE = re.compile(r"<!DOCTYPE[^\[>]*+(?:\[[^\]]*+\]\s*+)?>?")
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#9;"}
)


@dataclass(slots=True)
class Element:
    """Tags and attribute names are in lower case."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    text: str = ""

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def one(self, tag: str) -> "Element":
        """The only child with this tag, or an empty element."""
        found = self.all(tag)
        if len(found) > 1:
            raise LineError(f"<{self.tag}> can have only one <{tag}>.", found[1].line)
        return found[0] if found else Element(tag, {}, self.line)

    def texts(self, *tags: str) -> list[str]:
        return [child.text.strip() for child in self.all(*tags)]

    def words(self, most: int) -> list[str]:
        words = self.text.split(maxsplit=most)
        if len(words) > most:
            raise LineError(f"<{self.tag}> has more than {most:,} entries, which is the limit.", self.line)
        return words

    def numbers(self) -> Table:
        return parse_numbers(self.text, self.line)


def parse(text: str, root: str) -> Element:
    Budget(4 * MAX_ITEMS, "XML tags and attributes").spend(text.count("<") + text.count("="))
    document = Element("", {}, 1)
    open_elements: list[tuple[Element, list[str]]] = [(document, [])]
    elements = Budget(MAX_ITEMS, "XML elements")
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        check_nesting(len(open_elements))
        elements.spend(1)
        lowered = {name.lower(): value for name, value in attributes.items()}
        element = Element(tag.rpartition(":")[2].lower(), lowered, parser.CurrentLineNumber)
        open_elements[-1][0].children.append(element)
        open_elements.append((element, []))

    def end(tag: str) -> None:
        element, pieces = open_elements.pop()
        element.text = "".join(pieces)

    def refuse_doctype(*declaration: object) -> None:
        raise LineError("The XML has a second DOCTYPE.", parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda piece: open_elements[-1][1].append(piece)
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(_without_prolog(text), True)
    except expat.ExpatError as error:
        raise LineError(
            f"The XML is damaged or cut off: {expat.ErrorString(error.code)}.", error.lineno
        ) from error
    if document.children[0].tag != root.lower():
        raise PgmError(f"This XML is not a model: its outermost element is not <{root}>.")
    return document.children[0]


def _without_prolog(text: str) -> str:
    for found in filter(None, [_DOCTYPE.search(text), _DECLARATION.match(text)]):
        if "<!ENTITY" in found[0]:
            line = text.count("\n", 0, text.index("<!ENTITY")) + 1
            raise LineError("The XML declares entities, which are never expanded. Write them out.", line)
        text = text[: found.start()] + "\n" * found[0].count("\n") + text[found.end() :]
    return text


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def tag(name: str, text: str) -> str:
    return f"<{name}>{escaped(text)}</{name}>"


def nested(opening: str, lines: list[str]) -> list[str]:
    """An element around `lines`. `opening` is its name, with any attributes."""
    return [f"<{opening}>", *(f"  {line}" for line in lines), f"</{opening.split()[0]}>"]


def document(lines: list[str]) -> str:
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])
