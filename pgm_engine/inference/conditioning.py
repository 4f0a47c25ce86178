"""A joint posterior from a tree that was not planned for it.

All the variables but one are observed in each combination of their states, which gives the last one's
marginal. Only the messages on their paths change. Barren variables are taken out of the cliques, which prunes
the tree where it stands. For a small joint that is quicker than to plan.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import NONE, Floats, Integers, Plain, Records, fixed_kernel, helper
from pgm_engine.inference.plan import Outcome, Plan
from pgm_engine.inference.propagation import BARREN, MARGINALS
from pgm_engine.model import Factor

_MOST_ROWS = 1_000
_BUCKET_OVERHEAD = 60  # In cells that could be propagated meanwhile.
_PLANNING = 600_000  # What a plan of its own would cost, in cells of the rows.
_FREE_ROWS = 3  # A tree widened for the joint takes about as long as these.
_ONES = np.ones(_MOST_ROWS)


def by_conditioning(
    plan: Plan,
    factors: Sequence[Factor],
    states: Integers,
    query: Sequence[int],
    shape: tuple[int, ...],
    is_directed: bool,
) -> Outcome | None:
    """The joint over `query`, as the only factor belief. None if a plan of its own would be quicker."""
    last = shape.index(max(shape))
    count = math.prod(shape) // shape[last]
    if count > _MOST_ROWS or shape[last] > _MOST_ROWS:
        return None
    variables, states = np.array([*query[:last], *query[last + 1 :], query[last]]), states.copy()
    rows = np.empty((count, len(query) - 1), np.int16)
    count, cells = _prepare(plan.plain_tree, variables, is_directed, states, rows, np.empty_like(states))
    if (count - _FREE_ROWS) * cells > _PLANNING:
        return None
    marginals, logs, joint = np.zeros((count, shape[last])), np.empty(count), np.zeros(math.prod(shape))
    plan.run_batch(
        factors, states, MARGINALS, (variables[:-1], rows[:count], _ONES, query[last], marginals, logs)
    )
    log10_weight = _weigh(plan.plain_tree[0], variables, last, rows, marginals, logs, joint)
    return Outcome(log10_weight, factor_beliefs=joint)


@fixed_kernel
def _prepare(
    plain_tree: Plain,
    variables: Integers,
    is_directed: bool,
    states: Integers,
    rows: NDArray[np.int16],
    waiting: Integers,
) -> tuple[int, int]:
    """List the rows that agree with the findings, and mark what is barren. Count them, and a row's cells."""
    tree, count = BucketTree(*plain_tree), 1
    for variable in variables[:-1]:
        count *= tree.nodes[variable].size if states[variable] == NONE else 1
    for row in range(count):
        rest = row
        for column in range(len(variables) - 1):
            size, rows[row, column] = tree.nodes[variables[column]].size, states[variables[column]]
            if rows[row, column] == NONE:
                rest, rows[row, column] = rest // size, rest % size
    if is_directed:
        _mark_barren(tree, variables, states, waiting)
    for column in range(len(variables) - 1):
        states[variables[column]] = rows[0, column]
    return count, _cells(tree, states)


@helper
def _mark_barren(tree: BucketTree, variables: Integers, states: Integers, waiting: Integers) -> None:
    """All but the ancestors of the variables, the findings and any further factors. Factor v is v's table."""
    count = 0
    for variable in range(len(states)):
        if states[variable] == NONE:
            states[variable] = BARREN
        else:
            waiting[count], count = variable, count + 1
    count = _keep(variables, 0, len(variables), states, waiting, count)
    index = len(tree.order) + len(states)
    while count or index < len(tree.nodes):
        if count:
            node, count = tree.nodes[len(tree.order) + waiting[count - 1]], count - 1
        else:
            node, index = tree.nodes[index], index + 1
        count = _keep(tree.members, node.scope_start, node.scope_length, states, waiting, count)


@helper
def _keep(members: Integers, start: int, length: int, states: Integers, waiting: Integers, count: int) -> int:
    for place in range(start, start + length):
        if states[members[place]] == BARREN:
            states[members[place]], waiting[count], count = NONE, members[place], count + 1
    return count


@helper
def _cells(tree: BucketTree, states: Integers) -> int:
    total = 0
    for bucket in range(len(states)):
        node = tree.nodes[bucket]
        cells = node.size if states[bucket] == NONE else 1
        for place in range(node.scope_start, node.scope_start + node.scope_length):
            cells *= tree.nodes[tree.members[place]].size if states[tree.members[place]] == NONE else 1
        total += cells + _BUCKET_OVERHEAD
    return total


@fixed_kernel
def _weigh(
    nodes: Records,
    variables: Integers,
    last_axis: int,
    rows: NDArray[np.int16],
    marginals: Floats,
    logs: Floats,
    joint: Floats,
) -> float:
    """Put each row's marginal, times its share of the weight, in its place. Return log10 of that weight."""
    top, total = -math.inf, 0.0
    for log in logs:
        top = max(top, log)
    if top == -math.inf:
        return top
    for log in logs:
        total += 10.0 ** (log - top)
    for row in range(len(logs)):
        share = 10.0 ** (logs[row] - top) / total
        for state in range(marginals.shape[1]):
            cell = 0
            for axis in range(len(variables)):
                column = len(variables) - 1 if axis == last_axis else axis - (axis > last_axis)
                cell = cell * nodes[variables[column]].size + (
                    state if axis == last_axis else rows[row, column]
                )
            joint[cell] = share * marginals[row, state]
    return top + math.log10(total)
