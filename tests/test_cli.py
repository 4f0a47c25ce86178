import json
import os
import subprocess
import sys
from functools import partial
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import pgm_engine as pgm
import webapp
from pgm_engine import examples
from webapp.cli import main


@pytest.fixture(autouse=True)
def _example_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pgm.save(examples.asia(), "asia.bif")
    pgm.save(examples.misconception(), "misconception.pgm.json")


@pytest.fixture
def run(capsys):
    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


def process(*arguments, python=(), stdout=subprocess.PIPE, **environment):
    command = [sys.executable, *python, "-m", "webapp.cli", *arguments]
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=os.environ | environment, check=False
    )


def independent(path, states):
    variables = [pgm.Variable(name, own) for name, own in states.items()]
    pgm.save(pgm.MarkovNetwork(variables), path)


def as_sets(groups):
    return set(map(frozenset, groups))


def test_misconception_marginals(run):
    result = json.loads(run("infer", "misconception.pgm.json", "--json").out)
    assert list(result) == ["marginals", "log10_z", "exact"]
    assert (10 ** result["log10_z"], result["exact"]) == (pytest.approx(7_201_840), True)
    ones = [result["marginals"][name]["1"] for name in "ABCD"]
    assert ones == pytest.approx([0.180552, 0.736133, 0.763795, 0.208437], abs=1e-6)
    given = json.loads(run("infer", "misconception.pgm.json", "-e", "C=0", "--json").out)["marginals"]
    assert (given["A"]["1"], given["B"]["1"]) == pytest.approx((0.646701, 0.059379), abs=1e-6)


def test_asia_marginals(run):
    result = json.loads(run("infer", "asia.bif", "-e", "asia=yes", "-e", "dysp = yes", "--json").out)
    assert 10 ** result["log10_z"] == pytest.approx(0.004501375)
    found = [result["marginals"][name]["yes"] for name in ("tub", "lung", "bronc", "smoke")]
    assert found == pytest.approx([0.087751, 0.099525, 0.811402, 0.625920], abs=1e-6)


def test_plain_marginals(run):
    lines = run("infer", "asia.bif", "-e", "xray=yes").out.splitlines()
    assert {"lung    yes  0.488711", "        no   0.511289", "xray    yes  1.000000  observed"} <= set(lines)
    assert lines[-1].startswith("P(evidence) = 0.11029")


def test_asia_structure(run):
    result = json.loads(run("inspect", "asia.bif", "--json").out)
    arcs = examples.asia().edges
    assert as_sets(result["moral_edges"]) == as_sets([*arcs, ("tub", "lung"), ("bronc", "either")])
    assert set(result["blankets"]["lung"]) == {"smoke", "tub", "either"}
    tree, order = result["junction_tree"], result["topological_order"]
    assert (len(tree["cliques"]), len(tree["edges"]), tree["cells"], len(result["fill_edges"])) == (
        6,
        5,
        40,
        1,
    )
    assert all(order.index(parent) < order.index(child) for parent, child in arcs)
    plain = run("inspect", "asia.bif").out
    assert all(part in plain for part in ("lung: {smoke, either, tub}", "40 cells", "Fill-in edges (1)"))


def test_misconception_structure(run):
    result = json.loads(run("inspect", "misconception.pgm.json", "--json").out)
    assert as_sets(result["maximal_cliques"]) == as_sets(["AB", "BC", "CD", "DA"])
    assert (result["maximal_cliques_complete"], result["topological_order"]) == (True, None)


def test_a_cut_clique_list_says_so(run, monkeypatch):
    monkeypatch.setattr(pgm, "maximal_cliques", partial(pgm.maximal_cliques, limit=2))
    result = run("inspect", "asia.bif", "--json")
    assert json.loads(result.out)["maximal_cliques_complete"] is False
    assert "cut after 2" in result.err
    assert "cut short (2)" in run("inspect", "asia.bif").out


def test_approximate_is_said_everywhere(run, monkeypatch):
    monkeypatch.setitem(pgm.Inference.__init__.__kwdefaults__, "memory_budget", 0)
    model = "misconception.pgm.json"
    as_json = run("infer", model, "--json")
    assert json.loads(as_json.out).items() >= {"exact": False, "converged": True}.items()
    messages = [run("infer", model, "-o", "m.csv").err, run("render", model, "m.svg").err, as_json.err]
    for text in (
        *messages,
        run("infer", model).out,
        *(Path(f"m.{end}").read_text("utf-8") for end in ("csv", "svg")),
    ):
        assert "approximate" in text.lower()
        assert "converged" in text


@pytest.mark.parametrize(
    ("typed", "name", "state"),
    [("x=1=>=2", "x=1", ">=2"), ("x=0", "x", "0"), ("x = 1=a", "x", "1=a"), ("x=1 = a", "x=1", "a")],
)
def test_names_may_hold_an_equals_sign(run, typed, name, state):
    independent("m.pgm.json", {"x": ["0", "1=a"], "x=1": ["a", ">=2"]})
    assert json.loads(run("infer", "m.pgm.json", "-e", typed, "--json").out)["marginals"][name][state] == 1
    assert 'Write "x = 1=a" or "x=1 = a"' in run("infer", "m.pgm.json", "-e", "x=1=a").err


