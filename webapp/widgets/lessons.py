"""The controls and displays that several lessons share."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dash import html

from pgm_engine import Network
from pgm_engine.lessons.frames import Words
from pgm_engine.lessons.notation import probability, row_text, terms_text, weight
from pgm_engine.lessons.sums import SumOfProducts
from webapp.commands.lessons import ChooseSeveral, ChooseState, PickNamed, Play, Step
from webapp.commands.viewing import Choose, Select
from webapp.context import Context
from webapp.exports import StudyFile
from webapp.studies import with_study
from webapp.studies.junction import Stepping
from webapp.studies.picking import Picking
from webapp.tab import Tab
from webapp.widgets import (
    Piece,
    attributes,
    button,
    choice,
    icon_button,
    paging,
    remark,
    row,
    section,
    text_field,
    toggle,
)
from webapp.workspace import OpenResult

PAGE_ROWS = 16
MOST_OFFERED = 40
_MOST_CHIPS = 8


def block(*content: Any) -> Piece:
    """A section without a title."""
    return html.Section(list(content))


def topics(field: str, options: Mapping[str, str], chosen: str, **resets: object) -> Piece:
    """Choosing a topic also sets the study's fields in `resets`."""
    choices = (
        toggle(text, value == chosen, ChooseSeveral({field: value, **resets}), "")
        for value, text in options.items()
    )
    return html.Div(list(choices), className="topics")


def verdict(holds: bool, title: str, text: str = "") -> Piece:
    content = [html.B(title), html.Span(text) if text else None]
    return html.Div(content, className=f"verdict {'holds' if holds else 'fails'}", role="status")


def maths(text: str) -> Piece:
    """A line breaks between the factors of a product, and within one only if it must."""
    first, *others = re.split(r"(?<=[·=∝]) ", text)
    return html.P(
        [html.Span(first), *(part for other in others for part in (" ", html.Span(other)))], className="maths"
    )


def fact(label: str, value: str) -> Piece:
    return html.P([html.Span(label), html.B(value)], className="fact")


def by_name(label: str) -> Piece:
    return text_field(label, "", PickNamed(""), f"{label}…", "bare adding pick", list="node-names")


def selectable(context: Context, parts: Mapping[str, str]) -> Piece:
    """Chips that select, by key and title. With too many to offer, the canvas and the search have to do."""
    if len(parts) > MOST_OFFERED:
        return by_name("Select by name")
    chips = (
        toggle(title, key in context.selection.keys, Select((key,)), "chip") for key, title in parts.items()
    )
    return html.Div(list(chips), className="chips offered")


def set_picker(context: Context, study: Picking[Any]) -> list[Piece]:
    sets, rows = study.keys(context.document), list[Piece]()
    active = min(study.active, len(sets) - 1)
    for index, (role, keys) in enumerate(zip(study.roles, sets, strict=True)):
        chips = [
            button(context.document.variable(key).name, _without(sets, key), look="chip", title="Take out")
            for key in keys[:_MOST_CHIPS]
        ]
        more = f"and {len(keys) - len(chips):,} more" if len(keys) > len(chips) else None
        hint = None if keys else html.Small("Click nodes on the canvas" if index == active else "Empty")
        letter = toggle(
            role.tag, index == active, Choose("active", index), "letter", title=f"Pick {role.tag}"
        )
        members = html.Div([*chips, more, hint], className="chips")
        rows.append(html.Div([letter, members], className="set", style={"--hue": f"var(--{role.hue})"}))
    clear = button("Clear", ChooseSeveral({"sets": (), "active": 0}), look="link", disabled=not any(sets))
    return [*rows, row(by_name(f"Add to {study.roles[active].tag} by name"), clear)]


def _without(sets: Sequence[Sequence[str]], key: str) -> Choose:
    return Choose("sets", [[other for other in keys if other != key] for keys in sets])


def state_choices(model: Network, states: Mapping[str, str]) -> Piece:
    fields = [
        choice(
            name,
            {s: s for s in model.variable(name).states[:MOST_OFFERED]},
            state,
            ChooseState(name, ""),
            "stacked",
        )
        for name, state in list(states.items())[:PAGE_ROWS]
    ]
    return html.Div(fields, className="state-choices")


def _turn(page: int) -> Choose:
    return Choose("page", page)


def paged(
    count: int, page: int, noun: str = "row", turn: Callable[[int], Choose] = _turn
) -> tuple[range, Piece]:
    return paging.paged(count, page, PAGE_ROWS, noun, turn)


def working(states: str, result: str, detail: str, look: str = "") -> Piece:
    return html.Li([html.Span(states), html.B(result), html.Small(detail)], className=look or None)


def working_list(rows: Sequence[Piece]) -> Piece:
    return html.Ul(list(rows), className="workings", tabIndex=0)


def workings(total: SumOfProducts, page: int, log_total: float | None = None) -> list[Piece]:
    """Each row's factors and their product. Given the total of all, also its probability."""
    shown, controls = paged(total.size, page)
    rows = [
        working(", ".join(total.scope), "Product" if log_total is None else "P", terms_text(total), "head")
    ]
    for each in map(total.row, shown):
        product, factors = weight(each.log_product), row_text(each)
        if log_total is not None:
            product, factors = probability(math.exp(each.log_product - log_total)), f"{factors} = {product}"
        rows.append(working(", ".join(each.states), product, factors))
    return [working_list(rows), controls]


def player(study: Stepping[Any], last: int, words: Words, pause_ms: int = 1200) -> Piece:
    """While it plays, the page sends the command in `data-tick` after each pause."""
    step, is_playing = min(study.step, last), study.is_playing and study.step < last
    ticking = attributes(data_tick=Step(1, last, is_tick=True), data_pause=pause_ms) if is_playing else {}
    controls = [
        icon_button("first", "First step", Step(-last, last), disabled=not step),
        icon_button("back", "Step back", Step(-1, last), disabled=not step),
        icon_button("pause", "Pause", Step(0, last))
        if is_playing
        else icon_button("play", "Play", Play(last)),
        icon_button("next", "Step forward", Step(1, last), disabled=step == last),
        icon_button("last", "Last step", Step(last, last), disabled=step == last),
        html.Small(f"{step + 1:,} of {last + 1:,}"),
    ]
    return block(
        html.Div(controls, className="player", style={"--done": f"{step / max(1, last):.1%}"}, **ticking),
        html.Div([html.H2(words.title), html.P(words.text)], className="narration", role="status"),
    )


def solution_downloads() -> Piece:
    return section(
        "Worked solution",
        remark("Every step of building this tree and passing its messages, with figures and tables."),
        row(
            button("HTML page", StudyFile(" solution.html"), "download", "outlined"),
            button("LaTeX", StudyFile(" solution.tex"), "download", "outlined"),
            look="even",
        ),
    )


def open_result(context: Context, label: str) -> Piece:
    assert context.sight.study is not None
    tab = with_study(Tab(page=context.tab.page), context.sight.study)
    return button(label, OpenResult(context.model_id, tab), look="primary")
