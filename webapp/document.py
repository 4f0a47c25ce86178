"""What is stored and undone: a model, the evidence entered on it, and its data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pgm_engine import Factor, Network, Note, PgmError, Variable
from pgm_engine.drawing.layout import arranged
from pgm_engine.model.findings import Evidence, Finding, carried
from webapp.model_data import ModelData

MAX_NODES, MAX_EDGES = 25_000, 100_000


@dataclass(frozen=True)
class Document:
    """`findings` maps a variable's key to its finding, so that evidence survives a rename."""

    model: Network
    findings: Mapping[str, Finding] = field(default_factory=dict)
    data: ModelData = field(default_factory=ModelData)

    @cached_property
    def parts(self) -> Mapping[str, Variable | Factor | Note]:
        model = self.model
        return {part.key: part for parts in (model.variables, model.factors, model.notes) for part in parts}

    @cached_property
    def evidence(self) -> Evidence:
        """The findings by variable name, as the engine takes them."""
        return {self.variable(key).name: finding for key, finding in self.findings.items()}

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
        states = {v.key: v.states for v in model.variables if v.key in self.findings}
        kept = {
            key: carried(finding, {state: state for state in states[key]}, states[key])
            for key, finding in self.findings.items()
            if key in states
        }
        return Document(
            model, {key: finding for key, finding in kept.items() if finding is not None}, self.data
        )


def document_of(model: Network, evidence: Evidence) -> Document:
    model.check_evidence(evidence)
    return Document(model, {model.variable(name).key: finding for name, finding in evidence.items()})


def check_size(model: Network) -> None:
    """The engine takes larger models than a browser can draw."""
    if len(model.variables) > MAX_NODES or len(model.edges) > MAX_EDGES:
        raise PgmError(
            f"That makes {len(model.variables):,} nodes and {len(model.edges):,} edges, and the editor holds "
            f"{MAX_NODES:,} and {MAX_EDGES:,}. The command line and Python take larger models."
        )


def laid_out(model: Network) -> Document:
    check_size(model)
    return Document(arranged(model))
