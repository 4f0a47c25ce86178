import csv
import io
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

import pgm_engine as pgm
from pgm_engine import examples
from tests.strategies import networks


def rows(text):
    return list(csv.reader(io.StringIO(text.encode().decode("utf-8-sig"))))


@settings(max_examples=50)
@given(networks())
def test_csv_has_every_cell_exactly_under_its_states(model):
    for factor in model.factors:
        header, *body = rows(pgm.tables_text(model, "csv", [factor]))
        labels = len(factor.scope) - isinstance(model, pgm.BayesianNetwork)
        assert header[:labels] == list(factor.scope[:labels])
        states = product(*(model.variable(name).states for name in factor.scope[:labels]))
        assert [tuple(row[:labels]) for row in body] == list(states)
        assert [float(cell) for row in body for cell in row[labels:]] == factor.values.ravel().tolist()


def test_several_tables_have_titles_and_a_blank_row_between():
    assert rows(pgm.tables_text(examples.misconception(), "csv"))[:8] == [
        ["φ(A, B)"],
        ["A", "B", "weight"],
        ["0", "0", "30.0"],
        ["0", "1", "5.0"],
        ["1", "0", "1.0"],
        ["1", "1", "10.0"],
        [],
        ["φ(B, C)"],
    ]


def test_a_spreadsheet_reads_accents_and_runs_no_name():
    variable = pgm.Variable("=1+1", ["@SUM(A1)", " -2+3", "-1", 'tôt, "x"'])
    model = pgm.BayesianNetwork([variable], [pgm.Factor(["=1+1"], [0.25] * 4)])
    text = pgm.marginals_text(model, pgm.Inference(model).posterior({}), "csv")
    assert text.encode().startswith(b"\xef\xbb\xbf")
    assert [row[:2] for row in rows(text)[1:]] == [
        ["'=1+1", state] for state in ("'@SUM(A1)", "' -2+3", "-1", 'tôt, "x"')
    ]
    assert all(cell.startswith("'=") for cell in rows(pgm.tables_text(model, "csv"))[0])


def test_latex_labels_its_rows_and_columns():
    asia = examples.asia()
    text = pgm.tables_text(asia, "latex", [asia.table("lung")])
    assert r"smoke & lung = yes & lung = no \\" in text
    assert r"no & 0.01 & 0.99 \\" in text


def test_a_child_with_many_states_runs_down_the_page():
    model = pgm.BayesianNetwork(
        [pgm.Variable("x", [f"s_{i}" for i in range(20)])], [pgm.Factor(["x"], np.full(20, 0.05))]
    )
    assert r"s\_19 & 0.05 \\" in pgm.tables_text(model, "latex")


@pytest.mark.parametrize("format", ["csv", "latex"])
def test_approximate_marginals_say_so(format):
    model = examples.misconception()
    exact, rough = (pgm.Inference(model, memory_budget=budget).posterior({}) for budget in (10**6, 0))
    assert "approximate" not in pgm.marginals_text(model, exact, format)
    assert "approximate probability (converged)" in pgm.marginals_text(model, rough, format)


def test_an_unknown_format_is_refused():
    with pytest.raises(pgm.PgmError, match="csv and latex"):
        pgm.tables_text(examples.asia(), "xlsx")
