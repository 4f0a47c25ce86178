"""Loading speed: against pyAgrum on BIF files over 100 kB, and against size in every format.

uv run python tests/benchmarks/loading.py [FOLDER of .bif or .bif.gz files]
"""

import gzip
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum as gum

import pgm_engine as pgm
from pgm_engine import formats
from pgm_engine.formats.numerals import format_rows
from pgm_engine.model.tables import normalised

ROUNDS = 5


def best_times(*jobs):
    """Seconds of processor time for each job: the best of several interleaved rounds."""
    times = np.zeros((ROUNDS, len(jobs)))
    for round_, index in np.ndindex(times.shape):
        start = time.process_time()
        jobs[index]()
        times[round_, index] = time.process_time() - start
    return times.min(axis=0)


def random_network(size, states, parents):
    random = np.random.default_rng(0)
    variables = [pgm.Variable(f"v{i}", [f"s{k}" for k in range(states)]) for i in range(size)]
    scopes = [[f"v{j}" for j in range(max(0, i - parents), i + 1)] for i in range(size)]
    tables = [pgm.Factor(scope, normalised(random.random([states] * len(scope)))) for scope in scopes]
    return pgm.BayesianNetwork(variables, tables)


def as_dne(model):
    nodes = (
        f"node {v.name} {{ states = ({', '.join(v.states)}); parents = ({', '.join(t.scope[:-1])});\n"
        f"probs = ({', '.join(format_rows(t.values, ', '))}); }};\n"
        for v, t in zip(model.variables, model.factors, strict=True)
    )
    return f"bnet b {{\n{''.join(nodes)}}};"


def as_dsc(model):
    lines = ['belief network "b"']
    for v, t in zip(model.variables, model.factors, strict=True):
        rows = zip(np.ndindex(t.values.shape[:-1]), format_rows(t.values, ", "), strict=True)
        lines.append(f"node {v.name} {{ type : discrete [{len(v.states)}] = {{ {', '.join(v.states)} }}; }}")
        lines.append(f"probability ( {v.name} | {', '.join(t.scope[:-1])} ) {{")
        lines += [*(f"({', '.join(map(str, label))}) : {row};" for label, row in rows), "}"]
    return "\n".join(lines)


def file_of(model, format):
    ours = {"dne": as_dne, "dsc": as_dsc}
    return (
        ours[format.name](model) if format.name in ours else formats.write(model, format.name).text
    ).encode()


def bif_files(folder):
    yield "2,000 small tables", formats.write(random_network(2000, 2, 2), "bif").text.encode()
    yield "30 large tables", formats.write(random_network(30, 8, 3), "bif").text.encode()
    for path in sorted(Path(folder).glob("*.bif*")) if folder else ():
        data = path.read_bytes()
        yield path.name.partition(".")[0], gzip.decompress(data) if path.suffix == ".gz" else data


def against_pyagrum(folder):
    print("| BIF file | kB | pgm-editor, ms | pyAgrum, ms | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "model.bif"
        for name, data in bif_files(folder):
            if len(data) > 100_000:
                path.write_bytes(data)
                ours, theirs = 1000 * best_times(partial(pgm.load, path), partial(gum.loadBN, str(path)))
                print(f"| {name} | {len(data) // 1000:,} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f} |")


def against_size():
    print("\n| format | 8 times the variables | 8 times the rows |\n|---|---|---|")
    pairs = [
        [random_network(size, 2, 2) for size in (500, 4000)],
        [random_network(20, 2, k) for k in (9, 12)],
    ]
    for format in (format for format in formats.FORMATS if format.readable):
        growths = []
        for pair in pairs:
            small, large = (file_of(model, format) for model in pair)
            name = f"model{format.extensions[0]}"
            times = best_times(partial(formats.read, small, name), partial(formats.read, large, name))
            growths.append(f"{times[1] / len(large) / (times[0] / len(small)):.2f}")
        print(f"| {format.title} | {' | '.join(growths)} |")


if __name__ == "__main__":
    against_pyagrum(sys.argv[1] if len(sys.argv) > 1 else None)
    against_size()
