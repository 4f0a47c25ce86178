"""Discrete Bayesian and Markov networks: their structure, their marginals, their files and their pictures."""

from pgm_engine.analysis.information import mutual_information
from pgm_engine.analysis.resolving import resolved
from pgm_engine.drawing.render import render
from pgm_engine.errors import CycleError, ImpossibleEvidence, PgmError
from pgm_engine.formats import load, save
from pgm_engine.graph.blanket import Blanket, markov_blanket
from pgm_engine.graph.cliques import Cliques, maximal_cliques
from pgm_engine.graph.junction_tree import JunctionTree, junction_tree
from pgm_engine.graph.moral import marriages, moral_edges, moral_graph
from pgm_engine.inference import Explanation, FactorPosteriors, Inference, Likelihood, Posterior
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
from pgm_engine.model.findings import Do, Held, RuledOut, Scenario
from pgm_engine.tabular import marginals_text, tables_text

__all__ = [
    "BayesianNetwork",
    "Blanket",
    "Cliques",
    "CycleError",
    "Deterministic",
    "Do",
    "Explanation",
    "Factor",
    "FactorPosteriors",
    "Gate",
    "Held",
    "ImpossibleEvidence",
    "Inference",
    "JunctionTree",
    "Likelihood",
    "MarkovNetwork",
    "Network",
    "NoisyMax",
    "Note",
    "PgmError",
    "Posterior",
    "RuledOut",
    "Scenario",
    "Variable",
    "junction_tree",
    "load",
    "marginals_text",
    "markov_blanket",
    "marriages",
    "maximal_cliques",
    "moral_edges",
    "moral_graph",
    "mutual_information",
    "render",
    "resolved",
    "save",
    "tables_text",
]
