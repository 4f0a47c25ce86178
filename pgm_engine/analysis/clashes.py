"""Why evidence is impossible: the findings that clash, and the zeros that keep them apart."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from pgm_engine.analysis.parameters import cell_name
from pgm_engine.analysis.questions import relevant_tables
from pgm_engine.errors import ImpossibleEvidence
from pgm_engine.inference import Inference
from pgm_engine.inference.conflict import minimal
from pgm_engine.inference.plan import Progress
from pgm_engine.listing import Listing
from pgm_engine.model import Factor, MarkovNetwork, Network, Table
from pgm_engine.model.findings import Evidence, Held, finding_text, weights_of
from pgm_engine.model.tables import aligned

MAX_ZEROS = 1_000
_MOST_TO_THIN = 200


class Zero(NamedTuple):
    """A cell of the model's factor number `table`."""

    table: int
    cell: tuple[int, ...]
    name: str


@dataclass(frozen=True)
class Clash:
    """None of the `findings` can be spared. They would clash even if `zeros` were the model's only zeros.

    No table among those of the zeros can be spared either, nor any one zero unless there are hundreds.
    `zero_count` exceeds the number listed if it is above MAX_ZEROS.
    """

    message: str
    findings: Evidence
    zeros: tuple[Zero, ...]
    zero_count: int

    def listing(self) -> Listing:
        findings = [("finding", finding_text(name, finding)) for name, finding in self.findings.items()]
        parts = [*findings, *(("zero cell", zero.name) for zero in self.zeros)]
        return Listing("Impossible evidence", ["kind", "what clashes"], 2, [(part, []) for part in parts])


def clash(engine: Inference, evidence: Evidence, progress: Progress | None = None) -> Clash | None:
    """None if the evidence is possible.

    >>> from pgm_engine.examples import asia
    >>> found = clash(Inference(asia()), {"either": "no", "smoke": "yes", "tub": "yes"})
    >>> list(found.findings), len(found.zeros)
    (['either', 'tub'], 2)
    """
    try:
        engine.posterior(evidence, progress)
        return None
    except ImpossibleEvidence as error:
        message, findings = str(error), {name: evidence[name] for name in error.variables}
    model, tables = engine.model, relevant_tables(engine.model, findings, evidence)
    for allowed in _allowed_states(model, findings):
        rules_out = partial(_rules_out, engine, allowed, progress)
        masks = {index: mask for index in tables if (mask := _zeros(model.factors[index], allowed)).any()}
        if rules_out(masks):
            count, cells = _needed(masks, rules_out)
            zeros = (Zero(index, cell, cell_name(model, model.factors[index], cell)) for index, cell in cells)
            return Clash(message, findings, tuple(zeros), count)
    return Clash(message, findings, (), 0)


_Masks = Mapping[int, Table]
_Cell = tuple[int, tuple[int, ...]]


def _allowed_states(model: Network, findings: Evidence) -> Iterator[dict[str, Factor]]:
    """What the findings allow. A held distribution also fails if any one state that it needs does."""
    allowed = {n: Factor([n], weights_of(model.variable(n), f) > 0) for n, f in findings.items()}
    yield allowed
    for name in (name for name, finding in findings.items() if isinstance(finding, Held)):
        states = np.arange(len(allowed[name].values))
        for state in np.flatnonzero(allowed[name].values):
            yield allowed | {name: Factor([name], states == state)}


def _zeros(factor: Factor, allowed: Mapping[str, Factor]) -> Table:
    """1 at each zero that agrees with the findings."""
    masks = (aligned(allowed[name].values, [name], factor.scope) for name in factor.scope if name in allowed)
    return np.asarray(math.prod(masks, start=1.0 * (factor.values == 0)))


def _rules_out(
    engine: Inference, allowed: Mapping[str, Factor], progress: Progress | None, masks: _Masks
) -> bool:
    model = engine.model
    factors = [*allowed.values(), *(Factor(model.factors[i].scope, 1 - mask) for i, mask in masks.items())]
    names = dict.fromkeys(name for factor in factors for name in factor.scope)
    supports = MarkovNetwork(list(map(model.variable, names)), factors)
    return engine.updated(supports).log10_weight(None, progress and (lambda _: progress(1.0))) == -math.inf


def _needed(masks: _Masks, rules_out: Callable[[_Masks], bool]) -> tuple[int, Sequence[_Cell]]:
    """First the tables that cannot be spared, and then their cells."""
    tables = sorted(minimal(list(masks), lambda chosen: rules_out({i: masks[i] for i in chosen})))
    count = sum(int(masks[index].sum()) for index in tables)
    cells = [(i, tuple(cell)) for i in tables for cell in np.argwhere(masks[i])[:MAX_ZEROS].tolist()]
    if count > _MOST_TO_THIN:
        return count, cells[:MAX_ZEROS]

    def suffice(chosen: list[_Cell]) -> bool:
        kept = {index: np.zeros_like(masks[index]) for index in tables}
        for index, cell in chosen:
            kept[index][cell] = 1
        return rules_out(kept)

    needed = sorted(minimal(cells, suffice))
    return len(needed), needed
