"""Get the compiled code ready before the first query."""

import subprocess
import sys
from contextlib import nullcontext

import numpy as np

from pgm_engine.graph.buckets import bucket_tree
from pgm_engine.graph.compiled import awaits_caching
from pgm_engine.graph.scopes import scopes_of
from pgm_engine.graph.search import QUICK, Elimination, eliminate
from pgm_engine.inference.loopy import approximate
from pgm_engine.inference.plan import Plan
from pgm_engine.inference.propagation import MAXIMUM, propagate
from pgm_engine.model import Factor, MarkovNetwork, Variable

_MODEL = MarkovNetwork([Variable("X", ["x"])], [Factor(["X"], [1])])


def warm_up() -> None:
    """Compile every kernel, or load it from the cache.

    numba compiles on one core. So on the first start, a second process puts half the kernels in the cache
    meanwhile. Should that fail, they are compiled here.
    """
    command = [sys.executable, "-P", "-c", f"import {__name__} as warming; warming._search_and_approximate()"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) if awaits_caching(propagate) else nullcontext():
        _propagate()
    _search_and_approximate()


def _propagate() -> None:
    only = np.zeros(1, np.int64)
    tree, _ = bucket_tree(scopes_of(_MODEL), Elimination(only, eliminated=1, work=0))
    Plan(tree, [0]).run(_MODEL.factors, only, MAXIMUM, None)


def _search_and_approximate() -> None:
    eliminate(scopes_of(_MODEL), QUICK)
    approximate(scopes_of(_MODEL), _MODEL.factors, np.zeros(1, np.int64), None)
