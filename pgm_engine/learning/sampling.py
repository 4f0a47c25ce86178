"""Independent cases, drawn exactly from a model given any findings."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from numbers import Integral

import numpy as np

from pgm_engine.errors import ImpossibleEvidence, PgmError
from pgm_engine.graph.junction_tree import junction_tree
from pgm_engine.inference import Inference
from pgm_engine.inference.plan import Progress
from pgm_engine.inference.resolving import resolved
from pgm_engine.learning.cases import Cases
from pgm_engine.learning.dataset import Codes, Column, Dataset, check_size, narrowed
from pgm_engine.learning.fitting import seeded
from pgm_engine.learning.scores import informed_part
from pgm_engine.learning.sweeps import quiet
from pgm_engine.model import BayesianNetwork, Factor, MarkovNetwork, Network, Table
from pgm_engine.model.edits.interventions import intervened
from pgm_engine.model.findings import Evidence, Held, fixed_state, weights_of
from pgm_engine.model.tables import MAX_TABLE_CELLS, normalised

_BITS = 38  # Of each draw. The row of the table goes above them.

_Stage = tuple[Sequence[str], Sequence[str], Table]
"""Variables drawn already, those to draw now, and weights with an axis for each of both."""


def sample(
    model: Network, rows: int, evidence: Evidence | None = None, *, seed: int = 0, progress: Progress = quiet
) -> Dataset:
    """The same seed always gives the same rows.

    >>> from pgm_engine.examples import asia
    >>> sample(asia(), 3, {"tub": "yes"})["either"]
    ['yes', 'yes', 'yes']
    """
    if not isinstance(rows, Integral) or rows < 1:
        raise PgmError(f"The number of rows is a whole number from 1 up, not {rows!r}.")
    if not model.variables:
        raise PgmError("The model has no variables to sample.")
    check_size(rows, len(model.variables))
    random, drawn = seeded(seed), dict[str, Codes]()
    stages, cases = _stages(model, evidence or {}), Cases(drawn, np.arange(2, rows + 2, dtype=np.uint32))
    for done, (given, names, weights) in enumerate(stages):
        shape = model.shape(names)
        places = _draw(weights.reshape(-1, prod(shape)), cases.cells(given, model.shape(given)), random)
        for name, size in zip(reversed(names), reversed(shape), strict=True):
            places, states = np.divmod(places, size)
            drawn[name] = states.astype(np.int8 if size < 128 else np.int16)
        progress((done + 1) / len(stages))
    columns = (
        Column(v.name, v.name, v.states, narrowed(drawn[v.name], len(v.states))) for v in model.variables
    )
    return Dataset("The sample", tuple(columns), cases.numbers)


def _draw(weights: Table, rows: Codes, random: np.random.Generator) -> Codes:
    """A cell in each of the `rows`. In whole numbers, a cell of weight 0 has no width, so is never drawn."""
    sums = np.cumsum(normalised(weights), axis=1)
    bounds = (
        np.rint(sums / sums[:, -1:] * 2**_BITS).astype(np.int64) + (np.arange(len(sums)) << _BITS)[:, None]
    )
    draws = (rows.astype(np.int64) << _BITS) + random.integers(2**_BITS, size=len(rows))
    return np.asarray(np.searchsorted(bounds.ravel(), draws, "right") % weights.shape[1])


def _stages(model: Network, evidence: Evidence) -> list[_Stage]:
    """What the findings bear on is drawn from a junction tree, and the rest from each table in turn."""
    model.check_evidence(evidence)
    if held := [name for name, finding in evidence.items() if isinstance(finding, Held)]:
        plain = resolved(Inference(model), evidence).evidence
        evidence = {**evidence, **{name: plain[name] for name in held}}
    model = intervened(model, evidence)
    if not isinstance(model, BayesianNetwork):
        return _tree_stages(model, evidence)
    part = informed_part(model, evidence)
    rest = (model.table(name) for name in model.topological_order if name not in part.indices)
    return [*_tree_stages(part, evidence), *((f.scope[:-1], f.scope[-1:], f.values) for f in rest)]


def _tree_stages(model: Network, evidence: Evidence) -> list[_Stage]:
    weights = {name: weights_of(model.variable(name), finding) for name, finding in evidence.items()}
    fixed = {name: int(weights[name].argmax()) for name, finding in evidence.items() if fixed_state(finding)}
    factors = [*model.factors, *(Factor([name], weights[name]) for name in weights if name not in fixed)]
    rest = MarkovNetwork(
        [v for v in model.variables if v.name not in fixed], [_sliced(f, fixed) for f in factors]
    )
    tree = junction_tree(rest)
    if tree.cells > MAX_TABLE_CELLS:
        raise PgmError(
            "The model is too wide to sample exactly: that takes a junction tree of more than "
            f"{MAX_TABLE_CELLS:,} cells, which is the limit."
        )
    # A factor of ones changes no probability, but gets its clique a posterior.
    ones = [Factor(clique, np.ones(rest.shape(clique))) for clique in tree.cliques]
    try:
        posteriors = Inference(replace(rest, factors=[*ones, *rest.factors])).factor_posteriors().tables
    except ImpossibleEvidence:
        Inference(model).posterior(evidence)  # Its error names the findings that clash.
        raise
    stages: list[_Stage] = [((), (name,), weights[name]) for name in fixed]
    drawn: set[str] = set()
    for clique, posterior in zip(tree.cliques, posteriors, strict=False):
        given, names = [n for n in clique if n in drawn], [n for n in clique if n not in drawn]
        stages.append((given, names, posterior.transpose([clique.index(name) for name in (*given, *names)])))
        drawn.update(names)
    return stages


def _sliced(factor: Factor, fixed: dict[str, int]) -> Factor:
    cells = tuple(fixed.get(name, slice(None)) for name in factor.scope)
    return Factor([name for name in factor.scope if name not in fixed], factor.values[cells])
