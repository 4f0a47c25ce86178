"""Loopy belief propagation on the factor graph (Murphy, Weiss and Jordan, 1999), for too wide a model.

Messages are logarithms, and a state is ruled out only by findings and true zeros: so evidence that this
calls impossible is impossible. The weight is estimated by the Bethe free energy.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgm_engine.graph.compiled import NONE, Floats, Integers, inlined, kernel
from pgm_engine.graph.scopes import Scopes
from pgm_engine.inference.plan import Outcome, Progress
from pgm_engine.model import Factor
from pgm_engine.model.tables import MAX_AXES

TOLERANCE = 1e-7
_DAMPING = 0.5  # Of the old message, once undamped sweeps have had their chance.
_UNDAMPED_SWEEPS = 10
_FEWEST_SWEEPS, _MOST_SWEEPS = 30, 1000
_WORK = 100_000_000  # In cells times axes; between those bounds, it sets the number of sweeps.
_FLOOR = -1e4  # Round a loop, a message can grow ever more certain without being so.


class _Graph(NamedTuple):
    """A link is a place in `Scopes.members`: it joins a factor to one of its variables."""

    table_starts: Integers
    log_tables: Floats
    state_starts: Integers
    log_beliefs: Floats  # For each state, the sum of its messages.
    is_ruled_out: NDArray[np.bool_]
    link_starts: Integers
    messages: Floats  # From the factor to the variable.
    incoming: Floats  # The other way.
    sums: Floats
    peaks: Floats
    cursor: Integers  # For each link of the factor at hand, the place of the current cell's state.


def approximate(
    scopes: Scopes, factors: Sequence[Factor], states: Integers, progress: Progress | None
) -> tuple[Outcome, bool]:
    """The approximate marginals and weight, and whether the messages settled."""
    graph = _graph(scopes, factors, states)
    work = 1 + sum(factor.values.size * len(factor.scope) for factor in factors)
    sweeps = max(_FEWEST_SWEEPS, min(_WORK // work, _MOST_SWEEPS))
    for number in range(sweeps):
        change, log_weight = _sweep(scopes, graph, _DAMPING * (number >= _UNDAMPED_SWEEPS), number % 2 == 1)
        if log_weight == -math.inf:
            return Outcome(log_weight), True
        if change < TOLERANCE:
            break
        if progress is not None:
            progress((number + 1) / sweeps)
    marginals = _marginals(scopes, graph)
    # Each factor counted the entropy of its variables, which is due once.
    surplus = np.repeat(np.bincount(scopes.members, minlength=len(states)) - 1, scopes.sizes)
    log_weight += float(np.sum(surplus * marginals * np.log(np.where(marginals > 0, marginals, 1))))
    return Outcome(log_weight / math.log(10), marginals), change < TOLERANCE


def _graph(scopes: Scopes, factors: Sequence[Factor], states: Integers) -> _Graph:
    state_starts = np.cumulative_sum(scopes.sizes, include_initial=True)
    link_starts = np.cumulative_sum(scopes.sizes[scopes.members], include_initial=True)
    is_ruled_out = np.repeat(states != NONE, scopes.sizes)
    is_ruled_out[(state_starts[:-1] + states)[states != NONE]] = False
    with np.errstate(divide="ignore"):
        log_tables = np.log(np.concatenate([[], *(factor.values for factor in factors)], axis=None))
    table_starts = np.cumsum([0, *(factor.values.size for factor in factors)])
    messages, incoming, sums, peaks = np.zeros((4, link_starts[-1]))
    by_state = state_starts, np.zeros(len(is_ruled_out)), is_ruled_out
    cursor = np.empty(MAX_AXES, np.int64)
    return _Graph(table_starts, log_tables, *by_state, link_starts, messages, incoming, sums, peaks, cursor)


def _marginals(scopes: Scopes, graph: _Graph) -> Floats:
    starts, logs = graph.state_starts[:-1], np.where(graph.is_ruled_out, -np.inf, graph.log_beliefs)
    weights = np.exp(logs - np.repeat(np.maximum.reduceat(logs, starts), scopes.sizes))
    return np.asarray(weights / np.repeat(np.add.reduceat(weights, starts), scopes.sizes))


@kernel
def _sweep(scopes: Scopes, graph: _Graph, damping: float, backward: bool) -> tuple[float, float]:
    """Update each factor in turn. Return the largest change, and the factors' share of the log weight."""
    change, log_weight, count = 0.0, 0.0, len(scopes.starts) - 1
    for number in range(count):
        factor = count - 1 - number if backward else number
        first, last = scopes.starts[factor], scopes.starts[factor + 1]
        for link in range(first, last):
            _receive(graph, link, scopes.members[link])
        peak = _find_peaks(graph, factor, first, last)
        if peak == -math.inf:
            return 0.0, peak
        log_weight += _sum_cells(graph, factor, first, last, peak)
        for link in range(first, last):
            change = max(change, _send(graph, link, scopes.members[link], damping))
    return change, log_weight


