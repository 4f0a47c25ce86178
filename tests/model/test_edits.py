"""An edit keeps the numbers that still make sense."""

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

import pgm_engine as pgm
from pgm_engine.examples import asia, misconception
from pgm_engine.model.edits import cells
from pgm_engine.model.edits.axes import with_parents
from pgm_engine.model.edits.edges import add_factor, connect, disconnect, reverse_arc
from pgm_engine.model.edits.subgraphs import merged, subgraph
from pgm_engine.model.edits.variables import remove_variables, rename_variables, set_states, with_factors
from tests.enumeration import joint
from tests.pump import pump
from tests.strategies import bayesian_networks, networks


def defined_somehow(data, model):
    """The model with some of its tables turned into noisy-MAX, deterministic or gate nodes."""
    if not isinstance(model, pgm.BayesianNetwork):
        return model
    tables = []
    for variable in model.variables:
        kinds = ["table", "noisy-max", "deterministic", *(["and", "or"] * (len(variable.states) == 2))]
        tables.append(cells.define(model, variable.name, data.draw(st.sampled_from(kinds))))
    return with_factors(model, tables)


@given(networks(), st.data())
def test_a_new_edge_changes_no_probability_and_removing_it_restores_the_model(model, data):
    a, b = (data.draw(st.sampled_from(model.names)) for _ in range(2))
    try:
        connected = connect(model, a, b)
    except pgm.PgmError:
        assume(False)
    assert np.array_equal(joint(connected), joint(model))
    assert len(connected.edges) == len(model.edges) + 1
    assert disconnect(connected, a, b) == model


@given(bayesian_networks(), st.data())
def test_reversing_an_arc_keeps_the_joint(model, data):
    assume(model.edges)
    parent, child = data.draw(st.sampled_from(model.edges))
    try:
        turned = reverse_arc(model, parent, child)
    except pgm.CycleError:
        assume(False)
    assert (child, parent) in turned.edges
    assert joint(turned) == pytest.approx(joint(model), abs=1e-12)


@given(networks(), st.data())
def test_reordering_states_or_parents_keeps_the_meaning_and_the_definitions(model, data):
    model = defined_somehow(data, model)
    variable = data.draw(st.sampled_from(model.variables))
    picks = data.draw(st.permutations(range(len(variable.states))))
    edited = set_states(model, variable.name, [variable.states[pick] for pick in picks], picks)
    if isinstance(model, pgm.BayesianNetwork):
        parents = data.draw(st.permutations(model.parents(variable.name)))
        edited = with_factors(edited, [with_parents(edited.table(variable.name), parents)])
    assert joint(edited) == pytest.approx(joint(model).take(picks, model.index(variable.name)), abs=1e-12)
    assert list(map(cells.definition_kind, edited.factors)) == list(map(cells.definition_kind, model.factors))


@given(bayesian_networks(), st.data())
def test_a_new_state_has_no_probability_and_removing_it_restores_the_joint(model, data):
    model = defined_somehow(data, model)
    variable = data.draw(st.sampled_from(model.variables))
    kept = list(range(len(variable.states)))
    grown = set_states(model, variable.name, [*variable.states, "new"], [*kept, None])
    assert joint(grown).take(kept, model.index(variable.name)) == pytest.approx(joint(model), abs=1e-12)
    shrunk = set_states(grown, variable.name, variable.states, kept)
    assert joint(shrunk) == pytest.approx(joint(model), abs=1e-12)
    assert all(factor.draft is None for factor in shrunk.factors)


@given(bayesian_networks(), st.data())
def test_removing_any_state_or_variable_leaves_a_distribution(model, data):
    model = defined_somehow(data, model)
    variable = data.draw(st.sampled_from(model.variables))
    picks = data.draw(st.permutations(range(len(variable.states))))[1:] or [0]
    assert joint(
        set_states(model, variable.name, [variable.states[p] for p in picks], picks)
    ).sum() == pytest.approx(1)
    assert joint(remove_variables(model, [variable.name])).sum() == pytest.approx(1)


def test_a_removed_state_leaves_the_other_numbers_as_typed():
    model = pgm.BayesianNetwork([pgm.Variable("A", list("abc"))], [pgm.Factor(["A"], [0.1, 0.3, 0.6])])
    table = set_states(model, "A", ["a", "b"], [0, 1]).table("A")
    assert table.draft.tolist() == [0.1, 0.3]
    assert table.values == pytest.approx([0.25, 0.75])


def test_a_draft_is_carried_through_a_new_parent_and_never_counts():
    model = asia()
    model = with_factors(model, [cells.set_cells(model, model.table("smoke"), {(0, 0): 0.9})])
    table = connect(model, "asia", "smoke").table("smoke")
    assert table.draft.tolist() == [[0.9, 0.5]] * 2
    assert table.values.tolist() == [[0.5, 0.5]] * 2
    completed = cells.fill_rows(model, table, "complete")
    assert (completed.values.tolist(), completed.draft) == ([[0.9, 0.1]] * 2, None)


def test_a_noisy_or_is_recovered_from_its_table_and_stays_one_through_edits():
    model = pump()
    plain = with_factors(model, [cells.define(model, "LowFlow", "table")])
    recovered = cells.editable_rows(cells.define(plain, "LowFlow", "noisy-max"))
    assert recovered[:, 1] == pytest.approx([0, 0.8, 0, 0.4, 0, 0.7, 0.02])

    edited = rename_variables(
        disconnect(connect(model, "Hot", "LowFlow"), "Seal", "LowFlow"), {"Clog": "Plug"}
    )
    table = cells.set_cells(edited, edited.table("LowFlow"), {(5, 1): 0.5})
    assert cells.editable_rows(table)[:, 1] == pytest.approx([0, 0.8, 0, 0.7, 0, 0.5, 0.02])
    assert table.values[1, 0, 1, 0] == pytest.approx(0.98 * 0.2 * 0.5)


def test_choosing_another_off_or_absent_state_keeps_the_weights():
    model = pump()
    assert cells.set_special_state(model, "Puddle", "Seal", 1).values[:, 1] == pytest.approx([0.901, 0.01])
    assert cells.set_special_state(model, "Puddle", "Puddle", 1).values[:, 0] == pytest.approx([0.01, 0.901])


def test_splitting_a_factor_that_is_a_product_keeps_the_joint():
    model = misconception()
    product = np.einsum("ab,bc->abc", model.factors[0].values, model.factors[1].values)
    larger = pgm.MarkovNetwork(model.variables, [pgm.Factor(list("ABC"), product), *model.factors[2:]])
    split = disconnect(larger, "C", "A")
    assert set(split.edges) == set(model.edges)
    assert joint(split) == pytest.approx(joint(model))
    assert np.array_equal(joint(add_factor(model, list("ABC"))), joint(model))


def test_a_pasted_subgraph_has_new_names_and_keys_and_its_own_tables():
    model = merged(asia(), subgraph(asia(), ["lung", "either"]), (10, 0))
    assert model.names[-2:] == ("lung2", "either2")
    assert model.parents("either2") == ("lung2",)
    assert model.table("lung2").values == pytest.approx([0.055, 0.945])
    assert len({part.key for part in (*model.variables, *model.factors)}) == 20
