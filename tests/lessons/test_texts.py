"""Typed joint tables, and the worked solution."""

import shutil
import subprocess
from html.parser import HTMLParser

import pytest

import pgm_engine as pgm
from pgm_engine import generators
from pgm_engine.examples import asia
from webapp.typed_joint import joint_model

CLEAN = "Rain,Wet,p\nyes,yes,0.25\nyes,no,0.125\nno,no,0.625\n"
AS_TYPED = {
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "comma and space": CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'Rain,Wet,p\nyes,yes,"0,25"\nyes,no,"0,125"\nno,no,"0,625"',
    "a title": "My table of 2024,,\n\n" + CLEAN,
    "a title that ends in a number": "Table of 2024\n" + CLEAN.replace(",", " "),
    "windows": "\ufeffsep=,\r\n" + CLEAN.replace("\n", ",,\r\n") + ",,,,\r\n",
    "letter case": "RAIN,wet,P\nyes,yes,25%\nYes,no,1/8\nno,NO,.625",
    "weights first": "p,Rain,Wet\n0.25,yes,yes\n0.125,yes,no\n0.625,no,no",
    "markdown": "".join(f"| {line} |\n|--|--:|\n" for line in CLEAN.replace(",", " | ").splitlines()),
    "a formula as heading": CLEAN.replace(",p", ",P(Rain, Wet)").replace(",", " ").replace("n  W", "n, W"),
    "an empty first column": "".join(f"\t{line}\n" for line in CLEAN.replace(",", "\t").splitlines()),
}


@pytest.mark.parametrize("text", AS_TYPED.values(), ids=AS_TYPED)
def test_a_table_as_people_type_it(text):
    model = joint_model(text, known=["Rain", "Wet"])
    assert model == joint_model(CLEAN)
    assert model.factors[0].values.tolist() == [[0.25, 0.125], [0, 0.625]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 0 0.5\n0 1 0.5", "names the variables"),
        (CLEAN + "no,0.1", "Line 5 needs a state for each of 2"),
        (CLEAN + "yes,no,0.1", "Line 5 has the same states as line 3"),
        (CLEAN + "no,yes,-1", "Line 5: .* is negative"),
        (CLEAN.replace("0.25", "much"), "Line 2: .* not a number"),
        (CLEAN.replace("yes,yes,0.25", "yes,0.25"), "Line 2 needs"),
        ("A,A,p\n0,0,1", 'already a variable named "A"'),
        ("A,B,p\n" + "".join(f"{i},{i},1\n" for i in range(300)), "90,000 rows; the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_table_is_refused_with_its_line(text, message):
    with pytest.raises(pgm.PgmError, match=message):
        joint_model(text)


def awkward():
    names = ["<script>alert(1)</script>", r"50% \input{x}_é"]
    variables = [pgm.Variable(name, ["[0,5)", "a&b"]) for name in names]
    return pgm.MarkovNetwork(variables, [pgm.Factor(names, [[1, 2], [3, 4]])], "</title> $x$")


def test_the_html_solution_has_the_workings_and_needs_nothing_else():
    page = pgm.worked_solution(asia(), "html", {"asia": "yes", "dysp": "yes"})
    assert all(text in page for text in ("Eliminate either", "P(e) = 0.00450138", "0.811402", "<svg"))
    assert "<td>0.01 × 0.05 × 1 + 0.99 × 0.01 × 0</td><td>0.0005</td>" in page
    seen, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: seen.update([tag, *dict(attributes)])
    parser.feed(page + pgm.worked_solution(awkward()))
    assert not seen & {"script", "link", "src", "href"}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_the_latex_solution_compiles(tmp_path):
    (tmp_path / "it.tex").write_text(pgm.worked_solution(awkward(), "latex"), "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "it.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "No font has" not in run.stdout


def test_a_solution_too_long_to_read_is_refused():
    with pytest.raises(pgm.PgmError, match="limit for a worked solution"):
        pgm.worked_solution(generators.chain(41))
