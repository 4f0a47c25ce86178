"""Colours by role. The hues follow Okabe and Ito's palette, and no role is told by its colour alone."""

from dataclasses import dataclass
from typing import Literal

Hue = Literal["blue", "orange", "green", "pink", "red", "sky", "yellow", "gray"]
ThemeName = Literal["light", "dark"]


@dataclass(frozen=True)
class Theme:
    background: str
    card: str
    border: str
    ink: str
    muted: str
    track: str
    edge: str
    bar: str
    observed: str
    blue: str
    orange: str
    green: str
    pink: str
    red: str
    sky: str
    yellow: str
    gray: str

    def hue(self, hue: Hue) -> str:
        return str(getattr(self, hue))

    def tint(self, color: str, strength: float) -> str:
        """`color` thinned with the card's, so that it can lie under text."""
        channels = zip(bytes.fromhex(color[1:]), bytes.fromhex(self.card[1:]), strict=True)
        return "#" + bytes(round(a * strength + b * (1 - strength)) for a, b in channels).hex()


THEMES: dict[ThemeName, Theme] = {
    "light": Theme(
        background="#f7f8fa",
        card="#ffffff",
        border="#c9ced8",
        ink="#1c2230",
        muted="#5b6475",
        track="#edf0f5",
        edge="#7d8799",
        bar="#5b7be8",
        observed="#263044",
        blue="#3b5bdb",
        orange="#a55500",
        green="#007355",
        pink="#b0458a",
        red="#c42e14",
        sky="#0b7fb3",
        yellow="#8f7a00",
        gray="#687184",
    ),
    "dark": Theme(
        background="#14171e",
        card="#20252f",
        border="#434b5c",
        ink="#e8ebf2",
        muted="#a3acbd",
        track="#2f3644",
        edge="#7f899c",
        bar="#7c98ff",
        observed="#dfe4ee",
        blue="#8ba3ff",
        orange="#f0a63c",
        green="#3cc9a0",
        pink="#e690c4",
        red="#ff7b63",
        sky="#63c1f2",
        yellow="#e3d44d",
        gray="#9aa3b5",
    ),
}
