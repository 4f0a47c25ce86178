"""The rows of data as evidence: one at a time, or all at once for a target."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pgm_engine.inference.plan import Progress
from pgm_engine.learning.cases import MISSING
from pgm_engine.learning.dataset import Codes, Column, Dataset, uniquely_named
from pgm_engine.learning.matching import Matching, matched
from pgm_engine.learning.reading import Source
from pgm_engine.learning.scores import informed_part
from pgm_engine.learning.sweeps import quiet, sweeper
from pgm_engine.model import Network, Table, Variable


@dataclass(frozen=True, eq=False)
class RowPosteriors:
    """`probabilities` has a row for each row of `data`, and a column for each state of `target`.

    They are NaN for a row that is impossible. `known` has the target's own state in each row, or MISSING.
    """

    data: Dataset
    target: Variable
    probabilities: Table
    known: Codes

    @property
    def is_impossible(self) -> NDArray[np.bool_]:
        return np.isnan(self.probabilities[:, 0])

    @property
    def most_probable(self) -> Codes:
        """For each row, the first of the most probable states, or MISSING if the row is impossible."""
        return np.where(self.is_impossible, MISSING, self.probabilities.argmax(axis=1))

    def table(self) -> Dataset:
        """The data, after each row's number and before its posterior."""
        name, data = self.target.name, self.data
        numbers = Column("row", "row", list(map(str, data.numbers.tolist())), np.arange(data.rows))
        columns = [numbers, *data.columns]
        for state, probabilities in zip(self.target.states, self.probabilities.T, strict=True):
            distinct, codes = np.unique(probabilities, return_inverse=True)
            heading = f"P({name} = {state})"
            columns.append(
                Column(heading, heading, [f"{p:.10g}" * (p == p) for p in distinct.tolist()], codes)
            )
        heading = f"most probable {name}"
        columns.append(
            Column(heading, heading, ["impossible row", *self.target.states], self.most_probable + 1)
        )
        return Dataset(data.name, uniquely_named(columns), data.numbers)


def row_posteriors(
    model: Network, data: Source | Matching, target: str, progress: Progress = quiet
) -> RowPosteriors:
    """The target's posterior given the rest of each row. Its own column, if it has one, is no evidence.

    >>> from pgm_engine.examples import asia
    >>> row_posteriors(asia(), {"xray": ["yes", "?"]}, "lung").probabilities[:, 0].round(6).tolist()
    [0.488711, 0.055]
    """
    variable, matching = model.variable(target), matched(model, data)
    cases = matching.cases()
    part = informed_part(model, [*cases.states, target])
    rows = cases.of([name for name in cases.states if name != target]).distinct(part)
    posteriors, logs = sweeper(part).marginals(target, rows, progress)
    posteriors[np.isinf(logs)] = np.nan
    known = cases.states.get(target, np.full(len(cases), MISSING))
    return RowPosteriors(matching.data, variable, posteriors[rows.places], known)
