import threading

import pytest

import pgm_engine as pgm
from tests.editor.client import Client
from webapp import history, solver
from webapp.commands.arranging import Move, Nudge
from webapp.commands.connections import Connect
from webapp.commands.evidence import Observe
from webapp.commands.nodes import AddNode, Rename
from webapp.commands.states import MoveState, RenameState
from webapp.commands.undo import Undo
from webapp.commands.viewing import Select


def percentages(client, name):
    return client.scene["readouts"][client.key(name)][1]["lines"]


def test_a_resent_command_lands_once_and_later_ones_keep_its_selection(client):
    first = client.numbered(Select((client.key("asia"),)), Nudge((10, 0)))
    client.sync(first)
    client.tab = {}  # The reply was lost.
    client.sync(first + client.numbered(Nudge((0, 5))))
    assert client.model().variable("asia").position == (10, 5)


def test_a_refused_command_is_acknowledged_and_the_next_one_lands(client):
    nonsense = [{"type": "Explode"}, {"type": "AddNode", "key": "constructor", "position": [0, 0]}]
    reply = client.send(
        Connect(client.key("dysp"), client.key("smoke")), *nonsense, AddNode("a" * 12, (0, 600))
    )
    assert reply["refused"] == [1, 2, 3]
    assert "is a cycle" in reply["notices"][0]["text"]
    assert client.model().names[-1] == "X1"


def test_a_click_sends_only_what_changed_and_stores_only_the_evidence(client, database, monkeypatch):
    # However busy the machine is, the reply is to wait for its bars.
    monkeypatch.setattr("webapp.solver._QUICK_SECONDS", 60)
    monkeypatch.setattr("webapp.dispatch._COMMAND_SECONDS", 60)
    reply = client.send(Observe(client.key("asia"), "yes"))
    assert list(reply["scene"]["keyed"]["nodes"]) == [client.key("asia")]
    assert client.key("smoke") not in reply["scene"]["keyed"]["readouts"]
    assert database.rows("SELECT id FROM parts WHERE revision > 0") == [("findings",)]
    client.settle()
    assert client.sync()["scene"] is None


def test_a_move_computes_nothing_and_evidence_plans_nothing(client, monkeypatch):
    calls = []
    for method in ("__init__", "updated", "posterior"):
        original = getattr(pgm.Inference, method)
        monkeypatch.setattr(
            pgm.Inference, method, lambda *a, f=original, **k: calls.append(f.__name__) or f(*a, **k)
        )
    client.send(Move({client.key("asia"): (5, 5)}))
    client.settle()
    assert calls == []
    client.send(Observe(client.key("xray"), "yes"))
    client.settle()
    assert calls == ["posterior"]


def test_a_slow_query_holds_up_neither_edits_nor_undo_nor_other_users(app, client, monkeypatch):
    other, released, posterior = Client(app), threading.Event(), pgm.Inference.posterior

    def stuck(engine, evidence=None, **options):
        if evidence and "xray" in evidence:
            assert released.wait(60)
        return posterior(engine, evidence, **options)

    monkeypatch.setattr(pgm.Inference, "posterior", stuck)
    assert client.send(Observe(client.key("xray"), "yes"))["is_pending"]
    client.send(Rename(client.key("lung"), "cancer"), Rename(client.key("tub"), "tb"), Undo())
    assert {"cancer", "tub"} <= set(client.model().names)
    other.send(Observe(other.key("smoke"), "yes"))
    other.settle()
    assert percentages(other, "lung")[0] == "10.0%"
    released.set()
    client.settle()
    assert percentages(client, "cancer")[0] == "48.9%"


def test_evidence_follows_a_renamed_variable_and_state(client):
    xray = client.key("xray")
    client.send(
        Observe(xray, "yes"),
        Rename(xray, "film"),
        RenameState(xray, "yes", "dark"),
        MoveState(xray, "dark", 1),
    )
    client.settle()
    assert percentages(client, "film") == ["0%", "100%"]
    assert percentages(client, "lung")[0] == "48.9%"


def test_a_cell_typed_into_a_table_whose_states_have_moved_is_refused(client, database):
    ((order,),) = database.rows("SELECT body ->> '$.factors[0]' FROM parts WHERE id = 'order'")
    asia = client.key("asia")
    table = {"key": order, "kind": "table", "axes": [[asia, ["yes", "no"]]]}
    edit = {"type": "SetCells", "table": table, "row": 0, "column": 0, "text": "0.2\t0.8"}
    assert client.send(RenameState(asia, "yes", "been"), edit)["refused"] == []
    assert client.send(MoveState(asia, "no", -1), edit)["refused"] == [4]
    assert client.model().table("asia").values.tolist() == [0.8, 0.2]


def test_memory_is_bounded_across_history_and_open_models(app, client, monkeypatch):
    monkeypatch.setattr(history, "MAX_STEPS", 3)
    monkeypatch.setattr("webapp.desk.MAX_OPEN_MODELS", 1)
    client.send(Select((client.key("asia"),)), *[Nudge((1, 0))] * 10, *[Undo()] * 10)
    assert client.model().variable("asia").position == (7, 0)
    client.send(Nudge((1, 0)))
    Client(app)
    client.send(Undo())
    assert client.model().variable("asia").position == (8, 0)


def test_editing_goes_on_while_the_engine_compiles(app, monkeypatch):
    client, compiled = Client(app), threading.Event()
    monkeypatch.setattr(solver, "_compiled", threading.Event())
    monkeypatch.setattr(solver, "warm_up", lambda: compiled.wait(60))
    assert client.send(AddNode("a" * 12, (0, 600)))["is_pending"]
    assert client.key("X1") not in client.scene["readouts"]
    compiled.set()
    client.settle()
    assert percentages(client, "X1") == ["50.0%", "50.0%"]


@pytest.mark.parametrize("body", [b"", b"[]", b'{"model": 1}', b"\xff"])
def test_a_malformed_request_is_refused(client, body):
    assert client.http.post("/api/sync", data=body).status_code == 400


def test_a_view_that_fails_gives_way_to_the_plain_one_and_the_edit_lands(client):
    client.tab |= {"page": "independence", "choices": {"independence": {"sets": 7}}}
    reply = client.send(AddNode("a" * 12, (0, 600)))
    assert (reply["tab"]["page"], reply["refused"]) == ("inspect", [])
    assert "could not be shown" in reply["notices"][0]["text"]
    assert client.key("X1") == "a" * 12


def test_a_model_too_large_to_draw_is_refused(client, monkeypatch):
    monkeypatch.setattr("webapp.document.MAX_NODES", 8)
    assert "the editor holds 8" in client.send(AddNode("a" * 12, (0, 600)))["notices"][0]["text"]
    assert "the editor holds 8" in client.act(type="Generate", shape="chain", size="9")["error"]
