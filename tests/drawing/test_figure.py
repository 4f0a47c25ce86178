import io
import math
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, strategies as st
from msgspec.structs import replace as changed
from PIL import Image

import pgm_engine as pgm
from pgm_engine import examples, generators
from pgm_engine.drawing import figure as figure_module
from pgm_engine.drawing.compose import compose
from pgm_engine.drawing.figure import figure, with_tables
from pgm_engine.drawing.flatten import MARGIN, Triangle, flattened
from pgm_engine.drawing.layout import arranged
from pgm_engine.drawing.outlines import link_line
from pgm_engine.drawing.render import CHOICES
from pgm_engine.drawing.scene import DIMMED_OPACITY, Box, LegendEntry, Line, Link, Node, Region, Scene, Text
from pgm_engine.drawing.tex import tex_text
from pgm_engine.drawing.view import Results, View
from tests.drawing.boxes import least_gap

AWKWARD = ["tôt Łódź", "Βροχή", "Дождь", "</text><b>&amp;", r"\input{x} $_^#%~", "x≤5 雨"]


def awkward_model():
    variables = [pgm.Variable(name, ["[0,5)", "--"]) for name in AWKWARD]
    return pgm.BayesianNetwork(variables, [pgm.Factor([name], [0.5, 0.5]) for name in AWKWARD])


def node(x, y, width=40, height=40, radius=0):
    frame = Box(-width / 2, -height / 2, width, height, radius, "#000000")
    return Node("variable", "", x, y, width, height, radius, (frame,))


def pair_scene(**parts):
    nodes, links = {"a": node(-500, 70), "b": node(-300, 70)}, {"ab": Link("a", "b", "#000000", arrow=True)}
    return changed(Scene(nodes, links, {}, {}, (), None, (), (), "#ffffff", "#000000"), **parts)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall("{*}text")]


def image(png):
    return Image.open(io.BytesIO(png))


@pytest.fixture
def rendered(tmp_path):
    def render(model, extension="svg", **options):
        path = tmp_path / f"figure.{extension}"
        pgm.render(model, path, **options)
        return path.read_bytes()

    return render


@given(st.floats(0, 2 * math.pi), st.sampled_from([0, 8, 28]), st.integers(-200, 200))
def test_a_link_ends_on_the_outline(angle, radius, bend):
    nodes = {"a": node(0, 0, 120, 56, radius), "b": node(400 * math.cos(angle), 400 * math.sin(angle))}
    x, y = link_line(Link("a", "b", "#000000", bend=bend), nodes).start
    beyond = abs(x) - (60 - radius), abs(y) - (28 - radius)
    assert math.hypot(*np.maximum(beyond, 0)) + min(max(beyond), 0) == pytest.approx(radius, abs=1e-6)


def test_a_bend_goes_along_the_normal_that_the_scene_defines():
    assert link_line(Link("a", "b", "#000000", bend=30), pair_scene().nodes).control == (-400, 100)


def test_the_picture_is_cropped_and_the_arrow_touches_its_target():
    picture = flattened(pair_scene())
    assert (picture.width, picture.height) == (240 + 2 * MARGIN, 40 + 2 * MARGIN)
    (head,) = (shape for shape in picture.shapes if isinstance(shape, Triangle))
    assert head.corners[0] == pytest.approx((MARGIN + 200, MARGIN + 20))


def test_linked_nodes_on_one_spot_still_draw():
    picture = flattened(pair_scene(nodes={"a": node(0, 0), "b": node(0, 0)}), transparent=True)
    assert [type(shape) for shape in picture.shapes] == [Box, Box]


def test_what_is_out_of_focus_fades():
    shaft, head, a, b = flattened(pair_scene(focus=frozenset("a")), transparent=True).shapes
    gray = "#" + f"{round(255 - 255 * DIMMED_OPACITY):02x}" * 3
    assert (a.fill, {b.fill, shaft.color, head.fill}) == ("#000000", {gray})


def test_a_region_lies_under_its_nodes_and_links():
    png = figure(pair_scene(regions=(Region(("a", "b"), ("ab",), 10, "#ff0000", "#0000ff"),)), "png", scale=1)
    column = [image(png).getpixel((143, MARGIN + 31 + dy))[:3] for dy in (5, 10, 15)]
    assert column == [(255, 0, 0), (0, 0, 255), (255, 255, 255)]


