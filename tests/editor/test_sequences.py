"""Long seeded runs of mixed commands, against the editor's invariants."""

import random

import msgspec
import pytest

from pgm_engine.drawing.cards import percent
from pgm_engine.drawing.keys import compound_key
from tests.enumeration import joint, marginals
from webapp.commands import arranging, clipboard, connections, evidence, nodes, states, tables, undo, viewing
from webapp.storage.library import read_model

MOST_VARIABLES = 9


def some_commands(chance, document):
    model, pick = document.model, chance.choice
    point = chance.randrange(900), chance.randrange(900)
    add = nodes.AddNode(f"{chance.getrandbits(48):012x}", point, make_room=True)
    if len(model.variables) < 2:
        return [add]
    one, other = chance.sample(list(model.variables), 2)
    state, word = pick(one.states), pick(["a", "b", "yes", "lung", "<i>", " "])
    both = viewing.Select((one.key, other.key))
    choices = [
        [nodes.Rename(one.key, word)],
        [connections.Connect(one.key, other.key)],
        [connections.Connect(other.key, one.key)],
        [connections.Delete((one.key,))],
        [connections.MoveParent(one.key, other.key, -1)],
        [
            both,
            pick(
                [connections.AddFactor(), clipboard.Copy(), arranging.Align("x", 0), arranging.AutoLayout()]
            ),
        ],
        [states.AddState(one.key, word) if len(one.states) < 3 else states.RemoveState(one.key, state)],
        [
            pick(
                [
                    states.RenameState(one.key, state, word),
                    states.MoveState(one.key, state, 1),
                    states.RemoveState(one.key, state),
                ]
            )
        ],
        [evidence.Observe(one.key, state)],
        [tables.Define(pick(["table", "noisy-max", "deterministic", "and", "or"]), (one.key,))],
        [
            viewing.SetView(
                "kind", pick(["network", "network", "triangulated", "factor-graph", "junction-tree"])
            )
        ],
        [viewing.SetView("cliques", pick(["none", "moral", "triangulated"])), viewing.Select((one.key,))],
        [pick([undo.Undo(), undo.Redo()])],
    ]
    if len(model.variables) < MOST_VARIABLES:
        choices += [[add], [add], [both, pick([clipboard.Duplicate(), clipboard.Paste()])]]
    if model.edges:
        edge = compound_key("edge", model, pick(model.edges))
        choices += [[connections.Reverse(edge)], [connections.Delete((edge,), confirmed=True)]]
    if model.factors:
        table = tables.table_ref(document, pick(model.factors))
        choices += [[tables.SetCells(table, chance.randrange(2), 0, pick(["0", "1", "0.3\t=", "2"]))]]
        choices += [[tables.FillRows(table, pick(["normalise", "complete", "uniform"]))]]
    return pick(choices)


@pytest.mark.parametrize(("example", "seed"), [("Asia", 1), ("Sprinkler", 2), ("Misconception", 3)])
def test_the_canvas_the_store_and_enumeration_agree_after_every_command(
    client, database, caplog, example, seed
):
    client.open(client.act(type="OpenExample", name=example)["open"])
    chance, first = random.Random(seed), client.model()
    for _ in range(150):
        client.send(*some_commands(chance, read_model(database, client.id)[0]))
        client.settle()
        stored, _ = read_model(database, client.id)
        assert stored.model == client.model()
        if client.tab["view"]["kind"] != "junction-tree":
            check_canvas(client.scene, stored)
    patched, client.stamp = client.scene, ""
    client.settle()
    assert unordered(client.scene) == unordered(patched)
    client.send(*[undo.Undo()] * 300)
    assert client.model() == first
    assert not caplog.records


def unordered(scene):
    return msgspec.to_builtins(scene | {"focus": sorted(scene["focus"] or [])})


def check_canvas(scene, document):
    model = document.model
    shown = {
        node["name"]: (node["x"], node["y"]) for node in scene["nodes"].values() if node["kind"] == "variable"
    }
    assert shown == {variable.name: variable.position for variable in model.variables}
    if joint(model, document.evidence).sum() > 0:
        for name, expected in marginals(model, document.evidence).items():
            bars, numbers = scene["readouts"][model.variable(name).key]
            assert bars["fractions"] == pytest.approx(expected, abs=6e-4)
            assert [text == "0%" for text in numbers["lines"]] == [percent(p) == "0%" for p in expected]
