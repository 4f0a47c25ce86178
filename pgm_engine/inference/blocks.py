"""Walk through a bucket's clique one block at a time.

The clique's fastest axes make up a block, small enough to stay in the processor's cache. An operand finds
the cells of a block through a list of offsets that is the same for every block.
"""

from typing import NamedTuple

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import NONE, Integers, Record, Records, at, helper
from pgm_engine.inference.layout import BLOCK, Scratch

_SHORTEST_RUN = 4  # Shorter runs are quicker cell by cell.
_ENOUGH = 512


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
        scratch.operands[number].offset, scratch.operands[number].is_taken = 0, False
        if number <= children:
            _find_strides(tree, tables, scratch.operands[number], scratch.strides[number])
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
    while block_axes < count and block_cells < _ENOUGH and block_cells * block_cells < 64 * cells:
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
def _find_strides(tree: BucketTree, tables: Records, operand: Record, strides: Integers) -> None:
    node, stride = tree.nodes[operand.node], 1
    for place in range(node.scope_start + node.scope_length - 1, node.scope_start - 1, -1):
        variable = tree.members[place]
        size, state = tree.nodes[variable].size, tables[variable].state
        if state == NONE and size > 1:
            strides[tables[variable].axis] = stride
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
