"""A document of headings, text, figures and tables, as one HTML page or one LaTeX file."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from pgm_engine.drawing.flatten import flattened
from pgm_engine.drawing.scene import Scene
from pgm_engine.drawing.svg import svg_text
from pgm_engine.drawing.tex import tex_document, tex_text
from pgm_engine.drawing.text import FONT_STACK
from pgm_engine.drawing.tikz import tikz_picture


@dataclass(frozen=True)
class Heading:
    """Level 1 is the document's title, and 3 the lowest."""

    level: int
    text: str


@dataclass(frozen=True)
class Sheet:
    """Two columns of text that wraps, and perhaps a third of numbers."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = Heading | Sheet | Scene | str

_STYLE = f"""
body {{ max-width: 50rem; margin: 2rem auto; padding: 0 1rem; color: #1c2230; font: 15px/1.5 {FONT_STACK} }}
h2 {{ margin-top: 2.5rem; border-bottom: 1px solid #c9ced8 }}
h3 {{ margin: 1.8rem 0 0; break-after: avoid }}
svg {{ display: block; max-width: 100%; height: auto; margin: 1rem auto; zoom: 0.8 }}
table {{ width: 100%; border-collapse: collapse; font-size: 13px }}
th, td {{ padding: 3px 8px; border-bottom: 1px solid #e1e4ea; text-align: left; vertical-align: top }}
:is(th, td):nth-child(n + 3) {{ text-align: right; white-space: nowrap }}
"""
_PACKAGES = r"""\usepackage[margin=2cm]{geometry}
\usepackage{adjustbox,array,booktabs,longtable,parskip,tikz}"""
_SECTIONS = {1: r"\section*{\huge ", 2: r"\section*{", 3: r"\subsubsection*{"}


def html_text(title: str, blocks: Sequence[Block]) -> str:
    head = '<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">'
    head += f"\n<style>{_STYLE}</style>"
    body = "\n".join(map(_html, [Heading(1, title), *blocks]))
    return f'<!doctype html>\n<html lang="en">\n{head}\n<title>{escape(title)}</title>\n{body}\n</html>\n'


def _html(block: Block) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    match block:
        case Heading(level, text):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Sheet(header, rows):
            return "\n".join(["<table>", line("th", header), *(line("td", row) for row in rows), "</table>"])
        case Scene():
            return svg_text(flattened(block, transparent=True))
    return f"<p>{escape(block)}</p>"


def latex_text(title: str, blocks: Sequence[Block]) -> str:
    body = "\n\n".join([r"\raggedright", *map(_latex, [Heading(1, title), *blocks])])
    return tex_document("[a4paper]{article}", _PACKAGES, body)


def _latex(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{_SECTIONS[level]}{tex_text(text)}}}"
        case Sheet(header, rows):
            return _longtable(header, rows)
        case Scene():
            picture = tikz_picture(flattened(block, transparent=True))
            box = r"\begin{adjustbox}{scale=0.6, max size={\linewidth}{0.4\textheight}, center}"
            return "\n".join([box, picture, r"\end{adjustbox}"])
    return tex_text(block) + r"\par\nopagebreak"


def _longtable(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    # Fixed widths, so that one run of LaTeX is enough.
    shapes = [("right", 0.22), ("right", 0.52), ("left", 0.16)][: len(header)]
    columns = "".join(rf">{{\ragged{side}\arraybackslash}}p{{{share}\linewidth}}" for side, share in shapes)
    first, *others = (" & ".join(map(tex_text, row)) + r" \\" for row in (header, *rows))
    opening = rf"{{\small\begin{{longtable}}[l]{{{columns}}}"
    return "\n".join(
        [opening, r"\toprule", first, r"\midrule\endhead", *others, r"\bottomrule\end{longtable}}"]
    )
