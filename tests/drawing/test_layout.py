import math
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from pgm_engine.drawing.layout import bends, forest, free_spots, layered, organic
from tests.drawing.boxes import aspect, least_gap

CARD = (150, 78)
SIZES = st.tuples(st.integers(10, 300), st.integers(10, 300))
BOXES = st.lists(st.tuples(st.tuples(st.integers(-300, 300), st.integers(-300, 300)), SIZES), max_size=25)


def cards(count):
    return {str(i): CARD for i in range(count)}


def star(leaves):
    return cards(leaves + 1), [("0", str(i + 1)) for i in range(leaves)]


@st.composite
def graphs(draw, max_parents=3):
    sizes = {str(i): size for i, size in enumerate(draw(st.lists(SIZES, max_size=14)))}
    parents = {i: draw(st.sets(st.integers(0, i - 1), max_size=max_parents)) for i in range(1, len(sizes))}
    return sizes, [(str(parent), str(child)) for child in parents for parent in sorted(parents[child])]


@pytest.mark.parametrize(("lay_out", "max_parents"), [(layered, 3), (organic, 3), (forest, 1)])
@settings(max_examples=40)
@given(data=st.data())
def test_every_node_gets_room_and_always_the_same(lay_out, max_parents, data):
    sizes, edges = data.draw(graphs(max_parents))
    places = lay_out(sizes, edges)
    assert list(places) == list(sizes)
    assert least_gap(places, sizes) > 23
    assert lay_out(sizes, edges) == places


@settings(max_examples=40)
@given(graphs())
def test_parents_stand_clear_above_children(graph):
    sizes, arcs = graph
    places = layered(sizes, arcs)
    assert all(places[b][1] - places[a][1] > (sizes[a][1] + sizes[b][1]) / 2 + 40 for a, b in arcs)


def test_a_graph_too_large_to_untangle_is_still_layered():
    random = np.random.default_rng(0)
    arcs = [(str(parent), str(i)) for i in range(1, 900) for parent in random.integers(i, size=3)]
    places = layered(cards(900), arcs)
    assert least_gap(places, cards(900)) > 30
    assert all(places[a][1] < places[b][1] for a, b in arcs)


@pytest.mark.parametrize("lay_out", [layered, organic, forest])
@pytest.mark.parametrize(
    "graph",
    [star(1000), (cards(300), []), (cards(300), [(str(i), str(i + 1)) for i in range(0, 300, 2)])],
    ids=["star", "lone nodes", "pairs"],
)
def test_broad_graphs_take_a_screens_shape(lay_out, graph):
    places = lay_out(*graph)
    assert 0.7 < aspect(places, graph[0]) < 3
    assert least_gap(places, graph[0]) > 23


@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (3, 3), (2, 9), (5, 8), (40, 40)])
def test_a_grid_is_a_grid(rows, columns):
    sites = list(product(range(rows), range(columns)))
    edges = [(str((r, c)), str(to)) for r, c in sites for to in ((r, c + 1), (r + 1, c)) if to in sites]
    places = organic({str(site): CARD for site in sites}, edges)
    xs, ys = (sorted(set(axis)) for axis in zip(*places.values(), strict=True))
    assert places == {str((r, c)): (xs[c], ys[r]) for r, c in sites}


@pytest.mark.parametrize("length", [5, 8, 12, 40])
def test_a_cycle_is_a_ring(length):
    points = np.array(list(organic(cards(length), pairwise([*cards(length), "0"])).values()))
    x, y = ((points - points.mean(axis=0)) / points.std(axis=0)).T
    assert np.hypot(x, y) == pytest.approx(math.sqrt(2), rel=0.1)
    assert np.abs(np.diff(np.unwrap(np.arctan2(y, x)))) == pytest.approx(2 * math.pi / length, rel=0.3)


def test_a_clique_hides_no_edge():
    edges = list(combinations(cards(6), 2))
    places = organic(cards(6), edges)
    assert not any(bends({key: (place, CARD) for key, place in places.items()}, edges))


def test_a_boltzmann_machine_has_two_rows():
    places = organic(cards(8), [(hidden, seen) for hidden in "012" for seen in "34567"])
    assert [len({places[key][1] for key in side}) for side in ("012", "34567", places)] == [1, 1, 2]


def test_a_junction_tree_hangs_from_a_central_clique():
    arms = [["hub", f"separator {arm}", f"clique {arm}"] for arm in range(3)]
    places = forest({key: CARD for arm in arms for key in arm}, [e for arm in arms for e in pairwise(arm)])
    assert min(places, key=lambda key: places[key][1]) == "hub"
    assert places["hub"][0] == places["separator 1"][0] == places["clique 1"][0]


@pytest.mark.parametrize("lay_out", [layered, organic, forest])
def test_a_long_chain_meets_no_recursion_limit(lay_out):
    assert len(set(lay_out(cards(3000), pairwise(cards(3000))).values())) == 3000


@settings(max_examples=40)
@given(BOXES, BOXES)
def test_free_spots_overlap_nothing(wanted, taken):
    spots = free_spots(wanted, taken)
    placed = [(spot, size) for spot, (_, size) in zip(spots, wanted, strict=True)]
    for other in [None, *taken]:
        boxes = placed if other is None else [*placed, other]
        assert least_gap([at for at, _ in boxes], {i: size for i, (_, size) in enumerate(boxes)}) > 7.9


def test_a_free_spot_is_the_nearest_one():
    taken = [((0, 0), (100, 100)), ((100, 0), (100, 300))]
    assert free_spots([((30, 10), (20, 20)), ((500, 7), (20, 20))], taken, margin=0) == [(30, 60), (500, 7)]


def test_a_crowd_that_wants_one_spot_packs_closely():
    spots = free_spots([((0, 0), (20, 20))] * 600, [], margin=0)
    assert least_gap(spots, dict.fromkeys(range(600), (20, 20))) > -0.01
    assert max(math.hypot(*spot) for spot in spots) < 2 * math.sqrt(600 * 400 / math.pi)


def test_an_edge_bends_to_the_free_side_and_only_if_it_must():
    boxes = {"a": ((0, 0), CARD), "b": ((0, 150), CARD), "c": ((0, 300), CARD), "d": ((-160, 150), CARD)}
    straight, down, up = bends(boxes, [("a", "b"), ("a", "c"), ("c", "a")])
    assert straight == 0
    assert down == -up < -CARD[0] / 2


def test_an_edge_stays_straight_if_no_modest_bend_helps():
    boxes = {"a": ((0, 0), CARD), "wall": ((0, 150), (2000, 50)), "c": ((0, 300), CARD), "d": ((0, 0), CARD)}
    assert bends(boxes, [("a", "c"), ("a", "d")]) == [0, 0]
    assert bends({}, []) == []
