from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st

from pgm_engine import MarkovNetwork, Note, Variable, examples, generators
from pgm_engine.drawing.cards import node_size
from pgm_engine.drawing.layout import arranged
from tests.drawing.boxes import least_gap
from tests.strategies import networks

COORDINATES = st.one_of(st.integers(-400, 400), st.floats(-1e9, 1e9))


def places(model):
    return {variable.name: variable.position for variable in model.variables}


def card_gap(model):
    return least_gap(places(model), {variable.name: node_size(variable) for variable in model.variables})


def moved(model, **positions):
    return replace(
        model, variables=[replace(v, position=positions.get(v.name, v.position)) for v in model.variables]
    )


@settings(max_examples=60)
@given(networks(), st.data(), st.booleans())
def test_any_positions_end_in_cards_that_stand_apart(model, data, afresh):
    anywhere = st.none() | st.tuples(COORDINATES, COORDINATES)
    model = moved(model, **{name: data.draw(anywhere) for name in model.names})
    result = arranged(model, afresh)
    assert card_gap(result) > 11.9
    assert (type(result), result.factors) == (type(model), model.factors)
    assert [v.key for v in result.variables] == [v.key for v in model.variables]
    assert arranged(result) is result


@pytest.mark.parametrize("example", examples.EXAMPLES.values())
def test_a_good_drawing_is_left_alone(example):
    model = example()
    assert arranged(model) is model


@pytest.mark.parametrize("shrink", [0.4, 0.001])
def test_a_drawing_for_smaller_nodes_is_spread_with_its_notes(shrink):
    grid = generators.grid(3, 4)
    small = moved(grid, **{name: (x * shrink, y * shrink) for name, (x, y) in places(grid).items()})
    result = arranged(replace(small, notes=[Note("corner", places(small)["X3_4"])]))
    across, down = places(result)["X2_2"]
    for row, column in (0, 3), (2, 0), (2, 3):
        expected = pytest.approx((column * across, row * down), abs=0.5)
        assert places(result)[f"X{row + 1}_{column + 1}"] == expected
    assert 35 < card_gap(result) < 55
    assert result.notes[0].position == places(result)["X3_4"]


def test_one_card_dropped_on_another_moves_alone():
    grid = generators.grid(4, 4)
    result = arranged(moved(grid, X4_4=places(grid)["X4_3"]))
    assert [name for name in grid.names if places(result)[name] != places(grid)[name]] == ["X4_4"]


def test_a_missing_child_goes_below_its_parent_and_the_rest_stay():
    asia = examples.asia()
    result = places(arranged(moved(asia, xray=None)))
    assert result["xray"][1] > result["either"][1]
    assert result | {"xray": None} == places(asia) | {"xray": None}


def test_a_heap_on_one_spot_is_laid_out_afresh():
    asia = examples.asia()
    heap = moved(asia, **dict.fromkeys(asia.names, (0, 0)))
    assert places(arranged(heap)) == places(arranged(asia, afresh=True))


def test_a_newcomer_fits_at_the_edge_of_the_canvas():
    model = MarkovNetwork([Variable("far", ["0"], position=(1e9, 1e9)), Variable("new", ["0"])])
    assert card_gap(arranged(model)) > 11.9
