"""The Learn pages without a browser: commands go in, and a panel and a scene come out."""

import json

import msgspec

from pgm_engine.drawing.figure import figure
from pgm_engine.drawing.layout import arranged
from webapp.commands import perform
from webapp.commands.state import State
from webapp.context import Context
from webapp.desk import OpenModel
from webapp.document import document_of
from webapp.history import started
from webapp.panels import PANELS
from webapp.tab import Tab


class Visit:
    def __init__(self, model, page, evidence=None):
        self.open = OpenModel("model", started(document_of(arranged(model), evidence or {})), 0)
        self.state = State(self.open.history, Tab(page=page), "tab", str)
        self.look()

    def send(self, type, **fields):
        self.state = perform(self.state, {"type": type, **fields})
        self.open.history = self.state.history
        return self.look()

    def click(self, *names):
        for name in names:
            self.send("Select", keys=[self.state.model.variable(name).key])
        return self

    def look(self):
        self.sight = self.open.sight("tab", self.state.tab, patience=120)
        assert self.sight.is_complete
        assert "could not be computed" not in self.sight.outcome.problem
        context = Context(None, "model", self.open.history, self.sight, "", True, True)
        content = next(panel for panel in PANELS if panel.place == self.state.tab.page).content(context) or []
        self.panel = json.loads(msgspec.json.encode(content, enc_hook=lambda part: part.to_plotly_json()))
        self.scene = self.sight.scene()
        return self

    def svg(self):
        return figure(self.scene, "svg").decode()

    @property
    def text(self):
        return json.dumps(self.panel, ensure_ascii=False) + self.sight.outcome.problem

    def commands(self):
        """Those of the buttons that can be pressed."""
        found, parts = [], list(self.panel)
        for part in parts:
            if isinstance(part, list):
                parts += part
            elif isinstance(part, dict):
                props = part["props"]
                parts.append(props.get("children"))
                if part["type"] == "Button" and "data-command" in props and not props.get("disabled"):
                    found.append(json.loads(props["data-command"]))
        return found
