"""Every kind of finding, at random and by brute force."""

import numpy as np
from hypothesis import settings, strategies as st

import pgm_engine as pgm
from tests import enumeration, strategies

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@st.composite
def rich_findings(draw, model, most_held=2, least=0):
    found, count = {}, draw(st.integers(min(least, len(model.variables)), len(model.variables)))
    for variable in draw(st.permutations(model.variables))[:count]:
        states, state = variable.states, draw(st.sampled_from(variable.states))
        weights = {each: draw(st.sampled_from([0.2, 0, 0.5, 1, 3])) for each in states} | {state: 0.7}
        kinds = [state, pgm.Likelihood(weights)]
        kinds += [pgm.RuledOut(state)] * (len(states) > 1)
        kinds += [pgm.Do(state)] * isinstance(model, pgm.BayesianNetwork)
        if sum(isinstance(finding, pgm.Held) for finding in found.values()) < most_held:
            kinds.append(pgm.Held({s: weight / sum(weights.values()) for s, weight in weights.items()}))
        found[variable.name] = draw(st.sampled_from(kinds))
    return found


@st.composite
def cases(draw, models=None, **limits):
    """A model, findings, and a target's name and state."""
    model = draw(strategies.networks(max_size=6) if models is None else models)
    target = draw(st.sampled_from(model.variables))
    evidence = draw(rich_findings(model, **limits))
    if isinstance(evidence.get(target.name), str | pgm.Do):
        del evidence[target.name]
    return model, evidence, target.name, draw(st.sampled_from(target.states))


def _along(model, name, finding):
    match finding:
        case pgm.RuledOut(excluded):
            numbers = [state not in excluded for state in model.variable(name).states]
        case pgm.Held(weights) | pgm.Likelihood(weights):
            numbers = [weights.get(state, 0) for state in model.variable(name).states]
        case pgm.Do(seen) | seen:
            numbers = [state == seen for state in model.variable(name).states]
    return np.reshape(numbers, [-1 if other == name else 1 for other in model.names]).astype(float)


def weights(model, evidence):
    """The weight of each assignment. All zeros if the findings cannot hold together."""
    is_directed = isinstance(model, pgm.BayesianNetwork)
    kept = [f for f in model.factors if not (is_directed and isinstance(evidence.get(f.scope[-1]), pgm.Do))]
    table = enumeration.joint(
        pgm.MarkovNetwork(model.variables, [pgm.Factor(f.scope, f.values) for f in kept])
    )
    held = {name: _along(model, name, f) for name, f in evidence.items() if isinstance(f, pgm.Held)}
    for name in evidence.keys() - held.keys():
        table = table * _along(model, name, evidence[name])
    total = table.sum()
    for _ in range(2_000 if total else 0):
        gap = 0
        for name, wanted in held.items():
            now = marginal(model, table, [name], keepdims=True) / total
            if ((now == 0) & (wanted > 0)).any():
                return 0 * table
            gap = max(gap, np.abs(now - wanted).max())
            table = table * np.divide(wanted, now, out=np.zeros_like(now), where=now > 0)
        if gap < 1e-12:
            return table
    return 0 * table


def marginal(model, table, names, keepdims=False):
    others = tuple(axis for axis, name in enumerate(model.names) if name not in names)
    summed, ranks = table.sum(others, keepdims=keepdims), np.argsort(list(map(model.index, names)))
    return summed if keepdims else summed.transpose(np.argsort(ranks))


def chance(model, evidence, name, state):
    """None if the evidence is impossible."""
    table = weights(model, evidence)
    return (
        marginal(model, table, [name])[model.variable(name).index(state)] / table.sum()
        if table.any()
        else None
    )


def bits(joint):
    """The mutual information between the rows and columns of a table of weights."""
    joint = joint / joint.sum()
    apart = np.outer(joint.sum(1), joint.sum(0))
    return sum(p * np.log2(p / q) for p, q in zip(joint.flat, apart.flat, strict=True) if p)
