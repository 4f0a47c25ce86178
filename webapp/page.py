"""The page's fixed frame: one toolbar, the canvas and one side panel, with a slot for each panel."""

from dataclasses import asdict
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component
from dash_cytoscape import Cytoscape

from pgm_engine.drawing import scene
from pgm_engine.drawing.text import FONT_STACK
from pgm_engine.drawing.theme import THEMES
from pgm_engine.examples import EXAMPLES
from pgm_engine.learning.dataset import MAX_DATA_BYTES
from webapp.commands.arranging import AutoLayout
from webapp.commands.viewing import Find, ShowDialog
from webapp.exports import ModelFile
from webapp.pages import PAGES
from webapp.panels import DIALOGS, PANELS
from webapp.shortcuts import all_shortcuts
from webapp.widgets import attributes, button, icon_button, menu, text_field
from webapp.workspace import NewModel, OpenExample

# Cytoscape pans, zooms and drags. The painter draws the scene over it.
_UNSEEN_ELEMENTS = [
    {"selector": "node", "style": {"shape": "rectangle", "width": "data(width)", "height": "data(height)"}},
    {"selector": "edge", "style": {"curve-style": "haystack", "events": "no"}},
    {"selector": "*", "style": {"opacity": 0, "overlay-opacity": 0}},
    {
        "selector": "core",
        "style": {
            "active-bg-opacity": 0,
            "selection-box-color": THEMES["light"].bar,
            "selection-box-opacity": 0.15,
        },
    },
]


def head() -> str:
    """The themes as CSS variables, so that the page and its pictures share their colours."""
    rules = (
        f":root{'' if name == 'light' else f'[data-theme={name}]'} {{ color-scheme: {name}; "
        + " ".join(f"--{role}: {color};" for role, color in asdict(theme).items())
        + " }"
        for name, theme in THEMES.items()
    )
    return f'<link rel="icon" href="/assets/icons/logo.svg"><style>{" ".join(rules)}</style>'


def layout() -> Component:
    settings = {
        "keys": {key: deed for shortcut in all_shortcuts() for key, deed in shortcut.keys.items()},
        "font": FONT_STACK,
        "dimmed": scene.DIMMED_OPACITY,
        "arrow": {"length": scene.ARROW_LENGTH, "width": scene.ARROW_WIDTH},
        "dash": scene.DASH,
        "maxFileBytes": MAX_DATA_BYTES,
    }
    return html.Div(
        [
            dcc.Store(id="shown"),
            dcc.Store(id="digests", data={}),
            html.Data(id="rendered", hidden=True),
            _toolbar(),
            _stage(),
            _side_panel(),
            *(_dialog(name, title) for name, title in DIALOGS.items()),
            _context_menu(),
            html.Datalist(id="node-names"),
        ],
        id="editor",
        **attributes(data_settings=settings),
    )


def _slots(place: str) -> list[Any]:
    return [html.Div(id=f"panel-{p.name}", className="slot", hidden=True) for p in PANELS if p.place == place]


def _toolbar() -> Component:
    files = [
        button("New Bayesian network", NewModel(directed=True), "directed"),
        button("New Markov network", NewModel(directed=False), "undirected"),
        button("Generate a model…", ShowDialog("generate"), "grid"),
        html.Hr(),
        button("My models…", ShowDialog("models"), "list"),
        button("Open a file…", "openFile", "open"),
        button("Download the model", ModelFile(), "download"),
        html.H3("Examples"),
        *(button(name, OpenExample(name), look="indented") for name in EXAMPLES),
    ]
    start = [menu("File", "menu", files), *_slots("title"), html.Span(id="saved", role="status")]
    middle = [
        *_slots("history"),
        html.Hr(),
        icon_button("node", "Add a node (N)", "addNode"),
        icon_button("note", "Add a note (Shift+N)", "addNote"),
        icon_button("layout", "Automatic layout (L)", AutoLayout()),
        html.Hr(),
        *_slots("view"),
    ]
    end = [
        text_field("Find a node", "", Find(""), "Find a node", "bare search", id="find", list="node-names"),
        button("Share", ShowDialog("share"), look="outlined"),
        button("Export", ShowDialog("export"), look="primary"),
    ]
    return html.Header([html.Div(group, className="tools") for group in (start, middle, end)], id="toolbar")


def _stage() -> Component:
    canvas = Cytoscape(
        id="canvas",
        elements=[],
        layout={"name": "preset", "fit": False},
        autoRefreshLayout=False,
        stylesheet=_UNSEEN_ELEMENTS,
        boxSelectionEnabled=True,
        minZoom=0.002,
        maxZoom=3,
        wheelSensitivity=0.25,
        style={"position": "absolute", "inset": 0},
    )
    zoom = [
        icon_button("minus", "Zoom out (−)", "zoomOut"),
        icon_button("plus", "Zoom in (+)", "zoomIn"),
        icon_button("fit", "Zoom to fit (F)", "fit"),
        icon_button("help", "Keyboard shortcuts (?)", ShowDialog("shortcuts")),
    ]
    return html.Main(
        [
            canvas,
            *_slots("canvas"),
            html.P(id="trouble", role="alert", hidden=True),
            html.Ul(id="legend", **attributes(aria_label="Legend")),
            html.Div(zoom, id="zoom"),
        ],
        id="stage",
        tabIndex=0,
        **attributes(aria_label="Canvas. Press ? for its keys."),
    )


def _side_panel() -> Component:
    places = ["above pages", *(page.name for page in PAGES), "below pages"]
    pages = html.Div([slot for place in places for slot in _slots(place)], id="pages")
    return html.Aside(
        [html.Div(id="splitter", title="Drag to widen the panel"), html.Nav(_slots("tabs")), pages], id="side"
    )


def _dialog(name: str, title: str) -> Component:
    header = html.Header([html.H1(title), icon_button("close", "Close", "closeDialog")])
    return html.Dialog([header, *_slots(name)], id=f"dialog-{name}", **attributes(aria_label=title))


def _context_menu() -> Component:
    items = [
        button(
            each.label,
            next(iter(each.keys.values())),
            role="menuitem",
            **attributes(data_hint=each.hint, data_menus=each.menus, data_only=each.only or None),
        )
        for each in all_shortcuts()
        if each.menus
    ]
    return html.Div(items, id="context-menu", className="menu", role="menu", hidden=True)
