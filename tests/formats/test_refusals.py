"""Damaged files, models that we cannot represent, and files past the limits."""

import gzip
import random
import re
from dataclasses import replace

import pytest

import pgm_engine as pgm
from pgm_engine import formats
from pgm_engine.formats.limits import MAX_ITEMS
from tests.formats.models import SAMPLES, garden, pump, read, sample

DAMAGE = [
    ("bif", "  (summer, off) 0.1, 0.9;\n", "", r'line 24: The row \(summer, off\) of "Lawn" .* is missing'),
    ("bif", "(summer, off)", "(summer, on)", r"line 29: The row \(summer, on\) .* twice"),
    ("bif", "(summer, off)", "(winter, off)", r'line 29: .*"Season" has no state "winter"'),
    ("bif", "(summer, off)", "(summer)", "line 29: .*each of its 2 parents"),
    ("bif", "0.1, 0.9;", "0.1, 0.8, 0.1;", "line 29: This row has 3 numbers"),
    ("bif", "(autumn, off) 0.7, 0.3;", "0.7, 0.3; (autumn, off)", "line 30: Expected a labelled row"),
    ("bif", "0.1, 0.9;", "0,1, 0,9;", "line 29: This row has 4 numbers"),
    ("bif", "0.1, 0.9;", "0.1,\n O.9;", 'line 30: "O.9" is not a number'),
    ("bif", "0.1, 0.9;", "0.1, nan;", 'line 29: "nan" is not a number'),
    ("bif", "0.1, 0.9;", "0.1, 1e999;", "line 29: A number is too large"),
    ("bif", "0.1, 0.9;", "-0.1, 1.1;", "line 24: .*negative"),
    ("bif", "0.1, 0.9;", "0.1, 0.1;", r"line 24: The row \(summer, off\) .* sums to 0.2"),
    ("bif", "0.2, 0.3, 0.5", "0.5, 0.5", 'line 19: The table of "Season" has 2 numbers, but 3 states need 3'),
    ("bif", "[ 3 ]", "[ 4 ]", 'line 4: "Season" declares 4 states but lists 3'),
    ("bif", "variable Hose", "variable Season", 'line 8: "Season" is declared twice'),
    ("bif", "probability ( Hose )", "probabilty ( Hose )", "line 21: Expected"),
    ("bif", "probability ( Hose )", "probability ( Pipe )", 'line 21: .*"Pipe", which is not declared'),
    (
        "bif",
        "0.2, 0.3, 0.5;\n}",
        "0.2, 0.3, 0.5;\n} probability (Hose) { table 1 0; }",
        '"Hose" has two tables',
    ),
    ("bif", "  (spring, on)", "property function max; (spring, on)", '"Lawn" is noisy-MAX shorthand'),
    ("bif", "discrete [ 2 ] { on, off }", "continuous", r'"Hose" \(continuous\)'),
    ("bif", "0.7, 0.3;\n}\n", "0.7, 0.3;\n}\nprobab", "line 32: .*cut off"),
    ("xdsl", "Season Hose</parents>", "Season Lawn</parents>", 'line 12: .*lists "Lawn" twice'),
    ("dsc", "(2, 0)", "(3, 0)", 'line 30: .*"Season" has no state "3"'),
    ("dsc", "  (0, 0)", "function : max; (0, 0)", '"Lawn" is noisy-MAX shorthand'),
    ("net", "( 0.1 0.9 )", "( 0.1 )", "line 33: .*11 numbers, but 2 states × 6 parent combinations need 12"),
    ("net", "( 0.1 0.9 )", "( 0.1 x )", 'line 37: "x" is not a number'),
    ("net", 'label = "";', 'label = ""', "line 14: Expected"),
    ("net", "data = ( 4.0E-001 0.6 )", "model_data = ( Binomial (1, 0.4) )", '"Hose" is an expression'),
    ("net", "discrete node", "decision", r'"Hose" \(decision\)'),
    ("net", "discrete node", "utility", r'"Hose" \(utility\)'),
    ("net", "discrete node", "continuous node", r'"Hose" \(continuous\)'),
    ("net", "discrete node Hose", "instance Hose : Pipe (a = b; c = d)", r'"Hose" \(class instance\)'),
    ("dne", "Hose (switch) {", "Hose (switch) { kind = DECISION;", r'"Hose" \(decision\)'),
    ("dne", "Hose (switch) {", "Hose (switch) { kind = CONSTANT;", r'"Hose" \(constant\)'),
    ("dne", "Hose (switch) {", "Hose { discrete = FALSE;", r'"Hose" \(continuous\)'),
    ("dne", "inputs = (, Hose)", "delays = ((0), (1))", r'"Lawn" \(temporal\)'),
    ("dne", "node Lawn", "nod Lawn", 'line 23: Expected "node"'),
    ("dne", "probs = (0.4, 0.6)", 'equation = "Hose () = on"', '"Hose" has an equation but no table'),
    ("dne", "probs = (0.4, 0.6)", "functable = (broken)", 'line 19: "Hose" has no state "broken"'),
    ("xmlbif", "<VARIABLE>", '<VARIABLE TYPE="utility">', r'"Hose" \(utility\)'),
    ("xmlbif", "0.4 0.6</TABLE>", "0.4 0.6</TABEL>", "line 28: The XML is damaged"),
    ("xmlbif", "<GIVEN>Hose</GIVEN>", "<PARENT>Hose</PARENT>", 'line 30: The element "PARENT"'),
    ("xmlbif", "]>", '<!ENTITY a "b">]>', "line 5: The XML declares entities"),
    ("xmlbif", "]>", '<!ENTITY a SYSTEM "garden.bif">]>', "line 5: The XML declares entities"),
    ("xmlbif", ">garden<", ">&a;<", "line 8: .*undefined entity"),
    (
        "xdsl",
        "</nodes>",
        '<decision id="D"/><equation id="E"/></nodes>',
        r'"D" \(decision\) and "E" \(continuous',
    ),
    ("xdsl", "</nodes>", '</nodes><dynamic><cpt id="Lawn" order="1"/></dynamic>', r'"Lawn" \(temporal\)'),
    ("uai", "\n12\n", "\n11\n", "line 9: Factor 0 declares 11 numbers, but its variables need 12"),
    ("uai", "3 0 1 2", "3 0 1 3", "line 5: Expected a variable of factor 0"),
    ("uai", "0.3 0.5", "0.3", "line 14: .*cut off"),
    ("uai", "0.3 0.5", "0.3 0.5\n7", "line 15: More numbers"),
    ("dagitty", "-> Lawn", "-> Lawn -- Path", 'line 6: "Lawn" -- "Path" has no direction'),
    ("dagitty", "-> Lawn", "@-> Lawn", "line 6: .*undecided"),
]


