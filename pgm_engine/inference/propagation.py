"""Collect and distribute on a bucket tree.

On the way up, a bucket multiplies its children and sums its variable out. Only buckets above a changed table
or finding do so again. On the way down, product / message is the probability of the bucket's variable given
its scope; times the belief over the scope, it is the posterior of the clique, and gives the children theirs.
"""

import math
from enum import IntEnum

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import NONE, Integers, Records, helper, kernel
from pgm_engine.inference.blocks import Clique, add_to, advance, arrange, fill, maximise_into, multiply
from pgm_engine.inference.layout import Memory, Scratch
from pgm_engine.inference.scaling import (
    MAX_REACH,
    condition,
    condition_wide,
    multiply_wide,
    rescale,
    rescale_wide,
    send_wide,
)


class Goal(IntEnum):
    WEIGHT = 0
    MAXIMUM = 1
    MARGINALS = 2
    FACTOR_BELIEFS = 3  # And the marginals.


@kernel
def propagate(
    tree: BucketTree, memory: Memory, scratch: Scratch, states: Integers, goal: int, first: int, last: int
) -> float:
    """Take steps `first` to `last` of the way up and down, and return log10 of the root's weight.

    There is one step for each bucket each way. It stops at the top if the weight is 0.
    """
    tables, buckets = memory.tables, len(tree.order)
    root = tables[buckets - 1]
    if first == 0:
        _take_changes(tree, memory, states)
    for step in range(first, last):
        is_down = step >= buckets
        bucket = tree.order[2 * buckets - 1 - step if is_down else step]
        if step == buckets:
            memory.values[root.belief_start] = 1.0
        if is_down and memory.values[root.start] == 0:
            break
        if is_down or not tables[bucket].is_current:
            _visit(tree, memory, scratch, bucket, goal, is_down)
    weight = memory.values[root.start]
    return math.log10(weight) + root.exponent * math.log10(2.0) if weight > 0 else -math.inf


@helper
def _take_changes(tree: BucketTree, memory: Memory, states: Integers) -> None:
    """Mark the buckets that hold a new table, or one over a variable whose finding has changed."""
    tables = memory.tables
    for index in range(len(tree.order), len(tables)):
        factor, table = tree.nodes[index], tables[index]
        if not table.is_current:
            table.cells = int(factor.scope_cells)
            rescale(memory.values, table)
            table.exponent, table.is_current = table.shift, True
            tables[factor.parent].is_current = False
        for place in range(factor.scope_start, factor.scope_start + factor.scope_length):
            if tables[tree.members[place]].state != states[tree.members[place]]:
                tables[factor.parent].is_current = False
    for variable in range(len(states)):
        if tables[variable].state != states[variable]:
            tables[variable].state, tables[variable].is_current = states[variable], False


@helper
def _visit(tree: BucketTree, memory: Memory, scratch: Scratch, bucket: int, goal: int, is_down: bool) -> None:
    node, table, values = tree.nodes[bucket], memory.tables[bucket], memory.values
    reach, exponent = _totals(tree, memory.tables, bucket)
    is_wide = reach > MAX_REACH
    clique = arrange(tree, memory.tables, scratch, bucket, is_wide)
    if is_down:
        _clear_beliefs(tree, memory, scratch, clique, goal)
        if not is_wide:
            condition(values, table)
        _distribute(memory, scratch, clique, len(tree.order), goal, is_wide)
        _normalise(memory, table.marginal_start, node.size)
        return
    fill(values, table.start, table.cells, 0.0)
    _collect(memory, scratch, clique, goal == Goal.MAXIMUM.value, is_wide)
    if is_wide:
        rescale_wide(memory, table)
    else:
        rescale(values, table)
    table.exponent, table.is_current = exponent + table.shift, True
    if node.parent != NONE:
        memory.tables[node.parent].is_current = False


@helper
def _totals(tree: BucketTree, tables: Records, bucket: int) -> tuple[float, int]:
    """The reach and the exponent of the product of the bucket's children."""
    reach, exponent, child = 1.0, 0, tree.nodes[bucket].first_child
    while child != NONE:
        reach *= tables[child].reach
        exponent += tables[child].exponent
        child = tree.nodes[child].next_sibling
    return reach, exponent


@helper
def _multiply_children(memory: Memory, scratch: Scratch, clique: Clique) -> None:
    fill(scratch.block, 0, clique.block_cells, 1.0)
    for number in range(clique.children):
        operand = scratch.operands[number]
        multiply(scratch, clique.block_cells, operand, memory.values, memory.tables[operand.node].start)


@helper
def _collect(memory: Memory, scratch: Scratch, clique: Clique, maximise: bool, is_wide: bool) -> None:
    message = scratch.operands[clique.children]
    start = memory.tables[message.node].start
    while True:
        if is_wide:
            multiply_wide(memory, scratch, clique)
            send_wide(memory, scratch, clique, maximise)
        else:
            _multiply_children(memory, scratch, clique)
            if maximise:
                maximise_into(scratch, clique.block_cells, message, memory.values, start)
            else:
                add_to(scratch, clique.block_cells, message, memory.values, start)
        if not advance(scratch, clique):
            return


@helper
def _clear_beliefs(tree: BucketTree, memory: Memory, scratch: Scratch, clique: Clique, goal: int) -> None:
    bucket = scratch.operands[clique.children].node
    fill(memory.values, memory.tables[bucket].marginal_start, tree.nodes[bucket].size, 0.0)
    for number in range(clique.children):
        child = scratch.operands[number].node
        if child < len(tree.order) or goal == Goal.FACTOR_BELIEFS.value:
            fill(memory.values, memory.tables[child].belief_start, memory.tables[child].cells, 0.0)


@helper
def _distribute(
    memory: Memory, scratch: Scratch, clique: Clique, buckets: int, goal: int, is_wide: bool
) -> None:
    tables, values, cells = memory.tables, memory.values, clique.block_cells
    message, marginal = scratch.operands[clique.children], scratch.operands[clique.children + 1]
    while True:
        if is_wide:
            multiply_wide(memory, scratch, clique)
            condition_wide(memory, scratch, clique)
        else:
            _multiply_children(memory, scratch, clique)
        multiply(scratch, cells, message, values, tables[message.node].belief_start)
        add_to(scratch, cells, marginal, values, tables[message.node].marginal_start)
        for number in range(clique.children):
            child = scratch.operands[number]
            if child.node < buckets or goal == Goal.FACTOR_BELIEFS.value:
                add_to(scratch, cells, child, values, tables[child.node].belief_start)
        if not advance(scratch, clique):
            return


@helper
def _normalise(memory: Memory, start: int, size: int) -> None:
    """Undo rounding, so that a certain state has exactly 1."""
    total = 0.0
    for cell in range(start, start + size):
        total += memory.values[cell]
    for cell in range(start, start + size):
        memory.values[cell] /= total
