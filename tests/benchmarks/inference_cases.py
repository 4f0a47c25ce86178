"""The networks and the findings on which inference is timed."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import pgm_engine as pgm
from pgm_engine.generators import grid

GRIDS = ["grid10", "grid15"]
# Variables, the most states, the most parents, and how far back in the order a parent may be.
SHAPES = {"small": (20, 3, 3, 20), "medium": (60, 4, 3, 60), "long": (400, 4, 3, 12), "dense": (45, 3, 5, 45)}


def case_names(folder, seed):
    files = sorted(Path(folder).glob("*.bif*"), key=lambda path: path.stat().st_size)
    generated = [f"{shape}-{seed + i}" for shape in SHAPES for i in range(2)]
    return [path.name.split(".")[0] for path in files] + GRIDS + generated


def load_case(folder, name):
    shape, _, seed = name.partition("-")
    if shape in SHAPES:
        return random_network(np.random.default_rng(int(seed)), *SHAPES[shape])
    if name.startswith("grid"):
        random, lattice = np.random.default_rng(0), grid(int(name[4:]), int(name[4:]))
        factors = [pgm.Factor(bond.scope, random.uniform(0.5, 2, (2, 2))) for bond in lattice.factors]
        return replace(lattice, factors=factors)
    return pgm.load(next(Path(folder).glob(f"{name}.bif*")))


def random_network(random, count, most_states, most_parents, window):
    sizes = random.integers(2, most_states + 1, count)
    variables = [pgm.Variable(f"v{i}", [f"s{k}" for k in range(size)]) for i, size in enumerate(sizes)]
    factors = []
    for child in range(count):
        earlier = random.permutation(np.arange(max(0, child - window), child))
        parents = earlier[: random.integers(1, most_parents + 1)]
        table = random.dirichlet(np.ones(sizes[child]), tuple(sizes[parents]))
        factors.append(pgm.Factor([f"v{i}" for i in (*parents, child)], table))
    return pgm.BayesianNetwork(variables, factors)


def changing_findings(model, seed, changes=10):
    """Five findings, and then the same with one changed at a time: in turn its state, and its variable."""
    random, engine = np.random.default_rng(seed), pgm.Inference(model)

    def observe(evidence, names, not_state=None):
        posterior = engine.posterior(evidence)
        for name in names:
            possible = [state for state, p in posterior[name].items() if p > 1e-4 and state != not_state]
            if possible:
                return {**evidence, name: str(random.choice(possible))}
        return None

    def unobserved(evidence):
        return [name for name in random.permutation(model.names).tolist() if name not in evidence]

    evidence = {}
    while len(evidence) < min(5, len(model.names) - 2):
        evidence = observe(evidence, unobserved(evidence))
    series = [evidence]
    for change in range(changes):
        oldest, *others = evidence
        kept = {name: evidence[name] for name in others}
        restated = observe(kept, [oldest], evidence[oldest]) if change % 2 == 0 else None
        evidence = restated or observe(kept, unobserved(evidence))
        series.append(evidence)
    return series


def with_one_cell_changed(model, seed):
    """An edit of one cell, with its row scaled to sum to 1 again."""
    index = np.random.default_rng(seed).integers(len(model.factors))
    factors = list(model.factors)
    table = factors[index].values.copy()
    row = table.reshape(-1, table.shape[-1])[0]
    row[0] += 0.1
    row /= row.sum()
    factors[index] = pgm.Factor(factors[index].scope, table)
    return replace(model, factors=factors)
