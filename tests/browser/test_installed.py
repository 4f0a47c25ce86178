"""The product as others install it: from a wheel and from a git URL, outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.server import Server

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(
    not (shutil.which("uv") and (ROOT / ".git").exists()) and not os.environ.get("CI"),
    reason="needs uv and git",
)


def uv(*arguments):
    subprocess.run(["uv", "--quiet", *map(str, arguments)], check=True)


def installed(package, folder):
    """The files of the two packages, after installing them into a folder."""
    uv("pip", "install", "--no-deps", "--target", folder, "--python", sys.executable, package)
    files = (path for name in ("pgm_engine", "webapp") for path in (folder / name).rglob("*"))
    return {
        path.relative_to(folder): path.read_bytes()
        for path in files
        if path.is_file() and path.suffix != ".pyc"
    }


def test_an_install_serves_a_usable_editor_while_its_engine_compiles(visit, tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    uv("build", tmp_path / "clone", "--out-dir", tmp_path / "dist")
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    files = installed(wheel, tmp_path / "site")
    assert installed(f"git+{ROOT.as_uri()}", tmp_path / "from git") == files
    sources = (
        path for name in ("pgm_engine", "webapp") for path in (tmp_path / "clone" / name).rglob("*.py")
    )
    assert {path.relative_to(tmp_path / "clone") for path in sources} <= files.keys()

    # With -S the libraries are found, but not the link to this checkout.
    paths = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", str(tmp_path / "site" / "bin" / "pgm-editor")]
    with Server(
        tmp_path / "data", command=command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}
    ) as server:
        editor = visit(server.owner_url, settled=False)
        expect(editor.page.locator("#weight")).to_contain_text("Compiling")
        editor.mouse.click(*editor.header("lung"))
        assert editor.settle().bars("lung") == ["5.5%", "94.5%"]
        assert editor.chart() == pytest.approx([0.055, 0.945])
        editor.page.goto("about:blank")
