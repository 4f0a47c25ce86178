"""Users' text in LaTeX: it stays text, and it compiles with pdfLaTeX, XeLaTeX and LuaLaTeX."""

import re
import unicodedata

_SYMBOLS = {
    "≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "∞": "infty", "∈": "in", "∧": "wedge", "∨": "vee",
    "⊥": "perp", "∩": "cap", "∪": "cup", "∅": "emptyset", "∑": "Sigma", "∆": "Delta", "′": "prime",
}  # fmt: skip
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # or a row's \\ would take them as its options
    | {character: rf"\ensuremath{{\{name}}}" for character, name in _SYMBOLS.items()}
    | {chr(0x2080 + digit): rf"\textsubscript{{{digit}}}" for digit in range(10)}
    | {character: rf"\textsuperscript{{{digit}}}" for digit, character in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "−": r"\ensuremath{-}",
    }
)
_LIGATURE = re.compile(r"([-<>,])(?=\1)")
_FACTOR_SIGN = re.compile(r"\bφ\b")

# For pdfLaTeX each script needs a font encoding of its own.
_SCRIPTS = {
    "Greek": ("LGR", re.compile("[\u0370-\u03ff\u1f00-\u1fff]+")),
    "Cyrillic": ("T2A", re.compile("[\u0400-\u04ff]+")),
    "Vietnamese": ("T5", re.compile("[ƠơƯư\u1ea0-\u1ef9]+")),
}

# A character that pdfLaTeX has no font for prints as "?" with a warning, instead of stopping the run.
_LENIENT = r"""  \makeatletter
  \def\UTFviii@undefined@err#1{\@latex@warning{No font has a character of this text}?}
  \let\TextSymbolUnavailable\UTFviii@undefined@err
  \makeatother"""

# The first font that is installed. All have Greek and Cyrillic, and are scaled to the width of Roboto.
_UNICODE_FONTS = r"""  \usepackage{fontspec}
  \IfFontExistsTF{Roboto}{\setsansfont{Roboto}}{%
    \IfFontExistsTF{Arial}{\setsansfont{Arial}[Scale=0.95]}{%
      \IfFontExistsTF{DejaVuSans.ttf}{%
        \setsansfont{DejaVuSans.ttf}[BoldFont=DejaVuSans-Bold.ttf, Scale=0.84]}{}}}"""


def tex_text(text: str) -> str:
    r"""
    >>> print(tex_text(r"50% of \x_1 -- да"))
    50\% of \textbackslash{}x\_1 -{}- \textCyrillic{да}
    """
    printable = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))
    escaped = _LIGATURE.sub(r"\1{}", printable.translate(_ESCAPES))
    if escaped.isascii():
        return escaped
    escaped = _FACTOR_SIGN.sub(r"\\ensuremath{\\varphi}", escaped)
    for script, (_, letters) in _SCRIPTS.items():
        escaped = letters.sub(rf"\\text{script}{{\g<0>}}", escaped)
    return escaped


def tex_document(document_class: str, packages: str, body: str) -> str:
    """A whole document in a sans-serif font. It asks only for the scripts that `body` uses."""
    scripts = {script: encoding for script, (encoding, _) in _SCRIPTS.items() if rf"\text{script}{{" in body}
    lines = [
        rf"\documentclass{document_class}",
        packages,
        r"\usepackage{iftex}",
        r"\ifPDFTeX",
        rf"  \usepackage[{','.join([*scripts.values(), 'T1'])}]{{fontenc}}",
        r"  \usepackage[scaled=0.95]{helvet}",
        r"  \renewcommand\bfdefault{bx}",
        *(
            rf"  \newcommand\text{script}[1]{{{{\fontencoding{{{encoding}}}"
            r"\fontfamily{cmss}\selectfont#1}}"
            for script, encoding in scripts.items()
        ),
        *([] if body.isascii() else [_LENIENT]),
        r"\else",
        _UNICODE_FONTS,
        *(rf"  \newcommand\text{script}[1]{{#1}}" for script in scripts),
        r"\fi",
        r"\renewcommand\familydefault{\sfdefault}",
        r"\begin{document}",
        body,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
