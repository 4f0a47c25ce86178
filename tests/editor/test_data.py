"""A model's data behind the page: storing it, keeping it private, and fitting beside edits."""

import threading

import msgspec
import pytest

import pgm_engine as pgm
from pgm_engine.examples import asia, misconception
from pgm_engine.learning.fitting import Climbing
from tests.editor.client import Client
from tests.editor.conftest import OWNER
from webapp.app import create_app
from webapp.pages import pages_under
from webapp.storage.library import read_model
from webapp.studies import fitting

CASES = b"patient,smoke,lung\nAda,yes,no\nBo,secretly,no\nCy,no,no\n"
MEANING = {"type": "MeanValue", "column": "smoke", "text": "secretly", "value": "yes"}


def do(client, *commands):
    """Each after the results of the one before, as a user would."""
    for command in commands:
        reply = client.send({"type": command} if isinstance(command, str) else command)
        client.settle()
    return " ".join(notice["text"] for notice in reply["notices"])


def panels(client):
    return msgspec.json.encode(client.panels()).decode()


def stored(database):
    return b"".join(body for (body,) in database.rows("SELECT body FROM parts"))


def test_a_new_file_goes_by_the_names_that_the_variables_have_now(client, database):
    def columns():
        document = read_model(database, client.id)[0]
        return document.data.matching(document.model).columns

    client.drop(cases_csv=CASES)
    renames = {"smoke": "habit", "bronc": "smoke"}
    do(client, *({"type": "Rename", "key": client.key(old), "value": new} for old, new in renames.items()))
    client.drop(corrected_csv=CASES.replace(b"secretly", b"yes"))
    assert columns() == {"patient": None, "smoke": "habit", "lung": "lung"}
    client.drop(other_csv=b"habit,smoke\nyes,no\n")
    assert columns() == {"habit": "habit", "smoke": "smoke"}


def test_data_choices_and_locks_survive_a_restart_and_a_rename(client, database):
    client.drop(cases_csv=CASES)
    assert "row 3" in do(client, "StartFit") + panels(client)
    lung = read_model(database, client.id)[0].model.table("lung").key
    rename = {"type": "Rename", "key": client.key("smoke"), "value": "habit"}
    do(client, MEANING, rename, {"type": "Lock", "key": lung, "is_locked": True})
    do(client, {"type": "LoadEvidence", "evidence": {"xray": "yes"}})
    client.http.application = create_app(database, OWNER)
    client.open(client.id)
    assert do(client, "StartFit", "ApplyFit") == "Fitted 1 table to cases.csv."
    assert client.model().table("habit").values.tolist() == [0.6, 0.4]
    do(client, "Undo")
    assert client.model().table("habit").values.tolist() == [0.5, 0.5]


def test_data_stays_private_and_goes_with_its_model(app, client, database):
    client.drop(cases_csv=CASES)
    do(client, MEANING)
    client.act(type="Manage", verb="share", model=client.id)
    ((token,),) = database.rows("SELECT token FROM shares")
    visitor = Client(app)
    assert "another browser's" in visitor.act(type="StartFromData", model=client.id)["error"]
    visitor.id = client.id
    assert "another browser's" in visitor.drop(other_csv=CASES)["error"]
    visitor.open(visitor.act(type="Enter", path=f"/s/{token}")["open"])
    assert "no longer has that file" in do(visitor, "TakeUpload")
    assert stored(database).count(b"Ada") == 1
    for verb in ("delete", "purge"):
        client.act(type="Manage", verb=verb, model=client.id)
    assert b"Ada" not in stored(database)
    assert b"secretly" not in stored(database)


def test_a_long_fit_holds_up_no_edit_and_can_be_cancelled(client, monkeypatch):
    ended = threading.Event()

    def endless(*_, progress, **__):
        try:
            while not ended.wait(0.005):
                progress(Climbing([-2.0, -1.0], 0.5))
        finally:
            ended.set()

    monkeypatch.setattr(fitting, "fit", endless)
    client.drop(cases_csv=CASES)
    do(client, MEANING)
    client.send({"type": "StartFit"})
    reply = client.send({"type": "Observe", "key": client.key("xray"), "state": "yes"})
    assert (reply["refused"], reply["is_pending"]) == ([], True)
    assert client.send({"type": "ApplyFit"})["refused"]
    assert not ended.is_set()
    do(client, {"type": "Choose", "field": "is_started", "value": False})
    assert ended.wait(10)


def test_a_fit_to_an_older_model_is_not_applied(client):
    client.drop(cases_csv=CASES)
    do(client, MEANING, "StartFit")
    reply = client.send({"type": "AddState", "key": client.key("smoke")}, {"type": "ApplyFit"})
    assert "changed after that fit" in reply["notices"][0]["text"]


def test_unknown_values_become_states_or_missing_only_when_asked(client):
    client.drop(cases_csv=CASES)
    assert "unknown value" in do(client, {"type": "ObserveRow", "value": "3"})
    do(client, {"type": "AdoptValues", "column": "smoke"})
    assert client.model().variable("smoke").states == ("yes", "no", "secretly")
    do(
        client,
        "Undo",
        {"type": "ExcuseValues", "column": "smoke"},
        {"type": "AddColumn", "column": "patient"},
    )
    do(client, "StartFit", "ApplyFit")
    assert client.model().table("patient").values == pytest.approx([1 / 3] * 3)
    assert client.model().variable("smoke").states == ("yes", "no")


def test_an_empty_model_takes_its_variables_from_the_file_in_one_step(client):
    client.open(client.act(type="NewModel", directed=False)["open"])
    client.drop(cases_txt=CASES)
    assert (client.model().name, client.model().names) == ("cases", ("patient", "smoke", "lung"))
    do(client, "Undo")
    assert client.model().names == ()


@pytest.mark.parametrize("make", [asia, misconception])
def test_every_page_outlives_what_it_shows(client, make):
    model = make()
    files = {
        "model_pgm_json": pgm.formats.write(model, "native").text.encode(),
        "cases_csv": pgm.sample(model, 40).encoded(),
    }
    client.drop(**files)
    first = model.names[0]
    do(
        client,
        {"type": "OpenColumn", "column": first},
        "StartFit",
        {"type": "Select", "keys": [client.key(first)]},
    )
    assert "Log-likelihood" in panels(client)
    for change in ({"type": "ObserveRow", "step": 1}, "Delete", "SelectAll", "Delete", "RemoveData"):
        do(client, change)
        for page in pages_under("Data"):
            do(client, {"type": "ShowPage", "page": page.name})
            assert "could not be computed" not in panels(client)
    assert client.model().names == ()
