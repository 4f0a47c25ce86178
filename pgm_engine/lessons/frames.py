"""What the lessons' pictures share: compact nodes, and no results but the findings."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from pgm_engine.drawing.compose import compose
from pgm_engine.drawing.highlight import Accent, Highlight, accent_marks
from pgm_engine.drawing.scene import LegendEntry, Line, Scene
from pgm_engine.drawing.theme import THEMES, Hue, ThemeName
from pgm_engine.drawing.view import Results, View, ViewKind
from pgm_engine.model import Network


@dataclass(frozen=True)
class Words:
    """What one step of a lesson says."""

    title: str
    text: str


def graph_scene(
    model: Network, kind: ViewKind, theme: ThemeName, highlight: Highlight, results: Results | None = None
) -> Scene:
    return compose(model, View(kind, "circles", theme=theme), results or Results(), highlight)


def accented(scene: Scene, accents: Mapping[str, Accent], theme: ThemeName) -> Scene:
    """Accents on any kind of node, by its key."""
    marks = {key: accent_marks(scene.nodes[key], accent, THEMES[theme]) for key, accent in accents.items()}
    return replace(scene, accents=scene.accents | marks)


def line_legend(text: str, hue: Hue, theme: ThemeName, dashed: bool = False) -> LegendEntry:
    return LegendEntry(text, (Line((-12, 0), (12, 0), THEMES[theme].hue(hue), 2.25, dashed),))


def captioned(scene: Scene, *lines: str) -> Scene:
    """An exported figure says what it shows."""
    return replace(scene, caption=lines)
