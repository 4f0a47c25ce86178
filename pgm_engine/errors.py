"""The errors a user can cause. Each message names the place and the way out."""

from collections.abc import Sequence


class PgmError(Exception):
    """A fault in a model, a file or a query."""


class CycleError(PgmError):
    """The arcs of a Bayesian network lead back to where they began."""

    def __init__(self, cycle: Sequence[str]) -> None:
        super().__init__(tuple(cycle))
        self.cycle = tuple(cycle)

    def __str__(self) -> str:
        path = " → ".join([*self.cycle, self.cycle[0]])
        return f"{path} is a cycle, and a Bayesian network can have none."


class ImpossibleEvidence(PgmError):
    """No assignment of positive weight agrees with the findings on `variables`."""

    def __init__(self, message: str, variables: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.variables = tuple(variables)


class TooWide(PgmError):
    """An exact answer would take more memory than the budget, in bytes."""

    def __init__(self, memory_budget: int) -> None:
        super().__init__(memory_budget)

    def __str__(self) -> str:
        return (
            "The model is too wide for an exact answer to this query: it would take more than "
            f"{self.args[0] / 1e6:,.0f} MB. Observe more variables, or from Python raise the memory budget."
        )
