"""Remember what was derived from a model for as long as the model lives."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from pgm_engine.model import Network

Result = TypeVar("Result")


def once_per_model(derive: Callable[[Network], Result]) -> Callable[[Network], Result]:
    """Like `functools.cache`, but by identity: comparing models would read every table."""
    results: dict[int, Result] = {}

    @wraps(derive)
    def remembered(model: Network) -> Result:
        if id(model) not in results:
            results[id(model)] = derive(model)
            weakref.finalize(model, results.pop, id(model), None)
        return results[id(model)]

    return remembered
