"""Walk through a bucket's clique one block at a time, multiplying tables in and summing them out.

The clique's fastest axes make up a block, small enough to stay in the processor's cache. An operand finds
the cells of a block through a list of offsets that is the same for every block.
"""

from typing import NamedTuple

import numpy as np

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import NONE, Floats, Record, Records, helper, vector_helper
from pgm_engine.inference.layout import BLOCK, Scratch

_SHORTEST_RUN = 8  # Shorter runs are quicker cell by cell.
_ENOUGH = 512

# An unsigned index spares the check for a negative one, which would keep a loop from being vectorised.
at = np.uint64


class Clique(NamedTuple):
    """The operands are the bucket's children, then its own message, then its variable's marginal."""

    children: int
    axes: int
    block_axes: int
    block_cells: int


@helper
def arrange(tree: BucketTree, tables: Records, scratch: Scratch, bucket: int, by_cell: bool) -> Clique:
    """Line up the axes and operands of a bucket, at its first block. `by_cell` rules out runs."""
    axes, block_axes, block_cells = _choose_axes(tree, tables, scratch.axes, bucket)
    children, child = 0, tree.nodes[bucket].first_child
    while child != NONE:
        scratch.operands[children].node = child
        children, child = children + 1, tree.nodes[child].next_sibling
    scratch.operands[children].node = bucket
    clique, used = Clique(children, axes, block_axes, block_cells), 0
    for number in range(children + 2):
        for axis in range(axes):
            scratch.strides[number, axis] = 0
        scratch.operands[number].offset = 0
        if number <= children:
            _find_strides(tree, tables, scratch, number)
        elif tables[bucket].state != NONE:
            scratch.operands[number].offset = tables[bucket].state
        elif tree.nodes[bucket].size > 1:
            scratch.strides[number, tables[bucket].axis] = 1
        scratch.operands[number].index_start = used
        used += _index_runs(scratch, clique, number, by_cell)
    return clique


@helper
def _choose_axes(tree: BucketTree, tables: Records, axes: Records, bucket: int) -> tuple[int, int, int]:
    """List the unobserved variables, fastest first, and count those in a block and its cells."""
    node, count, cells = tree.nodes[bucket], 0, 1
    for place in range(node.scope_length - 1, -2, -1):
        variable = tree.members[node.scope_start + place] if place >= 0 else bucket
        if tables[variable].state == NONE and tree.nodes[variable].size > 1:
            axes[count].variable = variable
            count, cells = count + 1, cells * tree.nodes[variable].size
    block_axes, block_cells = 0, 1
    # Listing the offsets costs as much as one block, so a small clique gets small blocks.
    while block_axes < count and block_cells < _ENOUGH and block_cells * block_cells < 32 * cells:
        grown = block_cells * tree.nodes[axes[block_axes].variable].size
        if block_axes and grown > BLOCK:
            break
        block_axes, block_cells = block_axes + 1, grown
    if block_axes < count and axes[count - 1].variable == bucket:
        # Vary the bucket's own variable next, while a block of its message is in the cache.
        for axis in range(count - 1, block_axes, -1):
            axes[axis].variable = axes[axis - 1].variable
        axes[block_axes].variable = bucket
    for axis in range(count):
        axes[axis].size, axes[axis].position = tree.nodes[axes[axis].variable].size, 0
        tables[axes[axis].variable].axis = axis
    return count, block_axes, block_cells


@helper
def _find_strides(tree: BucketTree, tables: Records, scratch: Scratch, number: int) -> None:
    operand = scratch.operands[number]
    node, stride = tree.nodes[operand.node], 1
    for place in range(node.scope_start + node.scope_length - 1, node.scope_start - 1, -1):
        variable = tree.members[place]
        size, state = tree.nodes[variable].size, tables[variable].state
        if state == NONE and size > 1:
            scratch.strides[number, tables[variable].axis] = stride
            stride *= size
        elif state != NONE and node.variable == NONE:
            operand.offset += state * stride
            stride *= size
    tables[operand.node].cells = stride


@helper
def _index_runs(scratch: Scratch, clique: Clique, number: int, by_cell: bool) -> int:
    """List the offset of each run in a block, and count them."""
    operand, axes, strides, indices = scratch.operands[number], scratch.axes, scratch.strides, scratch.indices
    operand.is_contiguous = clique.block_axes > 0 and strides[number, 0] != 0
    run, run_axes = 1, 0
    while run_axes < clique.block_axes and strides[number, run_axes] == run * operand.is_contiguous:
        run, run_axes = run * axes[run_axes].size, run_axes + 1
    if by_cell or run < _SHORTEST_RUN:
        run, run_axes = 1, 0
    operand.run = run
    first, runs = operand.index_start, 1
    indices[first] = 0
    for axis in range(run_axes, clique.block_axes):
        stride, listed = strides[number, axis], runs
        runs *= axes[axis].size
        for place in range(first + listed, first + runs):
            indices[at(place)] = indices[at(place - listed)] + stride
    return runs


@helper
def advance(scratch: Scratch, clique: Clique) -> bool:
    """Move every operand on to the next block. False after the last."""
    for number in range(clique.block_axes, clique.axes):
        axis = scratch.axes[number]
        step = 1 if axis.position + 1 < axis.size else -axis.position
        axis.position += step
        for operand in range(clique.children + 2):
            scratch.operands[at(operand)].offset += step * scratch.strides[at(operand), at(number)]
        if step == 1:
            return True
    return False


@vector_helper
def multiply(scratch: Scratch, cells: int, operand: Record, values: Floats, start: int) -> None:
    """Multiply the block by the table at `start`."""
    block, indices, run, listed = scratch.block, scratch.indices, operand.run, operand.index_start
    start += operand.offset
    if run == 1:
        for cell in range(cells):
            block[at(cell)] *= values[at(start + indices[at(listed + cell)])]
        return
    first = 0
    while first < cells:
        source = start + indices[at(listed)]
        if operand.is_contiguous:
            for cell in range(run):
                block[at(first + cell)] *= values[at(source + cell)]
        else:
            value = values[at(source)]
            for cell in range(run):
                block[at(first + cell)] *= value
        first, listed = first + run, listed + 1


@vector_helper
def add_to(scratch: Scratch, cells: int, operand: Record, values: Floats, start: int) -> None:
    """Sum the block into the table at `start`."""
    block, indices, run, listed = scratch.block, scratch.indices, operand.run, operand.index_start
    start += operand.offset
    if run == 1:
        for cell in range(cells):
            values[at(start + indices[at(listed + cell)])] += block[at(cell)]
        return
    first = 0
    while first < cells:
        target = start + indices[at(listed)]
        if operand.is_contiguous:
            for cell in range(run):
                values[at(target + cell)] += block[at(first + cell)]
        else:
            total = 0.0
            for cell in range(run):
                total += block[at(first + cell)]
            values[at(target)] += total
        first, listed = first + run, listed + 1


@helper
def maximise_into(scratch: Scratch, cells: int, operand: Record, values: Floats, start: int) -> None:
    """Raise each cell of the table at `start` to the largest that falls on it."""
    for number in range(cells // operand.run):
        target = start + operand.offset + scratch.indices[operand.index_start + number]
        for cell in range(number * operand.run, (number + 1) * operand.run):
            values[at(target)] = max(values[at(target)], scratch.block[at(cell)])
            target += operand.is_contiguous


@helper
def fill(values: Floats, start: int, cells: int, value: float) -> None:
    for cell in range(start, start + cells):
        values[at(cell)] = value
