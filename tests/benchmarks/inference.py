"""Time inference beside pyAgrum's fastest way on each network, and print the table of docs/performance.md.

    uv run python tests/benchmarks/inference.py BNLEARN_FOLDER [NAME...] [--seed N] [--ways FILE]

Each side runs in a forked process (so not on Windows) with a cap on time and memory.
"""

import argparse
import json
import math
import multiprocessing
import resource
import time
from pathlib import Path
from statistics import geometric_mean, mean

import numpy as np
from inference_cases import case_names, changing_findings, load_case, with_one_cell_changed
from inference_sides import WAYS, Ours, PyAgrum

import pgm_engine as pgm

JOBS = ["first", "finding", "cell"]
MEMORY_CAP = 6 * 2**30
LONGEST = 20  # Seconds that one answer may take.
REPEAT_FOR = 0.15


def seconds(action):
    """The lesser of wall and CPU time: other processes inflate the one, and a second thread the other."""
    wall, cpu = time.perf_counter(), time.process_time()
    action()
    return min(time.perf_counter() - wall, time.process_time() - cpu)


def steps(side, job, series, edits):
    """Prepare the job, and return the actions to time."""
    if job == "first":
        return [lambda: (side.plan(), side.marginals({}))]
    side.plan()
    side.marginals(series[0])
    if job == "finding":
        return [lambda evidence=evidence: side.marginals(evidence) for evidence in series[1:]]
    return [lambda model=model: (side.edit(model), side.marginals(series[0])) for model in edits]


def time_job(side, job, series, edits):
    """The mean over the job's actions of the best of several rounds."""
    rounds, start = [], time.process_time()
    while not rounds or time.process_time() - start < REPEAT_FOR:
        rounds.append([seconds(action) for action in steps(side, job, series, edits)])
    return mean(np.min(rounds, axis=0).tolist())


def capped(action, timeout):
    """What the action returns in a process of its own, or infinity if it runs out of time or memory."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def run():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        try:
            sender.send(action())
        except Exception as error:
            if not isinstance(error, MemoryError) and "bad_alloc" not in str(error):
                raise

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(timeout) else math.inf
    except EOFError:
        return math.inf
    finally:
        process.kill()
        process.join()


def fastest_way(model, job, series, edits, ways):
    """A way is stopped once it is clearly slower than the best so far."""
    best, answers = (math.inf, ""), {"first": 1, "finding": len(series), "cell": len(edits) + 1}[job]
    for way in ways:
        side = PyAgrum(model, way)
        cap = 5 * REPEAT_FOR + answers * min(LONGEST, 2.5 * best[0])
        best = min(best, (capped(lambda side=side: time_job(side, job, series, edits), cap), way))
    return best


def measure(model, seed, winners):
    """Our time and pyAgrum's for each job. `winners` has its fastest way for each, and is filled if empty."""
    series = changing_findings(model, seed, changes=10 if len(model.names) < 100 else 4)
    edits = [with_one_cell_changed(model, seed)]
    edits.append(with_one_cell_changed(edits[0], seed + 1))
    ways = WAYS if isinstance(model, pgm.BayesianNetwork) else ["shafer-1", "shafer-2"]
    times = {}
    for job in JOBS:
        # Two threads can stall on a busy machine, so their way is tried with one as well.
        tried = sorted({winners[job], winners[job].replace("2", "1")}) if winners.get(job) else ways
        theirs, winners[job] = fastest_way(model, job, series, edits, tried)
        times[job] = time_job(Ours(model), job, series, edits), theirs
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seed", type=int, default=1, help="of the findings and the generated networks")
    parser.add_argument("--ways", type=Path, help="keep pyAgrum's fastest ways here, and reuse them")
    options = parser.parse_args()
    kept = options.ways
    winners = json.loads(kept.read_text()) if kept and kept.exists() else {}
    pgm.inference.warm_up()
    print("| network | plan and marginals | change a finding | change a cell | tree cells | pyAgrum's |")
    print("|---|---|---|---|---|---|")
    ratios = {job: [] for job in JOBS}
    for name in options.names or case_names(options.folder, options.seed):
        model = load_case(options.folder, name)
        times = measure(model, options.seed, winners.setdefault(name, {}))
        for job, (ours, theirs) in times.items():
            ratios[job].append(theirs / ours)
        columns = " | ".join(f"{ours * 1000:.3g} ms, {theirs / ours:.1f}×" for ours, theirs in times.values())
        cells = pgm.junction_tree(model).cells, PyAgrum(model, WAYS[0]).cells()
        print(f"| {name} | {columns} | {cells[0]:,} | {cells[1]:,} |", flush=True)
        if kept:
            kept.write_text(json.dumps(winners))
    for label, summary in (("lowest", min), ("geometric mean", geometric_mean)):
        figures = (summary(filter(math.isfinite, ratios[job])) for job in JOBS)
        print(f"| **{label}** |", " | ".join(f"**{figure:.1f}×**" for figure in figures), "| | |")


if __name__ == "__main__":
    main()
