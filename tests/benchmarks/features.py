"""Time every feature from Python and from the command line.

    uv run python -m tests.benchmarks.features MODEL...

A MODEL is a file, or a number of variables to generate. Two such numbers show how each time grows.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import pgm_engine as pgm
from pgm_engine.drawing.layout import arranged
from tests.benchmarks.inference_cases import random_network

ROWS, INCOMPLETE_ROWS, FINDINGS = 1_000, 100, 10


class Case(NamedTuple):
    """`names` are three unobserved variables, far apart. `data` is a file of complete rows."""

    file: Path
    model: pgm.BayesianNetwork
    evidence: dict[str, str]
    names: list[str]
    data: Path


def case_of(source, folder):
    random, file = np.random.default_rng(7), Path(source)
    if source.isdecimal():
        pgm.save(random_network(random, int(source), 4, 3, 8), file := folder / f"generated-{source}.bif")
    model = pgm.load(file)
    data = pgm.sample(model, ROWS)
    (csv := folder / f"{file.name}.csv").write_bytes(data.encoded())
    leaves = random.permutation([name for name in model.names if not model.children(name)]).tolist()
    evidence = {name: data[name][0] for name in leaves[:FINDINGS]}
    posterior = pgm.Inference(model).posterior(evidence)
    uncertain = [name for name in model.topological_order if posterior.array(name).max() < 0.99]
    return Case(file, model, evidence, [uncertain[len(uncertain) * at // 4] for at in (2, 1, 3)], csv)


def python_jobs(case, folder):
    file, model, evidence, names, data = case
    engine, (target, first, last) = pgm.Inference(model), names
    state, placed = model.variable(target).states[0], arranged(model)
    markov, rows = pgm.to_markov_network(model).model, pgm.sample(model, INCOMPLETE_ROWS)
    gaps = {n: ["?" if (at + i) % 10 == 0 else s for i, s in enumerate(rows[n])] for at, n in enumerate(rows)}
    scenarios = [pgm.Scenario("none", {}), pgm.Scenario("some", evidence)]
    held = {target: pgm.Held(pgm.Inference(model).posterior(evidence)[target])}
    engine.posterior(evidence)
    return {
        "load": lambda: pgm.load(file),
        "save": lambda: pgm.save(model, folder / "saved.pgm.json"),
        "plan, and all marginals": lambda: pgm.Inference(model).posterior(evidence),
        "another finding": lambda: engine.posterior(evidence | {target: state}),
        "an intervention": lambda: engine.posterior(
            evidence | {first: pgm.Do(model.variable(first).states[0])}
        ),
        "a held variable": lambda: engine.posterior(evidence | held),
        "every Markov blanket": lambda: [pgm.markov_blanket(model, name) for name in model.names],
        "maximal cliques": lambda: pgm.maximal_cliques(model),
        "junction tree": lambda: pgm.junction_tree(model),
        "separation": lambda: pgm.separation(model, first, last, target),
        "smallest separator": lambda: pgm.smallest_separator(model, first, last),
        "build the tree by hand": lambda: pgm.construct_junction_tree(model, [target]),
        "trace the messages": lambda: pgm.junction_tree_trace(model, evidence),
        "trace loopy propagation": lambda: pgm.factor_graph_trace(model, evidence),
        "to a Markov network": lambda: pgm.to_markov_network(model),
        "and back": lambda: pgm.to_bayesian_network(markov),
        "compare scenarios": lambda: pgm.compare_scenarios(engine, names, scenarios),
        "joint of three": lambda: pgm.joint_posterior(engine, names, evidence),
        "most probable explanation": lambda: pgm.best_explanation(engine, evidence),
        "impact of each finding": lambda: pgm.finding_impacts(engine, target, state, evidence),
        "what to observe next": lambda: pgm.value_of_information(engine, target, evidence),
        "tornado": lambda: pgm.sensitivity(engine, target, state, evidence).tornado().chart(),
        f"sample {ROWS:,} rows": lambda: pgm.sample(model, ROWS, evidence),
        "fit them by counting": lambda: pgm.fit(model, data),
        "predict a node for each": lambda: pgm.row_posteriors(model, data, target),
        f"3 steps of EM on {INCOMPLETE_ROWS} rows": lambda: pgm.fit(model, gaps, max_steps=3),
        "automatic layout": lambda: arranged(model, afresh=True),
        "SVG": lambda: pgm.render(placed, folder / "figure.svg", evidence=evidence),
        "tables as CSV": lambda: pgm.tables_text(model, "csv"),
    }


def command_jobs(case, folder):
    findings = [f"--evidence={name}={state}" for name, state in case.evidence.items()]

    def command(name, *arguments):
        def run():
            line = [sys.executable, "-m", "webapp.cli", name, case.file, *arguments]
            if (done := subprocess.run(line, capture_output=True, text=True)).returncode:
                raise pgm.PgmError(done.stderr)

        return run

    return {
        "`infer`": command("infer", *findings),
        "`inspect`": command("inspect", "--json"),
        "`convert` to XDSL": command("convert", folder / "out.xdsl"),
        **{
            f"`render` as {title}": command("render", folder / f"out.{ending}", *findings)
            for title, ending in {"SVG": "svg", "TikZ": "tex", "PDF": "pdf", "PNG": "png"}.items()
        },
        "`fit`": command("fit", case.data, folder / "fitted.pgm.json"),
    }


def timed(job):
    """Wall milliseconds: the better of two runs, unless the first is slow."""
    times = []
    while len(times) < 2 and sum(times) < 3:
        started, outcome = time.perf_counter(), ""
        try:
            job()
        except pgm.PgmError as error:
            outcome = "refused in "
            print(f"  {str(error)[:200]}", file=sys.stderr)
        times.append(time.perf_counter() - started)
    return outcome + milliseconds(1000 * min(times))


def milliseconds(value):
    return f"{float(f'{value:.2g}'):,g}"


def print_table(sources, columns):
    print(f"| ms | {' | '.join(Path(source).name for source in sources)} |\n{'|---' * (len(sources) + 1)}|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column.get(name, '') for column in columns)} |")


def options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--only", default="", type=re.compile, help="a pattern for the names of features")
    return parser.parse_args()


def main():
    chosen = options(__doc__)
    with tempfile.TemporaryDirectory() as name:
        folder, columns = Path(name), []
        for source in chosen.models:
            case = case_of(source, folder)
            jobs = python_jobs(case, folder) | command_jobs(case, folder)
            columns.append({name: timed(job) for name, job in jobs.items() if chosen.only.search(name)})
    print_table(chosen.models, columns)


if __name__ == "__main__":
    main()
