"""The parts of the page that follow the model. Each is a function from a Context to its content, or None."""

from collections.abc import Callable
from pkgutil import resolve_name

from webapp.context import Context
from webapp.pages import PAGES, lacks_nodes, page_named
from webapp.widgets import Content

_Render = Callable[[Context], Content | None]
_SLOW_TO_MOUNT = ("table.grid", "chart")


class Panel:
    """`source` is a module of this package, whose `render` it is, or else "module.function".

    `place` is a spot in the layout, a page of the side panel, or a dialog. A closed one computes nothing.
    One that `stays` is only hidden while it has no content.
    """

    def __init__(self, source: str, place: str) -> None:
        module, _, function = source.partition(".")
        self.name, self.place, self.stays = source.replace(".", "-"), place, source in _SLOW_TO_MOUNT
        self._render: _Render = resolve_name(f"{__name__}.{module}:{function or 'render'}")

    def content(self, context: Context) -> Content | None:
        can_close = self.place in DIALOGS or page_named(self.place)
        is_closed = can_close and self.place not in (context.tab.page, context.tab.dialog)
        return None if is_closed or lacks_nodes(self.place, context.model) else self._render(context)


DIALOGS = {
    "models": "My models",
    "generate": "Generate a model",
    "finding": "Enter evidence",
    "share": "Share",
    "export": "Export",
    "shortcuts": "Keyboard shortcuts",
}
"""Each shows the module of its name."""

PANELS = (
    Panel("toolbar.title", "title"),
    Panel("toolbar.history", "history"),
    Panel("toolbar.view", "view"),
    Panel("status", "canvas"),
    Panel("overview.empty", "canvas"),
    Panel("chart.preload", "canvas"),
    Panel("navigation.tabs", "tabs"),
    Panel("navigation.heading", "above pages"),
    Panel("navigation.progress", "below pages"),
    *(Panel(source, page.name) for page in PAGES for source in (page.panels or page.name).split()),
    *(Panel(name, name) for name in DIALOGS),
)
