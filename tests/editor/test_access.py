"""One browser against another's models, through every route."""

import io

import pytest

import pgm_engine as pgm
from tests.editor.client import Client, panel_request
from tests.editor.conftest import OWNER
from webapp.commands.nodes import DescribeModel
from webapp.storage.database import Database


def panels(client, model_id):
    (callback,) = client.http.get("/_dash-dependencies").json
    body = panel_request(callback, model_id, {"dialog": "models"}, {})
    return client.http.post("/_dash-update-component", json=body).text


def test_no_route_or_callback_reaches_another_workspace(app, client):
    client.send(DescribeModel("name", "Secret"))
    client.act(type="Manage", verb="share", model=client.id)
    stranger, before = Client(app), client.model()
    rename = stranger.numbered(DescribeModel("name", "Mine"))
    evidence = {"model": client.id, "file": (io.BytesIO(b"1 0 0"), "a.evid")}
    replies = [
        stranger.post("sync", model=client.id, author="a", commands=rename),
        stranger.post("download", model=client.id, download={"type": "ModelFile"}),
        stranger.http.post("/api/open", data=evidence),
        *(
            stranger.post("action", action={"type": "Manage", "verb": verb, "model": client.id})
            for verb in ("open", "duplicate", "delete", "restore", "share", "revoke")
        ),
    ]
    assert [reply.status_code for reply in replies] == [404] * len(replies)
    assert stranger.act(type="Enter", path=f"/m/{client.id}")["open"] == stranger.id
    assert "Secret" in panels(client, client.id)
    assert "Secret" not in panels(stranger, client.id) + panels(stranger, stranger.id)

    client.act(type="Manage", verb="delete", model=client.id)
    stranger.act(type="Manage", verb="purge", model=client.id)
    client.act(type="Manage", verb="restore", model=client.id)
    assert client.model() == before


def test_the_owners_key_finds_the_same_workspace_and_brings_a_visitors_models_along(app, client):
    owner = Client(app, f"/?key={OWNER}")
    assert Client(app, f"/?key={OWNER}").id == owner.id
    assert Client(app, f"/?key={'x' * 32}").id != owner.id
    client.http.get(f"/?key={OWNER}")
    assert owner.act(type="Enter", path=f"/m/{client.id}")["open"] == client.id


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
    ],
)
def test_requests_from_other_sites_are_refused(client, headers):
    body = {"action": {"type": "NewModel", "directed": True}}
    assert client.http.post("/api/action", json=body, headers=headers).status_code == 403


def test_a_loopback_server_answers_under_no_other_name(app):
    assert app.test_client().get("/", headers={"Host": "rebound.example"}).status_code == 403


def test_no_request_names_a_path_on_the_server(client, tmp_path):
    pgm.save(client.model(), tmp_path / "private.bif")
    upload = {"file": (io.BytesIO(b""), str(tmp_path / "private.bif"))}
    assert "error" in client.http.post("/api/open", data=upload).json
    assert "[project]" not in client.http.get("/assets/..%2fpyproject.toml").text


def test_a_purged_model_leaves_nothing_behind_and_its_link_dies(client, database):
    client.act(type="Manage", verb="share", model=client.id)
    for verb in ("delete", "purge"):
        client.act(type="Manage", verb=verb, model=client.id)
    assert [database.rows(f"SELECT * FROM {table}") for table in ("models", "parts", "shares")] == [
        [],
        [],
        [],
    ]


def test_a_database_from_a_newer_release_is_left_alone(database, tmp_path):
    database.rows("PRAGMA user_version = 999")
    with pytest.raises(pgm.PgmError, match="newer pgm-editor"):
        Database(tmp_path / "models.sqlite")