@pytest.mark.parametrize(("extension", "old", "new", "message"), DAMAGE)
def test_the_message_names_the_place_and_the_cause(extension, old, new, message):
    assert old in sample(extension)
    with pytest.raises(pgm.PgmError, match=rf"^model\.{extension}.*{message}"):
        read(sample(extension).replace(old, new, 1), extension)


def test_a_cycle_is_named():
    with pytest.raises(pgm.PgmError, match="x → m → w → x is a cycle"):
        read("dag { x -> m -> w -> x }", "dagitty")


def wide(count):
    return [f"v{i}" for i in range(count)]


def bif_with_parents(children, parents):
    variables = "".join(f"variable {v} {{ type discrete [2] {{a, b}}; }}" for v in wide(children + parents))
    given = ", ".join(wide(parents))
    return variables + "".join(
        f"probability ({v} | {given}) {{ default .5 .5; }}" for v in wide(children + parents)[parents:]
    )


PAST_LIMITS = {
    "cells.bif": lambda: bif_with_parents(1, 40),
    "cells.uai": lambda: "MARKOV 3 9999 9999 9999 1 3 0 1 2",
    "all cells.uai": lambda: "MARKOV 2 3000 3000 9 " + "2 0 1 " * 9,
    "cells.dagitty": lambda: f"dag {{ {{ {' '.join(wide(30))} }} -> x }}",
    "cells.pgm.json": lambda: formats.write(garden(), "native").text.replace(
        "[3, 2, 2]", "[9999, 9999, 9999]"
    ),
    "variables.uai": lambda: "MARKOV 1e12",
    "states.dne": lambda: "bnet b { node a { numstates = 999999999999; }; };",
    "edges.dagitty": lambda: f"dag {{ {{ {' '.join(wide(999))} }} -> {{ {' '.join(wide(2000)[999:])} }} }}",
    "rows.bif": lambda: "probability (a) {" + ";" * MAX_ITEMS + "}",
    "nesting.dagitty": lambda: "dag " + "{" * 10_000,
    "nesting.dne": lambda: "bnet b {" + "a b {" * 10_000,
    "nesting.xdsl": lambda: "<smile>" + "<a>" * 10_000,
    "nesting.pgm.json": lambda: '{"a": ' + "[" * 200_000,
}


