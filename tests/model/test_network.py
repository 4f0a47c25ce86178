import pickle

import numpy as np
import pytest
from hypothesis import given

import pgm_engine as pgm
from pgm_engine import examples, generators
from pgm_engine.model.tables import check_shape
from tests.enumeration import joint
from tests.strategies import bayesian_networks

A, B = pgm.Variable("A", ["y", "n"]), pgm.Variable("B", ["y", "n"])
PRIOR, CONDITIONAL = pgm.Factor(["A"], [0.2, 0.8]), pgm.Factor(["A", "B"], [[0.9, 0.1], [0.3, 0.7]])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: pgm.Variable(" ", ["y"]), "cannot be empty"),
        (lambda: pgm.Variable("A", []), "has 0 states"),
        (lambda: pgm.Variable("A", ["y", "y"]), 'two states named "y"'),
        (lambda: pgm.Variable("A", [0, 1]), "must be text"),
        (lambda: pgm.Variable("A", "yn"), "a list of names"),
        (lambda: pgm.Variable("A", ["y"], position=(0, float("nan"))), "two numbers"),
        (lambda: pgm.Factor(["A"], [1, -1]), "holds -1"),
        (lambda: pgm.Factor(["A"], [1, float("nan")]), "holds nan"),
        (lambda: pgm.Factor(["A", "B"], [[1, 1], [1]]), "rows of equal length"),
        (lambda: pgm.Factor(["A", "A"], np.eye(2)), 'lists "A" twice'),
        (lambda: pgm.Factor(["A"], [0.5, 0.5], pgm.Deterministic()), "does not follow from its definition"),
        (lambda: pgm.MarkovNetwork([A, A]), 'already a variable named "A"'),
        (lambda: pgm.MarkovNetwork([A], [CONDITIONAL]), 'no variable "B"'),
        (lambda: pgm.MarkovNetwork([A], [pgm.Factor(["A"], [1, 2, 3])]), r"need \(2,\)"),
        (lambda: pgm.BayesianNetwork([A, B], [PRIOR]), '"B" has no table'),
        (lambda: pgm.BayesianNetwork([A], [PRIOR, PRIOR]), '"A" has two tables'),
        (
            lambda: pgm.BayesianNetwork([A, B], [PRIOR, pgm.Factor(["A", "B"], [[1, 0], [1, 1]])]),
            "A = n sums to 2",
        ),
        (lambda: pgm.BayesianNetwork([A, B], [CONDITIONAL, pgm.Factor(["B", "A"], np.eye(2))]), "is a cycle"),
        (lambda: check_shape([2] * 40, "That table"), "the limit is 10,000,000"),
        (lambda: examples.asia().variable("Lung"), 'Did you mean "lung"'),
        (lambda: generators.grid(1000, 1000), "the limit is 10,000"),
    ],
)
def test_an_invalid_model_cannot_be_built(build, message):
    with pytest.raises(pgm.PgmError, match=message):
        build()


def test_a_table_is_a_private_read_only_copy():
    numbers = np.array([0.2, 0.8])
    factor = pgm.Factor(["A"], numbers)
    numbers[0] = 1
    assert factor == PRIOR
    with pytest.raises(ValueError, match="read-only"):
        factor.values[0] = 1


@given(bayesian_networks())
def test_the_topological_order_puts_parents_first(model):
    order = model.topological_order
    assert sorted(order) == sorted(model.names)
    assert all(order.index(parent) < order.index(child) for parent, child in model.edges)


def test_a_model_survives_pickling():
    assert pickle.loads(pickle.dumps(examples.asia())) == examples.asia()


def test_noisy_max_is_the_maximum_of_independent_effects():
    random = np.random.default_rng(1)
    levels = (2, 0, 1)
    effects = [np.vstack([np.eye(3)[2], random.dirichlet(np.ones(3), size)]) for size in (1, 2)]
    leak = random.dirichlet(np.ones(3))
    expected = np.zeros((2, 3, 3))
    for a, b, *outcomes in np.ndindex(2, 3, 3, 3, 3):
        chance = effects[0][a, outcomes[0]] * effects[1][b, outcomes[1]] * leak[outcomes[2]]
        expected[a, b, max(outcomes, key=levels.index)] += chance
    assert pgm.NoisyMax(effects, leak, levels, (0, 0)).table((2, 3, 3)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "variables", "edges"),
    [(generators.chain(4), 4, 3), (generators.hidden_markov(3), 6, 5), (generators.naive_bayes(5), 6, 5)],
)
def test_generated_networks_have_their_shape(model, variables, edges):
    assert (len(model.variables), len(model.edges)) == (variables, edges)
    assert joint(model).sum() == pytest.approx(1)
