"""A discrete variable with named states."""

import math
import re
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pgm_engine.errors import PgmError

Point = tuple[float, float]

MAX_NAME_LENGTH = 1_000
MAX_STATES = 10_000
MAX_COORDINATE = 1e9

# What XML, and so SVG and half of the model formats, cannot hold even when escaped.
_UNWRITABLE = r"\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_BAD_IN_TEXT = re.compile(f"[{_UNWRITABLE}]")
_BAD_IN_NAME = re.compile(rf"[\t\n\r{_UNWRITABLE}]")
_COLOR = re.compile(r"#[0-9a-fA-F]{6}")


def new_key() -> str:
    return secrets.token_hex(6)


def check_name(name: object, what: str) -> None:
    if not isinstance(name, str):
        raise PgmError(f"{what} must be text, not {name!r}.")
    if not name.strip():
        raise PgmError(f"{what} cannot be empty.")
    if len(name) > MAX_NAME_LENGTH:
        raise PgmError(f"{what} has {len(name):,} characters; the limit is {MAX_NAME_LENGTH:,}.")
    if _BAD_IN_NAME.search(name):
        raise PgmError(f"{what} cannot hold a line break or another control character: {name!r}.")


def check_text(text: str, what: str) -> None:
    if found := _BAD_IN_TEXT.search(text):
        raise PgmError(f"{what} cannot hold the control character {found.group()!r}.")


def checked_point(point: Sequence[float], what: str) -> Point:
    if len(point) != 2 or not all(math.isfinite(c) and abs(c) <= MAX_COORDINATE for c in point):
        raise PgmError(f"{what} must be two numbers of at most {MAX_COORDINATE:g}, not {point!r}.")
    return float(point[0]), float(point[1])


def first_repeat(names: Sequence[str]) -> str | None:
    if len(set(names)) == len(names):
        return None
    return next(name for name, count in Counter(names).items() if count > 1)


@dataclass(frozen=True)
class Variable:
    """`name` identifies it in queries and files; `label`, if any, is what pictures show.

    `position` is its centre on the canvas, with y growing downward. `key` stays the same through
    renames, so that an editor can follow it; it is no part of the variable's value.
    """

    name: str
    states: Sequence[str]
    label: str = ""
    description: str = ""
    position: Point | None = None
    color: str = ""
    key: str = field(default_factory=new_key, compare=False, repr=False)

    def __post_init__(self) -> None:
        check_name(self.name, "A variable's name")
        if isinstance(self.states, str):
            raise PgmError(f'The states of "{self.name}" must be a list of names, not one text.')
        object.__setattr__(self, "states", tuple(self.states))
        self._check_states()
        check_text(self.label + self.description, f'The label or description of "{self.name}"')
        if self.position is not None:
            position = checked_point(self.position, f'The position of "{self.name}"')
            object.__setattr__(self, "position", position)
        if self.color and not _COLOR.fullmatch(self.color):
            raise PgmError(f'The colour of "{self.name}" must look like #3366cc, not {self.color!r}.')

    def _check_states(self) -> None:
        if not 1 <= len(self.states) <= MAX_STATES:
            count = len(self.states)
            raise PgmError(f'"{self.name}" has {count:,} states; it needs from 1 to {MAX_STATES:,}.')
        what = f'A state of "{self.name}"'
        for state in self.states:
            check_name(state, what)
        if repeated := first_repeat(self.states):
            raise PgmError(f'"{self.name}" cannot have two states named "{repeated}".')

    @property
    def title(self) -> str:
        return self.label or self.name

    def index(self, state: str) -> int:
        if state not in self.states:
            known = ", ".join(self.states[:12]) + (", …" if len(self.states) > 12 else "")
            shown = f'"{state}"' if isinstance(state, str) else f"{state!r} (states are text)"
            raise PgmError(f'"{self.name}" has no state {shown}. Its states are {known}.')
        return self.states.index(state)
