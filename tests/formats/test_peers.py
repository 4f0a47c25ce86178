"""pgmpy and pyAgrum read our files and run our scripts, and we read theirs."""

from dataclasses import replace

import numpy as np
import pyagrum as gum
import pytest
from hypothesis import assume, given, settings
from pgmpy import readwrite
from pgmpy.inference import VariableElimination

import pgm_engine as pgm
from pgm_engine import examples, formats
from tests.enumeration import joint, marginals
from tests.formats.models import NAMES, garden, pump, read, tricky_chain
from tests.strategies import bayesian_networks, networks

pytestmark = pytest.mark.filterwarnings("ignore")

PGMPY_READERS = {"bif": readwrite.BIFReader, "xmlbif": readwrite.XMLBIFReader, "xdsl": readwrite.XDSLReader}
PGMPY_WRITERS = {
    "bif": readwrite.BIFWriter,
    "xmlbif": readwrite.XMLBIFWriter,
    "xdsl": readwrite.XDSLWriter,
    "net": readwrite.NETWriter,
}


def pgmpy_marginal(model, name):
    return VariableElimination(model).query([name], show_progress=False).normalize(inplace=False).values


def pyagrum_marginal(model, name):
    engine = gum.LazyPropagation if isinstance(model, gum.BayesNet) else gum.ShaferShenoyMRFInference
    inference = engine(model)
    return np.ravel(inference.posterior(name).tolist())


def has_two_states_each(model):
    return min(model.shape(model.names)) > 1


def check_pgmpy_reads(model):
    for name, reader in PGMPY_READERS.items():
        parsed = reader(string=formats.write(model, name).text)
        theirs = parsed.get_model()
        order = model.topological_order if name == "xdsl" else model.names
        expected = marginals(model)
        for ours, written in zip(order, theirs.nodes, strict=True):
            assert pgmpy_marginal(theirs, written) == pytest.approx(expected[ours], abs=1e-12), name


def check_pyagrum_reads(model, folder):
    for extension in ("bif", "net"):
        pgm.save(model, folder / f"model.{extension}")
        theirs = gum.loadBN(str(folder / f"model.{extension}"))
        for index, expected in enumerate(marginals(model).values()):
            assert pyagrum_marginal(theirs, index) == pytest.approx(expected, abs=1e-6), extension


# pgmpy takes most of a second to set up its BIF reader.
@settings(max_examples=2)
@given(bayesian_networks(NAMES, max_size=4))
def test_pgmpy_reads_our_files(model):
    check_pgmpy_reads(replace(model, name=model.names[0]))


@settings(max_examples=25)
@given(model=bayesian_networks(NAMES, max_size=4).filter(has_two_states_each))
def test_pyagrum_reads_our_files(model, tmp_path):
    check_pyagrum_reads(replace(model, name=model.names[0]), tmp_path)


def test_both_read_a_model_with_everything(tmp_path):
    check_pyagrum_reads(pump(), tmp_path)
    # pgmpy knows only the plain tables of XDSL.
    check_pgmpy_reads(replace(pump(), factors=[replace(table, definition=None) for table in pump().factors]))


def test_both_read_every_tricky_name(tmp_path):
    model = tricky_chain()
    last = np.linalg.multi_dot([table.values for table in model.factors])
    for name, reader in PGMPY_READERS.items():
        theirs = reader(string=formats.write(model, name).text).get_model()
        assert pgmpy_marginal(theirs, list(theirs.nodes)[-1]) == pytest.approx(last)
    for path in (tmp_path / "chain.bif", tmp_path / "chain.net"):
        pgm.save(model, path)
        assert pyagrum_marginal(gum.loadBN(str(path)), len(model.names) - 1) == pytest.approx(last, abs=1e-5)


def built_by_script(model, format_name, module="model"):
    namespace = {"__name__": module}
    exec(formats.write(model, format_name).text, namespace)
    return namespace["model"]


@pytest.mark.parametrize(("name", "marginal"), [("pgmpy", pgmpy_marginal), ("pyagrum", pyagrum_marginal)])
@settings(max_examples=50)
@given(model=networks(NAMES, max_size=4))
def test_the_scripts_agree(name, marginal, model):
    assume(joint(model).any())
    theirs = built_by_script(replace(model, name=model.names[0]), name)
    for variable, expected in marginals(model).items():
        assert marginal(theirs, variable) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("name", ["pgmpy", "pyagrum"])
def test_a_script_prints_the_marginals(name, capsys):
    built_by_script(examples.asia(), name, "__main__")
    assert "0.4360" in capsys.readouterr().out
    model = examples.misconception()
    built_by_script(replace(model, factors=[pgm.Factor([], 2), *model.factors]), name, "__main__")
    assert "0.1806" in capsys.readouterr().out


def check_is_the_garden(model):
    assert np.einsum(
        joint(model), [garden().index(name) for name in model.names], [0, 1, 2]
    ) == pytest.approx(joint(garden()))


@pytest.mark.parametrize("extension", PGMPY_WRITERS)
def test_we_read_what_pgmpy_writes(extension, tmp_path):
    path = tmp_path / f"model.{extension}"
    PGMPY_WRITERS[extension](built_by_script(garden(), "pgmpy")).write(str(path))
    check_is_the_garden(pgm.load(path))


@pytest.mark.parametrize("extension", ["bif", "net", "bifxml", "xdsl", "uai"])
def test_we_read_what_pyagrum_writes(extension, tmp_path):
    path = tmp_path / f"model.{extension}"
    gum.saveBN(built_by_script(garden(), "pyagrum"), str(path))
    imported = read(path.read_text(), extension)
    assert ("aGrUM" in "".join(imported.notices)) == (extension in ("xdsl", "uai"))
    if extension == "uai":
        assert joint(imported.model) == pytest.approx(joint(garden()))
    else:
        check_is_the_garden(imported.model)
