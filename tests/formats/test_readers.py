"""Each format's table order, and the dialects that tools write."""

import numpy as np
import pytest

import pgm_engine as pgm
from pgm_engine import formats
from tests.enumeration import marginals
from tests.formats.models import LAWN, SAMPLES, garden, read, sample

AB = """network ab { }
variable A { type discrete [ 2 ] { y, n }; }
variable B { type discrete [ 2 ] { y, n }; }
probability ( A ) { table 0.2, 0.8; }
"""


@pytest.mark.parametrize("extension", ["bif", "dsc", "net", "dne", "xmlbif", "xdsl"])
def test_each_sample_is_the_garden(extension):
    assert formats.read_file(SAMPLES / f"garden.{extension}") == formats.Imported(garden(), ())


@pytest.mark.parametrize(
    "block",
    [
        "probability ( B | A ) { (n) 0.3, 0.7; (y) 0.9, 0.1; }",
        'probability ( "B" "A" ) { table 0.9 0.3 0.1 0.7 ; }',
        'probability(B|A){("y").9 .1;("n")3e-1 7E-1}',
        "probability ( B | A ) { (y) 0.9, 0.1; default 0.3, 0.7; }",
        "probability ( B | A ) { (n) 0.3, 0.7; table 0.9 0.5 0.1 0.5; }",
        "probability ( B | A ) { /* (n) 1, 0; } */ (y) 0.9, 0.1; // } \n (n) 0.3,\n 0.7; }",
        'Free text, with a " and the word variable in it.\nprobability ( B | A ) { table 0.9 0.3 0.1 0.7; }',
        "probability ( B | A ) {\n property source = book\n (y) 0.9, 0.1;\n (n) 0.3, 0.7;\n property a; }",
        "probability\xa0(\xa0B\xa0|\xa0A\xa0)\xa0{\xa0(y)\xa00.9,\xa00.1;\xa0(n)\xa00.3,\xa00.7;\xa0}",
        "PROBABILITY ( B | A )\n{\nTABLE 0.9 0.3 0.1 0.7; };",
    ],
)
def test_bif_tables(block):
    assert marginals(read(AB + block, "bif").model)["B"][0] == pytest.approx(0.42)


@pytest.mark.parametrize(
    ("written", "states"),
    [
        (["<5", "5-12", "12+", "a/b"], None),
        (["very low", "high"], None),
        (["[0,5)", "[5,9]"], None),
        (["(0_5]", "(5_9]"], None),
        (["table", "default", "property"], None),
        (["1", "0"], None),
        (['"a; (b), }"', '"//c"'], ["a; (b), }", "//c"]),
    ],
)
def test_bif_state_names(written, states):
    rows = [
        f"({state}, {state2}) {i / 10}, {1 - i / 10};"
        for i, state in enumerate(written)
        for state2 in written
    ]
    declared = f"{{ type discrete [ {len(written)} ] {{ {', '.join(written)} }}; }}"
    model = read(
        f"network n {{\nvariable wet road {declared}\nvariable 1st {declared}\n"
        f"variable C {{ type discrete [2] {{ y n }}; }}\n"
        f"probability ( C | wet road, 1st ) {{ {' '.join(reversed(rows))} }}\n}}",
        "bif",
    ).model
    assert model.variable("wet road").states == tuple(states or written)
    assert model.table("C").values[:, 0, 0].tolist() == [i / 10 for i in range(len(written))]


def test_equal_blocks_over_other_states_differ():
    rows = "{ (y) 0.9, 0.1; (n) 0.3, 0.699; }"
    others = "".join(
        f"variable {v} {{ type discrete [ 2 ] {{ {s} }}; }}"
        for v, s in [("C", "y, n"), ("D", "n, y"), ("E", "y, n")]
    )
    imported = read(
        f"{AB}{others} probability (B | A) {rows} probability (C | A) {rows} probability (E | D) {rows}",
        "bif",
    )
    b, c, e = map(imported.model.table, "BCE")
    assert (c.scope, c.values.tolist()) == (("A", "C"), b.values.tolist())
    assert e.values.tolist() == b.values[::-1].tolist()
    assert b.key != c.key
    assert not c.values.flags.writeable
    assert imported.notices[0].startswith('Rows of "B", "C" and "E"')


