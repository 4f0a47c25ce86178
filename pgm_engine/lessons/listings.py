"""The tables of the lesson on probabilities, to save as numbers or as a figure."""

from dataclasses import dataclass
from itertools import product

from pgm_engine.charts import HeatMap
from pgm_engine.graph.neighbours import Names
from pgm_engine.lessons.joint import BayesRule
from pgm_engine.lessons.sums import SumOfProducts
from pgm_engine.lessons.weights import product as multiplied
from pgm_engine.listing import Listing
from pgm_engine.model import Network, Table

MAX_DRAWN_ROWS = 128


@dataclass(frozen=True, eq=False)
class Columns:
    """Titled columns of numbers, with a row for each combination of the states of `scope`."""

    model: Network
    title: str
    scope: Names
    columns: list[tuple[str, Table]]

    def listing(self) -> Listing:
        titles, tables = zip(*self.columns, strict=True)
        states = product(*(self.model.variable(name).states for name in self.scope))
        # The last digits are noise from the logarithms that the lessons work in.
        numbers = ([float(f"{x:.13g}") for x in row] for row in zip(*(t.flat for t in tables), strict=True))
        return Listing(self.title, [*self.scope, *titles], len(self.scope), zip(states, numbers, strict=True))

    def chart(self) -> HeatMap:
        rows = list(self.listing().rows)
        labels, numbers = zip(*rows[:MAX_DRAWN_ROWS], strict=True)
        cut = [f"The first {len(labels)} of {len(rows):,} rows."] if len(rows) > len(labels) else []
        titles, states = [title for title, _ in self.columns], [", ".join(each) for each in labels]
        return HeatMap(self.title, ", ".join(self.scope), "", states, titles, numbers, cut, is_shaded=False)


def joint_columns(table: SumOfProducts) -> Columns:
    """Each factor, their product and the probability."""
    model, scope = table.model, table.scope
    terms = [(term.title, multiplied(model, [term.at(table.fixed)], scope).values) for term in table.terms]
    outcome = [("Product", table.products.values), ("P", table.products.normalised().values)]
    return Columns(model, "From factors to probabilities", scope, terms + outcome)


def bayes_columns(model: Network, name: str, rule: BayesRule) -> Columns:
    columns = [("Sum", rule.totals.values), ("× α", rule.totals.normalised().values)]
    return Columns(model, f"Bayes’ rule for {name}", (name,), columns)
