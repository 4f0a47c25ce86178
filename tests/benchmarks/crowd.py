"""Times edits while 30 users work at once, alone and beside one who keeps a huge model busy.

uv run python -m tests.benchmarks.crowd
"""

import tempfile
from statistics import quantiles
from threading import Event, Thread

from tests.browser.server import Server
from tests.editor.crowd import User, edit_together

USERS, EDITS, PAUSE_SECONDS = 30, 20, 1


def report(title, server):
    users = [User(server.port, seed).start(type="OpenExample", name="Asia") for seed in range(USERS)]
    cuts = quantiles(edit_together(users, EDITS, PAUSE_SECONDS), n=100)
    print(
        f"{title:36}median {1000 * cuts[49]:4.0f} ms, 95th percentile {1000 * cuts[94]:4.0f} ms", flush=True
    )


def keep_busy(user, done):
    for step in range(1000):
        if done.is_set():
            return
        user.edit(step)


def main():
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        User(server.port, 0).start(type="OpenExample", name="Asia").edit(0)  # waits for the engine to load
        report(f"{USERS} users", server)
        for title, size in {"a 22 x 22 grid": "22", "a 100 x 100 grid": "100"}.items():
            huge, done = User(server.port, 0).start(type="Generate", shape="grid", size=size), Event()
            busy = Thread(target=keep_busy, args=[huge, done])
            busy.start()
            report(f"and one on {title}", server)
            done.set()
            busy.join()


if __name__ == "__main__":
    main()
