"""The studies, by the name of their page. Only that of a tab's open page computes anything."""

from pkgutil import resolve_name
from typing import Any

import msgspec

from webapp.pages import PAGES
from webapp.studies.study import Study
from webapp.tab import Tab

__all__ = ["Study"]

STUDIES: dict[str, type[Study[Any]]] = {
    page.name: resolve_name(f"{__name__}.{page.study.replace('.', ':')}") for page in PAGES if page.study
}


def study_of(tab: Tab) -> Study[Any] | None:
    kind = STUDIES.get(tab.page)
    return msgspec.convert(tab.choices.get(tab.page, {}), kind, strict=False) if kind else None


def with_study(tab: Tab, study: Study[Any]) -> Tab:
    return msgspec.structs.replace(tab, choices={**tab.choices, tab.page: msgspec.to_builtins(study)})
