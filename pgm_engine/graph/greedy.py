"""Greedy elimination: take the variable that looks cheapest, join its neighbours, and go on.

Scores are whole numbers, kept up to date edge by edge, and a tie goes to the variable declared first.
"""

from typing import NamedTuple

import numpy as np

from pgm_engine.graph.compiled import NONE, Integers, Record, Records, helper, record

# What to keep small. Under every rule, a variable whose neighbours are all joined goes first.
WEIGHTED_FILL, FILL, SIZE, FRONT = range(4)
RULES = 4

BIT = 1024  # Logarithms in fixed point give the same order on every machine.
GONE = 2**62
QUIET = 64  # The noise that leaves a score as it is.

VERTEX = record(
    size=np.int64,
    bits=np.int64,
    first_link=np.int64,
    degree=np.int64,
    neighbour_sizes=np.int64,
    clique_bits=np.int64,
    fill=np.int64,  # The edges missing between its neighbours.
    weighted_fill=np.int64,  # There, an edge counts as the product of the sizes of its ends.
    reached=np.int64,  # When the front of eliminated variables came to it, or 0.
    score=np.int64,
    clique_cells=np.float64,  # Once it is gone; 0 if its clique is not maximal.
    has_parent=np.bool_,
    is_touched=np.bool_,
    next_touched=np.int64,
)
LINK = record(target=np.int64, next=np.int64, slot=np.int64)
TALLY = record(links=np.int64, work=np.int64, first_touched=np.int64, is_full=np.bool_)


class Graph(NamedTuple):
    vertices: Records
    links: Records  # Each vertex's neighbours, as a linked list.
    edges: Integers  # A hash set.
    winners: Integers  # A tournament: entry 1 is the vertex with the lowest score.
    noise: Integers
    tally: Record


@helper
def touch(vertices: Records, tally: Record, v: int) -> None:
    if not vertices[v].is_touched:
        vertices[v].is_touched = True
        vertices[v].next_touched = tally.first_touched
        tally.first_touched = v


@helper
def cheapest(graph: Graph, rule: int) -> int:
    """Score the touched vertices again, replay their matches in the tournament, and return its winner."""
    vertices, winners, tally = graph.vertices, graph.winners, graph.tally
    while tally.first_touched != NONE:
        v = tally.first_touched
        if vertices[v].score != GONE:
            vertices[v].score = _score(vertices[v], rule, graph.noise[v])
        match = (len(vertices) + v) >> 1
        while match:
            a, b = winners[2 * match], winners[2 * match + 1]
            winner = a if vertices[a].score < vertices[b].score + (a < b) else b
            is_settled = winner == winners[match] and winner != v and not vertices[winner].is_touched
            winners[match], match = winner, 0 if is_settled else match >> 1
        vertices[v].is_touched = False
        tally.first_touched = vertices[v].next_touched
        tally.work += 4
    return int(winners[1])


@helper
def _score(vertex: Record, rule: int, noise: int) -> int:
    first, second = vertex.weighted_fill * noise, vertex.clique_bits
    if rule == FILL or vertex.fill == 0:
        first = vertex.fill * noise
    elif rule == SIZE:
        first, second = vertex.clique_bits + noise * (BIT // QUIET), vertex.fill
    elif rule == FRONT:  # It sweeps across a lattice, where the other rules leave seams.
        first, second = vertex.reached if vertex.reached else 2**30, vertex.fill
    return int((min(first, 2**36) << 24) + min(second, 2**23))


@helper
def _slot(edges: Integers, a: int, b: int) -> tuple[int, int]:
    """Where the edge is in the hash set, or would be, and its key."""
    key = (max(a, b) << 24) + min(a, b)
    slot = (key * 0x2545F4914F6CDD1D >> 32) & (len(edges) - 1)
    while edges[slot] != 0 and edges[slot] != key:
        slot = (slot + 1) & (len(edges) - 1)
    return slot, key


@helper
def join(graph: Graph, a: int, b: int) -> None:
    """Add the edge if it is missing. If there is no room for it, say so in the tally."""
    vertices, tally = graph.vertices, graph.tally
    slot, key = _slot(graph.edges, a, b)
    tally.is_full |= tally.links == len(graph.links)
    if graph.edges[slot] or tally.is_full:
        return
    if vertices[a].degree > vertices[b].degree:
        a, b = b, a
    shared, shared_sizes, link = 0, 0, vertices[a].first_link
    while link != NONE:
        c = graph.links[link].target
        if vertices[c].score != GONE and graph.edges[_slot(graph.edges, b, c)[0]]:
            shared, shared_sizes = shared + 1, shared_sizes + vertices[c].size
            vertices[c].fill -= 1
            vertices[c].weighted_fill -= vertices[a].size * vertices[b].size
            touch(vertices, tally, c)
        link = graph.links[link].next
        tally.work += 1
    graph.edges[slot] = key
    for _ in range(2):
        vertex, new = vertices[a], graph.links[tally.links]
        _count_neighbour(vertex, vertices[b], shared, shared_sizes, 1)
        new.target, new.next, new.slot = b, vertex.first_link, slot
        vertex.first_link = tally.links
        tally.links += 1
        a, b = b, a


@helper
def _count_neighbour(vertex: Record, other: Record, shared: int, shared_sizes: int, sign: int) -> None:
    """Count a neighbour in or out. It lacks an edge to each of the rest but the `shared`."""
    vertex.fill += sign * (vertex.degree - shared)
    vertex.weighted_fill += sign * other.size * (vertex.neighbour_sizes - shared_sizes)
    vertex.degree += sign
    vertex.neighbour_sizes += sign * other.size
    vertex.clique_bits += sign * other.bits


@helper
def remove(graph: Graph, v: int, step: int) -> None:
    """Join the neighbours of v, take v from them, and count the cells of its clique."""
    vertices, links, vertex = graph.vertices, graph.links, graph.vertices[v]
    cells, is_maximal, link = float(vertex.size), True, vertex.first_link
    while link != NONE:
        a, neighbour = links[link].target, vertices[links[link].target]
        link = later = links[link].next
        if neighbour.score == GONE:
            is_maximal &= neighbour.has_parent or neighbour.degree <= vertex.degree
            neighbour.has_parent = True
            continue
        while vertex.fill and later != NONE:
            if vertices[links[later].target].score != GONE:
                join(graph, a, links[later].target)
            later = links[later].next
        shared_sizes = vertex.neighbour_sizes - neighbour.size + vertex.size
        _count_neighbour(neighbour, vertex, vertex.degree, shared_sizes, -1)
        if not neighbour.reached:
            neighbour.reached = step
        cells *= neighbour.size
        touch(vertices, graph.tally, a)
    vertex.score, vertex.clique_cells = GONE, cells if is_maximal else 0.0
    touch(vertices, graph.tally, v)
