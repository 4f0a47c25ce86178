"""SVG to PNG and PDF, in a process of its own.

vl-convert holds Python's lock while it works, so a large picture would freeze a server, and Ctrl-C too.
The child runs this file as a script, which is why it imports nothing of the package.
"""

import subprocess
import sys
from pathlib import Path


def converted(svg: str, fonts: Path, png_scale: float | None) -> bytes | None:
    """A PNG, or a PDF if there is no `png_scale`. None if the converter failed, as when memory runs out."""
    command = [sys.executable, "-P", __file__, str(fonts), str(png_scale or "")]
    child = subprocess.run(command, input=svg.encode(), capture_output=True, check=False)
    return None if child.returncode else child.stdout


def _convert(fonts: str, png_scale: str) -> None:
    import vl_convert

    vl_convert.register_font_directory(fonts)
    svg = sys.stdin.buffer.read().decode()
    sys.stdout.buffer.write(
        vl_convert.svg_to_png(svg, float(png_scale)) if png_scale else vl_convert.svg_to_pdf(svg)
    )


if __name__ == "__main__":
    _convert(*sys.argv[1:])
