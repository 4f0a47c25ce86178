import pytest

import pgm_engine as pgm
from webapp.typed_numbers import block, number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" .25 ", 0.25),
        ("0,250", 0.25),
        ("25 %", 0.25),
        ("7%", 0.07),
        ("1 / 4", 0.25),
        ("=1/4", 0.25),
        ("2,5E-01", 0.25),
        ("1.250,5", 1250.5),
        ("1,250,000", 1_250_000),
        ("1\u202f250,5", 1250.5),
    ],
)
def test_numbers_as_people_write_them(text, value):
    assert number(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,250", "could mean 1250 or 1.250"),
        ("-1", "negative"),
        ("1/0", "finite"),
        ("nan", "not a number"),
        ("1e999", "finite"),
        ("1,2,3", "not a number"),
    ],
)
def test_what_is_ambiguous_or_no_number_is_refused(text, cause):
    with pytest.raises(pgm.PgmError, match=cause):
        number(text)


def test_a_probability_of_one_with_three_decimals_is_not_ambiguous():
    assert number("1,000", is_probability=True) == 1


@pytest.mark.parametrize(
    "text",
    [
        "0.2\t0.8\n1\t0",
        "0,2;0,8\r\n\r\n1;0\r\n",
        "0.2,0.8\n1,0",
        "0.2, 0.8\n1, 0",
        "20 %  4 / 5\n1 0",
        "\ufeff0.2\t0.8\n\t\n1\t0\n",
    ],
)
def test_pasted_blocks_in_any_usual_shape(text):
    assert [[number(cell) for cell in line] for line in block(text)] == [[0.2, 0.8], [1, 0]]
