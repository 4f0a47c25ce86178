"""The side panel's tabs, the list of a tab's pages, and the heading and progress of a study."""

from dash import html

from webapp.commands.viewing import ShowPage
from webapp.context import Context
from webapp.pages import TABS, first_page, lacks_nodes, page_named, pages_under
from webapp.widgets import Content, Piece, attributes, button, icon_button, remark, row


def tabs(context: Context) -> Content:
    page = page_named(context.tab.page)
    current = page.tab if page else context.tab.page
    return [
        button(tab, ShowPage(first_page(tab)), look="page-tab", **attributes(aria_current=tab == current))
        for tab in TABS
    ]


def heading(context: Context) -> Content | None:
    page = page_named(context.tab.page)
    if page is None:
        return [
            button([html.B(each.title), html.Small(each.about)], ShowPage(each.name), look="page-link")
            for each in pages_under(context.tab.page)
        ]
    if first_page(page.tab) == page.name:
        return None
    back = icon_button("back", f"Back to {page.tab}", ShowPage(page.tab))
    return [row(back, html.H1(page.title), look="headline")]


def progress(context: Context) -> Content | None:
    """It stands under the study's own panel."""
    outcome = context.sight.outcome
    if lacks_nodes(context.tab.page, context.model):
        return [html.Section(remark("Add some nodes first, or open an example under File."))]
    if context.sight.study is None or (outcome.is_done and not outcome.problem):
        return None
    share = f" {outcome.progress:.0%}" if isinstance(outcome.progress, float) else ""
    text: Piece = remark(outcome.problem, look="error") if outcome.problem else remark(f"Computing…{share}")
    return [html.Section(text, role="status")]