@pytest.mark.parametrize("filename", PAST_LIMITS)
def test_past_a_limit(filename):
    with pytest.raises(pgm.PgmError, match=r"limit|needs from 1 to"):
        formats.read(PAST_LIMITS[filename]().encode(), filename)


def test_past_the_size_limits():
    with pytest.raises(pgm.PgmError, match="The file is larger than 100 MB"):
        formats.read(bytes(formats.MAX_FILE_BYTES + 1), "big.bif")
    with pytest.raises(pgm.PgmError, match="Unpacked, the file is larger than 100 MB"):
        formats.read(gzip.compress(bytes(10**7)) * 99, "big.bif.gz")


FILES = {path.name: path.read_bytes() for path in sorted(SAMPLES.iterdir())}
FILES |= {
    f"pump.{name}": formats.write(pump(), name).text.encode() for name in ("bif", "net", "xdsl", "xmlbif")
}
FILES["garden.bif.gz"] = gzip.compress(FILES["garden.bif"], mtime=0)
_PIECES = [
    b"",
    b"-1",
    b"0",
    b"1e308",
    b"99999999999999999999",
    b"nan",
    b'"',
    b"\\",
    b"/*",
    b"\xff",
    b"\0",
    b"\x0c",
    b"null",
]
_PIECES += [bytes([symbol]) for symbol in b"{}()[]<>;,|=%#: \n"] + ["²".encode(), "٣".encode()]


def mutated(data, chance):
    words = re.findall(rb"[\w.]+|\s+|.", data, re.DOTALL)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(words))
        words[start : start + chance.choice([0, 1, 1, 1, 4])] = [
            chance.choice(chance.choice([words, _PIECES]))
        ]
    return b"".join(words)


def outcome(data, filename):
    try:
        imported = formats.read(data, filename)
    except pgm.PgmError:
        return None
    # The builder skips the constructor's checks, so whatever opens must pass them.
    assert replace(imported.model, factors=list(map(replace, imported.model.factors))) == imported.model
    return imported


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("filename", FILES)
def test_a_mutated_file_opens_or_is_refused(filename):
    chance = random.Random(filename)
    assert None in [outcome(mutated(FILES[filename], chance), filename) for _ in range(300)]


@pytest.mark.parametrize("filename", FILES)
def test_a_cut_off_file_never_gives_other_numbers(filename):
    data = FILES[filename]
    whole = formats.read(data, filename).model
    # Nothing can show that a UAI file lost the last digits of its last number.
    for length in range(0, len(data) - 4, 1 + len(data) // 400):
        if imported := outcome(data[:length], filename):
            for table in imported.model.factors:
                assert table in whole.factors or (table.placeholder and imported.notices)
