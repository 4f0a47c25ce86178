"""The inner loops: multiply a block by its sources, and sum it into its targets.

A block is given by where it starts among the values: in one of the spare blocks, or within a table.
"""

from pgm_engine.graph.compiled import NONE, Floats, Record, Records, at, helper
from pgm_engine.inference.blocks import Clique
from pgm_engine.inference.layout import Offsets
from pgm_engine.inference.quads import QUAD, first_of, load, quad_of, spread, store, total


@helper
def is_zero(operands: Records, indices: Offsets, clique: Clique, values: Floats) -> bool:
    """Whether some source is 0 all over the block. A table without zeros costs one look."""
    for number in range(clique.children + 1):
        operand = operands[at(clique.children - number)]  # A belief has the zeros of all the rest.
        if operand.source != NONE and operand.searched != operand.offset:
            operand.searched, operand.is_blank = operand.offset, not _has_weight(operand, indices, values)
        if operand.source != NONE and operand.is_blank:
            return True
    return False


@helper
def _has_weight(operand: Record, indices: Offsets, values: Floats) -> bool:
    length, listed, found = operand.run if operand.is_contiguous else 1, operand.index_start, 0.0
    while found == 0 and listed < operand.index_stop:
        place = operand.source + operand.offset + indices[at(listed)]
        stop, listed = place + length, listed + 1
        while found == 0 and place + 2 * QUAD <= stop:
            found, place = total(load(values, place) + load(values, place + QUAD)), place + 2 * QUAD
        while place < stop and found == 0:
            found, place = values[at(place)], place + 1
    return found > 0


@helper
def multiply(operand: Record, indices: Offsets, values: Floats, block: int, into: int) -> None:
    """Write the block times the source into another block.

    A run's last quad may reach beyond it. The next run overwrites that, and a block has room after its end.
    """
    start, run, is_contiguous = operand.source + operand.offset, operand.run, operand.is_contiguous
    listed, stop = operand.index_start, operand.index_stop
    while listed + QUAD <= stop and run == 1:
        a, b = values[at(start + indices[at(listed)])], values[at(start + indices[at(listed + 1)])]
        c, d = values[at(start + indices[at(listed + 2)])], values[at(start + indices[at(listed + 3)])]
        store(values, into, load(values, block) * quad_of(a, b, c, d))
        listed, block, into = listed + QUAD, block + QUAD, into + QUAD
    while listed < stop and run <= QUAD:
        place = start + indices[at(listed)]
        four = load(values, place) if is_contiguous else spread(values[at(place)])
        store(values, into, load(values, block) * four)
        listed, block, into = listed + 1, block + run, into + run
    while listed < stop:
        place, cell = start + indices[at(listed)], 0
        if is_contiguous:
            while cell < run:
                store(values, into + cell, load(values, block + cell) * load(values, place + cell))
                cell += QUAD
        else:
            four = spread(values[at(place)])
            while cell < run:
                store(values, into + cell, load(values, block + cell) * four)
                cell += QUAD
        listed, block, into = listed + 1, block + run, into + run


@helper
def add_runs(operand: Record, indices: Offsets, values: Floats, block: int, scale: float) -> None:
    """Add the block times the scale to the target, run onto run: whole quads, then the cells left over."""
    start, run, stop = operand.target + operand.offset, operand.run, operand.index_stop
    listed, done, first, scales = operand.index_start, run & -QUAD, block, spread(scale)
    while done and listed < stop:
        place, cell = start + indices[at(listed)], 0
        while cell < done:
            store(values, place + cell, load(values, place + cell) + load(values, first + cell) * scales)
            cell += QUAD
        listed, first = listed + 1, first + run
    while done < run:
        listed, first = operand.index_start, block + done
        while listed < stop:
            values[at(start + done + indices[at(listed)])] += values[at(first)] * scale
            listed, first = listed + 1, first + run
        done += 1


@helper
def add_totals(operand: Record, indices: Offsets, values: Floats, block: int, scale: float) -> None:
    """Add the block times the scale to the target, each run onto one cell.

    A run's last quad may reach beyond it, into cells that are masked out.
    """
    start, run, listed, stop = (
        operand.target + operand.offset,
        operand.run,
        operand.index_start,
        operand.index_stop,
    )
    last = (run - 1) & -QUAD
    while listed < stop:
        sums, cell = first_of(load(values, block + last), run - last), 0
        while cell < last:
            sums, cell = sums + load(values, block + cell), cell + QUAD
        values[at(start + indices[at(listed)])] += total(sums) * scale
        listed, block = listed + 1, block + run


@helper
def raise_target(operand: Record, indices: Offsets, values: Floats, block: int, scale: float) -> None:
    """Raise each cell of the target to the largest that falls on it, of the block times the scale."""
    for listed in range(operand.index_start, operand.index_stop):
        place = operand.target + operand.offset + indices[at(listed)]
        for _ in range(operand.run):
            values[at(place)] = max(values[at(place)], values[at(block)] * scale)
            place, block = place + operand.is_contiguous, block + 1


@helper
def sum_of(values: Floats, start: int, stop: int) -> float:
    sums, other_sums, rest = spread(0.0), spread(0.0), 0.0
    while start + 2 * QUAD <= stop:  # Two sums, so that neither waits for the other.
        sums, other_sums = sums + load(values, start), other_sums + load(values, start + QUAD)
        start += 2 * QUAD
    while start < stop:
        rest, start = rest + values[at(start)], start + 1
    return total(sums + other_sums) + rest