def test_an_evidence_file_adds_to_typed_findings(run):
    Path("m.uai").write_text("MARKOV 3 2 2 2 1 2 0 1 4 1 2 3 4")
    Path("m.evid").write_text("1 1 0\n")
    result = json.loads(run("infer", "m.uai", "--evidence-file", "m.evid", "-e", "2=1", "--json").out)
    assert (result["marginals"]["0"]["1"], result["marginals"]["2"]["1"]) == pytest.approx((0.75, 1))


def test_convert_keeps_the_model_and_tells_what_changed(run):
    assert run("convert", "asia.bif", "asia.xdsl").status == 0
    for before, after in zip(examples.asia().factors, pgm.load("asia.xdsl").factors, strict=True):
        assert np.array_equal(before.values, after.values)
    Path("r.bif").write_text(
        "network r {}\nvariable A { type discrete [3] {a, b, c}; }\n"
        "probability (A) { table 0.333, 0.333, 0.333; }"
    )
    result = run("convert", "r.bif", "r.uai")
    expected = (*pgm.formats.read_file("r.bif").notices, *pgm.save(pgm.load("r.bif"), "again.uai"))
    assert len(expected) >= 2
    assert (result.out, result.err.splitlines()) == ("", [f"Note: {notice}" for notice in expected])


@pytest.mark.parametrize(("end", "format"), [("CSV", "csv"), ("tex", "latex")])
def test_tables_and_marginals_are_the_same_as_from_python(run, end, format):
    asia = examples.asia()
    run("convert", "asia.bif", f"t.{end}")
    run("infer", "asia.bif", "--output", f"m.{end}")
    assert Path(f"t.{end}").read_bytes() == pgm.tables_text(asia, format).encode()
    marginals = pgm.marginals_text(asia, pgm.Inference(asia).posterior({}), format)
    assert Path(f"m.{end}").read_bytes() == marginals.encode()


def test_render_passes_its_options_on(run):
    for view, nodes in product(["moral", "junction-tree"], ["bars", "circles"]):
        flags = ["--tables", "--no-legend", "--transparent", "--theme", "dark", "--cliques", "moral"]
        run("render", "asia.bif", "a.svg", "--view", view, "--nodes", nodes, "-e", "dysp=yes", *flags)
        style = {"tables": True, "legend": False, "transparent": True, "theme": "dark", "cliques": "moral"}
        pgm.render(pgm.load("asia.bif"), "b.svg", view=view, nodes=nodes, evidence={"dysp": "yes"}, **style)
        assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", (None, "127.0.0.1", None, None, True)),
        ("--no-browser", (None, "127.0.0.1", None, None, False)),
        ("serve asia.bif --port 81 --host ::1 --data-dir d", (Path("asia.bif"), "::1", 81, Path("d"), True)),
    ],
)
def test_serve_is_the_default(run, monkeypatch, arguments, expected):
    calls = []
    monkeypatch.setattr(
        webapp, "server", SimpleNamespace(serve=lambda *given: calls.append(given)), raising=False
    )
    assert run(*arguments.split()).status == 0
    assert calls == [expected]


def test_version(run):
    result = run("--version")
    assert (result.status, result.out.split()[0], result.out.count(".")) == (0, "pgm-editor", 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("infer nothing.bif", "Cannot open nothing.bif"),
        ("infer .", "Cannot open"),
        ("infer asia.bif -e dysp", "VAR=STATE"),
        ("infer asia.bif -e Dysp=yes", 'Did you mean "dysp"'),
        ("infer asia.bif -e dysp=maybe", "yes, no"),
        ("infer asia.bif -e dysp=yes -e dysp=no", "observed twice"),
        ("infer asia.bif -e either=no -e tub=yes", "tub = yes"),
        ("infer asia.bif --evidence-file nothing", "Cannot open nothing"),
        ("infer asia.bif -o m.xlsx", ".csv, .tex or .json"),
        ("infer misconception.pgm.json -o misconception.pgm.json", "overwrite"),
        ("convert asia.bif missing/a.csv", "Cannot write"),
        ("convert asia.bif a.docx", "extension"),
        ("convert misconception.pgm.json m.bif", "Markov"),
        ("render asia.bif a.png --scale 0", "scale"),
        ("render asia.bif a.svg --view tree", "junction-tree"),
        ("render asia.bif", "OUT"),
        ("serve --port 99999", "65535"),
        ("draw", "infer"),
    ],
)
def test_an_error_is_one_line(run, arguments, cause):
    result = run(*arguments.split())
    assert result.status in (1, 2)
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert cause in result.err


def test_an_interrupt_is_one_line(run, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(pgm, "Inference", interrupt)
    result = run("infer", "asia.bif")
    assert (result.status, result.err) == (130, "pgm-editor: Interrupted.\n")


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as an invalid argument")
@pytest.mark.parametrize("arguments", [["inspect", "asia.bif"], ["--version"]])
def test_a_closed_pipe_is_quiet(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    result = process(*arguments, stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, "")


def test_infer_needs_no_drawing_library_and_no_unicode_terminal():
    independent("m.pgm.json", {"дождь": ["да", "нет"]})
    result = process("infer", "m.pgm.json", python=["-X", "importtime"], PYTHONIOENCODING="ascii")
    assert (result.returncode, result.stdout[:6]) == (0, r"\u0434")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "pgm_engine" in imported
    assert not imported & {"dash", "flask", "networkx", "PIL", "typst", "fast_sugiyama"}