def test_the_legend_can_go_but_the_caption_stays():
    key = LegendEntry("Key", (Line((-9, 0), (9, 0), "#000000"),))
    scene = pair_scene(legend=(key,), caption=("Approximate",))
    assert texts(figure(scene, "svg")) == ["Key", "Approximate"]
    assert texts(figure(scene, "svg", legend=False)) == ["Approximate"]


def test_a_png_has_its_scale_and_background():
    opaque, clear = (
        image(figure(pair_scene(), "png")),
        image(figure(pair_scene(), "png", scale=3, transparent=True)),
    )
    assert (opaque.size, opaque.getpixel((0, 0))) == ((528, 128), (255, 255, 255, 255))
    assert (clear.size, clear.getpixel((0, 0))[3]) == ((792, 192), 0)


@pytest.mark.parametrize("scale", [0.05, 0.78, 1.51, 3.3])
def test_a_png_is_opaque_to_its_edge_at_any_scale(scale):
    png = image(figure(pair_scene(), "png", scale=scale))
    assert png.size == (int(264 * scale), int(64 * scale))
    assert png.getchannel("A").getextrema() == (255, 255)


def test_a_transparent_png_has_no_dark_fringe():
    white = changed(node(0, 0), marks=(Box(-20, -20, 40, 40, 20, "#ffffff"),))
    pixels = np.array(image(figure(pair_scene(nodes={"a": white}, links={}), "png", transparent=True)))
    rim = pixels[(pixels[..., 3] > 0) & (pixels[..., 3] < 255)]
    assert len(rim) > 50
    assert rim[:, :3].min() == 255


def test_a_png_draws_each_script_with_letters_of_its_own():
    cards = {
        letter: changed(node(0, 40 * row), marks=(Text(0, 0, (letter,), 20, "#000000"),))
        for row, letter in enumerate("ôλж")
    }
    pixels = np.array(image(figure(pair_scene(nodes=cards, links={}), "png", scale=1)).convert("L"))
    bands = [pixels[MARGIN + 40 * row :][:22] for row in range(3)]
    assert all(band.min() < 100 for band in bands)
    assert len({band.tobytes() for band in bands}) == 3


def test_a_large_png_is_capped_and_an_unreadable_one_refused(monkeypatch):
    monkeypatch.setattr(figure_module, "MAX_PNG_SIDE", 132)
    assert image(figure(pair_scene(), "png")).size == (132, 32)
    with pytest.raises(pgm.PgmError, match="SVG or PDF"):
        figure(pair_scene(nodes={"a": node(0, 0), "b": node(1e6, 0)}), "png")


@pytest.mark.parametrize("scale", [0, -1, math.nan, math.inf])
def test_a_senseless_scale_is_refused(scale):
    with pytest.raises(pgm.PgmError, match="scale"):
        figure(pair_scene(), "png", scale=scale)


def test_a_pdf_is_vector_with_its_font(rendered):
    pdf = rendered(awkward_model(), "pdf")
    assert pdf.startswith(b"%PDF")
    assert b"Roboto" in pdf
    assert not re.search(rb"/Subtype\s*/Image", pdf)


@pytest.mark.parametrize(("apart", "page"), [(200, [264, 64]), (28_736, [14_400, 32])])
def test_a_pdf_has_a_point_for_each_pixel_up_to_the_largest_page(apart, page):
    pdf = figure(pair_scene(nodes={"a": node(0, 0), "b": node(apart, 0)}), "pdf")
    assert [float(n) for n in re.search(rb"/MediaBox ?\[0 0 (.*?)\]", pdf)[1].split()] == page


@pytest.mark.parametrize("name", ["🌧 rain", '")#panic("'])
def test_a_pdf_takes_emoji_and_markup_as_text(name):
    card = changed(node(0, 0), marks=(Text(0, 0, (name,), 20, "#000000"),))
    assert figure(pair_scene(nodes={"a": card}, links={}), "pdf").startswith(b"%PDF")


def test_names_stay_text_in_svg(rendered):
    assert set(AWKWARD) <= set(texts(rendered(awkward_model())))


