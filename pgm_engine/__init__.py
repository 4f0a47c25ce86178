"""Discrete Bayesian and Markov networks: their structure, their marginals, their files and their pictures."""

from pgm_engine.errors import CycleError, ImpossibleEvidence, PgmError
from pgm_engine.model import (
    BayesianNetwork,
    Deterministic,
    Factor,
    Gate,
    MarkovNetwork,
    Network,
    NoisyMax,
    Note,
    Variable,
)

__all__ = [
    "BayesianNetwork",
    "CycleError",
    "Deterministic",
    "Factor",
    "Gate",
    "ImpossibleEvidence",
    "MarkovNetwork",
    "Network",
    "NoisyMax",
    "Note",
    "PgmError",
    "Variable",
]
