"""The product as others install it: from a wheel and from a git URL, outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.browser.server import Server

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(
    not (shutil.which("uv") and (ROOT / ".git").exists()) and not os.environ.get("CI"),
    reason="needs uv and git",
)


def uv(*arguments):
    subprocess.run(["uv", "--quiet", *map(str, arguments)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_serves_the_editor_with_its_assets(visit, tmp_path, source):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        uv("build", ROOT, "--out-dir", tmp_path / "dist")
        (package,) = (tmp_path / "dist").glob("*.whl")
    uv("pip", "install", "--no-deps", "--target", tmp_path / "site", "--python", sys.executable, package)
    # With -S the libraries are found, but not the link to this checkout. The check needs no compiled engine.
    paths = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    environment = os.environ | {"PYTHONPATH": paths, "NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-S", str(tmp_path / "site" / "bin" / "pgm-editor")]
    with Server(tmp_path / "data", command=command, cwd=tmp_path, env=environment) as server:
        editor = visit(server.owner_url).select("lung")
        assert editor.bars("lung") == ["5.5%", "94.5%"]
        assert editor.chart() == pytest.approx([0.055, 0.945])
        editor.page.goto("about:blank")
