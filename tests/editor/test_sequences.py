"""Long seeded runs that cross the features, against the editor's invariants."""

import random

import msgspec
import numpy as np
import pytest

import pgm_engine as pgm
from pgm_engine.drawing.cards import percent
from pgm_engine.model.findings import intervenes
from tests.analysis import oracle
from tests.editor.chances import SEED, STEPS, some_commands, some_finding
from tests.editor.conftest import OWNER
from tests.enumeration import joint
from webapp.app import create_app
from webapp.commands import fitting, undo, viewing
from webapp.pages import pages_under
from webapp.storage.library import read_model

PAGES_THAT_KEEP_THE_CARDS = ["inspect", "structure", *(page.name for page in pages_under("Analyse"))]


class Run:
    def __init__(self, client, database, chance):
        self.client, self.database, self.chance = client, database, chance

    @property
    def stored(self):
        return read_model(self.database, self.client.id)[0]

    def undoably(self, *commands):
        """Whatever one command changes, one undo restores exactly, and one redo repeats."""
        before = contents(self.stored)
        self.client.send(*commands)
        if (after := contents(self.stored)) != before and not isinstance(commands[-1], undo.Undo | undo.Redo):
            for step, expected in (undo.Undo(), before), (undo.Redo(), after):
                self.client.send(step)
                assert contents(self.stored) == expected

    def edit(self):
        self.undoably(*some_commands(self.chance, self.stored))

    def enter_evidence(self):
        if self.stored.model.variables:
            self.undoably(some_finding(self.chance, self.stored))

    def turn_page(self):
        self.client.send(viewing.ShowPage(self.chance.choice(PAGES_THAT_KEEP_THE_CARDS)))

    def convert(self):
        source = self.stored
        self.client.follow(
            self.client.act(type="OpenResult", model=self.client.id, tab={"page": "converting"})
        )
        if joint(source.model).any():
            made = self.stored
            assert type(made.model) is not type(source.model)
            assert distribution(made.model) == pytest.approx(distribution(source.model), abs=1e-9)
            assert made.findings == ({} if intervenes(source.findings) else source.findings)

    def export_and_import(self):
        source, format = self.stored.model, self.chance.choice(["native", "uai", "xdsl", "bif", "net"])
        reply = self.client.post(
            "download", model=self.client.id, download={"type": "ModelFile", "format": format}
        )
        name = f"model_{format.replace('native', 'pgm_json')}"
        if not reply.is_json and "open" in self.client.drop(**{name: reply.data}):
            assert np.sort(joint(self.stored.model), axis=None) == pytest.approx(
                np.sort(joint(source), axis=None)
            )

    def fit(self):
        model = self.stored.model
        if not (model.variables and joint(model).any()):
            return
        data = pgm.sample(model, 40, seed=self.chance.randrange(99))
        assert "error" not in self.client.drop(cases_csv=data.encoded())
        self.client.send(fitting.StartFit())
        self.client.settle()
        self.undoably(fitting.ApplyFit())
        assert joint(self.stored.model) == pytest.approx(joint(pgm.fit(model, data).model))
        self.turn_page()

    def reload(self):
        tab = self.client.tab
        self.client.open(self.client.id)
        self.client.tab = tab

    def restart(self):
        self.client.http.application = create_app(self.database, OWNER)
        self.reload()

    def check(self):
        client = self.client
        client.panels()
        stored, patched, client.stamp = self.stored, client.scene, ""
        assert stored.model == client.model()
        client.settle()
        assert unordered(client.scene) == unordered(patched)
        if client.tab["view"]["kind"] != "junction-tree":
            check_graph(client.scene, stored.model, client.tab["view"]["kind"])
            check_bars(client.scene, stored)


@pytest.mark.parametrize(("example", "seed"), [("Asia", 1), ("Sprinkler", 2), ("Misconception", 3)])
def test_the_canvas_the_store_and_enumeration_agree_after_every_step(client, database, caplog, example, seed):
    client.open(client.act(type="OpenExample", name=example)["open"])
    run = Run(client, database, chance := random.Random(f"{seed} {SEED}"))
    shares = {run.edit: 30, run.enter_evidence: 8, run.turn_page: 4, run.reload: 2, run.fit: 2}
    shares |= {run.convert: 1, run.export_and_import: 1, run.restart: 1}
    for step in chance.choices(list(shares), list(shares.values()), k=6 * STEPS):
        step()
        run.check()
    assert [record.exc_text for record in caplog.records] == []


def test_a_long_run_of_edits_is_undone_to_its_start(client, database):
    chance, first = random.Random(SEED), client.model()
    for _ in range(150):
        client.send(*some_commands(chance, read_model(database, client.id)[0]))
    client.send(*[undo.Undo()] * 300)
    assert client.model() == first


def contents(document):
    file = document.data.file
    return document.model, document.findings, document.data.choices, file and file.body


def distribution(model):
    return joint(model) / joint(model).sum()


def unordered(scene):
    return msgspec.to_builtins(scene | {"focus": sorted(scene["focus"] or [])})


def check_graph(scene, model, view):
    nodes = scene["nodes"]
    shown = {node["name"]: (node["x"], node["y"]) for node in nodes.values() if node["kind"] == "variable"}
    assert shown == {variable.name: variable.position for variable in model.variables}
    edges = [link for link in scene["links"].values() if link["selectable"]]
    ends = {(nodes[link["source"]]["name"], nodes[link["target"]]["name"]) for link in edges}
    assert view == "factor-graph" or ends == set(model.edges)


def check_bars(scene, document):
    model, weights = document.model, oracle.weights(document.model, document.evidence)
    for variable in model.variables if weights.any() else ():
        expected = oracle.marginal(model, weights, [variable.name]) / weights.sum()
        bars, numbers = scene["readouts"][variable.key]
        assert bars["fractions"] == pytest.approx(expected, abs=6e-4)
        assert [text == "0%" for text in numbers["lines"]] == [percent(p) == "0%" for p in expected]
