"""What the findings do to a target and whether they agree, or else why they cannot hold together."""

from dataclasses import dataclass

from pgm_engine import BayesianNetwork, clash, conflict, finding_impacts
from pgm_engine.analysis.clashes import Clash
from pgm_engine.analysis.impact import Impacts
from pgm_engine.drawing.highlight import Accent, Highlight
from pgm_engine.model.findings import fixed_state
from pgm_engine.words import signed
from webapp.solver import Answer
from webapp.studies.analysis import Analysis, engine_of, state_of, target_of
from webapp.studies.study import Progress
from webapp.tab import Tab


@dataclass(frozen=True)
class Weighed:
    conflict: float
    impacts: Impacts | None


class ExplainEvidence(Analysis[Weighed | Clash], frozen=True):
    state: str = ""

    def compute(self, answer: Answer, tab: Tab, progress: Progress) -> Weighed | Clash | None:
        evidence, target = answer.document.evidence, target_of(answer, tab)
        if answer.problem and answer.engine:
            return clash(answer.engine, evidence, progress)
        if not evidence:
            return None
        engine = engine_of(answer, needs_marginals=True)
        bits = conflict(engine, evidence, progress)
        if target is None or fixed_state(evidence.get(target.name)):
            return Weighed(bits, None)
        return Weighed(
            bits, finding_impacts(engine, target.name, state_of(target, self.state), evidence, progress)
        )

    def picture(self, answer: Answer, tab: Tab, result: Weighed | Clash | None) -> Highlight | None:
        if isinstance(result, Clash):
            return _clash_highlight(answer, result)
        if result is None or (impacts := result.impacts) is None:
            return None
        changes = {name: impacts.probability - without for name, without in impacts.without.items()}
        largest = max(map(abs, changes.values()), default=0)
        accents = {
            name: Accent("green" if change > 0 else "pink", signed(change, "+.3g"), abs(change) / largest)
            for name, change in changes.items()
            if abs(change) > 1e-12
        }
        title = f"P({impacts.target} = {impacts.state})"
        return Highlight(
            {**accents, impacts.target: Accent("blue", "target")},
            legend={f"Raises {title}": "green", "Lowers it": "pink"},
        )

    def file(self, answer: Answer, tab: Tab, result: Weighed | Clash | None, ending: str) -> bytes:
        return super().file(answer, tab, result.impacts if isinstance(result, Weighed) else result, ending)


def _clash_highlight(answer: Answer, found: Clash) -> Highlight:
    model = answer.document.model
    scopes = (model.factors[zero.table].scope for zero in found.zeros)
    owners = (
        name for scope in scopes for name in (scope[-1:] if isinstance(model, BayesianNetwork) else scope)
    )
    accents = dict.fromkeys(owners, Accent("orange", "zeros")) | dict.fromkeys(
        found.findings, Accent("red", "clashes")
    )
    legend = {"red": "Findings that cannot hold together", "orange": "Tables whose zeros keep them apart"}
    return Highlight(
        accents, legend={legend[accent.hue]: accent.hue for accent in reversed(accents.values())}
    )
