"""SVG to PNG and PDF, by Typst in a process of its own.

That process takes its memory with it when it ends, and if it runs out, the server lives on.
The child runs this file as a script, which is why it imports nothing of the package.
"""

import subprocess
import sys
from pathlib import Path
from typing import Literal

_POINTS_PER_INCH = 72
# The picture comes as data, so nothing in it is read as markup.
_PAGE = b"""
#let (svg, width, height) = sys.inputs
#set page(width: int(width) * 1pt, height: int(height) * 1pt, margin: 0pt, fill: none)
#image(bytes(svg), width: 100%, height: 100%, fit: "stretch")
"""


def converted(svg: str, format: Literal["png", "pdf"], width: int, height: int, fonts: Path) -> bytes | None:
    """The size is in pixels, or a PDF's points. None if the converter failed, as when memory runs out."""
    command = [sys.executable, "-P", __file__, format, str(width), str(height), str(fonts)]
    child = subprocess.run(command, input=svg.encode(), capture_output=True, check=False)
    return None if child.returncode else child.stdout


def _convert(format: str, width: str, height: str, fonts: str) -> bytes:
    import typst

    return typst.compile(
        _PAGE,
        sys_inputs={"svg": sys.stdin.buffer.read().decode(), "width": width, "height": height},
        font_paths=typst.Fonts(font_paths=[fonts]),
        format="png" if format == "png" else "pdf",
        ppi=_POINTS_PER_INCH,
        pdf_tags=False,
    )


if __name__ == "__main__":
    sys.stdout.buffer.write(_convert(*sys.argv[1:]))
