"""Small textbook models, ready to open."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from pgm_engine.generators import grid
from pgm_engine.model import BayesianNetwork, Factor, MarkovNetwork, Network, Point, Variable

YES_NO = ("yes", "no")


def _yes_no_network(
    name: str, description: str, nodes: Mapping[str, tuple[Point, list[str], list[float]]]
) -> BayesianNetwork:
    """Each node has its position, its parents, and P(yes) for each row, the last parent fastest."""
    variables, factors = [], []
    for child, (position, parents, chances) in nodes.items():
        variables.append(Variable(child, YES_NO, position=position))
        rows = np.array([[chance, round(1 - chance, 9)] for chance in chances])
        factors.append(Factor([*parents, child], rows.reshape((2,) * (len(parents) + 1))))
    return BayesianNetwork(variables, factors, name, description)


def asia() -> BayesianNetwork:
    return _yes_no_network(
        "Asia",
        "Why is a patient short of breath? After Lauritzen and Spiegelhalter (1988).",
        {
            "asia": ((0, 0), [], [0.01]),
            "smoke": ((370, 0), [], [0.5]),
            "tub": ((0, 140), ["asia"], [0.05, 0.01]),
            "lung": ((250, 140), ["smoke"], [0.1, 0.01]),
            "bronc": ((490, 140), ["smoke"], [0.6, 0.3]),
            "either": ((125, 280), ["tub", "lung"], [1, 1, 1, 0]),
            "xray": ((0, 420), ["either"], [0.98, 0.05]),
            "dysp": ((370, 420), ["bronc", "either"], [0.9, 0.8, 0.7, 0.1]),
        },
    )


def sprinkler() -> BayesianNetwork:
    return _yes_no_network(
        "Sprinkler",
        "The grass is wet. Seeing the rain explains the sprinkler away.",
        {
            "Cloudy": ((150, 0), [], [0.5]),
            "Sprinkler": ((0, 150), ["Cloudy"], [0.1, 0.5]),
            "Rain": ((300, 150), ["Cloudy"], [0.8, 0.2]),
            "WetGrass": ((150, 300), ["Sprinkler", "Rain"], [0.99, 0.9, 0.9, 0]),
        },
    )


def burglary() -> BayesianNetwork:
    return _yes_no_network(
        "Burglary alarm",
        "Two neighbours may call when the alarm rings. After Pearl (1988).",
        {
            "Burglary": ((0, 0), [], [0.001]),
            "Earthquake": ((300, 0), [], [0.002]),
            "Alarm": ((150, 150), ["Burglary", "Earthquake"], [0.95, 0.94, 0.29, 0.001]),
            "JohnCalls": ((0, 300), ["Alarm"], [0.9, 0.05]),
            "MaryCalls": ((300, 300), ["Alarm"], [0.7, 0.01]),
        },
    )


def misconception() -> MarkovNetwork:
    corners = {"A": (190, 0), "B": (380, 160), "C": (190, 320), "D": (0, 160)}
    return MarkovNetwork(
        [Variable(name, ("0", "1"), position=corner) for name, corner in corners.items()],
        [
            Factor(["A", "B"], [[30, 5], [1, 10]]),
            Factor(["B", "C"], [[100, 1], [1, 100]]),
            Factor(["C", "D"], [[1, 100], [100, 1]]),
            Factor(["D", "A"], [[100, 1], [1, 100]]),
        ],
        "Misconception",
        "Four students study in pairs, and may share a misconception. After Koller and Friedman (2009).",
    )


def moussouris() -> MarkovNetwork:
    possible = ("0000", "1000", "1100", "1110", "0001", "0011", "0111", "1111")
    weights = np.isin(np.arange(16), [int(row, 2) for row in possible]).reshape(2, 2, 2, 2)
    return MarkovNetwork(
        misconception().variables,
        [Factor(list("ABCD"), weights)],
        "Moussouris",
        "Eight equally likely assignments with the independences of a four-cycle, which no factors on its "
        "edges can give: see Learn, From independence to factors. After Moussouris (1974).",
    )


def small_grid() -> MarkovNetwork:
    model = grid(3, 3)
    return replace(
        model,
        factors=[*model.factors, Factor([model.names[0]], [4, 1])],
        name="Small grid",
        description="Neighbours prefer to agree, and one corner prefers 0. Its pull fades with distance.",
    )


EXAMPLES: Mapping[str, Callable[[], Network]] = {
    "Asia": asia,
    "Misconception": misconception,
    "Sprinkler": sprinkler,
    "Burglary alarm": burglary,
    "Small grid": small_grid,
    "Moussouris": moussouris,
}
