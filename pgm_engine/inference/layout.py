"""Where each table of a propagation lies in one flat buffer, and the scratch space beside it.

The buffer holds, in turn: the messages, the factors, the factors' beliefs, the marginals, two stacks
for the beliefs of the messages, and three spare blocks. No clique's table is ever stored.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import (
    NONE,
    Floats,
    Integers,
    Plain,
    Records,
    blank,
    fixed_kernel,
    helper,
    record,
)
from pgm_engine.inference.quads import QUAD

Offsets = NDArray[np.uint32]

TABLE = record(
    # There is one for each node of the bucket tree: a factor, or the message that a bucket sends up.
    start=np.int64,
    belief_start=np.int64,  # Of the posterior over the same scope.
    marginal_start=np.int64,
    stack=np.int64,
    cells=np.int64,  # A message has no axis for an observed variable.
    exponent=np.int64,  # The true weights are the stored ones times 2 ** exponent.
    shift=np.int64,  # The part of the exponent that was taken out here, and not further down.
    reach=np.float64,  # How far multiplying by this table can move a number, as a ratio.
    has_exponents=np.bool_,  # Each cell has a further exponent of its own.
    is_wide=np.bool_,  # The product of the bucket's children needs such exponents.
    is_neutral=np.bool_,  # It is 1 all over, as the message from barren variables is.
    is_left_out=np.bool_,  # A factor over a barren variable.
    is_witness=np.bool_,  # A message whose slowest axis is the variable of the bucket that it goes to.
    is_current=np.bool_,
    is_spare=np.bool_,  # Nothing is wanted from this bucket, or from any below it.
    state=np.int64,  # The observed state of the bucket's variable, or NONE.
    axis=np.int64,  # That variable's axis in the clique at hand.
    operand_start=np.int64,  # Where the bucket's operands are.
    index_start=np.int64,  # Where their offsets are. Only a small clique has a place of its own.
    children=np.int64,
    is_small=np.bool_,  # Its clique is one block, and stays arranged from the way up to any way down.
)
OPERAND = record(
    # A table as the clique at hand sees it.
    node=np.int64,
    source=np.int64,  # The start of the table to multiply by, or NONE.
    target=np.int64,  # The start of the table to sum into, or NONE.
    offset=np.int64,  # Of the current block, from the table's start.
    run=np.int64,  # So many neighbouring cells of a block fall on one cell, or on neighbouring cells.
    is_contiguous=np.bool_,
    is_constant=np.bool_,  # The whole block falls on one cell.
    is_blank=np.bool_,  # The source is 0 all over the block at the offset last searched.
    searched=np.int64,
    index_start=np.int64,
    index_stop=np.int64,
)
AXIS = record(variable=np.int64, size=np.int64, position=np.int64)

MAX_AXES = 64
BLOCK = 4096
"""A clique is worked through in blocks of at most so many cells, or else of one long axis."""
_SMALL = 256


class Layout(NamedTuple):
    """The tables as they are before the first propagation, parts of the buffer, and lengths of arrays."""

    tables: Records
    factors: slice
    factor_beliefs: slice
    marginals: slice
    values: int
    operands: int
    most_operands: int  # Of one bucket.
    indices: int
    block: int

    @property
    def nbytes(self) -> int:
        scratch = 8 * MAX_AXES * self.most_operands + OPERAND.itemsize * self.operands + 4 * self.indices
        return int(8 * self.values + 4 * self.factors.start + self.tables.nbytes + scratch)


class Scratch(NamedTuple):
    axes: Records
    operands: Records
    strides: Integers  # By operand and axis.
    indices: Offsets  # For each operand, the offset of each run of a block.
    block: int  # The length of each spare block. The last holds ones.


class Memory(NamedTuple):
    tables: Records
    values: Floats
    exponents: NDArray[np.int32]  # Beside the messages; untouched unless weights span more than a float can.


def lay_out(tree: BucketTree) -> Layout:
    tables = blank(len(tree.nodes), TABLE)
    factors, beliefs, marginals, stacks, *lengths = _lay_out(tuple(tree), tables)
    parts = slice(factors, beliefs), slice(beliefs, marginals), slice(marginals, stacks - 1)
    return Layout(tables, *parts, *lengths)


def allocate(layout: Layout) -> tuple[Memory, Scratch]:
    tables = np.ndarray(
        len(layout.tables), TABLE, bytearray(layout.tables.tobytes())
    )  # `copy` goes field by field.
    values = np.empty(layout.values)
    values[-layout.block :].fill(1.0)
    return Memory(tables, values, np.empty(layout.factors.start, np.int32)), Scratch(
        blank(MAX_AXES, AXIS),
        blank(layout.operands, OPERAND),
        np.empty((layout.most_operands, MAX_AXES), np.int64),
        np.empty(layout.indices, np.uint32),
        layout.block,
    )


@fixed_kernel
def _lay_out(plain_tree: Plain, tables: Records) -> tuple[int, ...]:
    tree = BucketTree(*plain_tree)
    nodes, buckets = tree.nodes, len(tree.order)
    used = 0
    for index in range(len(nodes)):
        tables[index].start, tables[index].cells = used, int(nodes[index].scope_cells)
        used += tables[index].cells
        if nodes[index].parent != NONE:
            tables[nodes[index].parent].children += 1
    messages = tables[buckets - 1].start + 1
    factors = used - messages
    for index in range(buckets, len(nodes)):
        tables[index].belief_start = tables[index].start + factors
    used += factors
    for index in range(buckets):
        tables[index].marginal_start, tables[index].state = used, NONE
        used += nodes[index].size
        if nodes[index].scope_length:
            tables[index].is_witness = tree.members[nodes[index].scope_start] == nodes[index].parent
    operands, most_operands, indices, block = _place_operands(tree, tables)
    values = _stack_beliefs(tree, tables, used) + 3 * block
    return (
        messages,
        messages + factors,
        messages + 2 * factors,
        used,
        values,
        operands,
        most_operands,
        indices,
        block,
    )


@helper
def _place_operands(tree: BucketTree, tables: Records) -> tuple[int, int, int, int]:
    """Return the lengths that the layout ends with."""
    operands = most_operands = own_indices = shared_indices = block = longest_axis = 0
    for index in range(len(tree.order)):
        longest_axis = max(longest_axis, tree.nodes[index].size)
    for index in range(len(tree.order)):
        table, count = tables[index], tables[index].children + 2
        cells = min(table.cells * tree.nodes[index].size, max(BLOCK, longest_axis))
        table.operand_start, table.index_start, table.is_small = operands, own_indices, cells <= _SMALL
        operands, most_operands, block = operands + count, max(most_operands, count), max(block, cells)
        if table.is_small:
            own_indices += count * cells
        else:
            shared_indices = max(shared_indices, count * cells)
    for index in range(len(tree.order)):
        if not tables[index].is_small:
            tables[index].index_start = own_indices
    return operands, most_operands, own_indices + shared_indices, block + QUAD


@helper
def _stack_beliefs(tree: BucketTree, tables: Records, start: int) -> int:
    """On the way down, a bucket pops its belief from one stack and pushes its children's on the other."""
    top, other_top, stack = 1, 0, 0
    first_height, second_height = 1, 0
    for place in range(len(tree.order) - 1, -1, -1):
        table = tables[tree.order[place]]
        if table.stack != stack:
            top, other_top, stack = other_top, top, table.stack
        top -= table.cells
        child = tree.nodes[tree.order[place]].first_child
        while child != NONE:
            if child < len(tree.order):
                tables[child].stack, tables[child].belief_start = 1 - stack, other_top
                other_top += tables[child].cells
            child = tree.nodes[child].next_sibling
        if stack:
            first_height = max(first_height, other_top)
        else:
            second_height = max(second_height, other_top)
    for index in range(len(tree.order)):
        tables[index].belief_start += start + tables[index].stack * first_height
    return start + first_height + second_height
