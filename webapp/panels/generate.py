"""Making a model of a standard shape and a chosen size."""

from dash import html

from webapp.context import Context
from webapp.widgets import Content, Piece, button, remark, row, text_field
from webapp.workspace import Generate


def render(_: Context) -> Content:
    return [
        _form("Chain", "Each node depends on the one before.", Generate("chain", ""), size=("Nodes", 5)),
        _form(
            "Hidden Markov model",
            "A hidden chain, seen at each step.",
            Generate("hidden-markov", ""),
            size=("Steps", 4),
        ),
        _form(
            "Naive Bayes", "One class and its features.", Generate("naive-bayes", ""), size=("Features", 4)
        ),
        _form(
            "Grid",
            "A Markov network on a lattice.",
            Generate("grid", ""),
            size=("Rows", 4),
            columns=("Columns", 4),
        ),
    ]


def _form(title: str, about: str, action: Generate, **fields: tuple[str, int]) -> Piece:
    sizes = [
        text_field(label, str(value), None, look="stacked narrow", name=name, inputMode="numeric")
        for name, (label, value) in fields.items()
    ]
    text = html.Div([html.B(title), remark(about)], className="grow")
    return html.Form(
        row(text, *sizes, button("Generate", action, look="outlined"), look="bottom"), title=title
    )
