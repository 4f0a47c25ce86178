"""The bucket tree of an elimination order (Dechter, 1999): a junction tree that drops one variable a node.

Each variable has a bucket. Its children are the factors, and the other buckets, in whose scope it is the
first to be eliminated. Its own scope is the rest of their variables. The root gathers what has no variable.

A child costs a pass over its bucket's clique. So where a smaller clique further down also holds its scope, it
moves there.
"""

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
from pgm_engine.graph.scopes import Scopes
from pgm_engine.graph.search import Elimination

NODE = record(
    variable=np.int64,  # NONE for a factor.
    size=np.int64,  # The number of states of the variable.
    rank=np.int64,  # Its place in the elimination order.
    parent=np.int64,
    first_child=np.int64,
    next_sibling=np.int64,
    scope_start=np.int64,
    scope_length=np.int64,
    scope_cells=np.float64,
    seen_by=np.int64,
)
_OUT_OF_ROOM = -1.0
_WORTH_LEAVING = 32  # The cells of a clique whose children look for a smaller one.
_MOST_LOOKS = 200


class BucketTree(NamedTuple):
    """With n variables, `nodes` are their n buckets, then the root, then the factors.

    `members` holds the scopes: a factor's as declared, and a bucket's in the order of elimination.
    `order` lists the buckets, each straight after its subtree, and so the root last.
    """

    nodes: Records
    members: Integers
    order: Integers


def bucket_tree(scopes: Scopes, elimination: Elimination) -> tuple[BucketTree, float]:
    """The tree, and the cells of all its buckets."""
    buckets = len(scopes.sizes) + 1
    room = 4 * len(scopes.members) + buckets
    while True:
        nodes = blank(buckets + len(scopes.starts) - 1, NODE)
        tree = BucketTree(nodes, np.empty(room, np.int64), np.empty(buckets, np.int64))
        cells = _build(tuple(scopes), elimination.order, elimination.eliminated, tuple(tree))
        if cells != _OUT_OF_ROOM:
            return tree, cells
        room *= 4


@fixed_kernel
def _build(plain_scopes: Plain, order: Integers, eliminated: int, plain_tree: Plain) -> float:
    scopes, tree = Scopes(*plain_scopes), BucketTree(*plain_tree)
    nodes, root = tree.nodes, len(order)
    for index in range(len(nodes)):
        nodes[index].variable = index if index <= root else NONE
        nodes[index].parent = nodes[index].first_child = nodes[index].next_sibling = NONE
        nodes[index].seen_by = NONE
    for rank in range(root):
        nodes[order[rank]].rank = rank
        nodes[order[rank]].size = scopes.sizes[order[rank]]
    nodes[root].rank, nodes[root].size, nodes[root].scope_cells = root, 1, 1.0
    for index in range(root + 1, len(nodes)):
        _add_factor(scopes, tree, index)
    used, cells = len(scopes.members), 0.0
    for rank in range(root):
        bucket = nodes[order[rank]]
        bucket.scope_start = used
        if rank >= eliminated:
            bucket.scope_cells = np.inf
        elif not _gather_scope(scopes, tree, bucket):
            return _OUT_OF_ROOM
        elif _cells(bucket) >= _WORTH_LEAVING:
            _lower_children(scopes.cut, nodes, tree.members, order[rank])
        used += bucket.scope_length
        _adopt(nodes, tree.members[bucket.scope_start] if bucket.scope_length else root, order[rank])
        cells += _cells(bucket)
    _list_bottom_up(tree)
    return cells


@helper
def _adopt(nodes: Records, parent: int, child: int) -> None:
    nodes[child].parent = parent
    nodes[child].next_sibling = nodes[parent].first_child
    nodes[parent].first_child = child


@helper
def _add_factor(scopes: Scopes, tree: BucketTree, index: int) -> None:
    nodes, root = tree.nodes, len(scopes.sizes)
    factor, start, stop = nodes[index], scopes.starts[index - root - 1], scopes.starts[index - root]
    factor.scope_start, factor.scope_length, factor.scope_cells = start, stop - start, 1.0
    first = root
    for place in range(start, stop):
        tree.members[place] = variable = scopes.members[place]
        factor.scope_cells *= scopes.sizes[variable]
        if not scopes.cut[variable] and nodes[variable].rank < nodes[first].rank:
            first = variable
    _adopt(nodes, first, index)


@helper
def _gather_scope(scopes: Scopes, tree: BucketTree, bucket: Record) -> bool:
    nodes, members = tree.nodes, tree.members
    bucket.scope_cells, bucket.seen_by = 1.0, bucket.variable
    child = bucket.first_child
    while child != NONE:
        for place in range(nodes[child].scope_start, nodes[child].scope_start + nodes[child].scope_length):
            member = nodes[members[place]]
            if member.seen_by == bucket.variable or scopes.cut[member.variable]:
                continue
            member.seen_by = bucket.variable
            gap = bucket.scope_start + bucket.scope_length
            if gap == len(members):
                return False
            while gap > bucket.scope_start and nodes[members[gap - 1]].rank > member.rank:
                members[gap] = members[gap - 1]
                gap -= 1
            members[gap] = member.variable
            bucket.scope_length += 1
            bucket.scope_cells *= member.size
        child = nodes[child].next_sibling
    return True


@helper
def _lower_children(cut: Integers, nodes: Records, members: Integers, bucket: int) -> None:
    previous, child = NONE, nodes[at(bucket)].first_child
    while child != NONE:
        home, following = _smallest_home(cut, nodes, members, child), nodes[at(child)].next_sibling
        if home == bucket:
            previous = child
        elif previous == NONE:
            nodes[at(bucket)].first_child = following
        else:
            nodes[at(previous)].next_sibling = following
        if home != bucket:
            _adopt(nodes, home, child)
        child = following


@helper
def _smallest_home(cut: Integers, nodes: Records, members: Integers, index: int) -> int:
    """The smallest clique on a way down from the node's parent, through buckets that hold its scope."""
    node, mark, needed, looks = nodes[at(index)], len(nodes) + index, 0, 0
    for place in range(node.scope_start, node.scope_start + node.scope_length):
        nodes[at(members[at(place)])].seen_by = mark
        needed += 1 - cut[at(members[at(place)])]
    home = step = node.parent
    while step != NONE and _cells(nodes[at(home)]) > 2 * node.scope_cells:
        step, child = NONE, nodes[at(step)].first_child
        while child != NONE and looks < _MOST_LOOKS:
            other, held = nodes[at(child)], 0
            if other.variable != NONE and child != index and other.scope_length >= needed:
                for place in range(other.scope_start, other.scope_start + other.scope_length):
                    held += nodes[at(members[at(place)])].seen_by == mark
            if held == needed and (step == NONE or _cells(other) < _cells(nodes[at(step)])):
                step = child
            child, looks = other.next_sibling, looks + 1
        if step != NONE and _cells(nodes[at(step)]) < _cells(nodes[at(home)]):
            home = step
    return int(home)


@helper
def _cells(bucket: Record) -> float:
    return float(bucket.scope_cells * bucket.size)


@helper
def _list_bottom_up(tree: BucketTree) -> None:
    """Fill `order` from its end by a depth-first walk. Its front serves as the stack."""
    nodes, order = tree.nodes, tree.order
    order[0], waiting = len(order) - 1, 1
    for place in range(len(order) - 1, -1, -1):
        waiting -= 1
        bucket = order[waiting]
        child = nodes[bucket].first_child
        while child != NONE:
            if nodes[child].variable != NONE:
                order[waiting] = child
                waiting += 1
            child = nodes[child].next_sibling
        order[place] = bucket
