"""Which parameters move the target most, and the curve of one of them."""

from contextlib import suppress
from typing import Literal

from pgm_engine import BayesianNetwork, Factor, PgmError, sensitivity
from pgm_engine.analysis.curves import Parameter
from pgm_engine.analysis.sensitivity import WHOLE_RANGE, Sensitivity, Tornado
from pgm_engine.drawing.highlight import Accent, Highlight
from webapp import typed_numbers
from webapp.document import Document
from webapp.solver import Answer
from webapp.studies.analysis import Analysis, engine_of, state_of, target_of
from webapp.studies.study import Progress
from webapp.tab import Tab

MOST_SHOWN = 12
CURVE = " curve"


class Sensitive(Analysis[Sensitivity], frozen=True):
    """`cell` is the open parameter, as `cell_key` has it. `level` is the wanted probability, as typed."""

    state: str = ""
    spread: Literal["10", "20", "50", "whole"] = "20"
    cell: str = ""
    level: str = ""

    def subject(self, answer: Answer, tab: Tab) -> object:
        target = target_of(answer, tab)
        return (
            answer.version,
            answer.document.findings,
            target and (target.name, state_of(target, self.state)),
        )

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Sensitivity | None:
        if (target := target_of(answer, tab)) is None:
            return None
        state = state_of(target, self.state)
        return sensitivity(engine_of(answer), target.name, state, answer.document.evidence, progress)

    def tornado(self, result: Sensitivity, most: int | None = MOST_SHOWN) -> Tornado:
        if self.spread != "whole":
            return result.tornado(int(self.spread) / 100, most)
        return result.tornado(WHOLE_RANGE if isinstance(result.model, BayesianNetwork) else 0.2, most)

    def parameter(self, document: Document, result: Sensitivity) -> Parameter | None:
        """None also if its table has changed shape or gone."""
        with suppress(PgmError, ValueError):
            key, row, column = self.cell.split(":")
            return result.cell(
                [factor.key for factor in document.model.factors].index(key), int(row), int(column)
            )
        return None

    @property
    def wanted(self) -> float | None:
        """None unless a probability is typed."""
        with suppress(PgmError):
            level = typed_numbers.number(self.level, is_probability=True)
            return level if level <= 1 else None
        return None

    def picture(self, answer: Answer, tab: Tab, result: Sensitivity | None) -> Highlight | None:
        if result is None:
            return None
        model, widths = answer.document.model, dict[int, float]()
        if opened := self.parameter(answer.document, result):
            widths, legend = {opened.table: 1}, "Its table has the open parameter"
        else:
            legend = "The heavier, the more its table matters"
            for swing in reversed(self.tornado(result)):
                widths[swing.parameter.table] = abs(swing.at_high - swing.at_low)
        accents = {
            name: Accent("orange", strength=width / max(widths.values()))
            for table, width in sorted(widths.items(), key=lambda item: item[1])
            for name in _owners(model.factors[table], isinstance(model, BayesianNetwork))
        }
        strength = accents[result.target].strength if result.target in accents else None
        accents[result.target] = Accent("blue" if strength is None else "orange", "target", strength)
        return Highlight(accents, legend={legend: "orange"})

    def file(self, answer: Answer, tab: Tab, result: Sensitivity | None, ending: str) -> bytes:
        opened = result and self.parameter(answer.document, result)
        if result and opened and ending.startswith(CURVE):
            return super().file(answer, tab, result.curve(opened, self.wanted), ending)
        return super().file(answer, tab, result and self.tornado(result, most=None), ending)


def cell_key(document: Document, parameter: Parameter) -> str:
    return f"{document.model.factors[parameter.table].key}:{parameter.row}:{parameter.column}"


def _owners(factor: Factor, is_directed: bool) -> tuple[str, ...]:
    return factor.scope[-1:] if is_directed else factor.scope
