"""A browser without the browser: it speaks to the application as the page does."""

import io
import secrets

import msgspec

import pgm_engine as pgm


def panel_request(callback, model_id, tab, digests, author="user"):
    """The body with which the page calls Dash's one callback."""
    outputs = [each.partition(".") for each in callback["output"].strip(".").split("...")]
    shown = {"turn": 1, "model": model_id, "author": author, "tab": tab}
    return {
        "output": callback["output"],
        "outputs": [{"id": name, "property": prop} for name, _, prop in outputs],
        "inputs": [{"id": "shown", "property": "data", "value": shown}],
        "state": [{"id": "digests", "property": "data", "value": digests}],
        "changedPropIds": ["shown.data"],
    }


class Client:
    def __init__(self, app, path="/"):
        self.http = app.test_client()
        self.http.get(path)
        self.open(self.act(type="Enter", path="/")["open"])

    def post(self, route, **body):
        return self.http.post(f"/api/{route}", data=msgspec.json.encode(body))

    def act(self, **action):
        return self.post("action", action=action).json

    def open(self, model_id):
        self.id, self.author, self.number = model_id, secrets.token_hex(4), 0
        self.tab, self.stamp, self.revision, self.scene = {}, "", 0, {}
        self.settle()

    def sync(self, commands=()):
        fields = {"model": self.id, "author": self.author, "tab": self.tab, "stamp": self.stamp}
        reply = self.post("sync", **fields, commands=commands).json
        self.tab, self.revision = reply["tab"], reply["revision"]
        if change := reply["scene"]:
            self.stamp, self.scene = change["stamp"], {} if change["is_fresh"] else self.scene
            self.scene |= change["whole"]
            for name, entries in change["keyed"].items():
                merged = self.scene.get(name, {}) | entries
                self.scene[name] = {key: part for key, part in merged.items() if part is not None}
        return reply

    def numbered(self, *commands):
        first, self.number = self.number + 1, self.number + len(commands)
        return [
            {"number": n, "seen": self.revision, "command": each} for n, each in enumerate(commands, first)
        ]

    def send(self, *commands):
        return self.sync(self.numbered(*commands))

    def settle(self):
        while self.sync()["is_pending"]:
            pass

    def panels(self):
        """Everything that Dash is sent for this tab, once the results are in."""
        self.settle()
        (callback,) = self.http.get("/_dash-dependencies").json
        body = panel_request(callback, self.id, self.tab, {}, self.author)
        reply = self.http.post("/_dash-update-component", json=body)
        assert reply.status_code == 200
        return reply.json

    def drop(self, **files):
        """A file's name has _ for its dots."""
        named = [(io.BytesIO(data), name.replace("_", ".")) for name, data in files.items()]
        return self.follow(self.http.post("/api/open", data={"model": self.id, "file": named}).json)

    def follow(self, outcome):
        if outcome.get("open"):
            self.open(outcome["open"])
        return self.send(outcome["command"]) if outcome.get("command") else outcome

    def key(self, name):
        return next(key for key, node in self.scene["nodes"].items() if node["name"] == name)

    def model(self):
        reply = self.post("download", model=self.id, download={"type": "ModelFile"})
        return pgm.formats.read(reply.data, "model.pgm.json").model
