"""Discrete Bayesian and Markov networks: their structure, their marginals, their files and their pictures."""

from importlib import import_module
from typing import TYPE_CHECKING

from pgm_engine.drawing.render import render
from pgm_engine.errors import CycleError, ImpossibleEvidence, PgmError, TooWide
from pgm_engine.formats import load, save
from pgm_engine.graph.blanket import Blanket, markov_blanket
from pgm_engine.graph.chordality import chordless_cycle
from pgm_engine.graph.cliques import Cliques, maximal_cliques
from pgm_engine.graph.construction import construct_junction_tree
from pgm_engine.graph.decomposition import completeness, decomposition
from pgm_engine.graph.independences import Independence, local_independences, smallest_separator
from pgm_engine.graph.junction_tree import JunctionTree, junction_tree
from pgm_engine.graph.moral import marriages, moral_edges, moral_graph
from pgm_engine.graph.separation import Separation, separation
from pgm_engine.inference import Explanation, FactorPosteriors, Inference, Likelihood, Posterior
from pgm_engine.inference.resolving import resolved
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
from pgm_engine.results import save_result
from pgm_engine.tabular import marginals_text, tables_text

if TYPE_CHECKING:
    from pgm_engine.analysis.clashes import clash
    from pgm_engine.analysis.comparison import compare_scenarios
    from pgm_engine.analysis.explanation import best_explanation
    from pgm_engine.analysis.impact import conflict, finding_impacts
    from pgm_engine.analysis.information import mutual_information
    from pgm_engine.analysis.joint import joint_posterior
    from pgm_engine.analysis.observing import value_of_information
    from pgm_engine.analysis.sensitivity import sensitivity
    from pgm_engine.learning import (
        Dataset,
        Fit,
        Matching,
        Score,
        fit,
        match_data,
        model_from_data,
        read_data,
        row_posteriors,
        sample,
        score,
    )
    from pgm_engine.lessons.canonical import canonical_potentials
    from pgm_engine.lessons.conversions import to_bayesian_network, to_markov_network
    from pgm_engine.lessons.joint import bayes_rule, joint_table, parameter_count
    from pgm_engine.lessons.markov_properties import markov_properties, minimal_markov_graph, unexplained_zero
    from pgm_engine.lessons.messages import factor_graph_trace, junction_tree_trace
    from pgm_engine.lessons.solution import worked_solution
    from pgm_engine.lessons.splitting import split_factors

__all__ = [
    "BayesianNetwork",
    "Blanket",
    "Cliques",
    "CycleError",
    "Dataset",
    "Deterministic",
    "Do",
    "Explanation",
    "Factor",
    "FactorPosteriors",
    "Fit",
    "Gate",
    "Held",
    "ImpossibleEvidence",
    "Independence",
    "Inference",
    "JunctionTree",
    "Likelihood",
    "MarkovNetwork",
    "Matching",
    "Network",
    "NoisyMax",
    "Note",
    "PgmError",
    "Posterior",
    "RuledOut",
    "Scenario",
    "Score",
    "Separation",
    "TooWide",
    "Variable",
    "bayes_rule",
    "best_explanation",
    "canonical_potentials",
    "chordless_cycle",
    "clash",
    "compare_scenarios",
    "completeness",
    "conflict",
    "construct_junction_tree",
    "decomposition",
    "factor_graph_trace",
    "finding_impacts",
    "fit",
    "joint_posterior",
    "joint_table",
    "junction_tree",
    "junction_tree_trace",
    "load",
    "local_independences",
    "marginals_text",
    "markov_blanket",
    "markov_properties",
    "marriages",
    "match_data",
    "maximal_cliques",
    "minimal_markov_graph",
    "model_from_data",
    "moral_edges",
    "moral_graph",
    "mutual_information",
    "parameter_count",
    "read_data",
    "render",
    "resolved",
    "row_posteriors",
    "sample",
    "save",
    "save_result",
    "score",
    "sensitivity",
    "separation",
    "smallest_separator",
    "split_factors",
    "tables_text",
    "to_bayesian_network",
    "to_markov_network",
    "unexplained_zero",
    "value_of_information",
    "worked_solution",
]

_LATE = {
    "clash": "analysis.clashes",
    "compare_scenarios": "analysis.comparison",
    "best_explanation": "analysis.explanation",
    "conflict": "analysis.impact",
    "finding_impacts": "analysis.impact",
    "mutual_information": "analysis.information",
    "joint_posterior": "analysis.joint",
    "value_of_information": "analysis.observing",
    "sensitivity": "analysis.sensitivity",
    "canonical_potentials": "lessons.canonical",
    "to_bayesian_network": "lessons.conversions",
    "to_markov_network": "lessons.conversions",
    "bayes_rule": "lessons.joint",
    "joint_table": "lessons.joint",
    "parameter_count": "lessons.joint",
    "markov_properties": "lessons.markov_properties",
    "minimal_markov_graph": "lessons.markov_properties",
    "unexplained_zero": "lessons.markov_properties",
    "factor_graph_trace": "lessons.messages",
    "junction_tree_trace": "lessons.messages",
    "worked_solution": "lessons.solution",
    "split_factors": "lessons.splitting",
}


def __getattr__(name: str) -> object:
    """Analyses, lessons and learning load on first use, which keeps a short command short."""
    if name in __all__:
        return getattr(import_module(f"pgm_engine.{_LATE.get(name, 'learning')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
