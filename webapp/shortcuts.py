"""The canvas's actions. The keys, the context menu and the shortcut sheet all come from this one list."""

from typing import Any

from msgspec import Struct

from webapp.commands.arranging import AutoLayout, Nudge
from webapp.commands.clipboard import Copy, Duplicate
from webapp.commands.connections import AddFactor, ConnectSelected, Delete, Reverse
from webapp.commands.evidence import EditFinding, ObserveSelected, Retract
from webapp.commands.tables import Define
from webapp.commands.undo import Redo, Undo
from webapp.commands.viewing import Select, SelectAll, SelectNext, ShowDialog

_STEP = 10
_DIRECTIONS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}


class Shortcut(Struct, frozen=True):
    """Each key does a command, or a gesture by its name. "Ctrl" is also Command on a Mac.

    `menus` names what a right click must be on to offer it, and `only` the kind of model it needs.
    """

    label: str
    keys: dict[str, Any]
    shown_keys: str = ""
    menus: str = ""
    only: str = ""

    @property
    def hint(self) -> str:
        return self.shown_keys or next(iter(self.keys))


_NUDGES = {
    f"{shift}{key}": Nudge((x * step, y * step))
    for key, (x, y) in _DIRECTIONS.items()
    for shift, step in (("", _STEP), ("Shift+", 5 * _STEP))
}

SHORTCUTS = {
    "Draw": (
        Shortcut("Add a node", {"N": "addNode"}, menus="canvas"),
        Shortcut("Add a note", {"Shift+N": "addNote"}, menus="canvas"),
        Shortcut("Rename", {"F2": "rename", "Enter": "rename"}, menus="variable note"),
        Shortcut("Add parents or neighbours by name", {"P": "connectByName"}, menus="variable"),
        Shortcut("Make it noisy-OR", {"O": Define("noisy-max")}, menus="variable several", only="directed"),
        Shortcut("Edit the table", {"T": "editTable"}, menus="variable factor edge"),
        Shortcut("Connect the selected nodes", {"C": ConnectSelected()}, menus="several"),
        Shortcut("Add a factor", {"Shift+F": AddFactor()}, menus="variable edge several", only="undirected"),
        Shortcut("Reverse the arc", {"R": Reverse()}, menus="edge", only="directed"),
        Shortcut("Move (further with Shift)", _NUDGES, "Arrows"),
        Shortcut("Automatic layout", {"L": AutoLayout()}, menus="canvas"),
    ),
    "Edit": (
        Shortcut("Undo", {"Ctrl+Z": Undo()}),
        Shortcut("Redo", {"Ctrl+Shift+Z": Redo(), "Ctrl+Y": Redo()}),
        Shortcut("Cut", {"Ctrl+X": Copy(cut=True)}, menus="variable note several"),
        Shortcut("Copy", {"Ctrl+C": Copy()}, menus="variable note several"),
        Shortcut("Paste", {"Ctrl+V": "paste"}, menus="canvas"),
        Shortcut("Duplicate", {"Ctrl+D": Duplicate()}, menus="variable note several"),
        Shortcut(
            "Delete", {"Delete": Delete(), "Backspace": Delete()}, menus="variable note edge factor several"
        ),
        Shortcut("Observe a state, or retract it", {str(n): ObserveSelected(n) for n in range(1, 10)}, "1–9"),
        Shortcut("Enter other evidence, or intervene", {"E": EditFinding()}, menus="variable"),
        Shortcut("Retract all evidence", {"0": Retract()}, menus="canvas"),
    ),
    "Select and look": (
        Shortcut("Next or previous node", {"]": SelectNext(1), "[": SelectNext(-1)}, "] ["),
        Shortcut("Add it to the selection", {"}": SelectNext(1, True), "{": SelectNext(-1, True)}, "} {"),
        Shortcut("Select all", {"Ctrl+A": SelectAll()}, menus="canvas"),
        Shortcut("Select nothing", {"Escape": Select()}, "Esc"),
        Shortcut("Find a node (Shift+Enter adds it)", {"/": "find", "Ctrl+F": "find"}),
        Shortcut("Zoom to fit", {"F": "fit"}, menus="canvas"),
        Shortcut("Zoom in or out", {"+": "zoomIn", "=": "zoomIn", "-": "zoomOut"}, "+ −"),
        Shortcut("Open a file", {"Ctrl+O": "openFile"}),
        Shortcut("Export", {"Ctrl+S": ShowDialog("export")}),
        Shortcut("These shortcuts", {"?": ShowDialog("shortcuts")}),
    ),
}

TABLE_KEYS = {
    "Type a number": "0.25  0,25  25%  1/4",
    "What the row lacks to 1": "=",
    "Next cell, or next row": "Tab  Enter",
    "Select a range": "Shift+Arrows",
    "Copy and paste, also with Excel": "Ctrl+C  Ctrl+V",
    "Fill the range down, or right": "Ctrl+D  Ctrl+R",
    "Fill it with what is typed": "Ctrl+Enter",
    "Set it to 0": "Delete",
    "Back to the canvas": "Esc",
}


def all_shortcuts() -> list[Shortcut]:
    return [shortcut for group in SHORTCUTS.values() for shortcut in group]
