"""What is stored and undone: a model and the evidence entered on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pgm_engine import Factor, Network, Note, PgmError, Variable


@dataclass(frozen=True)
class Document:
    """`findings` maps a variable's key to its observed state, so that evidence survives a rename."""

    model: Network
    findings: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def parts(self) -> Mapping[str, Variable | Factor | Note]:
        model = self.model
        return {part.key: part for parts in (model.variables, model.factors, model.notes) for part in parts}

    @cached_property
    def evidence(self) -> Mapping[str, str]:
        """The findings by variable name, as the engine takes them."""
        return {self.variable(key).name: state for key, state in self.findings.items()}

    def variable(self, key: str) -> Variable:
        if isinstance(part := self.parts.get(key), Variable):
            return part
        raise PgmError("That node is no longer in the model.")

    def factor(self, key: str) -> Factor:
        if isinstance(part := self.parts.get(key), Factor):
            return part
        raise PgmError("That table is no longer in the model.")

    def with_model(self, model: Network) -> "Document":
        """Findings on a variable or a state that is gone are dropped."""
        states = {
            variable.key: variable.states for variable in model.variables if variable.key in self.findings
        }
        return Document(
            model, {key: state for key, state in self.findings.items() if state in states.get(key, ())}
        )


def document_of(model: Network, evidence: Mapping[str, str]) -> Document:
    return Document(model, {model.variable(name).key: state for name, state in evidence.items()})
