"""Marginals, the weight of the evidence, and most probable explanations."""

from pgm_engine.inference.engine import MEMORY_BUDGET, Inference
from pgm_engine.inference.posterior import Explanation, FactorPosteriors, Posterior
from pgm_engine.inference.warming import warm_up
from pgm_engine.model.findings import Evidence, Likelihood

__all__ = [
    "MEMORY_BUDGET",
    "Evidence",
    "Explanation",
    "FactorPosteriors",
    "Inference",
    "Likelihood",
    "Posterior",
    "warm_up",
]
