"""The studies, by the name of their page. Only that of a tab's open page computes anything."""

from typing import Any

import msgspec

from webapp.studies.clifford import Factorising, Splitting
from webapp.studies.columns import Columns
from webapp.studies.converting import Converting
from webapp.studies.decomposing import Decomposing
from webapp.studies.evidence import ExplainEvidence
from webapp.studies.explanation import MostProbable
from webapp.studies.fitting import Fitting
from webapp.studies.independence import Separating
from webapp.studies.joint import JointQuery
from webapp.studies.junction import Building, Passing
from webapp.studies.observing import ObserveNext
from webapp.studies.probabilities import Multiplying
from webapp.studies.rows import Rows
from webapp.studies.sampling import Sampling
from webapp.studies.scenarios import Scenarios
from webapp.studies.sensitivity import Sensitive
from webapp.studies.study import Study
from webapp.tab import Tab

__all__ = ["Study"]

STUDIES: dict[str, type[Study[Any]]] = {
    "columns": Columns,
    "fit": Fitting,
    "rows": Rows,
    "sample": Sampling,
    "independence": Separating,
    "probabilities": Multiplying,
    "decomposing": Decomposing,
    "building": Building,
    "messages": Passing,
    "splitting": Splitting,
    "factorising": Factorising,
    "converting": Converting,
    "evidence": ExplainEvidence,
    "scenarios": Scenarios,
    "joint": JointQuery,
    "explanation": MostProbable,
    "observing": ObserveNext,
    "sensitivity": Sensitive,
}


def study_of(tab: Tab) -> Study[Any] | None:
    kind = STUDIES.get(tab.page)
    return msgspec.convert(tab.choices.get(tab.page, {}), kind, strict=False) if kind else None


def with_study(tab: Tab, study: Study[Any]) -> Tab:
    return msgspec.structs.replace(tab, choices={**tab.choices, tab.page: msgspec.to_builtins(study)})
