"""Collect and distribute on a bucket tree.

On the way up, a bucket multiplies its children and sums its variable out. Only buckets above a changed table
or finding do so again. On the way down, product / message is the probability of the bucket's variable given
its scope; times the belief over the scope, it is the posterior of the clique, and gives the children theirs.
"""

import math
from typing import TypeAlias

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import NONE, Floats, Integers, Plain, Record, Records, at, helper, kernel
from pgm_engine.inference.arithmetic import add_to_target, begin_product, is_zero, multiply, raise_target
from pgm_engine.inference.blocks import Clique, advance, arrange
from pgm_engine.inference.layout import Memory, Scratch
from pgm_engine.inference.scaling import MAX_REACH, condition, rescale, rescale_wide, wide_block

# What a propagation is for. Plain numbers, as naming a member of an enum takes 1% of a small query.
Goal: TypeAlias = int
WEIGHT, MAXIMUM, MARGINALS, FACTOR_BELIEFS = range(4)


@kernel
def propagate(workspace: Plain, states: Integers, goal: Goal, first: int, last: int) -> float:
    """Take steps `first` to `last` of the way up and down, and return log10 of the root's weight.

    There is one step for each bucket each way. It stops at the top if the weight is 0.
    """
    tree, memory, scratch = BucketTree(*workspace[0]), Memory(*workspace[1]), Scratch(*workspace[2])
    tables, values, buckets = memory.tables, memory.values, len(tree.order)
    root = tables[buckets - 1]
    if first == 0:
        _take_changes(tree, memory, states)
        values[root.belief_start] = 1.0
    for step in range(first, last):
        is_down = step >= buckets
        bucket = tree.order[2 * buckets - 1 - step if is_down else step]
        is_needless = values[root.start] == 0 or (tables[bucket].is_spare and goal == MARGINALS)
        if is_needless if is_down else tables[bucket].is_current:
            continue
        reach, exponent = _totals(tree.nodes, tables, bucket)
        is_wide = reach > MAX_REACH
        clique = arrange(tree, tables, scratch, bucket, is_wide)
        _aim(tables, values, scratch.operands, clique, tree.nodes, goal, is_down, is_wide)
        _sweep(memory, scratch, clique, goal, is_down, is_wide)
        if is_down:
            _normalise(values, tables[bucket].marginal_start, tree.nodes[bucket].size)
        else:
            _finish_message(memory, tree.nodes[bucket], exponent, is_wide)
    weight = values[root.start]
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
def _totals(nodes: Records, tables: Records, bucket: int) -> tuple[float, int]:
    """The reach and the exponent of the product of the bucket's children."""
    reach, exponent, child = 1.0, 0, nodes[bucket].first_child
    while child != NONE:
        reach *= tables[child].reach
        exponent += tables[child].exponent
        child = nodes[child].next_sibling
    return reach, exponent


@helper
def _aim(
    tables: Records,
    values: Floats,
    operands: Records,
    clique: Clique,
    nodes: Records,
    goal: Goal,
    is_down: bool,
    is_wide: bool,
) -> None:
    """Say what each operand is read from and summed into, and clear the latter."""
    for number in range(clique.children):
        operand = operands[number]
        child = tables[operand.node]
        is_on_the_way = nodes[operand.node].variable != NONE and not child.is_spare
        is_wanted = is_down and (is_on_the_way or goal == FACTOR_BELIEFS)
        operand.source = NONE if is_wide else child.start
        operand.target, operand.target_cells = child.belief_start if is_wanted else NONE, child.cells
    message, marginal = operands[clique.children], operands[clique.children + 1]
    table = tables[message.node]
    message.source = table.belief_start if is_down else NONE
    message.target, message.target_cells = NONE if is_down else table.start, table.cells
    marginal.target, marginal.target_cells = (
        table.marginal_start if is_down else NONE,
        nodes[message.node].size,
    )
    for number in range(clique.children + 2):
        if operands[number].target != NONE:
            start = operands[number].target
            for cell in range(start, start + operands[number].target_cells):
                values[at(cell)] = 0.0
    if is_down and not is_wide:
        condition(values, table)


@helper
def _sweep(
    memory: Memory, scratch: Scratch, clique: Clique, goal: Goal, is_down: bool, is_wide: bool
) -> None:
    """Block by block, multiply the sources and sum them into the targets."""
    operands, indices, block, values = scratch.operands, scratch.indices, scratch.block, memory.values
    cells, has_many_blocks, has_more = clique.block_cells, clique.block_axes < clique.axes, True
    while has_more:
        if is_wide:
            wide_block(memory, scratch, clique, is_down, goal == MAXIMUM)
            has_product = is_down
        else:
            has_product = not (has_many_blocks and is_zero(operands, indices, clique, values))
            if has_product:
                begin_product(operands, block, clique, values)
        for number in range((clique.children + 1) * has_product):
            if operands[at(number)].source != NONE and not operands[at(number)].is_taken:
                multiply(operands[at(number)], indices, block, cells, values)
        for number in range((clique.children + 2) * has_product):
            if operands[at(number)].target != NONE and goal == MAXIMUM:
                raise_target(operands[at(number)], indices, block, cells, values)
            elif operands[at(number)].target != NONE:
                add_to_target(operands[at(number)], indices, block, cells, values)
        has_more = advance(scratch.axes, operands, scratch.strides, clique)


@helper
def _finish_message(memory: Memory, bucket: Record, exponent: int, is_wide: bool) -> None:
    table = memory.tables[bucket.variable]
    if is_wide:
        rescale_wide(memory.values, memory.exponents, table)
    else:
        rescale(memory.values, table)
    table.exponent, table.is_current = exponent + table.shift, True
    if bucket.parent != NONE:
        memory.tables[bucket.parent].is_current = False
        memory.tables[bucket.parent].is_spare &= table.is_spare


@helper
def _normalise(values: Floats, start: int, size: int) -> None:
    """Undo rounding, so that a certain state has exactly 1."""
    total = 0.0
    for cell in range(start, start + size):
        total += values[cell]
    for cell in range(start, start + size):
        values[cell] /= total
