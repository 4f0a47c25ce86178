"""The inner loops: multiply a block by its sources, and sum it into its targets."""

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.compiled import NONE, Floats, Record, Records, at, helper, vector_helper
from pgm_engine.inference.blocks import Clique

Offsets = NDArray[np.uint32]


@helper
def is_zero(operands: Records, indices: Offsets, clique: Clique, values: Floats) -> bool:
    """Whether some source is 0 all over the block. A table without zeros costs one look."""
    for number in range(clique.children + 1):
        operand = operands[at(number)]
        is_found, first, listed = operand.source == NONE, 0, operand.index_start
        while not is_found and first < clique.block_cells:
            place = operand.source + operand.offset + indices[at(listed)]
            stop = place + (operand.run if operand.is_contiguous else 1)
            while not is_found and place < stop:
                is_found, place = values[at(place)] != 0, place + 1
            first, listed = first + operand.run, listed + 1
        if not is_found:
            return True
    return False


@vector_helper
def begin_product(operands: Records, block: Floats, clique: Clique, values: Floats) -> None:
    """Start the block, in one pass, from the sources that are constant on it and two that lie as it does."""
    cells, scale, first, second = clique.block_cells, 1.0, NONE, NONE
    for number in range(clique.children + 1):
        operand = operands[at(number)]
        is_whole = operand.source != NONE and operand.run == cells
        operand.is_taken = is_whole and (second == NONE or not operand.is_contiguous)
        if operand.is_taken and operand.is_contiguous:
            first, second = operand.source + operand.offset, first
        elif operand.is_taken:
            scale *= values[at(operand.source + operand.offset)]
    if first == NONE:
        for cell in range(cells):
            block[at(cell)] = scale
    elif second == NONE:
        for cell in range(cells):
            block[at(cell)] = scale * values[at(first + cell)]
    else:
        for cell in range(cells):
            block[at(cell)] = scale * values[at(first + cell)] * values[at(second + cell)]


@vector_helper
def multiply(operand: Record, indices: Offsets, block: Floats, cells: int, values: Floats) -> None:
    start, run, listed, first = operand.source + operand.offset, operand.run, operand.index_start, 0
    # Four reads ahead of four writes: a read has to wait for any write before it.
    while run == 1 and first + 4 <= cells:
        a = block[at(first)] * values[at(start + indices[at(listed)])]
        b = block[at(first + 1)] * values[at(start + indices[at(listed + 1)])]
        c = block[at(first + 2)] * values[at(start + indices[at(listed + 2)])]
        d = block[at(first + 3)] * values[at(start + indices[at(listed + 3)])]
        block[at(first)], block[at(first + 1)], block[at(first + 2)], block[at(first + 3)] = a, b, c, d
        first, listed = first + 4, listed + 4
    while first < cells:
        place = start + indices[at(listed)]
        if operand.is_contiguous:
            for cell in range(run):
                block[at(first + cell)] *= values[at(place + cell)]
        else:
            value = values[at(place)]
            for cell in range(run):
                block[at(first + cell)] *= value
        first, listed = first + run, listed + 1


@vector_helper
def add_to_target(operand: Record, indices: Offsets, block: Floats, cells: int, values: Floats) -> None:
    start, run, listed, first = operand.target + operand.offset, operand.run, operand.index_start, 0
    while run == 1 and first + 4 <= cells:
        a, b = start + indices[at(listed)], start + indices[at(listed + 1)]
        c, d = start + indices[at(listed + 2)], start + indices[at(listed + 3)]
        values[at(a)] += block[at(first)]
        values[at(b)] += block[at(first + 1)]
        values[at(c)] += block[at(first + 2)]
        values[at(d)] += block[at(first + 3)]
        first, listed = first + 4, listed + 4
    while first < cells:
        place = start + indices[at(listed)]
        if operand.is_contiguous:
            for cell in range(run):
                values[at(place + cell)] += block[at(first + cell)]
        else:
            total = 0.0
            for cell in range(run):
                total += block[at(first + cell)]
            values[at(place)] += total
        first, listed = first + run, listed + 1


@helper
def raise_target(operand: Record, indices: Offsets, block: Floats, cells: int, values: Floats) -> None:
    """Raise each cell of the target to the largest of the block that falls on it."""
    cell = 0
    for number in range(cells // operand.run):
        place = operand.target + operand.offset + indices[operand.index_start + number]
        for _ in range(operand.run):
            values[at(place)] = max(values[at(place)], block[at(cell)])
            place, cell = place + operand.is_contiguous, cell + 1
