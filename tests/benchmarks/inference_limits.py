"""Measure what inference takes apart from a query: memory, tree search, edits and approximation.

uv run python tests/benchmarks/inference_limits.py BNLEARN_FOLDER [UAI_FOLDER]

Times are CPU seconds. The UAI folder needs `hard_linkage_*.uai`, each with its `.MAR` and `.PR` answers.
"""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from inference_cases import changing_findings, load_case

import pgm_engine as pgm
from pgm_engine.generators import grid, hidden_markov, naive_bayes

# Proven optima, from the results in github.com/Laakeri/triangulator-msc.
OPTIMA = {
    "asia": 40, "child": 642, "alarm": 996, "hepar2": 2_617, "win95pts": 2_684, "hailfinder": 9_406,
    "insurance": 23_880, "pathfinder": 182_641, "water": 3_028_305, "mildew": 3_400_464, "barley": 17_140_796,
}  # fmt: skip


def timed(action, *arguments):
    start = time.process_time()
    return action(*arguments), time.process_time() - start


def peak_megabytes(folder, name):
    engine = pgm.Inference(load_case(folder, name))
    for evidence in changing_findings(engine.model, seed=1, changes=2):
        engine.posterior(evidence)
    engine.most_probable(evidence)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def memory(folder):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in ("munin1", "link", "munin", "munin4", "barley", "diabetes"):
            print(f"{name}: peak {pool.submit(peak_megabytes, folder, name).result():.0f} MB")


def optima(folder):
    for name, optimum in OPTIMA.items():
        tree, seconds = timed(pgm.junction_tree, load_case(folder, name), True)
        print(f"{name}: a thorough search finds {tree.cells / optimum:.4f} of the optimum in {seconds:.2f} s")


def editing(folder):
    engine = pgm.Inference(model := load_case(folder, "munin"))
    evidence = changing_findings(model, seed=1, changes=0)[0]
    parent, table = model.topological_order[0], model.table(model.topological_order[-1])
    rows = np.broadcast_to(table.values, (*model.shape([parent]), *table.values.shape))
    factors = [pgm.Factor([parent, *f.scope], rows) if f is table else f for f in model.factors]
    edited = replace(model, factors=factors)
    for label, action in {
        "a new arc, and the priors": lambda: engine.updated(edited).posterior(),
        "a new arc, and five findings": lambda: engine.updated(edited).posterior(evidence),
        "most probable": lambda: engine.most_probable(evidence),
        "factor posteriors": lambda: engine.factor_posteriors(evidence),
        "a joint of two far apart": lambda: engine.joint([parent, table.scope[-1]], evidence),
    }.items():
        print(f"munin, {label}: {timed(action)[1]:.3f} s")
    for large in (grid(20, 20), grid(40, 40), grid(100, 100), hidden_markov(5000), naive_bayes(9999)):
        posterior, seconds = timed(lambda m: pgm.Inference(m).posterior({m.names[1]: "1"}), large)
        _, tree_seconds = timed(pgm.junction_tree, large)
        print(f"{large.name}: {posterior} in {seconds:.2f} s, tree in {tree_seconds:.2f} s")


def approximation(folder):
    for path in sorted(Path(folder).glob("hard_linkage_*.uai")):
        posterior, seconds = timed(lambda model: pgm.Inference(model).posterior(), pgm.load(path))
        numbers = iter(map(float, Path(f"{path}.MAR").read_text().split()[2:]))
        published = [[next(numbers) for _ in range(int(next(numbers)))] for _ in posterior]
        errors = [
            abs(posterior.array(name) - row).max() for name, row in zip(posterior, published, strict=True)
        ]
        log10_z = Path(f"{path}.PR").read_text().split()[1]
        print(f"{path.stem}: {posterior} against {log10_z}, in {seconds:.1f} s;", end=" ")
        print(f"error: mean {np.mean(errors):.3f}, largest {max(errors):.3f}")


if __name__ == "__main__":
    pgm.inference.warm_up()
    memory(sys.argv[1])  # First, as a new process inherits the peak of its parent.
    for uai_folder in sys.argv[2:]:
        approximation(uai_folder)
    for measure in (editing, optima):
        measure(sys.argv[1])
