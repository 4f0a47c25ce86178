"""The tornado chart, or one parameter with its curve and the value that reaches a wanted level."""

from dash import html

from pgm_engine.analysis.curves import Parameter
from pgm_engine.analysis.sensitivity import Sensitivity
from pgm_engine.charts import number_text
from pgm_engine.words import counted
from webapp.commands.parameters import SetParameter
from webapp.commands.tables import table_ref
from webapp.commands.viewing import Choose
from webapp.context import Context
from webapp.studies.sensitivity import CURVE, Sensitive, cell_key
from webapp.widgets import Content, Piece, button, choice, remark, row, section, text_field
from webapp.widgets.analysis import cell_link, downloads, target_picker
from webapp.widgets.charts import graph

_ABOUT = "Choose the result that you rely on, to see which numbers it depends on most."
_SPREADS = {"10": "±10%", "20": "±20%", "50": "±50%"}


def render(context: Context) -> Content:
    study, result = context.sight.study, context.sight.outcome.result
    assert isinstance(study, Sensitive)
    picker = html.Section(target_picker(context, _ABOUT, study.state))
    if result is None:
        return [picker]
    if parameter := study.parameter(context.document, result):
        return [picker, *_parameter(context, study, result, parameter)]
    return [picker, _tornado(context, study, result)]


def _tornado(context: Context, study: Sensitive, result: Sensitivity) -> Piece:
    tornado, spreads = study.tornado(result), _SPREADS | ({"whole": "0 to 1"} if context.is_directed else {})
    chosen = study.spread if study.spread in spreads else "20"
    spread = choice("Vary by", spreads, chosen, Choose("spread", ""), "bare small")
    now = f"It is {number_text(result.probability)} now."
    if not tornado:
        return section(
            "What matters most", remark(f"{now} No parameter moves it within that range."), aside=spread
        )
    clicks = [Choose("cell", cell_key(context.document, swing.parameter)) for swing in tornado]
    return section(
        "What matters most",
        remark(f"{now} Click a bar to open its parameter."),
        graph(tornado.chart(), context.theme, "tornado", clicks),
        remark(f"The widest {len(tornado)} of {counted(tornado.moving, 'parameter')} that move it.")
        if len(tornado) < tornado.moving
        else None,
        downloads("sensitivity"),
        aside=spread,
    )


def _parameter(context: Context, study: Sensitive, result: Sensitivity, parameter: Parameter) -> Content:
    cell = parameter.row, parameter.column
    table = table_ref(context.document, context.model.factors[parameter.table])
    value = text_field("Value", f"{parameter.value:.12g}", SetParameter(table, *cell, ""), look="stacked")
    wanted = text_field("Bring the target to", study.level, Choose("level", ""), "such as 0.2", "stacked")
    now = number_text(result.probability)
    follows = " The rest of its row follows in proportion." * context.is_directed
    answer: Content = []
    if study.level.strip() and study.wanted is None:
        answer = [remark("Type a probability, such as 0.2 or 20%.", look="error")]
    elif study.wanted is not None and (needed := parameter.value_for(study.wanted)) is not None:
        use = button(
            "Use it",
            SetParameter(table, *cell, repr(needed)),
            look="outlined small",
            disabled=abs(needed - parameter.value) <= 1e-12 * needed,
        )
        answer = [
            row(html.P(["It needs the value ", html.B(f"{needed:.6g}")], id="needed"), use, look="spread")
        ]
    elif study.wanted is not None:
        answer = [remark("No value of this parameter alone brings it there.", look="error")]
    return [
        section(
            "Parameter",
            cell_link(context, parameter.name, parameter.table, cell, "entry cell"),
            row(value, wanted),
            *answer,
            graph(result.curve(parameter, study.wanted), context.theme, "curve"),
            remark(f"The target is {now} now, with a slope of {parameter.derivative:.3g}.{follows}"),
            downloads(CURVE.strip()),
            aside=button("All parameters", Choose("cell", ""), look="link"),
        )
    ]
