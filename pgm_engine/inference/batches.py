"""The one kernel that propagates: once, or for each of many rows of findings."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import NONE, Floats, Integers, Plain, Records, at, fixed_kernel, helper
from pgm_engine.inference.layout import Memory, Scratch
from pgm_engine.inference.propagation import FACTOR_BELIEFS, LAST_BELIEF, Goal, take_steps


class Batch(NamedTuple):
    """Each of `rows` has a state, or NONE, for each of `variables`. Neighbours share most messages.

    A row's log10 weight goes into `logs`. Its beliefs, times its count, are added to its row of `sums`, or to
    the only one. They are the marginal of the variable `wanted`, or the beliefs from factor `wanted` on.
    """

    variables: Integers
    rows: NDArray[np.int16]
    counts: Floats
    wanted: int
    sums: Floats
    logs: Floats


ONCE = tuple(
    Batch(np.zeros(0, np.int64), np.zeros((1, 0), np.int16), np.ones(1), NONE, np.zeros((1, 0)), np.zeros(1))
)


@fixed_kernel
def propagate(
    workspace: Plain, states: Integers, goal: Goal, first: int, last: int, plain_batch: Plain
) -> float:
    """Take these steps under `states` as each row changes them, and return the last row's log10 weight."""
    tree, memory, scratch = BucketTree(*workspace[0]), Memory(*workspace[1]), Scratch(*workspace[2])
    batch, tables, start, log10_weight = Batch(*plain_batch), memory.tables, 0, 0.0
    only_bucket = tree.nodes[len(tables) - 1].parent if goal == LAST_BELIEF else NONE
    if batch.wanted != NONE and goal == FACTOR_BELIEFS:
        start = tables[len(tree.order) + batch.wanted].belief_start
    elif batch.wanted != NONE:
        start, only_bucket = tables[batch.wanted].marginal_start, batch.wanted
    if only_bucket != NONE:
        _spare(tree, tables, True, only_bucket)
    for row in range(len(batch.rows)):
        for column in range(len(batch.variables)):
            states[batch.variables[column]] = batch.rows[row, column]
        batch.logs[row] = log10_weight = take_steps(tree, memory, scratch, states, goal, first, last)
        target, count = at(row if len(batch.sums) > 1 else 0), batch.counts[row]
        for cell in range(batch.sums.shape[1] if log10_weight > -math.inf else 0):
            batch.sums[target, at(cell)] += count * memory.values[at(start + cell)]
    if only_bucket != NONE:
        _spare(tree, tables, False, only_bucket)
    return log10_weight


@helper
def _spare(tree: BucketTree, tables: Records, is_spare: bool, wanted: int) -> None:
    """Mark every bucket but those from the root down to the wanted one."""
    for bucket in range(len(tree.order)):
        tables[bucket].is_spare = is_spare
    while wanted != NONE:
        tables[wanted].is_spare, wanted = False, tree.nodes[wanted].parent
