"""Many users editing at once on one loopback server, each making the requests that the page makes."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from threading import Barrier

from tests.editor.client import panel_request


class User:
    def __init__(self, port, seed):
        self.connection, self.chance = HTTPConnection("127.0.0.1", port), random.Random(seed)
        self.connection.request("GET", "/")
        page = self.connection.getresponse()
        page.read()
        self.headers = {
            "Cookie": page.getheader("Set-Cookie").partition(";")[0],
            "Content-Type": "application/json",
        }
        (self.callback,) = self.request("GET", "/_dash-dependencies")
        self.number, self.stamp, self.tab, self.digests = 0, "", {}, {}

    def request(self, method, path, body=None):
        self.connection.request(method, path, body and json.dumps(body), self.headers)
        return json.load(self.connection.getresponse())

    def start(self, **action):
        self.model = self.request("POST", "/api/action", {"action": action})["open"]
        self.nodes = self.send()["scene"]["keyed"]["nodes"]
        return self

    def send(self, *commands):
        numbered = [
            {"number": self.number + n, "seen": 2**40, "command": c} for n, c in enumerate(commands, 1)
        ]
        self.number += len(commands)
        fields = {"model": self.model, "author": "user", "tab": self.tab, "stamp": self.stamp}
        reply = self.request("POST", "/api/sync", fields | {"commands": numbered})
        self.tab, self.stamp = reply["tab"], reply["scene"]["stamp"] if reply["scene"] else self.stamp
        return reply

    def edit(self, step):
        """One gesture, timed until its bars are in. The panels follow, as on the page."""
        key = self.chance.choice(list(self.nodes))
        commands = [
            [{"type": "AddNode", "key": f"{step:012x}", "position": [200 * step, -200]}],
            [{"type": "Connect", "source": key, "target": f"{step - 1:012x}"}],
            [{"type": "Observe", "key": key, "state": self.nodes[key]["rows"][0]["states"][0]}],
            [{"type": "Select", "keys": [key]}, {"type": "Nudge", "by": [10, 0]}],
        ][step % 4]
        started = time.perf_counter()
        reply = self.send(*commands)
        assert reply["refused"] == []
        while reply["is_pending"]:
            reply = self.send()
        elapsed = time.perf_counter() - started
        body = panel_request(self.callback, self.model, self.tab, self.digests)
        self.digests = self.request("POST", "/_dash-update-component", body)["response"]["digests"]["data"]
        return elapsed

    def stored(self):
        return self.request("POST", "/api/download", {"model": self.model, "download": {"type": "ModelFile"}})


def edit_together(users, edits, pause):
    """The seconds that each edit took. Between two, a user pauses for `pause` seconds on average."""
    ready = Barrier(len(users))

    def work(user):
        ready.wait()
        return [time.sleep(user.chance.uniform(0, 2 * pause)) or user.edit(step) for step in range(edits)]

    with ThreadPoolExecutor(len(users)) as pool:
        return [seconds for timings in pool.map(work, users) for seconds in timings]
