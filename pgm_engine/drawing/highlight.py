"""Pointing at parts of a model, in whichever view is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pgm_engine.drawing.scene import Box, LegendEntry, Marks, Node, Text
from pgm_engine.drawing.text import baseline, text_width
from pgm_engine.drawing.theme import Hue, Theme
from pgm_engine.graph.blanket import Blanket, markov_blanket
from pgm_engine.model import Network

TAG_SIZE, TAG_HEIGHT = 10, 15
_RING_GAP = 2.5


@dataclass(frozen=True)
class Accent:
    """A ring round a node, with a word on it. `strength`, from 0 to 1, sets the ring's width and shade."""

    hue: Hue
    tag: str = ""
    strength: float | None = None


@dataclass(frozen=True)
class Highlight:
    """Variables go by name. An edge is coloured whichever way it points; an added one is drawn dashed.

    In the junction tree, the cliques that hold all of `subject` light up.
    """

    nodes: Mapping[str, Accent] = field(default_factory=dict)
    edges: Mapping[tuple[str, str], Hue] = field(default_factory=dict)
    added_edges: Mapping[tuple[str, str], Hue] = field(default_factory=dict)
    subject: tuple[str, ...] = ()
    dims_rest: bool = False
    legend: Mapping[str, Hue] = field(default_factory=dict)


@dataclass(frozen=True)
class Role:
    word: str
    plural: str
    hue: Hue


def blanket_roles(blanket: Blanket) -> list[tuple[Role, tuple[str, ...]]]:
    """The roles that have members, with those members."""
    roles = [
        (Role("parent", "Parents", "green"), blanket.parents),
        (Role("child", "Children", "orange"), blanket.children),
        (Role("co-parent", "Co-parents", "pink"), blanket.co_parents),
        (Role("neighbour", "Neighbours", "green"), blanket.neighbours),
    ]
    return [(role, members) for role, members in roles if members]


def blanket_highlight(model: Network, name: str) -> Highlight:
    roles = blanket_roles(markov_blanket(model, name))
    accents = {member: Accent(role.hue, role.word) for role, members in roles for member in members}
    return Highlight(
        nodes={name: Accent("blue"), **accents},
        edges={(name, member): accent.hue for member, accent in accents.items()},
        subject=(name,),
        dims_rest=True,
        legend={f"{role.plural} in the Markov blanket": role.hue for role, _ in roles},
    )


def cycle_highlight(cycle: Sequence[str], refused: tuple[str, str]) -> Highlight:
    return Highlight(
        nodes=dict.fromkeys(cycle, Accent("red")),
        edges=dict.fromkeys(pairwise([*cycle, cycle[0]]), "red"),
        added_edges={refused: "red"},
        dims_rest=True,
        legend={"The cycle that this arc would close": "red"},
    )


def group_highlight(names: Sequence[str], accent: Accent, legend: str, dims_rest: bool = True) -> Highlight:
    return Highlight(
        dict.fromkeys(names, accent), subject=tuple(names), dims_rest=dims_rest, legend={legend: accent.hue}
    )


def accent_marks(node: Node, accent: Accent, theme: Theme) -> Marks:
    color = theme.hue(accent.hue)
    width = (
        2 if accent.strength is None else 2 + 3.5 * accent.strength
    )  # Any wider would hide the arrowheads.
    shade = color if accent.strength is None else theme.tint(color, 0.25 + 0.75 * accent.strength)
    out = _RING_GAP + width / 2 - 1
    x, y = -node.width / 2 - out, -node.height / 2 - out
    ring = Box(x, y, -2 * x, -2 * y, node.radius + out, stroke=shade, stroke_width=width)
    return (ring, *tag_marks(node, accent.tag, color, theme.card)) if accent.tag else (ring,)


def tag_marks(node: Node, text: str, fill: str, ink: str, right: bool = False) -> Marks:
    """A small label on a node's lower edge, where few arrowheads are: at a corner, or else centred."""
    width = round(text_width(text, TAG_SIZE, bold=True)) + 12
    is_small = node.kind == "factor"
    is_centred = is_small or node.radius * 2 >= node.height
    x = -width / 2 if is_centred else node.width / 2 - width - 4 if right else -node.width / 2 + 4
    y = node.height / 2 + (_RING_GAP if is_small else -4)
    return (
        Box(x, y, width, TAG_HEIGHT, 4, fill),
        Text(x + width / 2, baseline(y + TAG_HEIGHT / 2, TAG_SIZE), (text,), TAG_SIZE, ink, "center", True),
    )


def highlight_legend(highlight: Highlight, theme: Theme) -> list[LegendEntry]:
    return [
        LegendEntry(text, (Box(-11, -6, 22, 12, 4, theme.card, theme.hue(hue), 2),))
        for text, hue in highlight.legend.items()
    ]
