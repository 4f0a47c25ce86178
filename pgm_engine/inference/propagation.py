"""Collect and distribute on a bucket tree.

On the way up, a bucket multiplies its children and sums its variable out. Only buckets above a changed table
or finding do so again. On the way down, product / message is the probability of the bucket's variable given
its scope; times the belief over the scope, it is the posterior of the clique, and gives the children theirs.
"""

import math
from typing import TypeAlias

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import NONE, Floats, Integers, Record, Records, at, inlined
from pgm_engine.inference.arithmetic import add_runs, add_totals, is_zero, multiply, raise_target, sum_of
from pgm_engine.inference.blocks import Clique, advance, arrange, as_arranged
from pgm_engine.inference.layout import Memory, Offsets, Scratch
from pgm_engine.inference.scaling import MAX_REACH, condition, rescale, rescale_wide, wide_block

# What a propagation is for. Plain numbers, as naming a member of an enum takes 1% of a small query.
Goal: TypeAlias = int
WEIGHT, MAXIMUM, MARGINALS, FACTOR_BELIEFS, LAST_BELIEF = range(5)  # The last: of the last factor alone.


BARREN = -2
"""In place of a state: no answer depends on the variable, so it has no axis and its tables are left out."""


@inlined
def take_steps(
    tree: BucketTree, memory: Memory, scratch: Scratch, states: Integers, goal: Goal, first: int, last: int
) -> float:
    """Take steps `first` to `last` of the way up and down, and return log10 of the root's weight.

    There is one step for each bucket each way. It stops at the top if the weight is 0.
    """
    tables, values, buckets = memory.tables, memory.values, len(tree.order)
    root = tables[buckets - 1]
    if first == 0:
        _take_changes(tree, memory, states)
        values[root.belief_start] = 1.0
    for step in range(first, last):
        is_down = step >= buckets
        bucket = tree.order[at(2 * buckets - 1 - step if is_down else step)]
        table, node = tables[at(bucket)], tree.nodes[at(bucket)]
        is_needless = values[at(root.start)] == 0 or (table.is_spare and goal != FACTOR_BELIEFS)
        if is_needless if is_down else table.is_current:
            continue
        if not is_down:
            _total_children(tree.nodes, tables, bucket)
        operands = scratch.operands[table.operand_start :]
        if is_down and table.is_small:
            clique = as_arranged(table, operands)
        else:
            clique = arrange(tree, tables, scratch, bucket, table.is_wide)
        witness = NONE
        if is_down:
            witness = _aim_down(tables, values, operands, table, node, len(tree.order), goal)
        else:
            _aim_up(tables, values, operands, table)
        if _has_target(operands, clique):
            _sweep(memory, scratch, operands, clique, goal, is_down, table.is_wide)
        if not is_down:
            _finish_message(memory, node)
        elif goal == MARGINALS:
            _finish_marginal(tables, values, table, node.size, witness)
    weight = values[root.start]
    return math.log10(weight) + root.exponent * math.log10(2.0) if weight > 0 else -math.inf


@inlined
def _take_changes(tree: BucketTree, memory: Memory, states: Integers) -> None:
    """Mark the buckets that hold a new table, or one over a variable whose finding has changed."""
    tables = memory.tables
    for index in range(len(tree.order), len(tables)):
        factor, table = tree.nodes[at(index)], tables[at(index)]
        if not table.is_current:
            table.cells = int(factor.scope_cells)
            rescale(memory.values, table)
            table.exponent, table.is_current = table.shift, True
            tables[factor.parent].is_current = False
        table.is_left_out = False
        for place in range(factor.scope_start, factor.scope_start + factor.scope_length):
            state = states[at(tree.members[at(place)])]
            table.is_left_out |= state == BARREN
            if tables[at(tree.members[at(place)])].state != state:
                tables[factor.parent].is_current = False
    for variable in range(len(states)):
        if tables[variable].state != states[variable]:
            tables[variable].state, tables[variable].is_current = states[variable], False


@inlined
def _total_children(nodes: Records, tables: Records, bucket: int) -> None:
    """Find the exponent of the product of the bucket's children, and whether it is wide."""
    reach, exponent, child = 1.0, 0, nodes[at(bucket)].first_child
    while child != NONE:
        if not tables[at(child)].is_left_out:
            reach *= tables[at(child)].reach
            exponent += tables[at(child)].exponent
        child = nodes[at(child)].next_sibling
    tables[at(bucket)].exponent, tables[at(bucket)].is_wide = exponent, reach > MAX_REACH


@inlined
def _source(child: Record) -> int:
    return NONE if child.is_neutral or child.is_left_out else int(child.start)


@inlined
def _aim_up(tables: Records, values: Floats, operands: Records, table: Record) -> None:
    """Read the children, and sum into the message."""
    for number in range(table.children):
        operand = operands[at(number)]
        child = tables[at(operand.node)]
        operand.source, operand.target = _source(child), NONE
    message, marginal = operands[at(table.children)], operands[at(table.children + 1)]
    message.source, message.target, marginal.target = NONE, _cleared(values, table.start, table.cells), NONE


