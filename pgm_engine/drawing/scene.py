"""What a picture consists of. Python decides geometry, text and colours; painters only draw these records.

Lengths are CSS pixels at zoom 1, y grows downward, and colours are "#rrggbb", or "" for none.
The records that come by the thousand hold no cycles, so the garbage collector is spared them.
"""

from typing import Literal

from msgspec import Struct

DIMMED_OPACITY = 0.3
ARROW_LENGTH = 10
ARROW_WIDTH = 8
DASH = (6, 4)


class Box(Struct, frozen=True, gc=False, tag="box"):
    """A rounded rectangle with its top left corner at (x, y). A radius of half its side makes a circle."""

    x: float
    y: float
    width: float
    height: float
    radius: float = 0
    fill: str = ""
    stroke: str = ""
    stroke_width: float = 1
    dashed: bool = False


class Text(Struct, frozen=True, gc=False, tag="text"):
    """Lines of text, `step` apart. The first has its baseline at y, and each is aligned on x.

    On a screen zoomed far out, it may grow up to `largest_size` to stay legible.
    """

    x: float
    y: float
    lines: tuple[str, ...]
    size: float
    color: str
    align: Literal["left", "center", "right"] = "left"
    bold: bool = False
    step: float = 0
    largest_size: float = 0


class Bars(Struct, frozen=True, gc=False, tag="bars"):
    """Square-cornered bars, `step` apart, that grow rightward from (x, y) to their fraction of `width`."""

    x: float
    y: float
    width: float
    height: float
    step: float
    fractions: tuple[float, ...]
    fill: str


class Line(Struct, frozen=True, gc=False, tag="line"):
    """A stroke with round caps, curved if it has a quadratic `control` point. An arrow's tip is at `end`."""

    start: tuple[float, float]
    end: tuple[float, float]
    color: str
    width: float = 1.5
    dashed: bool = False
    arrow: bool = False
    control: tuple[float, float] | None = None


Mark = Box | Text | Bars | Line
Marks = tuple[Mark, ...]


class StateRows(Struct, frozen=True, gc=False):
    """Where a click means a state: one row for each, `step` high, from the top left corner (x, y)."""

    x: float
    y: float
    width: float
    step: float
    states: tuple[str, ...]


class Node(Struct, frozen=True, gc=False):
    """Marks placed relative to the centre (x, y). Links stop at its outline, a rounded rectangle."""

    kind: Literal["variable", "factor", "clique", "separator", "note"]
    name: str
    x: float
    y: float
    width: float
    height: float
    radius: float
    marks: Marks
    rows: tuple[StateRows, ...] = ()
    tooltip: str = ""


class Link(Struct, frozen=True, gc=False):
    """A line between two nodes' outlines.

    With a `bend`, its control point lies that far from the midpoint of the two centres, along the unit
    normal (-dy, dx), and each end is where the line from the centre to the control point leaves the outline.
    """

    source: str
    target: str
    color: str
    width: float = 1.5
    dashed: bool = False
    arrow: bool = False
    bend: float = 0
    selectable: bool = False


class Region(Struct, frozen=True):
    """An opaque ground under some nodes, each grown by `padding`, and links, each `2 * padding` wide.

    It is drawn twice: 1 wider in `outline`, and then in `fill`.
    """

    nodes: tuple[str, ...]
    links: tuple[str, ...]
    padding: float
    fill: str
    outline: str


class LegendEntry(Struct, frozen=True):
    """`sample` is drawn about the origin, within 28 by 16."""

    text: str
    sample: Marks


class Scene(Struct, frozen=True):
    """Drawn in this order: regions, links, and each node's marks, readout and accent.

    Readouts (bars and numbers) and accents (highlights) go by node key and are relative to that node.
    They stand apart from the node because they change far more often.
    If there is a `focus`, every node and link outside it has its colours mixed into `background`, as if it
    had DIMMED_OPACITY.
    `caption` says what the numbers are: the evidence, its weight, and whether they are approximate.
    On screen, a dot runs once along the links between the nodes of a new `flow`.
    """

    nodes: dict[str, Node]
    links: dict[str, Link]
    readouts: dict[str, Marks]
    accents: dict[str, Marks]
    regions: tuple[Region, ...]
    focus: frozenset[str] | None
    legend: tuple[LegendEntry, ...]
    caption: tuple[str, ...]
    background: str
    ink: str
    flow: tuple[str, ...] = ()
