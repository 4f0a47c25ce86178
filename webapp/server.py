"""Running the editor: waitress, on loopback unless told otherwise."""

import errno
import logging
import socket
import sys
import threading
import webbrowser
from pathlib import Path

import platformdirs
from waitress.server import create_server

from pgm_engine import PgmError, formats
from webapp.access import is_loopback, library_of, owner_key
from webapp.api import MAX_UPLOAD_BYTES
from webapp.app import create_app
from webapp.document import laid_out
from webapp.solver import compile_engine
from webapp.storage.database import Database

DEFAULT_PORT = 8050
_TURN_SECONDS = 0.0005  # A request waits this long, at each read or write, for a thread that is computing.
_THREADS = 48  # Most of them only wait: for a result, or for the disk.


def serve(file: Path | None, host: str, port: int | None, data_dir: Path | None, open_browser: bool) -> None:
    imported = formats.read_file(file) if file else None
    database, owner = _opened(data_dir or platformdirs.user_data_path("pgm-editor", appauthor=False))
    listener = _listening(host, port)
    path = "/"
    if imported:
        print(*imported.notices, sep="\n", end="\n" if imported.notices else "", file=sys.stderr)
        path = f"/m/{library_of(database, owner).create(laid_out(imported.model))}"
    sys.setswitchinterval(_TURN_SECONDS)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        create_app(database, owner, loopback_only=is_loopback(host)),
        sockets=[listener],
        threads=_THREADS,
        connection_limit=500,
        max_request_body_size=MAX_UPLOAD_BYTES,
    )
    url = f"{_address(host, listener)}{path}?key={owner}"
    print(f"pgm-editor is running. Open this address, and keep it to yourself:\n{url}", flush=True)
    threading.Thread(target=compile_engine, daemon=True).start()
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    server.run()


def _opened(data_dir: Path) -> tuple[Database, str]:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        owner = owner_key(data_dir)
        (path := data_dir / "models.sqlite").touch(mode=0o600)
    except OSError as error:
        raise PgmError(f"Cannot keep models in {data_dir}: {error.strerror}. Choose a --data-dir.") from error
    return Database(path), owner


def _listening(host: str, port: int | None) -> socket.socket:
    """With no port asked for, the usual one, or any if that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except (OSError, OverflowError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return _listening(host, 0)
        raise PgmError(f"Cannot listen on {host}, port {port or DEFAULT_PORT}: {error}.") from error


def _address(host: str, listener: socket.socket) -> str:
    shown = (
        "127.0.0.1"
        if host in ("0.0.0.0", "")
        else "[::1]"
        if host == "::"
        else f"[{host}]"
        if ":" in host
        else host
    )
    return f"http://{shown}:{listener.getsockname()[1]}"
