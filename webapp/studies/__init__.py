"""The studies, by the name of their page. Only that of a tab's open page computes anything."""

from typing import Any

import msgspec

from webapp.studies.columns import Columns
from webapp.studies.fitting import Fitting
from webapp.studies.rows import Rows
from webapp.studies.sampling import Sampling
from webapp.studies.study import Study
from webapp.tab import Tab

__all__ = ["Study"]

STUDIES: dict[str, type[Study[Any]]] = {
    "columns": Columns,
    "fit": Fitting,
    "rows": Rows,
    "sample": Sampling,
}


def study_of(tab: Tab) -> Study[Any] | None:
    kind = STUDIES.get(tab.page)
    return msgspec.convert(tab.choices.get(tab.page, {}), kind, strict=False) if kind else None


def with_study(tab: Tab, study: Study[Any]) -> Tab:
    return msgspec.structs.replace(tab, choices={**tab.choices, tab.page: msgspec.to_builtins(study)})
