"""Fitting beside pyAgrum, reading included, on rows sampled from a model such as bnlearn's alarm.

uv run python tests/benchmarks/fitting.py MODEL [counting] [ids] [em] [growth]

Each fit has a process of its own, and this one stays small, so that the peak memory is the fit's own.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np

import pgm_engine as pgm
from pgm_engine.learning.dataset import Column
from pgm_engine.model.tables import uniform

ROUNDS = 3


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    tables: dict
    steps: int

    def __str__(self):
        return (
            f"{self.seconds:7.2f} s, {self.processor_seconds:7.2f} s of processor, "
            f"{self.megabytes:5.0f} MB, {self.steps:3} steps"
        )


def measured(work):
    began = time.perf_counter(), time.process_time()
    tables, steps = work()
    spent = time.perf_counter() - began[0], time.process_time() - began[1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(*spent, peak, tables, steps)


def ours(model_file, data_file, has_gaps):
    model = pgm.load(model_file)
    pgm.fit(model, data_file.with_name("warm-up.csv"))

    def work():
        result = pgm.fit(model, data_file)
        return {f.scope[-1]: f.values for f in result.model.factors}, len(result.history)

    return measured(work)


def theirs(model_file, data_file, has_gaps):
    import pyagrum as gum

    model, template = pgm.load(model_file), gum.loadBN(str(model_file))

    def work():
        learner = gum.BNLearner(str(data_file), template, ["?"])
        learner.useSmoothingPrior(1)
        if has_gaps:
            learner.useEM(1e-4)
        network = learner.learnParameters(template.dag())
        tables = {
            f.scope[-1]: network.cpt(f.scope[-1]).reorganize(f.scope[::-1]).toarray() for f in model.factors
        }
        return tables, learner.EMnbrIterations() if has_gaps else 1

    return measured(work)


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def write_rows(model_file, path, rows, gaps, has_ids=False):
    data, random = pgm.sample(pgm.load(model_file), rows), np.random.default_rng(1)
    columns = [
        replace(
            c, values=[*c.values, "?"], codes=np.where(random.random(rows) < gaps, len(c.values), c.codes)
        )
        for c in data.columns
    ]
    ids = Column("id", "id", list(map(str, range(rows))), np.arange(rows))
    replace(data, columns=[*columns, *[ids] * has_ids]).save(path)


class Bench:
    """The fits start from empty tables, and so know nothing of the model that made the rows."""

    def __init__(self, source, folder):
        model, self.source, self.folder = pgm.load(source), source, folder
        empty = [pgm.Factor(f.scope, uniform(f.values.shape)) for f in model.factors]
        self.model, self.model_file = replace(model, factors=empty), folder / "model.bif"
        pgm.save(self.model, self.model_file)
        write_rows(source, folder / "warm-up.csv", 20, 0.1)

    def runs(self, sides, rows, gaps, rounds, has_ids=False):
        path = self.folder / "rows.csv"
        apart(write_rows, self.source, path, rows, gaps, has_ids)
        print(f"{rows:,} rows, {gaps:.0%} missing, {path.stat().st_size / 1e6:.0f} MB")
        every = [[apart(side, self.model_file, path, gaps > 0) for side in sides] for _ in range(rounds)]
        best = [min(runs, key=lambda run: run.seconds) for runs in zip(*every, strict=True)]
        for side, run in zip(sides, best, strict=True):
            print(f"  {side.__name__:7}{run}", flush=True)
        return best

    def compare(self, rows, gaps, rounds, has_ids=False):
        mine, other = self.runs([ours, theirs], rows, gaps, rounds, has_ids)
        ratios = other.seconds / mine.seconds, other.processor_seconds / mine.processor_seconds
        print("  {:.1f} times as fast, and {:.1f} times by processor time".format(*ratios))
        for name, run in (("ours", mine), ("theirs", other)):
            factors = [pgm.Factor(f.scope, run.tables[f.scope[-1]]) for f in self.model.factors]
            score = apart(pgm.score, replace(self.model, factors=factors), self.folder / "rows.csv")
            print(f"  {name:7}log-likelihood {score.log_likelihood:.2f}")


def main(source, *parts):
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(source), Path(folder))
        if not parts or "counting" in parts:
            bench.compare(1_000_000, 0, ROUNDS)
        if not parts or "ids" in parts:
            print("With a column of row numbers, so that no line repeats:")
            bench.compare(1_000_000, 0, ROUNDS, has_ids=True)
        if not parts or "em" in parts:
            bench.compare(10_000, 0.1, 1)
        if not parts or "growth" in parts:
            for rows, gaps in [(250_000, 0), (500_000, 0), (1_000_000, 0), (10_000, 0.1), (100_000, 0.1)]:
                bench.runs([ours], rows, gaps, 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
