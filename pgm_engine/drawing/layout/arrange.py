"""Giving every variable of a model a place of its own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from pgm_engine.drawing.cards import node_size
from pgm_engine.drawing.layout.components import GAP_ACROSS, GAP_DOWN
from pgm_engine.drawing.layout.layers import layered
from pgm_engine.drawing.layout.spots import Floor, Size, free_spots
from pgm_engine.drawing.layout.spread import stretch
from pgm_engine.drawing.layout.stress import organic
from pgm_engine.drawing.view import NodeStyle
from pgm_engine.model import BayesianNetwork, Network, Point
from pgm_engine.model.variable import MAX_COORDINATE

Model = TypeVar("Model", bound=Network)

# Cards that stand this far apart were placed on purpose, and stay.
_LEAST_GAP = (12, 16)


def arranged(model: Model, afresh: bool = False, nodes: NodeStyle = "bars") -> Model:
    """The model with a position for each variable, and no two cards overlapping.

    Positions that it has are kept, spread out if they were made for smaller nodes, unless `afresh`.
    If nothing has to move, the result is `model` itself.

    >>> from pgm_engine.examples import asia
    >>> tidy = arranged(asia(), afresh=True)
    >>> arranged(tidy) is tidy
    True
    """
    sizes = {variable.name: node_size(variable, nodes) for variable in model.variables}
    given = {} if afresh else {v.name: v.position for v in model.variables if v.position is not None}
    scale = _scale(given, sizes)
    if scale is None:
        given, scale = {}, (1, 1)
    places = _parted({name: _scaled(point, scale) for name, point in given.items()}, sizes)
    if len(places) < len(sizes):
        places |= _newcomers(model, places, sizes)
    if any(abs(coordinate) > MAX_COORDINATE for point in places.values() for coordinate in point):
        return arranged(model, afresh=True, nodes=nodes)
    if all(variable.position == places[variable.name] for variable in model.variables):
        return model
    return replace(
        model,
        variables=[replace(variable, position=places[variable.name]) for variable in model.variables],
        notes=[replace(note, position=_scaled(note.position, scale)) for note in model.notes],
    )


def _scaled(point: Point, scale: Size) -> Point:
    if scale == (1, 1):
        return point
    x, y = np.clip(np.multiply(point, scale).round(1), -MAX_COORDINATE, MAX_COORDINATE).tolist()
    return x, y


def _room(size: Size) -> Size:
    return size[0] + GAP_ACROSS, size[1] + GAP_DOWN


def _crowded(places: Mapping[str, Point], sizes: Mapping[str, Size]) -> list[str]:
    """The cards that are too close to an earlier one that can stay."""
    floor, crowded = Floor(list(sizes.values())), []
    for name, point in places.items():
        size = sizes[name][0] + _LEAST_GAP[0], sizes[name][1] + _LEAST_GAP[1]
        if floor.obstacle(point, size):
            crowded.append(name)
        else:
            floor.take(point, size)
    return crowded


def _scale(places: Mapping[str, Point], sizes: Mapping[str, Size]) -> Size | None:
    """How far to spread the arrangement, or None if it is a heap with nothing to keep."""
    crowded = _crowded(places, sizes)
    points = np.array(list(places.values()))
    if not crowded:
        return 1, 1
    scale = np.maximum(stretch(points, np.array([_room(sizes[name]) for name in places])), 1)
    if scale.max() > MAX_COORDINATE / 2 / max(np.abs(points).max(), 1):
        return None
    # A few cards that touch in a roomy drawing step aside, and the rest stay.
    return (1, 1) if len(crowded) <= len(places) // 8 and scale.max() < 2.5 else (scale[0], scale[1])


def _parted(places: dict[str, Point], sizes: Mapping[str, Size]) -> dict[str, Point]:
    crowded = {name: places.pop(name) for name in _crowded(places, sizes)}
    return places | _fitted_in(crowded, places, sizes)


def _fitted_in(
    wishes: Mapping[str, Point], settled: Mapping[str, Point], sizes: Mapping[str, Size]
) -> dict[str, Point]:
    wanted, taken = ([(at, _room(sizes[name])) for name, at in part.items()] for part in (wishes, settled))
    return dict(zip(wishes, free_spots(wanted, taken, margin=0), strict=True))


def _newcomers(model: Network, settled: Mapping[str, Point], sizes: Mapping[str, Size]) -> dict[str, Point]:
    """Beside a settled neighbour if there is one; the others get a layout of their own, below the rest."""
    directed = isinstance(model, BayesianNetwork)
    beside: dict[str, list[Point]] = {}
    for a, b in model.edges:
        for new, old, downward in (b, a, 1), (a, b, -1):
            if old in settled and new not in settled:
                step = (sizes[a][1] + sizes[b][1]) / 2 + GAP_DOWN
                x, y = settled[old]
                beside.setdefault(new, []).append((x, y + step * downward * directed))
    wishes = {name: tuple(np.mean(points, axis=0).round().tolist()) for name, points in beside.items()}
    rest = {name: size for name, size in sizes.items() if name not in settled and name not in wishes}
    edges = [(a, b) for a, b in model.edges if a in rest and b in rest]
    apart = (layered if directed else organic)(rest, edges)
    if not settled:
        return apart
    left = min(x - sizes[name][0] / 2 for name, (x, _) in settled.items())
    top = max(y + sizes[name][1] / 2 for name, (_, y) in settled.items()) + GAP_DOWN
    return _fitted_in(wishes | {name: (left + x, top + y) for name, (x, y) in apart.items()}, settled, sizes)
