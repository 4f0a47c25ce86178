"""Switches for the settings of the view, which the toolbar and the Structure page both offer."""

from typing import Literal

from pgm_engine.drawing.view import View
from webapp.commands.viewing import SetView
from webapp.widgets import Piece, toggle


def view_toggle(
    label: str, view: View, setting: str, on: str, off: str, look: str = "toggle", disabled: bool = False
) -> Piece:
    is_on = getattr(view, setting) == on
    return toggle(label, is_on, SetView(setting, off if is_on else on), look, disabled=disabled)


def edge_toggle(
    label: str,
    view: View,
    setting: Literal["moral_edges", "fill_edges"],
    look: str = "toggle",
    disabled: bool = False,
) -> Piece:
    """It cannot be turned off while another overlay needs these edges."""
    is_shown = getattr(view, f"shows_{setting}")
    is_needed = is_shown and not getattr(view, setting)
    return toggle(label, is_shown, SetView(setting, not is_shown), look, disabled=disabled or is_needed)
