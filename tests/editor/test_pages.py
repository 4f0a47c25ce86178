"""Every page, used at random while the model under it is edited, renamed, observed and deleted."""

import json
import random

import pytest

from tests.editor.chances import SEED, STEPS, some_commands, some_finding
from webapp.commands import fitting, viewing
from webapp.pages import PAGES
from webapp.storage.library import read_model


def controls(part):
    """What each enabled control on the page carries, with the values that a drop-down offers."""
    if isinstance(part, dict) and not part.get("disabled"):
        for kind in ("command", "download"):
            if deed := part.get(f"data-{kind}"):
                yield kind, json.loads(deed), [option["props"]["value"] for option in options(part)]
        yield from controls(list(part.values()))
    elif isinstance(part, list):
        for child in part:
            yield from controls(child)


def options(props):
    children = props.get("children") if isinstance(props.get("children"), list) else []
    return [child for child in children if isinstance(child, dict) and child["type"] == "Option"]


def use(client, chance, document, kind, deed, values):
    if kind == "download":
        if deed.get("format", "svg") == "svg" and not deed.get("ending", "").endswith(("png", "pdf")):
            fields = {"model": client.id, "author": client.author, "tab": client.tab, "download": deed}
            assert client.post("download", **fields).status_code == 200
        return
    if values or deed.get("value") == "":
        deed["value"] = chance.choice(values or [*document.model.names, "2", "0.5", ""])
    if deed["type"] not in ("ShowPage", "ShowDialog"):
        client.send(deed)


@pytest.mark.parametrize("page", [page.name for page in PAGES])
def test_a_page_outlasts_whatever_is_done(client, database, caplog, page):
    chance = random.Random(f"{page} {SEED}")
    client.open(
        client.act(type="OpenExample", name=chance.choice(["Sprinkler", "Sprinkler", "Misconception"]))[
            "open"
        ]
    )
    if page in ("columns", "fit", "rows"):
        client.send(viewing.ShowPage("sample"))
        client.settle()
        client.send(fitting.KeepSample())
    client.send(viewing.ShowPage(page))
    for _ in range(STEPS):
        shown = client.panels()["response"]
        offered = list(
            controls(
                [
                    part
                    for name, part in shown.items()
                    if name not in ("panel-navigation-tabs", "panel-toolbar-view")
                ]
            )
        )
        document, roll = read_model(database, client.id)[0], chance.random()
        if roll < 0.25 or not document.model.variables:
            client.send(*some_commands(chance, document))
        elif roll < 0.35:
            client.send(some_finding(chance, document))
        elif roll < 0.55:
            keys = list(client.scene["nodes"])
            client.send(viewing.Select(tuple(chance.sample(keys, min(len(keys), chance.choice([1, 1, 2]))))))
        else:
            use(client, chance, document, *chance.choice(offered))
    assert read_model(database, client.id)[0].model == client.model()
    assert [record.exc_text for record in caplog.records] == []