@given(st.text(st.sampled_from("\\{}$&#^_%~[]\n\"'`-<a φд")))
def test_tex_text_has_no_command_but_its_own(text):
    rest = re.sub(
        r"\\[#$%&_{}]|\\text[a-z]+\{\}|\\textCyrillic|\\ensuremath\{\\varphi\}|\\textGreek",
        " ",
        tex_text(text),
    )
    assert not re.search(r"[\\$&#^_%~\n\"'`]|--|<<", rest)
    assert rest.count("{") == rest.count("}")


def test_tikz_stays_within_the_lengths_that_tex_can_hold():
    source = figure(pair_scene(nodes={"a": node(0, 0), "b": node(1e6, 0)}), "tikz").decode()
    assert 10_000 < max(map(float, re.findall(r"\(([\d.]+),", source))) < 16_383


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
@pytest.mark.parametrize("kind", ["figure", "tables"])
def test_latex_compiles(kind, rendered, tmp_path):
    model = awkward_model()
    source = (
        rendered(model, "tex", tables=True) if kind == "figure" else pgm.tables_text(model, "latex").encode()
    )
    (tmp_path / "it.tex").write_bytes(source)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "it.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout[-1000:]


@pytest.mark.parametrize("view", CHOICES["view"])
@pytest.mark.parametrize("example", [examples.asia, examples.misconception, examples.small_grid])
def test_every_table_is_shown_and_overlaps_nothing(view, example):
    model = example()
    bare = compose(model, View(view), Results(junction_tree=pgm.junction_tree(model)))
    nodes = with_tables(bare, model).nodes
    assert len(nodes) == len(bare.nodes) + len(model.factors)
    places = {key: (node.x, node.y) for key, node in nodes.items()}
    assert least_gap(places, {key: (node.width, node.height) for key, node in nodes.items()}) > 7


def test_each_table_of_asia_is_next_to_its_variable():
    model = examples.asia()
    nodes = with_tables(compose(model, View(), Results()), model).nodes
    for number, variable in enumerate(model.variables):
        pair = [nodes[variable.key], nodes[f"table:{number}"]]
        assert pair[1].name.startswith(f"P({variable.name}")
        assert (
            least_gap([(n.x, n.y) for n in pair], {i: (n.width, n.height) for i, n in enumerate(pair)}) < 20
        )


def test_a_large_table_is_cut_and_says_so():
    variables = [pgm.Variable(name, list("0123")) for name in "abc"]
    model = arranged(
        pgm.MarkovNetwork(variables, [pgm.Factor(list("abc"), np.arange(100, 164).reshape(4, 4, 4))])
    )
    shown = texts(figure(with_tables(compose(model, View(), Results()), model), "svg"))
    assert {"First 16 of 64 rows", "100", "115"} <= set(shown)
    assert "116" not in shown


def test_render_shows_the_posterior_and_the_evidence(rendered):
    shown = texts(rendered(examples.asia(), evidence={"xray": "yes"}))
    assert {"48.9%", "Given xray = yes", "P(evidence) = 0.11029"} <= set(shown)


def test_render_gives_the_probability_of_evidence_in_a_markov_network(rendered):
    assert "P(evidence) = 0.236205" in texts(rendered(examples.misconception(), evidence={"C": "0"}))[-1]


@pytest.mark.parametrize("view", CHOICES["view"])
def test_an_empty_model_and_a_constant_factor_render(view, rendered):
    assert "x" not in texts(rendered(pgm.BayesianNetwork(), view=view, tables=True))
    constant = pgm.MarkovNetwork([pgm.Variable("x", ["0"])], [pgm.Factor([], 7)])
    assert {"x", "7"} <= set(texts(rendered(constant, view=view, tables=True)))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.jpg", {}, "must end in"),
        ("a.svg", {"view": "tree"}, "junction-tree"),
        ("a.svg", {"nodes": "circles", "evidence": {"xray": "maybe"}}, "no state"),
        ("a.svg", {"evidence": {"either": "no", "tub": "yes"}}, "tub"),
        ("missing/a.svg", {}, "Cannot write"),
    ],
)
def test_a_bad_request_writes_nothing(name, options, cause, tmp_path):
    with pytest.raises(pgm.PgmError, match=cause):
        pgm.render(examples.asia(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_notebook_shows_a_model_without_positions():
    asia = examples.asia()
    unplaced = replace(asia, variables=[replace(v, position=None) for v in asia.variables])
    assert texts(unplaced._repr_svg_()) == [v.title for v in asia.variables]
    assert generators.chain(2_001)._repr_svg_() is None
