"""Putting each table of a model beside its node or edge."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from pgm_engine.drawing.diagram import Diagram
from pgm_engine.drawing.keys import split_key
from pgm_engine.drawing.layout import Size
from pgm_engine.drawing.layout.detours import MAX_EDGES
from pgm_engine.drawing.layout.spots import Floor
from pgm_engine.drawing.outlines import link_line, point_at, union_bounds
from pgm_engine.drawing.scene import Link, Node, Scene
from pgm_engine.drawing.table_cards import table_card
from pgm_engine.drawing.theme import THEMES
from pgm_engine.model import BayesianNetwork, Network, Point

_GAP = 10
_STRETCHES = ((1, 1), (1.25, 1), (1.25, 1.2), (1.5, 1.2), (1.8, 1.3), (2.2, 1.5), (2.8, 1.9), (3.5, 2.5))
_EDGE_SAMPLES = 40


def with_tables(scene: Scene, model: Network) -> Scene:
    """The scene with a card for each table, spread out as far as it takes to make room for them.

    A table overlaps no node and no other table, and lies on a link only if all places beside its node do.
    """
    theme = next((t for t in THEMES.values() if t.background == scene.background), THEMES["light"])
    tables = [table_card(model, factor, theme) for factor in model.factors]
    if not tables or not scene.nodes:
        return scene
    owners = _owners(scene, model)
    attempts = []
    for stretch in _STRETCHES if len(scene.links) <= MAX_EDGES else [_STRETCHES[4]]:
        spread = _stretched(scene, stretch)
        places, faults = _places(spread, tables, owners)
        # A larger picture has to pay for itself.
        attempts.append((faults / len(tables) + 0.04 * math.prod(stretch), spread, places))
        if not faults:
            break
    _, scene, places = min(attempts, key=lambda attempt: attempt[0])
    nodes, links, lit = dict(scene.nodes), dict(scene.links), set()
    for number, (table, keys, (x, y)) in enumerate(zip(tables, owners, places, strict=True)):
        key = f"table:{number}"
        nodes[key] = replace(table, x=x, y=y)
        if len(keys) == 1:
            links[f"{key}:tie"] = Link(keys[0], key, theme.edge, 0.75)
        if scene.focus is not None and scene.focus.issuperset(keys):
            lit |= {key, f"{key}:tie"}
    return replace(scene, nodes=nodes, links=links, focus=None if scene.focus is None else scene.focus | lit)


def _owners(scene: Scene, model: Network) -> list[Sequence[str]]:
    """For each table, the nodes that it belongs with: its square, a clique, its child, or its variables."""
    cliques: dict[str, list[str]] = defaultdict(list)
    for key, node in scene.nodes.items():
        for member in split_key(key)[1] if node.kind == "clique" else ():
            cliques[member].append(key)
    owners: list[Sequence[str]] = []
    for factor in model.factors:
        keys = [model.variable(name).key for name in factor.scope]
        if factor.key in scene.nodes:
            keys = [factor.key]
        elif cliques and keys:
            holders = min((cliques[key] for key in keys), key=len)
            keys = [next(clique for clique in holders if set(keys) <= set(split_key(clique)[1]))]
        elif isinstance(model, BayesianNetwork):
            keys = keys[-1:]
        owners.append(keys)
    return owners


def _stretched(scene: Scene, stretch: Size) -> Scene:
    if stretch == (1, 1):
        return scene
    diagram = Diagram(
        {
            key: replace(node, x=node.x * stretch[0], y=node.y * stretch[1])
            for key, node in scene.nodes.items()
        },
        {key: replace(link, bend=0) for key, link in scene.links.items()},
    )
    diagram.bend_links()
    return replace(scene, nodes=diagram.nodes, links=diagram.links)


def _places(scene: Scene, tables: list[Node], owners: list[Sequence[str]]) -> tuple[list[Point], float]:
    """A centre for each table, and a count of faults: 1 for lying on a link, 2 for being far off."""
    floor = Floor([(node.width, node.height) for node in (*tables, *scene.nodes.values())], _GAP - 1)
    for key, node in scene.nodes.items():
        left, top, right, bottom = union_bounds([*node.marks[:1], *scene.accents.get(key, ())])
        floor.take((node.x + (left + right) / 2, node.y + (top + bottom) / 2), (right - left, bottom - top))
    on_links = _link_points(scene)
    shade = max((region.padding for region in scene.regions), default=0)
    first = next(iter(scene.nodes.values()))
    middle = np.mean([(node.x, node.y) for node in scene.nodes.values()], axis=0)
    places: list[Point] = [(0, 0)] * len(tables)
    faults = 0.0
    for number in sorted(range(len(tables)), key=lambda n: -tables[n].width * tables[n].height):
        size, keys = (tables[number].width, tables[number].height), owners[number]
        shaded = size[0] + 2 * shade, size[1] + 2 * shade
        spots = list(_beside([scene.nodes[key] for key in keys] or [first], shaded, middle))
        covered = {
            spot: int((np.abs(on_links - spot) < np.add(shaded, _GAP) / 2).all(axis=1).sum())
            for spot in spots
            if not floor.obstacle(spot, size)
        }
        place = min(covered, key=covered.__getitem__) if covered else floor.nearest_free(spots[0], size)
        faults += bool(covered[place]) if covered else 2
        floor.take(place, size)
        places[number] = place
    return places, faults


def _link_points(scene: Scene) -> np.ndarray:
    """Points along every link, or none where there are too many links to keep clear of."""
    links = scene.links.values() if len(scene.links) <= MAX_EDGES else ()
    lines = filter(None, (link_line(link, scene.nodes) for link in links))
    points = [point_at(line, step / _EDGE_SAMPLES) for line in lines for step in range(_EDGE_SAMPLES + 1)]
    return np.array(points).reshape(-1, 2)


def _beside(nodes: Sequence[Node], size: Size, middle: np.ndarray) -> Iterator[Point]:
    """Places round one node, or round the point between several: the best first, and the outer side first."""
    x, y = np.mean([(node.x, node.y) for node in nodes], axis=0).tolist()
    width, height = (nodes[0].width + 8, nodes[0].height + 8) if len(nodes) == 1 else (0, 0)
    across = math.copysign((width + size[0]) / 2 + _GAP, x - middle[0])
    down = math.copysign((height + size[1]) / 2 + _GAP, y - middle[1])
    if len(nodes) > 2:
        yield x, y
    for sideways, upright in (1, 0), (0, 1), (1, 0.5), (0.5, 1), (1, 1):
        for step in dict.fromkeys((a * sideways, b * upright) for a in (1, -1) for b in (1, -1)):
            yield x + step[0] * across, y + step[1] * down
