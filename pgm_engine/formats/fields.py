"""The `key = value;` statements of NET, DNE and DSC. A value stays as text until a reader asks for it."""

import re
from dataclasses import dataclass, field
from itertools import islice

from pgm_engine.formats.limits import Budget
from pgm_engine.formats.numerals import parse_numbers
from pgm_engine.formats.outcomes import LineError, quoted
from pgm_engine.formats.scanner import ESCAPED_STRING, unescaped
from pgm_engine.model import Table

# A value holds no equals sign, so a missing semicolon cannot swallow the next statement.
VALUE = rf'(?:[^;"{{}}=]++|{ESCAPED_STRING})*+'
_WORD = re.compile(rf'{ESCAPED_STRING}|[^\s,(){{}}"]++')
_ONLY_ONCE = ("states", "parents", "data", "probs", "functable", "levels", "type")


@dataclass
class Fields:
    """The statements of the block that starts on `line`: by key in lower case, the value and its line."""

    line: int
    items: Budget
    values: dict[str, tuple[str, int]] = field(default_factory=dict)

    def add(self, statement: re.Match[str], line: int) -> None:
        key, value = statement["key"].lower(), statement["value"]
        if key in self.values and key in _ONLY_ONCE:
            raise LineError(f"{quoted(key)} is given twice.", line)
        self.values[key] = (
            value,
            line + statement.string.count("\n", statement.start(), statement.start("value")),
        )

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def raw(self, key: str) -> str:
        return self.values[key][0].strip() if key in self.values else ""

    def text(self, key: str) -> str:
        return unescaped(self.raw(key))

    def words(self, key: str) -> list[str]:
        """The names or strings of a list, whatever its brackets."""
        found = [word[0] for word in islice(_WORD.finditer(self.raw(key)), self.items.limit + 1)]
        self.items.spend(len(found))
        return [unescaped(word) if word.startswith('"') else word for word in found]

    def numbers(self, key: str, zeros: tuple[str, ...] = ()) -> Table:
        """The numbers of a list, whatever its brackets. Each word in `zeros` counts as 0."""
        text, line = self.values.get(key, ("", 0))
        for word in zeros:
            text = text.replace(word, " 0 ")
        return parse_numbers(text, line, "(),")
