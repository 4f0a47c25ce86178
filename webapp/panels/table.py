"""The selection's table: its heading, the grid, and the tools under it."""

from dash import html
from dash_ag_grid import AgGrid

from pgm_engine import Factor, Gate, NoisyMax
from pgm_engine.drawing.wording import factor_title
from pgm_engine.model.edits.cells import RowFill, definition_kind, editable_rows, rows_of
from pgm_engine.model.tables import unbalanced_rows
from pgm_engine.words import counted
from webapp.commands.tables import Define, FillRows, SetSpecialState, table_ref
from webapp.context import Context
from webapp.sheet import MAX_SHEET_CELLS, sheet_of
from webapp.widgets import Content, Piece, attributes, button, choice, remark, row, section

_FILLS: dict[RowFill, tuple[str, str]] = {
    "normalise": ("Normalise", "Scale each row to sum to 1"),
    "complete": ("Complete", "Set each row's last cell to what the row lacks to 1"),
    "uniform": ("Uniform", "The same number throughout"),
    "random": ("Random", "Random numbers that sum to 1"),
}


def _fits(factor: Factor | None) -> bool:
    return factor is not None and editable_rows(factor).size <= MAX_SHEET_CELLS


def render(context: Context) -> Content | None:
    if (factor := context.table) is None:
        return None
    title = html.P(factor_title(context.model, factor), className="formula")
    body: Piece
    if _fits(factor):
        body = html.Div(id="sheet", **attributes(data_sheet=sheet_of(context.document, factor)))
    else:
        size = counted(factor.values.size, "cell")
        body = remark(
            f"With {size} it is too large for the grid, which holds {MAX_SHEET_CELLS:,}. Export it as CSV."
        )
    return [
        section("Table", title, body, aside=_definition(context, factor) if context.is_directed else None)
    ]


def _definition(context: Context, factor: Factor) -> Piece:
    child = context.model.variable(factor.scope[-1])
    is_binary = len(child.states) == 2
    kinds = {"table": "Probabilities", "noisy-max": "Noisy-OR" if is_binary else "Noisy-MAX"}
    kinds |= {"deterministic": "Deterministic"} | ({"and": "AND", "or": "OR"} if is_binary else {})
    return choice("Defined as", kinds, definition_kind(factor), Define("table", (child.key,)), "bare small")


def grid(context: Context) -> Content | None:
    """The browser fills it from the sheet, so that an edit never rebuilds it."""
    if not _fits(context.table):
        return None
    options = {
        "rowHeight": 28,
        "headerHeight": 26,
        "animateRows": False,
        "suppressColumnMoveAnimation": True,
        "suppressCellFocus": True,
    }
    return [AgGrid(id="grid", dashGridOptions=options, style={"height": "100%"})]


def tools(context: Context) -> Content | None:
    if (factor := context.table) is None:
        return None
    table, rule = table_ref(context.document, factor), factor.definition
    if isinstance(rule, Gate | NoisyMax):
        return _special_states(context, factor, rule)
    if rule is not None:
        return [_warning(context, factor), remark("Click the state that each row leads to, or press Space.")]
    fills = [
        button(
            label, FillRows(table, fill), look="outlined small", title=hint, **attributes(data_ranged=True)
        )
        for fill, (label, hint) in _FILLS.items()
        if context.is_directed or fill in ("uniform", "random")
    ]
    return [_warning(context, factor), row(*fills, look="even")]


def _warning(context: Context, factor: Factor) -> Piece:
    if factor.draft is None:
        unfilled = factor.placeholder and context.is_directed
        return remark("Not filled in yet. Click a cell and type.") if unfilled else None
    count = int(unbalanced_rows(rows_of(factor.draft)).sum())
    return remark(
        f"{counted(count, 'row')} {'does' if count == 1 else 'do'} not sum to 1. ",
        button("Normalise all", FillRows(table_ref(context.document, factor), "normalise"), look="link"),
        look="error",
    )


def _special_states(context: Context, factor: Factor, rule: Gate | NoisyMax) -> Content:
    variables = [context.model.variable(name) for name in factor.scope]
    if isinstance(rule, Gate):
        chosen, roles = rule.true_states, ["is true in"] * len(variables)
        about = f"True when {'all parents are' if rule.operator == 'and' else 'any parent is'} true."
    else:
        chosen, roles = (
            (*rule.off_states, rule.levels[0]),
            [*["is off in"] * len(rule.effects), "is absent in"],
        )
        about = "Each row is what one cause brings about alone; the leak stands for all other causes."
        if len(rule.levels) > 2:
            about += (
                f" The strongest effect wins: {' < '.join(variables[-1].states[i] for i in rule.levels)}."
            )
    pickers = [
        choice(
            f"{v.name} {role}",
            dict(enumerate(v.states)),
            state,
            SetSpecialState(variables[-1].key, v.key, 0),
            "inline small",
        )
        for v, role, state in zip(variables, roles, chosen, strict=True)
    ]
    return [remark(about), *pickers]
