"""The search for an elimination order whose cliques have few cells.

Variables that need no fill edge go first, once. On the rest, each greedy rule has a try. Then the search
climbs: it gives a few variables new noise on their scores, eliminates again, and keeps what is no worse.
Effort is counted in work done and not in seconds, so that one structure always gives one order.
"""

import math
from typing import NamedTuple

import numpy as np

from pgm_engine.graph.compiled import (
    NONE,
    Integers,
    Plain,
    Record,
    Records,
    at,
    blank,
    fixed_kernel,
    helper,
    record,
)
from pgm_engine.graph.greedy import (
    BIT,
    FRONT,
    GONE,
    LINK,
    QUIET,
    RULES,
    TALLY,
    VERTEX,
    WEIGHTED_FILL,
    Graph,
    cheapest,
    join,
    remove,
    slot_of,
    touch,
)
from pgm_engine.graph.scopes import Scopes


class Effort(NamedTuple):
    """A unit of work is a look at one neighbour, and takes about as long as propagating through 5 cells."""

    least_tries: int  # These, and more for a larger tree, are made as far as `least_work` allows.
    least_work: int
    work_per_cell: float  # Beyond that, the larger the best tree so far, the longer the search.
    most_work: int
    stall: int  # It ends when so many tries for each variable left to order have brought no gain.
    is_patient: bool  # Whether to go on through cliques that no memory could hold.
    costly_cells: float = math.inf  # A larger tree is only being priced, which deserves less work.


USUAL = Effort(
    least_tries=14, least_work=200_000, work_per_cell=0.1, most_work=6_000_000, stall=3, is_patient=True
)
THOROUGH = USUAL._replace(least_tries=10**6, least_work=200_000_000, stall=500)
SKETCH = USUAL._replace(most_work=USUAL.least_work, is_patient=False)  # How the usual search begins.
BY_SIZE = USUAL._replace(least_work=0, work_per_cell=0.05, stall=1, is_patient=False)
QUICK = BY_SIZE._replace(most_work=0)


class Elimination(NamedTuple):
    """On a hopelessly wide graph, perhaps only `eliminated` variables are taken; the rest are one clique."""

    order: Integers
    eliminated: int
    work: int


_HOPELESS_BITS = 40
_HOPELESS_CELLS = 2.0**_HOPELESS_BITS
_PATIENCE = 20_000_000  # The work after which a hopeless graph is given up.
_PRICING_WORK = 40_000
_OUT_OF_ROOM = -1
_CELLS_PER_TRY = 4000
_MOST_VARIED = 30
_LONGEST_WALK = 6
_LEAST_NOISE, _NOISE_SPAN = 16, 160
_MODULUS = 2**31 - 1

_CLIMB = record(
    cells=np.float64, rule=np.int64, random=np.int64, forced=np.int64, links=np.int64, eliminated=np.int64
)


class _Search(NamedTuple):
    start: Records  # The vertices, once the forced ones are gone.
    order: Integers  # Of the try at hand.
    kept_noise: Integers
    blame: Integers  # Variables in the large cliques of the kept try.
    climb: Record


def eliminate(scopes: Scopes, effort: Effort) -> Elimination:
    count, room = len(scopes.sizes), 4 << len(scopes.members).bit_length()
    while True:
        best = np.empty(count, np.int64)
        records = blank(2 * count, VERTEX), np.empty(room, LINK), blank(1, TALLY), blank(1, _CLIMB)
        integers = np.zeros(2 * room, np.int64), np.zeros((5, count), np.int64), np.zeros(2 * count, np.int64)
        eliminated, work = _search(tuple(scopes), tuple(effort), records, integers, best)
        if eliminated != _OUT_OF_ROOM:
            return Elimination(best, eliminated, work)
        room *= 4


@fixed_kernel
def _search(
    plain_scopes: Plain, plain_effort: Plain, records: Plain, integers: Plain, best: Integers
) -> tuple[int, int]:
    scopes, effort = Scopes(*plain_scopes), Effort(*plain_effort)
    (vertices, links, tallies, climbs), (edges, rows, winners), count = records, integers, len(best)
    graph = Graph(vertices[:count], links, edges, winners, rows[0], rows[4], tallies[0])
    search = _Search(vertices[count:], rows[1], rows[2], rows[3], climbs[0])
    _start(scopes, graph, search)
    climb, fewest, eliminated, attempt = search.climb, math.inf, NONE, 0
    deadline = RULES
    while attempt < RULES or (attempt < deadline and _goes_on(effort, graph.tally.work, attempt, fewest)):
        rule = attempt if attempt < RULES else _vary(graph, search, attempt)
        cells = _try(graph, search, rule, _PATIENCE * effort.is_patient)
        if graph.tally.is_full:
            return _OUT_OF_ROOM, 0
        if cells < fewest or attempt == 0:
            fewest, eliminated = cells, climb.eliminated
            deadline = attempt + effort.stall * (count - climb.forced)
            for step in range(count):
                best[step] = search.order[at(step)]
        if climb.forced == count or (graph.tally.work > _PATIENCE and fewest > _HOPELESS_CELLS):
            break
        _judge(graph, search, rule, cells)
        _rewind(graph, search)
        attempt += 1
    return eliminated, graph.tally.work


