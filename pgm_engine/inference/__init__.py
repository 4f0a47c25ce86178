"""Marginals, the weight of the evidence, and most probable explanations."""

from pgm_engine.inference.engine import MEMORY_BUDGET, Inference
from pgm_engine.inference.evidence import Evidence, Likelihood
from pgm_engine.inference.posterior import Explanation, FactorPosteriors, Posterior
from pgm_engine.model import Factor, MarkovNetwork, Variable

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


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, those of exact marginals first."""
    edges = [Factor(list(pair), [[2, 1], [1, 2]]) for pair in ("AB", "BC", "CD", "DA")]
    cycle = MarkovNetwork([Variable(name, ["0", "1"]) for name in "ABCD"], edges)
    Inference(cycle).posterior()
    Inference(cycle, thorough=True).most_probable()
    Inference(cycle, memory_budget=0).posterior()
