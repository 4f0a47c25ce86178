"""What messages travel between: the cliques of a junction tree, or the nodes of a factor graph."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import prod

from pgm_engine.errors import PgmError
from pgm_engine.graph.construction import hung
from pgm_engine.graph.junction_tree import JunctionTree
from pgm_engine.graph.neighbours import Names
from pgm_engine.lessons.sums import SumOfProducts, cell_of
from pgm_engine.lessons.weights import Weights, product, terms_of
from pgm_engine.model import Network
from pgm_engine.model.findings import Evidence
from pgm_engine.model.tables import check_shape
from pgm_engine.words import counted, listed

MAX_PRODUCTS = 500_000_000
_PRODUCTS_PER_TERM = 1_000  # Handling a table at all takes as long as this many of its cells.


@dataclass(frozen=True)
class Site:
    """`terms` are the factors and findings that it holds."""

    title: str
    scope: Names
    terms: tuple[Weights, ...]


@dataclass(frozen=True, eq=False)
class Message:
    """`weights` is the product of `terms`, with the variables `summed` out. A belief goes to its own site."""

    source: int
    target: int
    terms: tuple[Weights, ...]
    summed: Names
    weights: Weights

    def cell(self, model: Network, number: int) -> SumOfProducts:
        """The sum of products behind one cell."""
        return SumOfProducts(model, self.terms, self.summed, cell_of(model, self.weights.scope, number))


Inbox = Mapping[tuple[int, int], Weights]
"""The latest message from each site to each of its neighbours."""


@dataclass(frozen=True, eq=False)
class Sites:
    """With a `tree`, the sites are its cliques. Without, they are the variables and then the factors."""

    model: Network
    sites: tuple[Site, ...]
    edges: tuple[tuple[int, int], ...]
    tree: JunctionTree | None

    @cached_property
    def neighbours(self) -> list[list[int]]:
        neighbours: list[list[int]] = [[] for _ in self.sites]
        for a, b in self.edges:
            neighbours[a].append(b)
            neighbours[b].append(a)
        return neighbours

    @cached_property
    def edge_numbers(self) -> dict[frozenset[int], int]:
        return {frozenset(ends): number for number, ends in enumerate(self.edges)}

    @cached_property
    def has_cycle(self) -> bool:
        parents = hung(len(self.sites), self.edges, range(len(self.sites)))
        return len(self.edges) > sum(parent is not None for parent in parents.values())

    @cached_property
    def products(self) -> int:
        """The work of sending every message once."""
        return sum(
            (prod(self.model.shape(site.scope)) + _PRODUCTS_PER_TERM)
            * (len(others) + 1)
            * (len(others) + len(site.terms))
            for site, others in zip(self.sites, self.neighbours, strict=True)
        )

    def check_size(self) -> None:
        if self.products > MAX_PRODUCTS:
            work = counted(self.products, "product")
            raise PgmError(f"Tracing these messages takes about {work}; the limit is {MAX_PRODUCTS:,}.")
        for site in self.sites:
            check_shape(self.model.shape(site.scope), f"The table of {site.title}")

    def message(self, source: int, target: int, inbox: Inbox) -> Message:
        """All that the source holds and has heard, except from the target (Shenoy and Shafer, 1990)."""
        here, there = self.sites[source], self.sites[target]
        heard = (inbox.get((other, source)) for other in self.neighbours[source] if other != target)
        terms = (*here.terms, *filter(None, heard))
        kept = tuple(name for name in here.scope if name in there.scope)
        title = f"b({here.title})" if source == target else f"m({here.title} → {there.title})"
        weights = product(self.model, terms, here.scope).onto(kept, title)
        return Message(source, target, terms, tuple(name for name in here.scope if name not in kept), weights)


def clique_title(clique: Names) -> str:
    return "{" + listed(clique, 12) + "}"


def clique_sites(model: Network, tree: JunctionTree, evidence: Evidence) -> Sites:
    """Each factor and finding goes to the smallest clique that covers it."""
    holders: dict[str, list[int]] = defaultdict(list)
    for index in sorted(range(len(tree.cliques)), key=tree.sizes.__getitem__):
        for name in tree.cliques[index]:
            holders[name].append(index)
    held: list[list[Weights]] = [[] for _ in tree.cliques]
    for term in chain(*terms_of(model, evidence)):
        candidates = min((holders[name] for name in term.scope), key=len, default=[0])
        held[next(i for i in candidates if {*term.scope} <= {*tree.cliques[i]})].append(term)
    sites = (Site(clique_title(c), c, tuple(terms)) for c, terms in zip(tree.cliques, held, strict=True))
    return Sites(model, tuple(sites), tree.edges, tree)


def factor_sites(model: Network, evidence: Evidence) -> Sites:
    tables, found = terms_of(model, evidence)
    findings = {term.scope[0]: (term,) for term in found}
    variables = [Site(name, (name,), findings.get(name, ())) for name in model.names]
    factors = [Site(term.title, term.scope, (term,)) for term in tables]
    edges = (
        (model.indices[name], index)
        for index, factor in enumerate(factors, len(variables))
        for name in factor.scope
    )
    return Sites(model, (*variables, *factors), tuple(edges), None)
