"""The answers to queries. None of them changes once it is made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pgm_engine.errors import PgmError
from pgm_engine.model import Network, Variable
from pgm_engine.model.tables import Table


class _UnknownVariable(PgmError, KeyError):
    """A `KeyError` too, as `get` and other users of a mapping expect."""

    __str__ = PgmError.__str__


def _unknown(model: Network, name: str) -> _UnknownVariable:
    try:
        model.index(name)
    except PgmError as error:
        return _UnknownVariable(str(error))
    return _UnknownVariable(name)


class Posterior(Mapping[str, Mapping[str, float]]):
    """Every marginal, as variable -> state -> probability, in declared order.

    `log10_z` is log10 of the weight that agrees with the evidence: P(e), or Z. If `exact` is False, the
    numbers come from loopy belief propagation, and `converged` says whether that settled.
    """

    __slots__ = ("_marginals", "_model", "_places", "converged", "exact", "log10_z")

    def __init__(
        self,
        model: Network,
        places: Mapping[str, slice],
        marginals: Table,
        log10_z: float,
        exact: bool = True,
        converged: bool = True,
    ) -> None:
        marginals.setflags(False)  # type: ignore[call-arg]  # Naming `write` takes three times as long.
        self._model, self._places, self._marginals = model, places, marginals
        self.log10_z, self.exact, self.converged = log10_z, exact, converged

    @property
    def variables(self) -> Sequence[Variable]:
        return self._model.variables

    @property
    def flat(self) -> Table:
        """Every marginal end to end, in declared order, as a read-only array."""
        return self._marginals

    def array(self, name: str) -> Table:
        """A variable's marginal as a read-only array."""
        try:
            return self._marginals[self._places[name]]
        except KeyError:
            raise _unknown(self._model, name) from None

    def __getitem__(self, name: str) -> dict[str, float]:
        probabilities = self.array(name).tolist()
        return dict(zip(self._model.variable(name).states, probabilities, strict=True))

    def get(self, name: str, default: Any = None) -> Any:
        """The mapping's own would look for a similar name, only to drop the error that offers it."""
        return self[name] if name in self._places else default

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __repr__(self) -> str:
        kind = "exact" if self.exact else "approximate" + ("" if self.converged else ", not converged")
        return f"<Posterior of {len(self)} variables, {kind}, log10_z = {self.log10_z:.6g}>"


@dataclass(frozen=True)
class Explanation:
    """A most probable state for every variable, and log10 of the product of the factors there."""

    assignment: Mapping[str, str]
    log10_weight: float


@dataclass(frozen=True, eq=False)
class FactorPosteriors:
    """For each of the model's factors, in their order and shapes, the posterior over its scope."""

    tables: tuple[Table, ...]
    log10_z: float
