from . import (
    drawing as drawing,
    errors as errors,
    examples as examples,
    formats as formats,
    generators as generators,
    graph as graph,
    inference as inference,
    model as model,
)
from .analysis.clashes import clash as clash
from .analysis.comparison import compare_scenarios as compare_scenarios
from .analysis.explanation import best_explanation as best_explanation
from .analysis.impact import conflict as conflict, finding_impacts as finding_impacts
from .analysis.information import mutual_information as mutual_information
from .analysis.joint import joint_posterior as joint_posterior
from .analysis.observing import value_of_information as value_of_information
from .analysis.sensitivity import sensitivity as sensitivity
from .drawing.render import render as render
from .errors import (
    CycleError as CycleError,
    ImpossibleEvidence as ImpossibleEvidence,
    PgmError as PgmError,
    TooWide as TooWide,
)
from .formats import load as load, save as save
from .graph.blanket import Blanket as Blanket, markov_blanket as markov_blanket
from .graph.chordality import chordless_cycle as chordless_cycle
from .graph.cliques import Cliques as Cliques, maximal_cliques as maximal_cliques
from .graph.construction import construct_junction_tree as construct_junction_tree
from .graph.decomposition import completeness as completeness, decomposition as decomposition
from .graph.independences import (
    Independence as Independence,
    local_independences as local_independences,
    smallest_separator as smallest_separator,
)
from .graph.junction_tree import JunctionTree as JunctionTree, junction_tree as junction_tree
from .graph.moral import marriages as marriages, moral_edges as moral_edges, moral_graph as moral_graph
from .graph.separation import Separation as Separation, separation as separation
from .inference import (
    Explanation as Explanation,
    FactorPosteriors as FactorPosteriors,
    Inference as Inference,
    Likelihood as Likelihood,
    Posterior as Posterior,
)
from .inference.resolving import resolved as resolved
from .learning import (
    Dataset as Dataset,
    Fit as Fit,
    Matching as Matching,
    Score as Score,
    fit as fit,
    match_data as match_data,
    model_from_data as model_from_data,
    read_data as read_data,
    row_posteriors as row_posteriors,
    sample as sample,
    score as score,
)
from .lessons.canonical import canonical_potentials as canonical_potentials
from .lessons.conversions import (
    to_bayesian_network as to_bayesian_network,
    to_markov_network as to_markov_network,
)
from .lessons.joint import (
    bayes_rule as bayes_rule,
    joint_table as joint_table,
    parameter_count as parameter_count,
)
from .lessons.markov_properties import (
    markov_properties as markov_properties,
    minimal_markov_graph as minimal_markov_graph,
    unexplained_zero as unexplained_zero,
)
from .lessons.messages import (
    factor_graph_trace as factor_graph_trace,
    junction_tree_trace as junction_tree_trace,
)
from .lessons.solution import worked_solution as worked_solution
from .lessons.splitting import split_factors as split_factors
from .model import (
    BayesianNetwork as BayesianNetwork,
    Deterministic as Deterministic,
    Factor as Factor,
    Gate as Gate,
    MarkovNetwork as MarkovNetwork,
    Network as Network,
    NoisyMax as NoisyMax,
    Note as Note,
    Variable as Variable,
)
from .model.findings import Do as Do, Held as Held, RuledOut as RuledOut, Scenario as Scenario
from .results import save_result as save_result
from .tabular import marginals_text as marginals_text, tables_text as tables_text
