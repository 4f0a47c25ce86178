"""The pages of the side panel, each under a heading. A heading with several lists them first."""

from dataclasses import dataclass

from pgm_engine import Network


@dataclass(frozen=True)
class Page:
    """One that `needs_nodes` says so, and computes nothing, while the model is empty."""

    name: str
    tab: str
    title: str = ""
    about: str = ""
    needs_nodes: bool = True


PAGES = (
    Page("inspect", "Inspect", needs_nodes=False),
    Page("structure", "Structure"),
    Page(
        "independence", "Learn", "Is X independent of Y?", "Open trails, what blocks them, and the numbers."
    ),
    Page("probabilities", "Learn", "From factors to probabilities", "The joint table, Z and Bayes’ rule."),
    Page("decomposing", "Learn", "Cliques and decompositions", "Is the graph decomposable, and where?"),
    Page("building", "Learn", "Build the junction tree", "Moralize, eliminate and join, in your own order."),
    Page("messages", "Learn", "Pass the messages", "Collect and distribute, or loopy propagation."),
    Page(
        "splitting",
        "Learn",
        "From factors to independence",
        "Hammersley-Clifford: a separator splits the product.",
    ),
    Page(
        "factorising",
        "Learn",
        "From independence to factors",
        "Hammersley-Clifford: the canonical potentials.",
        needs_nodes=False,
    ),
    Page("converting", "Learn", "Convert the network", "Bayesian to Markov and back, and what is lost."),
    Page("evidence", "Analyse", "Explain the evidence", "What each finding does, and whether they conflict."),
    Page("scenarios", "Analyse", "Scenarios", "Name sets of findings, switch between them and compare."),
    Page("joint", "Analyse", "Joint query", "The posterior of several nodes together."),
    Page("explanation", "Analyse", "Most probable explanation", "The likeliest state of everything at once."),
    Page("observing", "Analyse", "What to observe next", "Which node would tell most about a target."),
    Page("sensitivity", "Analyse", "Sensitivity", "Which numbers in the tables move a target most."),
    Page("columns", "Data", "Columns", "Open a file of cases, and see how it is read.", needs_nodes=False),
    Page(
        "fit", "Data", "Fit the tables", "Fill the tables from the cases, after a preview.", needs_nodes=False
    ),
    Page(
        "rows",
        "Data",
        "Rows as evidence",
        "Step through the cases, or predict a node for all of them.",
        needs_nodes=False,
    ),
    Page("sample", "Data", "Sample", "Draw cases from the model."),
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
