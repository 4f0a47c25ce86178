"""Greedy elimination: take the variable that looks cheapest, join its neighbours, and go on.

Scores are whole numbers, kept up to date edge by edge, and a tie goes to the variable declared first.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pgm_engine.graph.compiled import NONE, Integers, Records, helper, kernel, record
from pgm_engine.graph.scopes import Scopes


class Rule(IntEnum):
    """What to keep small. Under each, a variable whose neighbours are all joined goes first."""

    FILL = 0
    WEIGHTED_FILL = 1
    SIZE = 2


class Elimination(NamedTuple):
    """The first `forced` variables of `order` need no fill edge, so no order does better on them.

    On a large and hopelessly wide graph only `eliminated` variables are taken; the rest form one clique.
    """

    order: Integers
    forced: int
    eliminated: int


_BIT = 1024  # Logarithms in fixed point give the same order on every machine.
_HOPELESS = 40 * _BIT
_PATIENCE = 20_000_000  # Neighbours to look at before giving up on a hopeless graph.
_GONE = 2**62
_OUT_OF_ROOM = -1

_VERTEX = record(
    weight=np.int64,  # An edge weighs the product of the weights of its ends.
    bits=np.int64,
    first_link=np.int64,
    degree=np.int64,
    neighbour_weight=np.int64,
    clique_bits=np.int64,
    fill=np.int64,  # The weight of the edges missing between its neighbours.
    score=np.int64,
    is_touched=np.bool_,
    next_touched=np.int64,
)
_LINK = record(target=np.int64, next=np.int64)
_TALLY = record(links=np.int64, looks=np.int64, first_touched=np.int64)


class _Graph(NamedTuple):
    vertices: Records
    links: Records  # Each vertex's neighbours, as a linked list.
    edges: Integers  # A hash set.
    winners: Integers  # A tournament: entry 1 is the vertex with the lowest score.
    tally: Records


def eliminate(scopes: Scopes, rule: Rule) -> Elimination:
    count = len(scopes.sizes)
    order = np.empty(count, np.int64)
    room = 8 << len(scopes.members).bit_length()
    while True:
        graph = _Graph(
            np.zeros(count, _VERTEX),
            np.empty(room, _LINK),
            np.zeros(2 * room, np.int64),
            np.zeros(2 * count, np.int64),
            np.zeros(1, _TALLY),
        )
        forced, eliminated = _eliminate(scopes, int(rule), graph, order)
        if eliminated != _OUT_OF_ROOM:
            return Elimination(order, forced, eliminated)
        room *= 4


@kernel
def _eliminate(scopes: Scopes, rule: int, graph: _Graph, order: Integers) -> tuple[int, int]:
    _add_vertices(scopes, rule, graph)
    for factor in range(len(scopes.starts) - 1):
        for i in range(scopes.starts[factor], scopes.starts[factor + 1]):
            for j in range(scopes.starts[factor], i):
                a, b = scopes.members[i], scopes.members[j]
                if not (scopes.cut[a] or scopes.cut[b] or _join(graph, a, b)):
                    return 0, _OUT_OF_ROOM
    forced, eliminated = 0, len(order)
    for step in range(len(order)):
        _rescore(graph, rule)
        order[step] = chosen = graph.winners[1]
        vertex = graph.vertices[chosen]
        if vertex.fill == 0 and forced == step:
            forced += 1
        if step < eliminated and vertex.clique_bits > _HOPELESS and graph.tally[0].looks > _PATIENCE:
            eliminated = step
        if step < eliminated and not _remove(graph, chosen):
            return 0, _OUT_OF_ROOM
        vertex.score = _GONE
        _touch(graph, chosen)
    return forced, eliminated


@helper
def _add_vertices(scopes: Scopes, rule: int, graph: _Graph) -> None:
    graph.tally[0].first_touched = NONE
    count = len(graph.vertices)
    for v in range(count):
        vertex = graph.vertices[v]
        vertex.weight = scopes.sizes[v] if rule == Rule.WEIGHTED_FILL.value else 1
        vertex.clique_bits = vertex.bits = int(math.log2(scopes.sizes[v]) * _BIT + 0.5)
        vertex.first_link = NONE
        graph.winners[count + v] = v
        _touch(graph, v)


@helper
def _touch(graph: _Graph, v: int) -> None:
    vertex, tally = graph.vertices[v], graph.tally[0]
    if not vertex.is_touched:
        vertex.is_touched = True
        vertex.next_touched = tally.first_touched
        tally.first_touched = v


@helper
def _rescore(graph: _Graph, rule: int) -> None:
    """Score the touched vertices again, and replay their matches in the tournament."""
    vertices, winners, tally = graph.vertices, graph.winners, graph.tally[0]
    while tally.first_touched != NONE:
        vertex = vertices[tally.first_touched]
        if vertex.score != _GONE:
            bits, fill = min(vertex.clique_bits, 2**24), min(vertex.fill, 2**30)
            vertex.score = (bits << 31) + fill if rule == Rule.SIZE.value and fill else (fill << 25) + bits
        match = (len(vertices) + tally.first_touched) >> 1
        while match:
            a, b = winners[2 * match], winners[2 * match + 1]
            winners[match] = a if vertices[a].score < vertices[b].score + (a < b) else b
            match >>= 1
        vertex.is_touched = False
        tally.first_touched = vertex.next_touched


@helper
def _slot(edges: Integers, a: int, b: int) -> tuple[int, int]:
    """Where the edge is in the hash set, or would be, and its key."""
    key = (max(a, b) << 24) + min(a, b)
    slot = (key * 0x2545F4914F6CDD1D >> 32) & (len(edges) - 1)
    while edges[slot] != 0 and edges[slot] != key:
        slot = (slot + 1) & (len(edges) - 1)
    return slot, key


@helper
def _join(graph: _Graph, a: int, b: int) -> bool:
    """Add the edge if it is missing. False if there is no room for it."""
    vertices, tally = graph.vertices, graph.tally[0]
    slot, key = _slot(graph.edges, a, b)
    if graph.edges[slot]:
        return True
    if tally.links == len(graph.links):
        return False
    if vertices[a].degree > vertices[b].degree:
        a, b = b, a
    shared_weight, link = 0, vertices[a].first_link
    while link != NONE:
        c = graph.links[link].target
        if vertices[c].score != _GONE and graph.edges[_slot(graph.edges, b, c)[0]]:
            shared_weight += vertices[c].weight
            vertices[c].fill -= vertices[a].weight * vertices[b].weight
            _touch(graph, c)
        link = graph.links[link].next
        tally.looks += 1
    graph.edges[slot] = key
    for _ in range(2):
        vertex, other, new = vertices[a], vertices[b], graph.links[tally.links]
        vertex.fill += other.weight * (vertex.neighbour_weight - shared_weight)
        vertex.neighbour_weight += other.weight
        vertex.clique_bits += other.bits
        vertex.degree += 1
        new.target, new.next = b, vertex.first_link
        vertex.first_link = tally.links
        tally.links += 1
        a, b = b, a
    return True


@helper
def _remove(graph: _Graph, v: int) -> bool:
    """Join the neighbours of v, and take v from them. False if there is no room for the edges."""
    vertices, links, vertex = graph.vertices, graph.links, graph.vertices[v]
    link = vertex.first_link
    while link != NONE:
        a = links[link].target
        link = later = links[link].next
        if vertices[a].score == _GONE:
            continue
        while vertex.fill and later != NONE:
            b = links[later].target
            if vertices[b].score != _GONE and not _join(graph, a, b):
                return False
            later = links[later].next
        # Now a is joined to all the other neighbours of v, so v lacks an edge only to the rest of a's.
        neighbour = vertices[a]
        shared_weight = vertex.neighbour_weight - neighbour.weight
        neighbour.neighbour_weight -= vertex.weight
        neighbour.fill -= vertex.weight * (neighbour.neighbour_weight - shared_weight)
        neighbour.clique_bits -= vertex.bits
        neighbour.degree -= 1
        _touch(graph, a)
    return True