def test_javabayes_position():
    text = 'variable "A" { type discrete[2] { "y" "n" }; property "position = (73, -165)" ; }'
    assert read(text, "bif").model.variable("A").position == (73, -165)


def test_rounded_rows_are_scaled_and_told():
    imported = read(
        "variable A { type discrete [3] {a, b, c}; } probability (A) { table 0.333, 0.333, 0.333; }", "bif"
    )
    assert imported.model.table("A").values == pytest.approx([1 / 3] * 3, abs=1e-15)
    assert imported.notices == (
        'Rows of "A" did not sum to 1 and were scaled. The furthest, in "A", summed to 0.999.',
    )


def test_notices_are_grouped():
    blocks = (
        f"variable v{i} {{ type discrete [2] {{a, b}}; }} probability (v{i}) {{ table .5 .499; }}"
        for i in range(300)
    )
    [notice] = read("\n".join(blocks), "bif").notices
    assert "and 295 more" in notice


def test_a_row_of_zeros_becomes_uniform_and_is_told():
    imported = read(AB + "probability ( B | A ) { (y) 0.9, 0.1; (n) 0, 0; }", "bif")
    assert imported.model.table("B").values.tolist() == [[0.9, 0.1], [0.5, 0.5]]
    assert "all zero" in imported.notices[0]


@pytest.mark.parametrize(
    ("extension", "table"),
    [
        ("bif", "probability ( Hose ) {\n  table 0.4, 0.6;\n}"),
        ("bif", "table 0.4, 0.6;"),
        ("dsc", "0.4, 0.6;\n"),
        ("net", "data = ( 4.0E-001 0.6 );"),
        ("dne", "probs = (0.4, 0.6);"),
        ("xmlbif", "<TABLE>0.4 0.6</TABLE>"),
        ("xdsl", "<probabilities>0.4 0.6</probabilities>"),
    ],
)
def test_a_node_without_a_table_is_uniform_and_marked(extension, table):
    imported = read(sample(extension).replace(table, "", 1), extension)
    assert imported.model.table("Hose") == pgm.Factor(["Hose"], [0.5, 0.5], placeholder=True)
    assert imported.notices == ('The file has no table for "Hose": uniform until you fill it in.',)


def test_xmlbif_0_2_has_the_child_slowest():
    text = sample("xmlbif").replace("<?xml version", "<?XML VERSION").replace(' VERSION="0.3"', "")
    text = text.replace("DEFINITION", "PROBABILITY").replace("OUTCOME", "VALUE")
    rows = "0.95 0.05 0.4 0.6 0.8 0.2 0.1 0.9 0.99 0.01 0.7 0.3"
    text = text.replace(rows, " ".join(rows.split()[::2] + rows.split()[1::2]))
    assert read(text, "xml").model == garden()


def test_samiam_has_y_pointing_up():
    text = (
        sample("xmlbif").replace("<BIF ", "<!-- Produced by SamIam --><BIF ").replace("200, 200", "200, -200")
    )
    assert read(text, "xmlbif").model.variable("Lawn").position == (200, 200)


def test_net_weights_class_wrapper_and_numbered_states():
    model = read(
        """class Farm { inputs = (); node_size = (80 40);
        node Size { states = ("" ""); subtype = interval; state_values = (0 1.5 infinity); }
        node Count { subtype = number; state_values = (2 4 8); }
        node Sold { subtype = boolean; states = ("" ""); }
        potential (Size) { model_nodes = (); model_data = (if (a == 1, "x;", 2)); data = (1 3); }
        } % class Farm""",
        "net",
    ).model
    assert model.name == "Farm"
    assert [v.states for v in model.variables] == [
        ("0 to 1.5", "1.5 to inf"),
        ("2", "4", "8"),
        ("false", "true"),
    ]
    assert model.table("Size").values.tolist() == [0.25, 0.75]


def test_nodes_on_one_spot_have_no_position():
    model = read(
        "net {} node A { states = (y n); position = (0 0); } node B { states = (y n); position = (0 0); }",
        "net",
    ).model
    assert [variable.position for variable in model.variables] == [None, None]


