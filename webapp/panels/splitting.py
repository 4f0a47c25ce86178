"""From factors to independence: with a separator fixed, the product falls into two groups."""

from pgm_engine import Independence
from pgm_engine.lessons.notation import independence_text, names_text, terms_text, weight
from pgm_engine.lessons.splitting import Split
from pgm_engine.lessons.sums import SumOfProducts
from webapp.context import Context
from webapp.studies.clifford import Splitting, chosen_states
from webapp.widgets import Content, Piece, data_table, remark, section
from webapp.widgets.lessons import block, maths, set_picker, state_choices, verdict

_MOST_VARIABLES, _MOST_ROWS, _MOST_COLUMNS = 8, 16, 4


def render(context: Context) -> Content:
    study, split = context.sight.study, context.sight.outcome.result
    assert isinstance(study, Splitting)
    about = remark("Pick a set S that cuts the graph in two. No factor can reach across it.")
    top = block(about, *set_picker(context, study))
    if split is None or not (split.separator or split.second.variables):
        return [top]
    if not split.second.variables:
        graph = "moral graph" if context.is_directed else "graph"
        return [top, block(verdict(False, "No split yet", f"Without S, the {graph} does not fall apart."))]
    return [top, *_halves(context, study, split)]


def _halves(context: Context, study: Splitting, split: Split) -> list[Piece]:
    model, first, second = context.model, split.first.variables, split.second.variables
    states = chosen_states(model, split.separator, study.states)
    indices = {name: model.variable(name).index(state) for name, state in states.items()}
    f, g = (split.product(model, side, indices) for side in (split.first, split.second))
    statement = independence_text(Independence(first, second, split.separator))
    return [
        block(
            verdict(True, statement, "The joint is f · g / Z. With S fixed, f and g share no variable."),
            maths(f"f({names_text(first + split.separator)}) = {terms_text(f)}"),
            maths(f"g({names_text(second + split.separator)}) = {terms_text(g)}"),
            remark("Findings do not count here.") if context.document.findings else None,
        ),
        section("With S fixed", state_choices(model, states), *_outer_product(f, g)),
    ]


def _outer_product(f: SumOfProducts, g: SumOfProducts) -> list[Piece]:
    if max(len(f.scope), len(g.scope)) > _MOST_VARIABLES:
        return [remark(f"The products are written out for up to {_MOST_VARIABLES} variables a side.")]
    rows = [f.row(at) for at in range(min(f.size, _MOST_ROWS))]
    columns = [g.row(at) for at in range(min(g.size, _MOST_COLUMNS if len(f.scope) < 3 else 2))]
    header = [f"{names_text(f.scope)} ╲ {names_text(g.scope)}", "f", *(", ".join(c.states) for c in columns)]
    cells = [
        ["g", "", *(weight(column.log_product) for column in columns)],
        *(
            [
                ", ".join(r.states),
                weight(r.log_product),
                *(weight(r.log_product + c.log_product) for c in columns),
            ]
            for r in rows
        ),
    ]
    is_cut = (len(rows), len(columns)) != (f.size, g.size)
    return [
        data_table(header, cells),
        remark(
            "Each weight is its row’s f times its column’s g. So all rows are in the same proportion: "
            "one side tells nothing about the other.",
            " Only the first rows and columns are shown." * is_cut,
        ),
    ]
