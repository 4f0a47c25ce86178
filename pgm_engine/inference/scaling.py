"""Keep weights within the range of a float, however far apart they are.

Each table carries a power of two, and knows its reach: how far from 1 its non-zero cells are. If the reaches
of a bucket's tables multiply to at most `MAX_REACH`, no product of their cells can underflow or overflow,
and plain floats serve. Any other bucket is wide: there, each cell has an exponent of its own.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.compiled import Floats, Record, Records, at, helper
from pgm_engine.inference.blocks import Clique
from pgm_engine.inference.layout import Memory, Offsets

MAX_REACH = 2.0**900
_DRIFT_BITS = 16
_DRIFT = 2.0**_DRIFT_BITS  # A table whose largest cell is this close to 1 is left as it is.
_ROUNDING = 2.0**-50  # How far a sum of probabilities may stray from 1 by rounding alone.
_MAGNITUDE = 2**63 - 1  # The bits of a float but for its sign.
_FAR = 2**40  # Beyond any exponent.


@helper
def rescale(values: Floats, table: Record) -> None:
    """Bring the largest cell near 1, if that loses no other. Set `shift`, `reach` and `is_neutral`."""
    smallest, largest = _extremes(values, table.start, table.cells)
    table.shift, table.has_exponents = 0, False
    if largest > 0 and not 1 / _DRIFT <= largest <= _DRIFT and largest / smallest <= MAX_REACH:
        table.shift = max(-1000, min(math.frexp(largest)[1], 1000))
        scale = _shifted(1.0, -table.shift)
        for cell in range(table.start, table.start + table.cells):
            values[at(cell)] *= scale
        smallest, largest = smallest * scale, largest * scale
    table.reach = max(largest, 1.0) / min(smallest, 1.0) if largest > 0 else 1.0
    cell, stop = table.start, table.start + table.cells
    while table.reach <= 1 + _ROUNDING and cell < stop and values[at(cell)] > 0:
        cell += 1
    table.is_neutral = cell == stop


@helper
def _extremes(values: Floats, start: int, cells: int) -> tuple[float, float]:
    """The smallest cell above 0, and the largest."""
    # The bits of positive floats sort as the floats do, and loops that compare integers are vectorised.
    below_smallest, largest = _MAGNITUDE, 0
    for cell in range(start, start + cells):
        bits = int(np.float64(values[at(cell)]).view(np.int64)) & _MAGNITUDE
        below_smallest, largest = min(below_smallest, (bits - 1) & _MAGNITUDE), max(largest, bits)
    return np.int64(below_smallest + 1).view(np.float64), np.int64(largest).view(np.float64)


@helper
def _shifted(value: float, exponent: int) -> float:
    return math.ldexp(value, max(-4000, min(exponent, 4000))) if exponent else value


@helper
def wide_block(
    memory: Memory,
    operands: Records,
    indices: Offsets,
    clique: Clique,
    block: int,
    is_down: bool,
    maximise: bool,
) -> None:
    """Multiply the children of a wide bucket, cell by cell.

    On the way up, the product goes into the message. On the way down it is divided by the message, and left
    in the block: that is a probability, which needs no exponent.
    """
    tables, values, exponents = memory
    message = operands[clique.children]
    table = tables[message.node]
    for cell in range(clique.block_cells):
        product, exponent = 1.0, 0
        for number in range(clique.children):
            operand, child = operands[number], tables[operands[number].node]
            if child.is_left_out:
                continue
            place = child.start + operand.offset + indices[operand.index_start + cell]
            fraction, bits = math.frexp(values[place])
            product *= fraction
            exponent += bits + (exponents[place] if child.has_exponents else 0)
            if product < 1 / _DRIFT:
                product, exponent = product * _DRIFT, exponent - _DRIFT_BITS
        place = table.start + message.offset + indices[message.index_start + cell]
        if is_down:
            exponent -= table.shift + (exponents[place] if table.has_exponents else 0)
            values[block + cell] = _shifted(product / values[place], exponent) if product else 0.0
        elif product:
            old_exponent = exponents[place] if values[place] else exponent
            exponents[place] = top = max(old_exponent, exponent)
            old, new = _shifted(values[place], old_exponent - top), _shifted(product, exponent - top)
            values[place] = max(old, new) if maximise else old + new


@helper
def rescale_wide(values: Floats, exponents: NDArray[np.int32], table: Record) -> None:
    """Take the largest exponent out of a wide bucket's message, and return to plain floats if they do."""
    lowest, highest = _FAR, -_FAR
    for cell in range(table.start, table.start + table.cells):
        if values[cell] > 0:
            values[cell], bits = math.frexp(values[cell])
            exponents[cell] += bits
            lowest, highest = min(lowest, exponents[cell]), max(highest, exponents[cell])
    if lowest == _FAR:
        lowest = highest = 0
    table.shift, table.reach = highest, _shifted(2.0, highest - lowest)
    table.has_exponents, table.is_neutral = table.reach > MAX_REACH, False
    for cell in range(table.start, table.start + table.cells):
        exponents[cell] -= highest
        if not table.has_exponents:
            values[cell] = _shifted(values[cell], exponents[cell])


@helper
def condition(values: Floats, table: Record) -> None:
    """Divide the belief over a bucket's scope by its message, as it was before it was rescaled."""
    scale, start, belief_start = _shifted(1.0, table.shift), table.start, table.belief_start
    for cell in range(table.cells):
        message = values[at(start + cell)] * scale
        values[at(belief_start + cell)] /= message if message > 0 else 1.0