def xdsl_with(node):
    return read(sample("xdsl").replace("</nodes>", f"{node}</nodes>"), "xdsl").model


def test_xdsl_deterministic():
    table = xdsl_with(
        '<deterministic id="D"><state id="a"/><state id="b"/><state id="c"/><parents>Season Hose</parents>'
        "<resultingstates>a b c c b b</resultingstates></deterministic>"
    ).table("D")
    assert table.definition == pgm.Deterministic()
    assert table.values.argmax(axis=-1).tolist() == [[0, 1], [2, 2], [1, 1]]


def test_xdsl_noisy_max_lists_states_by_strength():
    # Summer is the strongest, then autumn, and spring is off. The permutation is not its own inverse.
    table = xdsl_with(
        '<noisymax id="N"><state id="high"/><state id="low"/><state id="none"/><parents>Season Hose</parents>'
        "<strengths>1 2 0 0 1</strengths>"
        "<parameters>.5 .3 .2  .1 .2 .7  0 0 1  .25 .25 .5  0 0 1  .01 .04 .95</parameters></noisymax>"
    ).table("N")
    at_most = np.einsum(
        "sk,hk,k->shk",
        [[1, 1, 1], [1, 0.5, 0.2], [1, 0.9, 0.7]],
        [[1, 0.75, 0.5], [1, 1, 1]],
        [1, 0.99, 0.95],
    )
    assert table.values == pytest.approx(-np.diff(at_most, append=0))
    assert (table.definition.levels, table.definition.off_states) == ((2, 1, 0), (0, 1))


def test_xdsl_intervals_submodels_colours_and_text_boxes():
    text = sample("xdsl").replace(
        '<state id="on" /><state id="off" />', "<state/><state/><intervals>0 1 5</intervals>"
    )
    text = text.replace(
        '<node id="Hose">', '<submodel id="a"><submodel id="b"><node id="Hose"><interior color="ff0000"/>'
    )
    box = r"<textbox><caption>One\ntwo</caption><position>0 0 20 10</position></textbox>"
    imported = read(text.replace("</genie>", f"</submodel></submodel>{box}</genie>"), "xdsl")
    assert imported.model.variable("Hose") == pgm.Variable(
        "Hose", ["0 to 1", "1 to 5"], position=(300, 310), color="#ff0000"
    )
    assert imported.model.notes == (pgm.Note("One\ntwo", (10, 5)),)
    assert "submodels" in imported.notices[0]


def dne_with(nodes):
    return read(sample("dne").replace("ElimOrder", f"{nodes} ElimOrder"), "dne")


@pytest.mark.parametrize(
    ("fields", "states", "results"),
    [
        ("states = (a, b); functable = (b, a, b);", ("a", "b"), [1, 0, 1]),
        ("numstates = 3; functable = (#2, #0, #1);", ("0", "1", "2"), [2, 0, 1]),
        ("discrete = TRUE; levels = (5, 1, 3); functable = (1, 3.0, 5);", ("5", "1", "3"), [1, 2, 0]),
        ("discrete = FALSE; levels = (0, 4, 9); functable = (9, 0, 4);", ("0 to 4", "4 to 9"), [1, 0, 1]),
        (
            "discrete = FALSE; levels = (INFINITY, 4, 0); functable = (7, 1, #0);",
            ("inf to 4", "4 to 0"),
            [0, 1, 0],
        ),
    ],
)
def test_dne_function_tables(fields, states, results):
    model = dne_with(f"node F {{ parents = (Season); {fields} }};").model
    assert model.variable("F").states == states
    assert model.table("F").definition == pgm.Deterministic()
    assert model.table("F").values.argmax(axis=-1).tolist() == results


def test_dne_constants_findings_and_impossible_rows_are_told():
    imported = dne_with(
        'node T { kind = CONSTANT; discrete = FALSE; title = "A title"; visual V1 { center = (1, 2); }; };'
        "node F { states = (a, b); parents = (Hose); probs = (@imposs, @imposs, 0.1, 0.9); evidence = #1; };"
    )
    assert imported.model.notes == (pgm.Note("A title", (1, 2)),)
    assert imported.model.table("F").values.tolist() == [[0.5, 0.5], [0.1, 0.9]]
    assert [
        word in notice
        for word, notice in zip(["notes", "findings", "undefined"], imported.notices, strict=True)
    ] == [True] * 3


