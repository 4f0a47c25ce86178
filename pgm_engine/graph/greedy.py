"""Greedy elimination: take the variable that looks cheapest, join its neighbours, and go on.

Scores are whole numbers, kept up to date edge by edge, and a tie goes to the variable declared first.
"""

from typing import NamedTuple

import numpy as np

from pgm_engine.graph.compiled import NONE, Integers, Record, Records, at, helper, record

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
    goes_last=np.bool_,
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
    near: Integers  # The neighbours of the vertex that is being removed.
    tally: Record


@helper
def touch(vertex: Record, tally: Record, v: int) -> None:
    if not vertex.is_touched:
        vertex.is_touched, vertex.next_touched, tally.first_touched = True, tally.first_touched, v


@helper
def cheapest(graph: Graph, rule: int) -> int:
    """Score the touched vertices again, replay their matches in the tournament, and return its winner."""
    vertices, winners, tally = graph.vertices, graph.winners, graph.tally
    v, tally.first_touched = tally.first_touched, NONE
    while v != NONE:
        vertex = vertices[at(v)]
        if vertex.score != GONE:
            vertex.score = _score(vertex, rule, graph.noise[at(v)])
        winner, score, place = v, vertex.score, len(vertices) + v
        while place > 1:
            rival = winners[at(place ^ 1)]
            rival_score, place = vertices[at(rival)].score, place >> 1
            winner, score = (
                rival if rival_score < score + (rival < winner) else winner,
                min(score, rival_score),
            )
            if (winner == winners[at(place)]) & (not vertices[at(winner)].is_touched):
                break
            winners[at(place)] = winner
        vertex.is_touched, v = False, vertex.next_touched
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
    return int(vertex.goes_last * (GONE // 2) + (min(first, 2**36) << 24) + min(second, 2**23))


@helper
def slot_of(edges: Integers, a: int, b: int) -> int:
    """Where the edge is in the hash set, or else the empty slot where it would be."""
    key = _key(a, b)
    slot = (key * 0x2545F4914F6CDD1D >> 32) & (len(edges) - 1)
    while min(at(edges[at(slot)]), at(edges[at(slot)] ^ key)):  # Neither empty nor this edge, in one test.
        slot = (slot + 1) & (len(edges) - 1)
    return slot


@helper
def _key(a: int, b: int) -> int:
    return (max(a, b) << 24) + min(a, b)


@helper
def join(
    vertices: Records, links: Records, edges: Integers, tally: Record, a: int, b: int, slot: int
) -> None:
    """Add a missing edge in its slot. If there is no room for it, say so in the tally."""
    tally.is_full |= tally.links == len(links)
    if tally.is_full:
        return
    if vertices[at(a)].degree > vertices[at(b)].degree:
        a, b = b, a
    one, other = vertices[at(a)], vertices[at(b)]
    shared, shared_sizes, looks, link, weight = 0, 0, 0, one.first_link, one.size * other.size
    while link != NONE:
        c, link, looks = links[at(link)].target, links[at(link)].next, looks + 1
        third = vertices[at(c)]
        if third.score != GONE and edges[at(slot_of(edges, b, c))]:
            shared, shared_sizes = shared + 1, shared_sizes + third.size
            third.fill -= 1
            third.weighted_fill -= weight
            touch(third, tally, c)
    edges[at(slot)] = _key(a, b)
    tally.work += looks
    for _ in range(2):
        new = links[at(tally.links)]
        _count_neighbour(one, other, shared, shared_sizes, 1)
        new.target, new.next, new.slot = b, one.first_link, slot
        one.first_link = tally.links
        tally.links += 1
        a, b, one, other = b, a, other, one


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
    vertices, links, edges, tally = graph.vertices, graph.links, graph.edges, graph.tally
    vertex = vertices[at(v)]
    cells, is_maximal, link, count = float(vertex.size), True, vertex.first_link, 0
    while link != NONE:
        a, link = links[at(link)].target, links[at(link)].next
        neighbour = vertices[at(a)]
        if neighbour.score == GONE:
            is_maximal &= neighbour.has_parent or neighbour.degree <= vertex.degree
            neighbour.has_parent = True
        else:
            graph.near[at(count)], count = a, count + 1
    for place in range(count):
        a, later = graph.near[at(place)], place + 1
        neighbour = vertices[at(a)]
        while vertex.fill and later < count:
            b, later = graph.near[at(later)], later + 1
            slot = slot_of(edges, a, b)
            if not edges[at(slot)]:
                join(vertices, links, edges, tally, a, b, slot)
        shared_sizes = vertex.neighbour_sizes - neighbour.size + vertex.size
        _count_neighbour(neighbour, vertex, vertex.degree, shared_sizes, -1)
        neighbour.reached = neighbour.reached or step
        cells *= neighbour.size
        touch(neighbour, tally, a)
    vertex.score, vertex.clique_cells = GONE, cells if is_maximal else 0.0
    touch(vertex, tally, v)
