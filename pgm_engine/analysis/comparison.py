"""Some variables under each of several scenarios."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

from pgm_engine.analysis.questions import step, telling_states
from pgm_engine.charts import SERIES_COLORS, BarChart, Series
from pgm_engine.errors import ImpossibleEvidence, PgmError
from pgm_engine.inference import Inference, Posterior
from pgm_engine.inference.plan import Progress
from pgm_engine.listing import Listing
from pgm_engine.model import Variable
from pgm_engine.model.findings import Scenario
from pgm_engine.model.variable import first_repeat


@dataclass(frozen=True)
class Comparison:
    """By scenario name: its posterior, or else why it is `impossible`."""

    variables: tuple[Variable, ...]
    posteriors: Mapping[str, Posterior]
    impossible: Mapping[str, str]

    def __getitem__(self, scenario: str) -> Posterior:
        if scenario not in self.posteriors:
            raise PgmError(self.impossible.get(scenario, f'The scenario "{scenario}" was not compared.'))
        return self.posteriors[scenario]

    @property
    def _headings(self) -> list[str]:
        return [name + " (approximate)" * (not each.exact) for name, each in self.posteriors.items()]

    def _row(self, variable: Variable, state: int) -> list[float]:
        return [float(posterior.array(variable.name)[state]) for posterior in self.posteriors.values()]

    def listing(self) -> Listing:
        rows = (((v.name, s), self._row(v, i)) for v in self.variables for i, s in enumerate(v.states))
        return Listing("Scenarios compared", ["variable", "state", *self._headings], 2, rows)

    def chart(self, most_bars: int = 240) -> BarChart:
        """A variable with two states shows one of them."""
        every = [(variable, state) for variable in self.variables for state in telling_states(variable)]
        shown = every[: max(1, most_bars // max(1, len(self.posteriors)))]
        columns = zip(*(self._row(*each) for each in shown), strict=True)
        cut = [f"The first {len(shown)} of {len(every):,} states"] * (len(shown) < len(every))
        return BarChart(
            "Scenarios compared",
            [f"{variable.name} = {variable.states[state]}" for variable, state in shown],
            list(map(Series, self._headings, columns, cycle(SERIES_COLORS))),
            span=(0, 1),
            caption=(*cut, *(f"{name} is impossible: {why}" for name, why in self.impossible.items())),
        )


def compare_scenarios(
    engine: Inference,
    names: Sequence[str],
    scenarios: Sequence[Scenario] | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """The variables `names` under these scenarios, or under all of the model's."""
    variables = tuple(map(engine.model.variable, [names] if isinstance(names, str) else names))
    scenarios = engine.model.scenarios if scenarios is None else scenarios
    if repeated := first_repeat([scenario.name for scenario in scenarios]):
        raise PgmError(f'Two of the scenarios are named "{repeated}".')
    posteriors, impossible = {}, {}
    for number, scenario in enumerate(scenarios):
        try:
            posteriors[scenario.name] = engine.posterior(
                scenario.findings, step(progress, number, len(scenarios))
            )
        except ImpossibleEvidence as error:
            impossible[scenario.name] = str(error)
    return Comparison(variables, posteriors, impossible)
