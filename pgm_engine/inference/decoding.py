"""Read a most probable assignment from the messages of a maximising collection."""

import math

from pgm_engine.graph.buckets import BucketTree
from pgm_engine.graph.compiled import NONE, Integers, helper, kernel
from pgm_engine.inference.layout import Memory


@kernel
def decode(tree: BucketTree, memory: Memory, assignment: Integers) -> None:
    """Give each unobserved variable, from the root down, its best state given those above it."""
    for place in range(len(tree.order) - 1, -1, -1):
        bucket = tree.order[place]
        if memory.tables[bucket].state != NONE:
            continue
        best_state, best = 0, -math.inf
        for state in range(tree.nodes[bucket].size):
            assignment[bucket] = state
            bits, child = 0.0, tree.nodes[bucket].first_child
            while child != NONE:
                bits += _log2_weight(tree, memory, child, assignment)
                child = tree.nodes[child].next_sibling
            if bits > best:
                best_state, best = state, bits
        assignment[bucket] = best_state


@helper
def _log2_weight(tree: BucketTree, memory: Memory, index: int, assignment: Integers) -> float:
    node, table, offset = tree.nodes[index], memory.tables[index], 0
    for place in range(node.scope_start, node.scope_start + node.scope_length):
        variable = tree.members[place]
        if node.variable == NONE or memory.tables[variable].state == NONE:
            offset = offset * tree.nodes[variable].size + assignment[variable]
    exponent = memory.exponents[table.start + offset] if table.has_exponents else 0
    return float(math.log2(memory.values[table.start + offset]) + exponent)
