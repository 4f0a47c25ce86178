"""The tokenizer that the brace languages share: BIF, DSC, NET, DNE and DAGitty."""

import re
from dataclasses import dataclass
from functools import cached_property

from pgm_engine.formats.limits import MAX_ITEMS, Budget
from pgm_engine.formats.outcomes import LineError, quoted

ESCAPED_STRING = r'"(?:[^"\\]++|\\[\s\S])*+(?:"|\\?\Z)'
SLASH_COMMENT = r"//[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)"
_SPACE = re.compile(r"\s*+")


@dataclass(frozen=True)
class Syntax:
    """Patterns for a language's strings and comments. `comment_starts` has each comment's first character."""

    string: str
    comment: str
    comment_starts: str

    @cached_property
    def up_to_comment(self) -> re.Pattern[str]:
        code = rf'[^"{self.comment_starts}]++|{self.string}|(?!{self.comment}).'
        return re.compile(rf"((?:{code})*+)((?:{self.comment})?)")


class Scanner:
    """A place in a text without its comments. It always stands past any white space.

    A reader asks for whole phrases by pattern, so that a table costs one step and not one a number.
    """

    def __init__(self, text: str, syntax: Syntax) -> None:
        self.items = Budget(MAX_ITEMS, "statements, rows, names and comments")
        commented = any(start in text for start in syntax.comment_starts)
        self.text = syntax.up_to_comment.sub(self._without_comment, text) if commented else text
        self.position = self._counted_to = 0
        self._line = 1
        self._move_to(0)

    def _without_comment(self, found: re.Match[str]) -> str:
        self.items.spend(1)
        return found[1] + ("\n" * found[2].count("\n") or " ")

    def _move_to(self, position: int) -> None:
        self.items.spend(1)
        self.position = space.end() if (space := _SPACE.match(self.text, position)) else position

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted_to, self.position)
        self._counted_to = self.position
        return self._line

    @property
    def at_end(self) -> bool:
        return self.position >= len(self.text)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self._move_to(found.end())
        return found

    def take_up_to(self, symbol: str, unless: str) -> str:
        """The text before `symbol`, much faster than by pattern. Nothing if it holds any of `unless`."""
        text = self.text[self.position : max(self.text.find(symbol, self.position), 0)]
        if any(map(text.__contains__, unless)):
            return ""
        self.position += len(text)
        return text

    def skip(self, symbol: str) -> bool:
        found = self.text.startswith(symbol, self.position)
        if found:
            self._move_to(self.position + len(symbol))
        return found

    def expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        found = self.take(pattern)
        if found is None:
            raise self.unexpected(what)
        return found

    def expect_symbol(self, symbol: str) -> None:
        if not self.skip(symbol):
            raise self.unexpected(f'"{symbol}"')

    def unexpected(self, what: str) -> LineError:
        if self.at_end:
            last_line = self.text.rstrip().count("\n") + 1
            return LineError(f"The file ends where {what} should follow. Is it cut off?", last_line)
        rest = self.text[self.position : self.position + 80].partition("\n")[0]
        return LineError(f"Expected {what}, but found {quoted(rest)}.", self.line)


def unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word


def unescaped(word: str) -> str:
    r"""A word or a string as plain text. A backslash at the end of a line joins it to the next.

    >>> print(unescaped(r'"a \"b\"\nc:\\d"'))
    a "b"
    c:\d
    """
    # No text holds a NUL, so it can stand in for an escaped backslash.
    text = re.sub(r"\\\n[ \t]*+", "", unquoted(word).replace("\\\\", "\0"))
    for escape, character in (('\\"', '"'), ("\\n", "\n"), ("\\t", "\t"), ("\\r", "\r"), ("\0", "\\")):
        text = text.replace(escape, character)
    return text


def escaped(text: str) -> str:
    """The string that `unescaped` reads as `text`."""
    return (
        '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'
    )