@inlined
def _receive(graph: _Graph, link: int, variable: int) -> None:
    """What the variable believes, apart from this factor's own message."""
    for place in range(graph.link_starts[link], graph.link_starts[link + 1]):
        state = graph.state_starts[variable] + place - graph.link_starts[link]
        graph.incoming[place] = (
            -math.inf if graph.is_ruled_out[state] else graph.log_beliefs[state] - graph.messages[place]
        )
        graph.peaks[place], graph.sums[place] = -math.inf, 0.0


@inlined
def _next_cell(graph: _Graph, first: int, last: int, is_first: bool) -> float:
    """Move the cursor on, and return the sum of the incoming messages there."""
    total, carry = 0.0, True
    for link in range(last - 1, first - 1, -1):
        if carry:
            graph.cursor[link - first] += 1
            carry = is_first or graph.cursor[link - first] == graph.link_starts[link + 1]
            if carry:
                graph.cursor[link - first] = graph.link_starts[link]
        total += graph.incoming[graph.cursor[link - first]]
    return total


@inlined
def _find_peaks(graph: _Graph, factor: int, first: int, last: int) -> float:
    """The largest log weight of a cell: for each state of each variable, and overall."""
    start, peak = graph.table_starts[factor], -math.inf
    for cell in range(start, graph.table_starts[factor + 1]):
        log_weight = graph.log_tables[cell] + _next_cell(graph, first, last, cell == start)
        peak = max(peak, log_weight)
        for axis in range(last - first):
            graph.peaks[graph.cursor[axis]] = max(graph.peaks[graph.cursor[axis]], log_weight)
    return peak


@inlined
def _sum_cells(graph: _Graph, factor: int, first: int, last: int, peak: float) -> float:
    """Sum each state's cells, relative to `peak`. Return the expected log weight plus the entropy."""
    start, total, incoming_total = graph.table_starts[factor], 0.0, 0.0
    for cell in range(start, graph.table_starts[factor + 1]):
        incoming = _next_cell(graph, first, last, cell == start)
        if graph.log_tables[cell] + incoming > -math.inf:
            weight = math.exp(graph.log_tables[cell] + incoming - peak)
            total, incoming_total = total + weight, incoming_total + weight * incoming
            for axis in range(last - first):
                graph.sums[graph.cursor[axis]] += weight
    for place in range(graph.link_starts[first], graph.link_starts[last]):
        # Where the sum has underflowed, its largest term stands in for it.
        graph.sums[place] = max(math.log(graph.sums[place]), graph.peaks[place] - peak)
    return peak + math.log(total) - incoming_total / total


@inlined
def _send(graph: _Graph, link: int, variable: int, damping: float) -> float:
    """Replace the link's message. Return how far a state's weight, relative to the likeliest, was off."""
    start, stop = graph.link_starts[link], graph.link_starts[link + 1]
    top = old_peak = new_peak = -math.inf
    for place in range(start, stop):
        if graph.sums[place] > -math.inf:
            top = max(top, graph.sums[place] - graph.incoming[place])
            old_peak = max(old_peak, graph.incoming[place] + graph.messages[place])
            new_peak = max(new_peak, graph.sums[place])
    change = 0.0
    for place in range(start, stop):
        state, old = graph.state_starts[variable] + place - start, graph.messages[place]
        if graph.sums[place] > -math.inf:
            before = math.exp(graph.incoming[place] + old - old_peak)
            change = max(change, abs(math.exp(graph.sums[place] - new_peak) - before))
            new = max(graph.sums[place] - graph.incoming[place] - top, _FLOOR)
            graph.messages[place] = damping * old + (1 - damping) * new
            graph.log_beliefs[state] += graph.messages[place] - old
        elif not graph.is_ruled_out[state]:
            graph.is_ruled_out[state], change = True, 1.0
    return change
