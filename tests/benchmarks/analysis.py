"""Time the analyses, beside pyAgrum where it has them.

    uv run python -m tests.benchmarks.analysis FOLDER [NETWORK...] [--seed N]

FOLDER holds BIF files. Each case is new findings and a new target, on engines that have planned already.
"""

import argparse
import math
import statistics
import time

import numpy as np

import pgm_engine as pgm
from tests.benchmarks.inference_cases import load_case
from tests.benchmarks.inference_sides import PyAgrum

CASES = 11
NAMES = ["alarm", "hepar2", "win95pts", "andes", "pathfinder", "munin"]


def draw_case(model, engine, random, every_leaf):
    """Findings on leaves, from one sample of the model, and three variables that they leave uncertain."""
    drawn = {}
    for name in model.topological_order:
        row = model.table(name).values[tuple(drawn[parent] for parent in model.parents(name))]
        drawn[name] = random.choice(len(row), p=row / row.sum())
    leaves = random.permutation([name for name in model.names if not model.children(name)]).tolist()
    evidence = {
        name: model.variable(name).states[drawn[name]] for name in leaves[: None if every_leaf else 10]
    }
    posterior = engine.posterior(evidence)
    uncertain = [name for name in model.names if posterior.array(name).max() < 0.999]
    names = random.permutation(uncertain).tolist()[:3]
    if every_leaf:
        widest = max(uncertain, key=lambda name: np.count_nonzero(posterior.array(name)))
        names = list(dict.fromkeys([widest, *names]))[:3]
    return evidence, names, max(posterior[names[0]], key=posterior[names[0]].get)


def our_jobs(engine, evidence, names, state):
    return {
        "tornado": lambda: pgm.sensitivity(engine, names[0], state, evidence).tornado().chart(),
        "ranking": lambda: max(pgm.value_of_information(engine, names[0], evidence).values()),
        "explanation": lambda: pgm.best_explanation(engine, evidence).log10_probability,
        "impacts": lambda: (
            pgm.finding_impacts(engine, names[0], state, evidence),
            pgm.conflict(engine, evidence),
        ),
        "joint": lambda: pgm.joint_posterior(engine, names, evidence).values.max(),
    }


def their_jobs(peer, evidence, names):
    """The explanation and the joint get new engines, as one that has served other queries fails."""
    explainer, joiner = (peer.gum.LazyPropagation(peer.network) for _ in range(2))

    def given(findings, engine=peer.engine):
        engine.setEvidence(findings)
        return engine

    def marginals(findings):
        given(findings).makeInference()
        return {name: peer.engine.posterior(name).toarray() for name in peer.model.names}

    def ranking():
        """One propagation for each state, as ours."""
        before, states = marginals(evidence), peer.model.variable(names[0]).states
        bits = dict.fromkeys(before.keys() - {names[0], *evidence}, 0)
        for state, chance in zip(states, before[names[0]], strict=True):
            for name, after in marginals(evidence | {names[0]: state}).items() if chance else ():
                if name in bits:
                    bits[name] += (
                        chance * after[after > 0] @ np.log2(after[after > 0] / before[name][after > 0])
                    )
        return max(bits.values())

    def joint():
        given(evidence, joiner).eraseAllTargets()
        joiner.addJointTarget(set(names))
        return joiner.jointPosterior(set(names)).max()

    return {
        "ranking": ranking,
        "explanation": lambda: given(evidence, explainer).mpeLog2Posterior()[1] * math.log10(2),
        "joint": joint,
    }


def timed(job):
    start = time.process_time()
    result = job()
    return time.process_time() - start, result


def measure(model, seed, every_leaf, with_peer):
    """By job: our seconds in each case, and pyAgrum's over ours."""
    random, engine, seconds, ratios = np.random.default_rng(seed), pgm.Inference(model), {}, {}
    if peer := with_peer and PyAgrum(model, "lazy-1"):
        peer.plan()
        peer.marginals({})
    for _ in range(CASES):
        evidence, names, state = draw_case(model, engine, random, every_leaf)
        theirs = their_jobs(peer, evidence, names) if peer else {}
        for name, job in our_jobs(engine, evidence, names, state).items():
            engine.posterior()  # So that no message is left over from these findings.
            took, result = timed(job)
            seconds.setdefault(name, []).append(took)
            if name in theirs:
                try:
                    they_took, expected = timed(theirs[name])
                except peer.gum.GumException:  # Its explanation fails on most networks.
                    continue
                ratios.setdefault(name, []).append(they_took / took)
                if not math.isclose(result, expected, abs_tol=1e-6):
                    print(f"pyAgrum's {name} is {expected}, and ours {result}")
    return seconds, ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("networks", nargs="*", default=NAMES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--alone", action="store_true", help="leave pyAgrum out")
    options = parser.parse_args()
    measure(load_case(options.folder, "small-0"), 0, every_leaf=False, with_peer=False)  # Loads the kernels.
    print("| network | findings | tornado | ranking | explanation | impacts | joint |\n" + "|---" * 7 + "|")
    for name in options.networks:
        model = load_case(options.folder, name)
        for every_leaf in False, True:
            with_peer = not options.alone and not (every_leaf and name == "munin")  # It would take minutes.
            seconds, ratios = measure(model, options.seed, every_leaf, with_peer)
            cells = [
                f"{1000 * statistics.median(each):.3g} ({1000 * max(each):.3g})"
                + (f", {statistics.median(ratios[job]):.1f}×" if job in ratios else "")
                for job, each in seconds.items()
            ]
            print(f"| {name} | {'every leaf' if every_leaf else '10'} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