@helper
def _goes_on(effort: Effort, work: int, attempt: int, cells: float) -> bool:
    if cells > effort.costly_cells and work > _PRICING_WORK:
        return False
    is_owed = attempt < effort.least_tries + cells / _CELLS_PER_TRY and work < effort.least_work
    return cells < _HOPELESS_CELLS and (is_owed or work < min(cells * effort.work_per_cell, effort.most_work))


@helper
def _start(scopes: Scopes, graph: Graph, search: _Search) -> None:
    """Build the moral graph, eliminate the forced variables, and remember the rest."""
    vertices, climb, count = graph.vertices, search.climb, len(graph.vertices)
    graph.tally.first_touched = NONE
    for v in range(count):
        vertices[v].size, vertices[v].first_link = scopes.sizes[v], NONE
        vertices[v].clique_bits = vertices[v].bits = int(math.log2(scopes.sizes[v]) * BIT + 0.5)
        graph.winners[count + v] = v
        graph.noise[at(v)] = search.kept_noise[at(v)] = QUIET
        touch(vertices[v], graph.tally, v)
    if scopes.is_rooted:
        for i in range(scopes.starts[-2], scopes.starts[-1]):
            vertices[scopes.members[i]].goes_last = True
    for factor in range(len(scopes.starts) - 1):
        for i in range(scopes.starts[factor], scopes.starts[factor + 1]):
            for j in range(scopes.starts[factor], i):
                a, b = scopes.members[i], scopes.members[j]
                slot = slot_of(graph.edges, a, b)
                if not (scopes.cut[a] or scopes.cut[b] or graph.edges[slot]):
                    join(vertices, graph.links, graph.edges, graph.tally, a, b, slot)
    while climb.forced < count and vertices[cheapest(graph, WEIGHTED_FILL)].fill == 0:
        search.order[climb.forced] = graph.winners[1]
        remove(graph, graph.winners[1], 0)
        climb.forced += 1
    for v in range(count):
        search.start[at(v)] = vertices[v]
    climb.cells, climb.random, climb.links = math.inf, 1, graph.tally.links


@helper
def _try(graph: Graph, search: _Search, rule: int, patience: int) -> float:
    """Eliminate the rest, and return the cells of their cliques. Stop early if they pass those kept."""
    climb, cells = search.climb, 0.0
    climb.eliminated = len(search.order)
    for step in range(climb.forced, len(search.order)):
        search.order[at(step)] = v = cheapest(graph, rule)
        vertex = graph.vertices[at(v)]
        if vertex.clique_bits > _HOPELESS_BITS * BIT and graph.tally.work > patience:
            climb.eliminated, cells = min(step, climb.eliminated), math.inf
        if step < climb.eliminated:
            remove(graph, v, step + 1)
            cells += vertex.clique_cells
        else:
            vertex.score = GONE
            touch(vertex, graph.tally, v)
        if cells > climb.cells or graph.tally.is_full:
            return math.inf
    return cells


@helper
def _rewind(graph: Graph, search: _Search) -> None:
    tally = graph.tally
    for link in range(search.climb.links, tally.links):
        graph.edges[graph.links[at(link)].slot] = 0
    tally.links, tally.first_touched = search.climb.links, NONE
    for v in range(len(graph.vertices)):
        graph.vertices[at(v)] = search.start[at(v)]
        if graph.vertices[at(v)].score != GONE:
            touch(graph.vertices[at(v)], tally, v)


@helper
def _below(climb: Record, bound: int) -> int:
    climb.random = climb.random * 48271 % _MODULUS
    return int(np.int64(np.uint32(climb.random) % np.uint32(bound)))  # A 64-bit division is much slower.


@helper
def _judge(graph: Graph, search: _Search, rule: int, cells: float) -> None:
    """Keep the try if it is no worse, and list a variable of each clique as often as its cells merit."""
    climb, listed, passed = search.climb, 0, 0.0
    if cells > climb.cells or cells == math.inf:
        return
    climb.cells, climb.rule = cells, rule
    for step in range(climb.forced, len(search.order)):
        v = search.order[at(step)]
        search.kept_noise[at(v)] = graph.noise[at(v)]
        passed += graph.vertices[at(v)].clique_cells
        while listed < len(search.blame) and listed * cells <= passed * len(search.blame):
            search.blame[listed] = v
            listed += 1


@helper
def _vary(graph: Graph, search: _Search, attempt: int) -> int:
    """Draw new noise for a few variables near the large cliques, and return the rule to try."""
    climb, count = search.climb, len(graph.noise)
    for v in range(count):
        graph.noise[at(v)] = search.kept_noise[at(v)]
    for _ in range(1 + _below(climb, _MOST_VARIED)):
        v = search.blame[_below(climb, count)]
        for _ in range(_below(climb, _LONGEST_WALK)):
            link = graph.vertices[at(v)].first_link
            for _ in range(_below(climb, graph.vertices[at(v)].degree)):
                link = graph.links[at(link)].next
            if graph.vertices[graph.links[at(link)].target].score != GONE:
                v = graph.links[at(link)].target
        graph.noise[at(v)] = _LEAST_NOISE + _below(climb, _NOISE_SPAN)
    return _below(climb, FRONT) if attempt % 8 == 0 or climb.rule == FRONT else int(climb.rule)