@inlined
def _aim_down(
    tables: Records,
    values: Floats,
    operands: Records,
    table: Record,
    bucket: Record,
    buckets: int,
    goal: Goal,
) -> int:
    """Read the children and the bucket's belief, and sum into the beliefs that are wanted.

    Return the smallest witness among those, as the marginal is quicker to sum from there; or NONE.
    """
    witness = NONE
    for number in range(table.children):
        operand = operands[at(number)]
        child = tables[at(operand.node)]
        operand.source, operand.target = NONE if table.is_wide else _source(child), NONE
        is_asked_for = goal == FACTOR_BELIEFS or (goal == LAST_BELIEF and operand.node == len(tables) - 1)
        if is_asked_for or (operand.node < buckets and not child.is_spare):
            operand.target = _cleared(values, child.belief_start, child.cells)
            if child.is_witness and (witness == NONE or child.cells < tables[at(witness)].cells):
                witness = operand.node
    message, marginal = operands[at(table.children)], operands[at(table.children + 1)]
    message.source, message.target, marginal.target = table.belief_start, NONE, NONE
    if goal == MARGINALS and witness == NONE and table.state == NONE:
        marginal.target = _cleared(values, table.marginal_start, bucket.size)
    if not (table.is_wide or (table.is_neutral and table.shift == 0)):
        condition(values, table)
    return witness


@inlined
def _has_target(operands: Records, clique: Clique) -> bool:
    number = clique.children + 1
    while number >= 0 and operands[at(number)].target == NONE:
        number -= 1
    return number >= 0


@inlined
def _cleared(values: Floats, start: int, cells: int) -> int:
    for cell in range(start, start + cells):
        values[at(cell)] = 0.0
    return start


@inlined
def _sweep(
    memory: Memory,
    scratch: Scratch,
    operands: Records,
    clique: Clique,
    goal: Goal,
    is_down: bool,
    is_wide: bool,
) -> None:
    """Block by block, multiply the sources and sum them into the targets."""
    indices, values = scratch.indices, memory.values
    ones, has_many_blocks, has_more = len(values) - scratch.block, clique.block_axes < clique.axes, True
    while has_more:
        begun = ones
        if is_wide:
            begun -= scratch.block
            wide_block(memory, operands, indices, clique, begun, is_down, goal == MAXIMUM)
        scale = _constant_part(operands, values, clique) if is_down or not is_wide else 0.0
        if scale > 0 and not (has_many_blocks and is_zero(operands, indices, clique, values)):
            block = _varying_part(operands, indices, values, clique, begun, scratch.block)
            _sum_into_targets(operands, indices, values, clique, block, scale, goal)
        has_more = advance(scratch.axes, operands, scratch.strides, clique)


@inlined
def _constant_part(operands: Records, values: Floats, clique: Clique) -> float:
    """The product of the sources that are constant on the block."""
    scale = 1.0
    for number in range(clique.children + 1):
        operand = operands[at(number)]
        if operand.source != NONE and operand.is_constant:
            scale *= values[at(operand.source + operand.offset)]
    return scale


@inlined
def _varying_part(
    operands: Records, indices: Offsets, values: Floats, clique: Clique, block: int, length: int
) -> int:
    """Multiply a block by the other sources, and return where the result is.

    One that lies as the block does can stand in for the ones. Each of the rest takes a pass, from one spare
    block to the other.
    """
    ones, taken = len(values) - length, NONE
    for number in range(clique.children + 1):
        operand = operands[at(number)]
        is_alike = operand.is_contiguous and operand.run == clique.block_cells
        if operand.source != NONE and is_alike and block == ones:
            block, taken = operand.source + operand.offset, number
    for number in range(clique.children + 1):
        operand = operands[at(number)]
        if operand.source != NONE and number != taken and not operand.is_constant:
            into = ones - (2 * length if block == ones - length else length)
            multiply(operand, indices, values, block, into)
            block = into
    return block


@inlined
def _sum_into_targets(
    operands: Records, indices: Offsets, values: Floats, clique: Clique, block: int, scale: float, goal: Goal
) -> None:
    whole = -1.0  # The sum of the block, once a target has needed it.
    for number in range(clique.children + 2):
        operand = operands[at(number)]
        if operand.target == NONE:
            continue
        if goal == MAXIMUM:
            raise_target(operand, indices, values, block, scale)
        elif operand.is_contiguous or operand.run == 1:
            add_runs(operand, indices, values, block, scale)
        elif not operand.is_constant:
            add_totals(operand, indices, values, block, scale)
        else:
            whole = sum_of(values, block, block + operand.run) if whole < 0 else whole
            values[at(operand.target + operand.offset)] += whole * scale


@inlined
def _finish_message(memory: Memory, bucket: Record) -> None:
    table = memory.tables[at(bucket.variable)]
    if table.is_wide:
        rescale_wide(memory.values, memory.exponents, table)
    else:
        rescale(memory.values, table)
    table.exponent, table.is_current = table.exponent + table.shift, True
    if bucket.parent != NONE:
        memory.tables[at(bucket.parent)].is_current = False
        memory.tables[at(bucket.parent)].is_spare &= table.is_spare


@inlined
def _finish_marginal(tables: Records, values: Floats, table: Record, size: int, witness: int) -> None:
    """Sum it from the witness, if there is one. Dividing by the total gives a certain state exactly 1."""
    start, total = table.marginal_start, 0.0
    for state in range(size):
        if table.state != NONE:
            values[at(start + state)] = state == table.state
        elif witness != NONE:
            cells = tables[at(witness)].cells // size
            first = tables[at(witness)].belief_start + state * cells
            values[at(start + state)] = sum_of(values, first, first + cells)
        total += values[at(start + state)]
    for state in range(size):
        values[at(start + state)] /= total
