"""Variables, factors and networks: immutable, and valid on construction."""

from pgm_engine.model.definitions import Definition, Deterministic, Gate, NoisyMax
from pgm_engine.model.factor import Factor
from pgm_engine.model.network import BayesianNetwork, MarkovNetwork, Network, Note
from pgm_engine.model.tables import Table
from pgm_engine.model.variable import Point, Variable

__all__ = [
    "BayesianNetwork",
    "Definition",
    "Deterministic",
    "Factor",
    "Gate",
    "MarkovNetwork",
    "Network",
    "NoisyMax",
    "Note",
    "Point",
    "Table",
    "Variable",
]
