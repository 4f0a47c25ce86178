"""Downloading the picture, the model and its numbers."""

from dash import html

from pgm_engine.formats import FORMATS
from webapp.context import Context
from webapp.exports import Figure, ModelFile, Numbers
from webapp.widgets import Content, button, choice, row, section

_FIGURES = {"SVG": Figure("svg"), "PNG": Figure("png"), "PDF": Figure("pdf"), "TikZ": Figure("tikz")}
_NUMBERS = {
    "Tables as CSV": Numbers("tables", "csv"),
    "Tables as LaTeX": Numbers("tables", "latex"),
    "Marginals as CSV": Numbers("marginals", "csv"),
    "Marginals as LaTeX": Numbers("marginals", "latex"),
}


def render(context: Context) -> Content:
    options = [
        choice("Nodes", {"bars": "Bars", "circles": "Circles"}, context.tab.view.nodes, "nodes", "stacked"),
        choice("Tables", {"false": "Hidden", "true": "Beside"}, "false", "tables", "stacked"),
        choice("Legend", {"true": "Shown", "false": "Hidden"}, "true", "legend", "stacked"),
        choice("Background", {"false": "Solid", "true": "Transparent"}, "false", "transparent", "stacked"),
        choice("PNG scale", {scale: f"{scale}×" for scale in (1, 2, 3, 4, 8)}, 2, "scale", "stacked"),
    ]
    formats = {
        format.name: f"{format.title} ({format.extensions[0]})"
        for format in FORMATS
        if format.writable and (context.is_directed or not format.directed_only)
    }
    model = row(
        choice("Format", formats, "native", "format", "bare grow"),
        button("Download", ModelFile(), "download", "primary"),
    )
    figures = [button(label, figure, "download", "outlined") for label, figure in _FIGURES.items()]
    return [
        section("Picture of this view", html.Form([row(*options, look="even"), row(*figures, look="even")])),
        section("Model", html.Form(model)),
        section(
            "Numbers",
            row(
                *(button(label, numbers, look="outlined") for label, numbers in _NUMBERS.items()), look="even"
            ),
        ),
    ]
