"""What the Python scripts for pgmpy and pyAgrum share. A user's text enters them only through `repr`."""

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats.numerals import format_rows
from pgm_engine.model import Factor, Network, Table


def _one_factor_a_scope(model: Network) -> list[Factor]:
    """The same product, with every variable covered, no constant, and no two factors on the same variables.

    pyAgrum refuses a second factor on a scope, and pgmpy counts two equal factors once.
    """
    covered = {name for factor in model.factors for name in factor.scope}
    ones = [Factor([name], np.ones(model.shape([name]))) for name in model.names if name not in covered]
    merged: dict[frozenset[str], Factor] = {}
    for factor in sorted([*model.factors, *ones], key=lambda factor: not factor.scope):
        key = frozenset(factor.scope) or next(iter(merged), frozenset[str]())
        if key in merged:
            merged[key] = Factor(merged[key].scope, _product(merged[key], factor))
        elif key:
            merged[key] = factor
    return list(merged.values())


def _product(first: Factor, second: Factor) -> Table:
    axes = [second.scope.index(name) for name in first.scope if name in second.scope]
    try:
        with np.errstate(over="raise", under="raise"):
            return np.asarray(first.values * second.values.transpose(axes))
    except FloatingPointError as error:
        raise PgmError(
            f"The factors over ({', '.join(first.scope)}) are too extreme to multiply into one."
        ) from error


def tables_of(model: Network) -> str:
    lines = []
    for factor in _one_factor_a_scope(model):
        rows = [f"    {row}," for row in format_rows(factor.values, ", ")]
        lines += [f"({list(factor.scope)!r}, [", *rows, "]),"]
    return "[\n" + "".join(f"    {line}\n" for line in lines) + "]"


def states_of(model: Network) -> str:
    return "states = {\n" + "".join(f"    {v.name!r}: {list(v.states)!r},\n" for v in model.variables) + "}"
