"""Keep weights within the range of a float, however far apart they are.

Each table carries a power of two, and knows its reach: how far from 1 its non-zero cells are. If the reaches
of a bucket's tables multiply to at most `MAX_REACH`, no product of their cells can underflow or overflow,
and plain floats serve. Any other bucket is wide: there, each cell has an exponent of its own.
"""

import math

import numpy as np

from pgm_engine.graph.compiled import Floats, Record, helper
from pgm_engine.inference.blocks import Clique, at
from pgm_engine.inference.layout import Memory, Scratch

_MAX_BITS = 900
MAX_REACH = 2.0**_MAX_BITS
_DRIFT = 2.0**16  # A table whose largest cell is this close to 1 is left as it is.
_FAR = 2**40  # Beyond any exponent.


@helper
def rescale(values: Floats, table: Record) -> None:
    """Bring the largest cell near 1, if that loses no other. Set `shift` and `reach`."""
    smallest, largest = _extremes(values, table.start, table.cells)
    table.shift, table.has_exponents = 0, False
    if largest > 0 and not 1 / _DRIFT <= largest <= _DRIFT and largest / smallest <= MAX_REACH:
        table.shift = max(-1000, min(math.frexp(largest)[1], 1000))
        scale = _shifted(1.0, -table.shift)
        for cell in range(table.start, table.start + table.cells):
            values[at(cell)] *= scale
        smallest, largest = smallest * scale, largest * scale
    table.reach = max(largest, 1.0) / min(smallest, 1.0) if largest > 0 else 1.0


@helper
def _extremes(values: Floats, start: int, cells: int) -> tuple[float, float]:
    """The smallest cell above 0, and the largest."""
    # The bits of positive floats sort as the floats do, and loops that compare integers are vectorised.
    magnitude = 2**63 - 1
    below_smallest, largest = magnitude, 0
    for cell in range(start, start + cells):
        bits = int(np.float64(values[at(cell)]).view(np.int64)) & magnitude
        below_smallest, largest = min(below_smallest, (bits - 1) & magnitude), max(largest, bits)
    return np.int64(below_smallest + 1).view(np.float64), np.int64(largest).view(np.float64)


@helper
def _shifted(value: float, exponent: int) -> float:
    return math.ldexp(value, max(-4000, min(exponent, 4000)))


@helper
def _place(scratch: Scratch, operand: Record, cell: int) -> int:
    return int(operand.offset + scratch.indices[operand.index_start + cell])


@helper
def multiply_wide(memory: Memory, scratch: Scratch, clique: Clique) -> None:
    """Set the block, and its exponents, to the product of the bucket's children."""
    for cell in range(clique.block_cells):
        product, exponent = 1.0, 0
        for number in range(clique.children):
            table = memory.tables[scratch.operands[number].node]
            place = table.start + _place(scratch, scratch.operands[number], cell)
            fraction, bits = math.frexp(memory.values[place])
            product *= fraction
            exponent += bits + (memory.exponents[place] if table.has_exponents else 0)
            if product < 1 / _DRIFT:
                product, exponent = product * _DRIFT, exponent - 16
        scratch.block[cell], scratch.block_exponents[cell] = product, exponent


@helper
def send_wide(memory: Memory, scratch: Scratch, clique: Clique, maximise: bool) -> None:
    """Sum or maximise the block into the bucket's message."""
    values, exponents, operand = memory.values, memory.exponents, scratch.operands[clique.children]
    for cell in range(clique.block_cells):
        if scratch.block[cell] > 0:
            place = memory.tables[operand.node].start + _place(scratch, operand, cell)
            new_exponent = scratch.block_exponents[cell]
            old_exponent = exponents[place] if values[place] > 0 else new_exponent
            exponents[place] = top = max(old_exponent, new_exponent)
            old = _shifted(values[place], old_exponent - top)
            new = _shifted(scratch.block[cell], new_exponent - top)
            values[place] = max(old, new) if maximise else old + new


@helper
def rescale_wide(memory: Memory, table: Record) -> None:
    """Take the largest exponent out of a wide bucket's message, and return to plain floats if they do."""
    values, exponents = memory.values, memory.exponents
    lowest, highest = _FAR, -_FAR
    for cell in range(table.start, table.start + table.cells):
        if values[cell] > 0:
            values[cell], bits = math.frexp(values[cell])
            exponents[cell] += bits
            lowest, highest = min(lowest, exponents[cell]), max(highest, exponents[cell])
    if lowest == _FAR:
        lowest = highest = 0
    table.shift, table.reach = highest, _shifted(2.0, highest - lowest)
    table.has_exponents = table.reach > MAX_REACH
    for cell in range(table.start, table.start + table.cells):
        exponents[cell] -= highest
        if not table.has_exponents:
            values[cell] = _shifted(values[cell], exponents[cell])


@helper
def condition_wide(memory: Memory, scratch: Scratch, clique: Clique) -> None:
    """Divide the block by the bucket's message. That leaves probabilities, which need no exponents."""
    operand = scratch.operands[clique.children]
    table = memory.tables[operand.node]
    for cell in range(clique.block_cells):
        if scratch.block[cell] > 0:
            place = table.start + _place(scratch, operand, cell)
            exponent = table.shift + (memory.exponents[place] if table.has_exponents else 0)
            ratio = scratch.block[cell] / memory.values[place]
            scratch.block[cell] = _shifted(ratio, scratch.block_exponents[cell] - exponent)


@helper
def condition(values: Floats, table: Record) -> None:
    """Divide the belief over a bucket's scope by its message, as it was before it was rescaled."""
    scale = _shifted(1.0, table.shift)
    for cell in range(table.cells):
        message = values[at(table.start + cell)] * scale
        values[at(table.belief_start + cell)] /= message if message > 0 else 1.0
