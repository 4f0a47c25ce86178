"""The pieces that the analyst's pages share: pickers, the list of findings, and downloads."""

from dash import html

from pgm_engine import Variable
from pgm_engine.model.findings import finding_text
from webapp.commands.evidence import EditFinding, Retract
from webapp.commands.scenarios import ApplyScenario
from webapp.commands.viewing import Choose, Find, Select
from webapp.context import Context
from webapp.exports import Figure, StudyFile
from webapp.studies.analysis import state_of, target_of
from webapp.widgets import Piece, attributes, button, choice, icon_button, remark, row, section, text_field

_MOST_CHIPS, _MOST_FINDINGS, _MOST_STATES = 24, 100, 300
_PICTURES = {"SVG": Figure("svg"), "PNG": Figure("png"), "PDF": Figure("pdf"), "TikZ": Figure("tikz")}


def target_picker(context: Context, about: str, chosen_state: str | None = None) -> Piece:
    """`about` shows until there is a target. With a `chosen_state`, the target's state is picked too."""
    target = target_of(context.answer, context.tab)
    hint = "Click a node, or type its name"
    name = text_field("Target", target.name if target else "", Find(""), hint, "stacked", list="node-names")
    if target is None:
        return html.Div([name, remark(about)], className="picker")
    if chosen_state is None:
        return row(name)
    states = {state: state for state in target.states[:_MOST_STATES]}
    return row(name, choice("State", states, state_of(target, chosen_state), Choose("state", ""), "stacked"))


def variables_picker(context: Context) -> Piece:
    variables = list(map(context.model.variable, context.selection.names))

    def chip(variable: Variable) -> Piece:
        others = Select(tuple(other.key for other in variables if other is not variable))
        return button(
            variable.name,
            others,
            look="chip removable",
            **attributes(aria_label=f"Leave out {variable.name}"),
        )

    more = html.Small(f"and {len(variables) - _MOST_CHIPS:,} more") if len(variables) > _MOST_CHIPS else None
    hint = "Shift-click nodes, or type a name"
    return html.Div(
        [
            html.Div([*map(chip, variables[:_MOST_CHIPS]), more], className="chips", hidden=not variables),
            text_field("Add a variable", "", Find("", extend=True), hint, "bare adding", list="node-names"),
        ],
        className="picker",
    )


def finding_list(context: Context) -> Piece:
    """Every finding, with a switch between scenarios if the model has any. None if there is neither."""
    document, scenarios = context.document, context.model.scenarios
    findings, rows = list(document.findings.items()), []
    for key, finding in findings[:_MOST_FINDINGS]:
        name = document.variable(key).name
        look = "entry clashing" if name in context.answer.clash else "entry"
        rows.append(
            row(
                button(finding_text(name, finding), Select((key,), reveal=True), look=look),
                icon_button("edit", f"Change the finding on {name}", EditFinding(key)),
                icon_button("close", f"Retract {name}", Retract((key,))),
                look="finding",
            )
        )
    if not findings and not scenarios:
        return None
    active = next((each.name for each in scenarios if each.findings == document.evidence), "")
    options = ({} if active else {"": "Not saved"}) | {each.name: each.name for each in scenarios}
    return section(
        "Evidence",
        choice("Scenario", options, active, ApplyScenario(""), "inline small") if scenarios else None,
        html.Div(rows, className="findings") if rows else None,
        remark(f"And {len(findings) - len(rows):,} more.") if len(findings) > len(rows) else None,
        aside=button("Clear", Retract(), look="link") if findings else None,
    )


def downloads(name: str, of_canvas: bool = False) -> Piece:
    """The result's numbers, and its chart or else the canvas."""
    pictures = [
        button(
            label, figure if of_canvas else StudyFile(f" {name}.{figure.extension}"), look="outlined small"
        )
        for label, figure in _PICTURES.items()
    ]
    numbers = button("CSV", StudyFile(f" {name}.csv"), look="outlined small")
    return row(html.Small("Export"), numbers, *pictures, look="downloads")


def cell_link(context: Context, label: str, table: int, cell: tuple[int, int] | None, look: str) -> Piece:
    """Opens a table in the grid, at this row and column."""
    factor = context.model.factors[table]
    key = context.model.variable(factor.scope[-1]).key if context.is_directed else factor.key
    opens = attributes(data_gesture="editTable", data_cell=cell)
    return button(label, Select((key,), reveal=True), look=look, **opens)
