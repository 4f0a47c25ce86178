"""The web application, put together."""

import mimetypes
from importlib import resources

from dash import Dash
from flask import Flask, Response, send_file

from pgm_engine.drawing.text import BOLD_FONT, REGULAR_FONT
from webapp import api, page, refresh
from webapp.access import Gatekeeper
from webapp.desk import Desk
from webapp.storage.database import Database

_FONTS = {"regular": REGULAR_FONT, "bold": BOLD_FONT}
_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title>HEAD{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""


def create_app(database: Database, owner: str, loopback_only: bool = True) -> Flask:
    # Windows' registry may call these plain text, and a browser then refuses them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("image/svg+xml", ".svg")
    server, desk = Flask(__name__, static_folder=None), Desk()
    server.config["MAX_CONTENT_LENGTH"] = api.MAX_REQUEST_BYTES
    app = Dash(
        __name__,
        server=False,
        title="pgm-editor",
        update_title=None,
        index_string=_INDEX.replace("HEAD", page.head()),
        assets_folder=str(resources.files("webapp.assets")),
        assets_ignore=r".*\.js$",  # They are modules, and main.js imports the others.
        external_scripts=[{"src": "/assets/js/main.js", "type": "module"}],
        add_log_handler=False,
        enable_mcp=False,
    )
    app.layout = page.layout()
    app.init_app(server)
    refresh.register(app, desk)
    server.register_blueprint(api.routes(desk))

    @server.get("/fonts/<any(regular, bold):weight>.ttf")
    def font(weight: str) -> Response:
        return send_file(_FONTS[weight], max_age=86_400)

    Gatekeeper(database, owner, loopback_only, tuple(app.csp_hashes())).guard(server)
    return server
