"""Get the compiled code ready before the first query."""

import subprocess
import sys
from contextlib import nullcontext

import numpy as np

from pgm_engine.graph.buckets import NODE, BucketTree
from pgm_engine.graph.compiled import NONE, awaits_caching, blank
from pgm_engine.graph.scopes import scopes_of
from pgm_engine.graph.search import QUICK
from pgm_engine.graph.triangulation import triangulate
from pgm_engine.inference.batches import propagate
from pgm_engine.inference.loopy import approximate
from pgm_engine.inference.plan import Plan
from pgm_engine.inference.propagation import MAXIMUM
from pgm_engine.model import Factor, MarkovNetwork, Variable

_MODEL = MarkovNetwork([Variable("X", ["x"])], [Factor(["X"], [1])])


def awaits_compiling() -> bool:
    """Whether this is the first start, which compiles the kernels and keeps them."""
    return awaits_caching(propagate)


def warm_up() -> None:
    """Compile the kernels that marginals need, or load them from the cache.

    numba compiles on one core. So on the first start, a second process puts half the kernels in the cache
    meanwhile. Should that fail, they are compiled here.
    """
    command = [sys.executable, "-P", "-c", f"import {__name__} as warming; warming._search_and_approximate()"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) if awaits_compiling() else nullcontext():
        _propagate()
    _search_and_approximate()


def _propagate() -> None:
    """On the tree of an empty model, made by hand so that building trees is left to the other process."""
    root = blank(1, NODE)
    root["parent"] = root["first_child"] = NONE
    root["size"] = root["scope_cells"] = 1
    nothing = np.zeros(0, np.int64)
    Plan(BucketTree(root, nothing, np.zeros(1, np.int64)), []).run([], nothing, MAXIMUM, None)


def _search_and_approximate() -> None:
    triangulate(scopes_of(_MODEL), QUICK)
    approximate(scopes_of(_MODEL), _MODEL.factors, np.zeros(1, np.int64), None)