def test_uai_bayes_in_any_factor_order():
    model = pgm.load(SAMPLES / "garden.uai")
    assert model.table("2") == pgm.Factor(["0", "1", "2"], LAWN)
    assert model.variable("0").states == ("0", "1", "2")


def test_uai_markov_has_the_last_variable_fastest():
    assert marginals(read("MARKOV 2 2 2 1 2 0 1 4 1 2 3 4", "uai").model)["0"] == pytest.approx([0.3, 0.7])


@pytest.mark.parametrize(
    "rest",
    ["2 1 0 2 0 1 2 .5 .5 4 1 0 0 0", "1 2 0 1 4 1 0 0 1", "2 2 1 0 2 0 1 4 1 0 0 1 4 1 0 0 1"],
    ids=["weights", "a table missing", "a cycle"],
)
def test_uai_bayes_that_is_none_keeps_its_weights(rest):
    imported = read(f"BAYES 2 2 2 {rest}", "uai")
    assert imported.model == read(f"MARKOV 2 2 2 {rest}", "uai").model
    assert "weights unchanged" in imported.notices[0]


@pytest.mark.parametrize("text", ["2 0 2 2 1", "1\n2 0 2 2 1\n", "2\r\n2 1\r\n0 2\r\n"])
def test_evidence_in_both_forms(text):
    assert formats.read_evidence(text.encode(), "a.evid", pgm.load(SAMPLES / "garden.uai")) == {
        "0": "2",
        "2": "1",
    }
    assert formats.read_evidence(text.encode(), "a.evid", garden()) == {"Season": "autumn", "Lawn": "dry"}


@pytest.mark.parametrize("text", ["0", "1 0"])
def test_no_evidence(text):
    assert formats.read_evidence(text.encode(), "a.evid", garden()) == {}


@pytest.mark.parametrize(
    "text", ["1 3 0", "1 0 3", "2 0 0", "2 0 0 0 1", "2 1 0 0 1 0 1", "1 0 0.5", "x", "#"]
)
def test_bad_evidence(text):
    with pytest.raises(pgm.PgmError, match=r"a\.evid, line \d"):
        formats.read_evidence(text.encode(), "a.evid", garden())


def test_dagitty_roles_and_positions():
    model = pgm.load(SAMPLES / "garden.dagitty")
    assert model.variable("Hose") == pgm.Variable("Hose", ["yes", "no"], "", "exposure", (450, 60))
    assert model.parents("Lawn") == ("Season", "Hose")
    assert all(table.placeholder for table in model.factors)


@pytest.mark.parametrize(
    "text",
    [
        'dag { a -> b -> "c d"  a -> { "c d" e } }',
        'DAG g{graph [bb="0,0,1,1"];b<-a->e[beta=-.5];{a b}->"c d";a->b}',
        "g <- dagitty('dag {\n # a comment\n a -> { b -> \"c d\" } a -> e }')",
        'a -> b; a -> e; b -> "c d" <- a',
        "a E @0,0\nb 1 @1,1\nc%20d O @2,0\ne U\n\na b @0.5,0.2 c%20d e\nb c%20d\n",
    ],
)
def test_dagitty_forms(text):
    model = read(text, "dagitty").model
    assert set(model.edges) == {("a", "b"), ("b", "c d"), ("a", "c d"), ("a", "e")}
    assert len(model.names) == 4


def test_dagitty_hidden_common_cause():
    imported = read("dag { a <-> b  b <-> a  U_a_b }", "dagitty")
    assert imported.model.edges == (("U_a_b_3", "a"), ("U_a_b_3", "b"))
    assert "hidden common cause" in imported.notices[1]


def test_dagitty_undirected():
    model = read("graph { a -- b -- c -- a  b -- a  d }", "dagitty").model
    assert isinstance(model, pgm.MarkovNetwork)
    assert (model.names, len(model.factors)) == (("a", "b", "c", "d"), 3)
