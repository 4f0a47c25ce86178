"""Models and files that the tests of the formats share."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

import pgm_engine as pgm
from pgm_engine import formats

SAMPLES = Path(__file__).parent / "samples"
LAWN = [[[0.95, 0.05], [0.4, 0.6]], [[0.8, 0.2], [0.1, 0.9]], [[0.99, 0.01], [0.7, 0.3]]]

TRICKY = [
    *("wet road", "wet_road", "Wet_Road", "wet_road_2", "[0,5)", "[5,9]", "<5", ">=7.5", "1", "0", "01"),
    *("-1", "1e5", "1.5", "table", "default", "defaulted", "table2", "variable", "probability", "node"),
    *("data", "graph", "dag", "a", "A", " a", "a ", "tôt", "α", "β", "Жук", "漢", '"', 'a"b', "\\", "a\\"),
    *("\\n", "'''", "a;b", "a=b", "{}", "//", "/*", "%", "#", "%41", "a|b", "a, b", "&amp;", "<a>", "]]>"),
    *("a->b", "{0}", "x:y", "\u2028a", "a\x85b", "a.b-c", "_a", "type", "property", "hidden_variable"),
]
NAMES = st.sampled_from(TRICKY) | st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Cn"]), min_size=1, max_size=5
).filter(str.strip)
TEXTS = st.lists(NAMES | st.sampled_from(["\n", "\r\n", "\t", " "]), max_size=3).map("".join)


def sample(extension):
    return (SAMPLES / f"garden.{extension}").read_text(encoding="utf-8")


def read(text, extension):
    return formats.read(text.encode(), f"model.{extension}")


def reopened(model, format_name):
    [format] = [format for format in formats.FORMATS if format.name == format_name]
    return formats.read(formats.write(model, format_name).text.encode(), f"model{format.extensions[0]}").model


def garden():
    return pgm.BayesianNetwork(
        [
            pgm.Variable("Season", ["spring", "summer", "autumn"], position=(100, 50)),
            pgm.Variable("Hose", ["on", "off"], position=(300, 50)),
            pgm.Variable("Lawn", ["wet", "dry"], "The lawn", "Seen at dawn.", (200, 200)),
        ],
        [
            pgm.Factor(["Season"], [0.2, 0.3, 0.5]),
            pgm.Factor(["Hose"], [0.4, 0.6]),
            pgm.Factor(["Season", "Hose", "Lawn"], LAWN),
        ],
        "garden",
    )


def pump():
    """One of everything. Its absent states come first, and a child is declared before its parents."""
    no_yes = ("no", "yes")
    noisy_or = pgm.NoisyMax(
        [[[1, 0], [0.25, 0.75]], [[0.5, 0.5], [1, 0], [0.125, 0.875]]], [0.75, 0.25], (0, 1), (0, 1)
    )
    noisy_max = pgm.NoisyMax([[[0, 1, 0], [0.5, 0.25, 0.25]]], [0.125, 0.75, 0.125], (1, 2, 0), (0,))
    either, both = pgm.Gate("or", (1, 1, 1)), pgm.Gate("and", (1, 0, 1))
    return pgm.BayesianNetwork(
        [
            pgm.Variable("Noise", ["loud", "none", "faint"], position=(0, 300)),
            pgm.Variable(
                "Overdue", no_yes, "Service overdue", 'Past the "due" date.\nAsk.', (0, 0), "#3366cc"
            ),
            pgm.Variable("fluid état", ["low", "ok", "[0,5)"], position=(200, -40)),
            pgm.Variable("Bearing", no_yes, position=(100, 150)),
            pgm.Variable("Either", no_yes, position=(300, 300)),
            pgm.Variable("Both", no_yes, position=(500, 300)),
            pgm.Variable("Copy", no_yes, position=(500, 450)),
            pgm.Variable("Unfilled", no_yes),
        ],
        [
            pgm.Factor(["Bearing", "Noise"], noisy_max.table((2, 3)), noisy_max),
            pgm.Factor(["Overdue"], [0.8, 0.2], draft=[0.8, 0.3]),
            pgm.Factor(["fluid état"], [1e-20, 1 / 3, 2 / 3]),
            pgm.Factor(["Overdue", "fluid état", "Bearing"], noisy_or.table((2, 3, 2)), noisy_or),
            pgm.Factor(["Overdue", "Bearing", "Either"], either.table((2, 2, 2)), either),
            pgm.Factor(["Bearing", "Noise", "Both"], both.table((2, 3, 2)), both),
            pgm.Factor(["Bearing", "Copy"], np.eye(2), pgm.Deterministic()),
            pgm.Factor(["Copy", "Unfilled"], np.full((2, 2), 0.5), placeholder=True),
        ],
        "Pump № 1",
        "A variable pump;\nP = 1.",
        [pgm.Note("Check <this> & that", (-50, 400))],
    )


def tricky_chain():
    """Every tricky name as a variable and as a state."""
    states = zip(TRICKY, TRICKY[1:] + TRICKY[:1], strict=True)
    variables = [
        pgm.Variable(name, pair, description=name) for name, pair in zip(TRICKY, states, strict=True)
    ]
    steps = [pgm.Factor(pair, [[0.99, 0.01], [0.03, 0.97]]) for pair in pairwise(TRICKY)]
    return pgm.BayesianNetwork(variables, [pgm.Factor(TRICKY[:1], [0.1, 0.9]), *steps], "a variable; chain")
