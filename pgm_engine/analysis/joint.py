"""The posterior of several variables together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product

from pgm_engine.analysis.questions import caption_of
from pgm_engine.charts import HeatMap
from pgm_engine.errors import PgmError
from pgm_engine.inference import Inference
from pgm_engine.inference.plan import Progress
from pgm_engine.listing import Listing
from pgm_engine.model import Table, Variable
from pgm_engine.model.findings import Evidence


@dataclass(frozen=True, eq=False)
class Joint:
    """`values` has one axis for each of `variables`. `joint["yes", "no"]` is one cell."""

    variables: tuple[Variable, ...]
    values: Table
    evidence: Evidence

    def __getitem__(self, states: str | Sequence[str]) -> float:
        states = [states] if isinstance(states, str) else states
        if len(states) != len(self.variables):
            raise PgmError(f"A cell of {self.title} takes {len(self.variables)} states, not {len(states)}.")
        return float(self.values[tuple(map(Variable.index, self.variables, states))])

    @property
    def title(self) -> str:
        return f"P({_names(self.variables)}{' | evidence' * bool(self.evidence)})"

    def listing(self) -> Listing:
        cells = zip(product(*(v.states for v in self.variables)), self.values.flat, strict=True)
        header = [*(variable.name for variable in self.variables), "probability"]
        return Listing(self.title, header, len(self.variables), ((s, [float(p)]) for s, p in cells))

    def chart(self, most_rows: int = 64, most_columns: int = 32) -> HeatMap:
        """The first half of the variables runs down, and the rest across."""
        half = math.ceil(len(self.variables) / 2)
        down, across = self.variables[:half], self.variables[half:]
        cells = self.values.reshape(math.prod(self.values.shape[:half]), -1)
        shown = cells[:most_rows, :most_columns]
        cut = [f"The first {shown.size:,} of {cells.size:,} cells"] * (shown.size < cells.size)
        return HeatMap(
            self.title,
            _names(down),
            _names(across),
            _labels(down, most_rows),
            _labels(across, most_columns),
            shown.tolist(),
            (*caption_of(self.evidence), *cut),
        )


def _names(variables: Sequence[Variable]) -> str:
    return ", ".join(variable.name for variable in variables)


def _labels(variables: Sequence[Variable], most: int) -> list[str]:
    return [", ".join(states) for states in islice(product(*(v.states for v in variables)), most)]


def joint_posterior(
    engine: Inference,
    names: Sequence[str],
    evidence: Evidence | None = None,
    progress: Progress | None = None,
) -> Joint:
    """The variables need not share a clique.

    >>> from pgm_engine.examples import asia
    >>> round(joint_posterior(Inference(asia()), ["asia", "smoke"])["yes", "no"], 9)
    0.005
    """
    names = [names] if isinstance(names, str) else names
    values = engine.joint(names, evidence, progress)
    return Joint(tuple(map(engine.model.variable, names)), values, dict(evidence or {}))
