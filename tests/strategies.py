"""Random small models, with zeros, one-state variables and repeated scopes."""

import numpy as np
from hypothesis import strategies as st

import pgm_engine as pgm
from pgm_engine.model.tables import normalised

PLAIN_NAMES = st.text("abcdefgh", min_size=1, max_size=3)


@st.composite
def variable_lists(draw, names, max_size):
    chosen = draw(st.lists(names, min_size=1, max_size=max_size, unique=True))
    return [pgm.Variable(name, draw(st.lists(names, min_size=1, max_size=3, unique=True))) for name in chosen]


@st.composite
def weights(draw, scope):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = [len(variable.states) for variable in scope]
    return random.uniform(0.01, 3, shape) * (random.random(shape) >= draw(st.sampled_from([0, 0, 0.3])))


@st.composite
def bayesian_networks(draw, names=PLAIN_NAMES, max_size=7):
    variables = draw(variable_lists(names, max_size))
    order = draw(st.permutations(variables))
    factors = []
    for rank, child in enumerate(order):
        parents = draw(st.permutations(order[:rank]))[: draw(st.integers(0, 3))]
        scope = [*parents, child]
        factors.append(pgm.Factor([v.name for v in scope], normalised(draw(weights(scope)))))
    return pgm.BayesianNetwork(variables, factors)


@st.composite
def markov_networks(draw, names=PLAIN_NAMES, max_size=7):
    variables = draw(variable_lists(names, max_size))
    scopes = draw(
        st.lists(st.lists(st.sampled_from(variables), min_size=1, max_size=3, unique=True), max_size=10)
    )
    return pgm.MarkovNetwork(variables, [pgm.Factor([v.name for v in s], draw(weights(s))) for s in scopes])


def networks(names=PLAIN_NAMES, max_size=7):
    return bayesian_networks(names, max_size) | markov_networks(names, max_size)


@st.composite
def findings(draw, model):
    observed = draw(st.lists(st.sampled_from(model.variables), max_size=3, unique=True))
    return {variable.name: draw(st.sampled_from(variable.states)) for variable in observed}
