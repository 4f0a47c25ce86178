"""Walk through a bucket's clique one block at a time.

The clique's fastest axes make up a block, small enough to stay in the processor's cache. An operand finds
the cells of a block through a list of offsets that is the same for every block.
"""

from typing import NamedTuple

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import NONE, Integers, Record, Records, at, inlined
from pgm_engine.inference.layout import BLOCK, Offsets, Scratch

_SHORTEST_RUN = 3  # Shorter runs are quicker cell by cell.
_ENOUGH = 1000


class Clique(NamedTuple):
    """The operands are the bucket's children, then its own message, then its variable's marginal."""

    children: int
    axes: int
    block_axes: int
    block_cells: int


@inlined
def arrange(tree: BucketTree, tables: Records, scratch: Scratch, bucket: int, by_cell: bool) -> Clique:
    """Line up the axes and operands of a bucket, at its first block. `by_cell` rules out runs."""
    axes, block_axes, block_cells = _choose_axes(tree, tables, scratch.axes, bucket)
    table, strides, child = tables[at(bucket)], scratch.strides, tree.nodes[at(bucket)].first_child
    used = table.index_start
    for number in range(table.children + 2):
        operand = scratch.operands[at(table.operand_start + number)]
        operand.node, operand.offset, operand.index_start = bucket if child == NONE else child, 0, used
        if child != NONE:
            child = tree.nodes[at(child)].next_sibling
        for axis in range(axes):
            strides[at(number), at(axis)] = 0
        if number <= table.children:
            _find_strides(tree, tables, operand, strides[number])
        elif table.state == NONE and tree.nodes[at(bucket)].size > 1:
            strides[number, table.axis] = 1
        _index_runs(operand, scratch.axes, block_axes, strides[number], scratch.indices, by_cell)
        used = operand.index_stop
    return Clique(table.children, axes, block_axes, block_cells)


@inlined
def as_arranged(table: Record, operands: Records) -> Clique:
    """A small clique as the way up left it. One block needs no axes."""
    message = operands[at(table.children)]
    return Clique(table.children, 0, 0, message.run * (message.index_stop - message.index_start))


@inlined
def _choose_axes(tree: BucketTree, tables: Records, axes: Records, bucket: int) -> tuple[int, int, int]:
    """List the unobserved variables, fastest first, and count those in a block and its cells."""
    node, count, cells = tree.nodes[at(bucket)], 0, 1
    for place in range(node.scope_length - 1, -2, -1):
        variable = tree.members[node.scope_start + place] if place >= 0 else bucket
        if tables[at(variable)].state == NONE and tree.nodes[at(variable)].size > 1:
            axes[count].variable = variable
            count, cells = count + 1, cells * tree.nodes[at(variable)].size
    block_axes, block_cells = 0, 1
    # Listing the offsets costs as much as one block, so fewer cells get smaller blocks.
    is_small = tables[at(bucket)].is_small
    while block_axes < count and (
        is_small or (block_cells < _ENOUGH and block_cells * block_cells < 160 * cells)
    ):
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


@inlined
def _find_strides(tree: BucketTree, tables: Records, operand: Record, strides: Integers) -> None:
    node, stride = tree.nodes[at(operand.node)], 1
    for place in range(node.scope_start + node.scope_length - 1, node.scope_start - 1, -1):
        variable = tree.members[at(place)]
        size, state = tree.nodes[at(variable)].size, tables[at(variable)].state
        if state == NONE and size > 1:
            strides[tables[at(variable)].axis] = stride
            stride *= size
        elif state != NONE and node.variable == NONE:
            operand.offset += state * stride
            stride *= size
    tables[at(operand.node)].cells = stride


@inlined
def _index_runs(
    operand: Record, axes: Records, block_axes: int, strides: Integers, indices: Offsets, by_cell: bool
) -> None:
    """List the offset of each run in a block."""
    operand.is_contiguous = block_axes > 0 and strides[0] != 0
    run, axis = 1, 0
    while axis < block_axes and strides[at(axis)] == run * operand.is_contiguous:
        run, axis = run * axes[at(axis)].size, axis + 1
    if by_cell or (run < _SHORTEST_RUN and axis < block_axes):
        run, axis = 1, 0
    first, runs = operand.index_start, 1
    indices[at(first)] = 0
    while axis < block_axes:
        stride, listed = strides[at(axis)], runs
        runs, axis = runs * axes[at(axis)].size, axis + 1
        for place in range(first + listed, first + runs):
            indices[at(place)] = indices[at(place - listed)] + stride
    operand.run, operand.index_stop = run, first + runs
    operand.is_constant, operand.searched = runs == 1 and not operand.is_contiguous, NONE


@inlined
def advance(axes: Records, operands: Records, strides: Integers, clique: Clique) -> bool:
    """Move every operand on to the next block. False after the last."""
    for number in range(clique.block_axes, clique.axes):
        axis = axes[number]
        step = 1 if axis.position + 1 < axis.size else -axis.position
        axis.position += step
        for operand in range(clique.children + 2):
            operands[at(operand)].offset += step * strides[at(operand), at(number)]
        if step == 1:
            return True
    return False
