"""How the selected variables are shown: label, description and colour."""

from webapp.commands.nodes import Describe
from webapp.context import Context
from webapp.widgets import Content, attributes, long_field, row, section, text_field, toggle

_COLORS = {
    "No colour": "",
    "Orange": "#e69f00",
    "Sky blue": "#56b4e9",
    "Green": "#009e73",
    "Yellow": "#d9c800",
    "Blue": "#0072b2",
    "Red": "#d55e00",
    "Purple": "#cc79a7",
}


def render(context: Context) -> Content | None:
    variables = context.selection.variables
    if not variables:
        return None
    swatches = [
        toggle(
            None,
            all(variable.color == color for variable in variables),
            Describe("color", color),
            "swatch",
            title=name,
            style={"--hue": color or "transparent"},
            **attributes(aria_label=name),
        )
        for name, color in _COLORS.items()
    ]
    texts = []
    if variable := context.variable:
        keys = (variable.key,)
        texts = [
            text_field(
                "Label", variable.label, Describe("label", "", keys), "Shown in place of the name", "stacked"
            ),
            long_field(
                "Description", variable.description, Describe("description", "", keys), look="stacked"
            ),
        ]
    return [section("Appearance", row(*swatches, look="swatches"), *texts)]
