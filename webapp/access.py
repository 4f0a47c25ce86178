"""Who is asking. Each browser has a private workspace, named by an unguessable cookie."""

import hashlib
import ipaddress
import os
import re
import secrets
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, redirect, request
from werkzeug.wrappers import Response as AnyResponse

from webapp.storage.database import Database
from webapp.storage.library import Library

_KEY = re.compile(r"[\w-]{32,64}", re.ASCII)
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def owner_key(data_dir: Path) -> str:
    """The key to the workspace of whoever runs the server, made on first use."""
    path = data_dir / "owner.key"
    if not path.exists() or not _KEY.fullmatch(path.read_text().strip()):
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_urlsafe(24))
    return path.read_text().strip()


def library_of(database: Database, key: str) -> Library:
    """The database holds only a hash of each key, so reading it lets nobody in."""
    return Library(database, hashlib.sha256(key.encode()).hexdigest())


def current_library() -> Library:
    library: Library = g.library
    return library


def is_owner() -> bool:
    return bool(g.is_owner)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


@dataclass(frozen=True)
class Gatekeeper:
    """`script_hashes` are those of the page's inline scripts. No other inline or outside script may run."""

    database: Database
    owner: str
    loopback_only: bool
    script_hashes: tuple[str, ...]

    def guard(self, server: Flask) -> None:
        server.before_request(self._admit)
        server.after_request(self._seal)

    @property
    def _cookie(self) -> str:
        # Browsers share cookies between ports, so each data folder needs a name of its own.
        return "pgm_" + hashlib.sha256(f"cookie {self.owner}".encode()).hexdigest()[:10]

    def _admit(self) -> AnyResponse | None:
        self._refuse_other_sites()
        known = request.cookies.get(self._cookie, "")
        if not _KEY.fullmatch(known) and request.method == "POST":
            abort(Response("This browser has no workspace yet. Allow cookies and reload the page.", 403))
        g.key = known if _KEY.fullmatch(known) else secrets.token_urlsafe(24)
        g.library, g.is_owner = library_of(self.database, g.key), secrets.compare_digest(g.key, self.owner)
        if request.method != "GET" or "key" not in request.args:
            return None
        if secrets.compare_digest(request.args["key"].encode(), self.owner.encode()):
            library_of(self.database, self.owner).adopt(g.library)
            g.key = self.owner
        return redirect(request.path if re.fullmatch(r"/m/\w+", request.path) else "/")

    def _refuse_other_sites(self) -> None:
        # Another name for a loopback server is a site that has pointed its own name at this machine.
        if self.loopback_only and not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
            abort(
                Response("This server answers only at localhost. Start it with --host to serve others.", 403)
            )
        if request.method in ("GET", "HEAD"):
            return
        site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
        is_foreign = site != "same-origin" if site else origin and urlsplit(origin).netloc != request.host
        if is_foreign:
            abort(Response("Requests from other sites are refused.", 403))

    def _seal(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        # The page evaluates no text, but the tools that drive a browser do.
        response.headers["Content-Security-Policy"] = (
            f"default-src 'self'; script-src 'self' 'unsafe-eval' {' '.join(self.script_hashes)}; "
            "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
            "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
        )
        is_page = response.mimetype == "text/html" and response.status_code in (200, 302)
        # A page embedded by another site arrives without the cookie, and must not replace it.
        if "key" in g and is_page and request.headers.get("Sec-Fetch-Dest", "document") == "document":
            response.set_cookie(
                self._cookie, g.key, _COOKIE_SECONDS, secure=request.is_secure, httponly=True, samesite="Lax"
            )
            response.cache_control.no_store = True
        return response
