"""The pages of the side panel, each under a heading. A heading with several lists them first."""

from dataclasses import dataclass

from pgm_engine import Network


@dataclass(frozen=True)
class Page:
    """`study` names a class in `studies`, and `panels` names functions in `panels`, as "module.name".

    Without `panels`, it shows the module of its own name. One that `needs_nodes` says so, and computes
    nothing, while the model is empty.
    """

    name: str
    tab: str
    title: str = ""
    about: str = ""
    study: str = ""
    panels: str = ""
    needs_nodes: bool = True


PAGES = (
    Page(
        "inspect",
        "Inspect",
        panels="overview selection states table table.grid table.tools chart relations details",
        needs_nodes=False,
    ),
    Page("structure", "Structure"),
    Page(
        "independence",
        "Learn",
        "Is X independent of Y?",
        "Open trails, what blocks them, and the numbers.",
        "independence.Separating",
    ),
    Page(
        "probabilities",
        "Learn",
        "From factors to probabilities",
        "The joint table, Z and Bayes’ rule.",
        "probabilities.Multiplying",
    ),
    Page(
        "decomposing",
        "Learn",
        "Cliques and decompositions",
        "Is the graph decomposable, and where?",
        "decomposing.Decomposing",
    ),
    Page(
        "building",
        "Learn",
        "Build the junction tree",
        "Moralize, eliminate and join, in your own order.",
        "junction.Building",
    ),
    Page(
        "messages",
        "Learn",
        "Pass the messages",
        "Collect and distribute, or loopy propagation.",
        "junction.Passing",
    ),
    Page(
        "splitting",
        "Learn",
        "From factors to independence",
        "Hammersley-Clifford: a separator splits the product.",
        "clifford.Splitting",
    ),
    Page(
        "factorising",
        "Learn",
        "From independence to factors",
        "Hammersley-Clifford: the canonical potentials.",
        "clifford.Factorising",
        needs_nodes=False,
    ),
    Page(
        "converting",
        "Learn",
        "Convert the network",
        "Bayesian to Markov and back, and what is lost.",
        "converting.Converting",
    ),
    Page(
        "evidence",
        "Analyse",
        "Explain the evidence",
        "What each finding does, and whether they conflict.",
        "evidence.ExplainEvidence",
    ),
    Page(
        "scenarios",
        "Analyse",
        "Scenarios",
        "Name sets of findings, switch between them and compare.",
        "scenarios.Scenarios",
    ),
    Page("joint", "Analyse", "Joint query", "The posterior of several nodes together.", "joint.JointQuery"),
    Page(
        "explanation",
        "Analyse",
        "Most probable explanation",
        "The likeliest state of everything at once.",
        "explanation.MostProbable",
    ),
    Page(
        "observing",
        "Analyse",
        "What to observe next",
        "Which node would tell most about a target.",
        "observing.ObserveNext",
    ),
    Page(
        "sensitivity",
        "Analyse",
        "Sensitivity",
        "Which numbers in the tables move a target most.",
        "sensitivity.Sensitive",
    ),
    Page(
        "columns",
        "Data",
        "Columns",
        "Open a file of cases, and see how it is read.",
        "columns.Columns",
        needs_nodes=False,
    ),
    Page(
        "fit",
        "Data",
        "Fit the tables",
        "Fill the tables from the cases, after a preview.",
        "fitting.Fitting",
        "fitting.controls fitting.outcome fitting.comparison fitting.convergence fitting.tables",
        needs_nodes=False,
    ),
    Page(
        "rows",
        "Data",
        "Rows as evidence",
        "Step through the cases, or predict a node for all of them.",
        "rows.Rows",
        "rows.stepper rows.results",
        needs_nodes=False,
    ),
    Page(
        "sample",
        "Data",
        "Sample",
        "Draw cases from the model.",
        "sampling.Sampling",
        "sampling.controls sampling.result",
    ),
)

TABS = tuple(dict.fromkeys(page.tab for page in PAGES))


def pages_under(tab: str) -> list[Page]:
    return [page for page in PAGES if page.tab == tab]


def first_page(tab: str) -> str:
    """The tab's only page, or the list of its pages, which goes by the tab's name."""
    only, *others = pages_under(tab)
    return tab if others else only.name


def page_named(name: str) -> Page | None:
    return next((page for page in PAGES if page.name == name), None)


def lacks_nodes(name: str, model: Network) -> bool:
    page = page_named(name)
    return page is not None and page.needs_nodes and not model.variables
