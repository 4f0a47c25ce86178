"""Most clicks leave most of a scene as it was."""

import operator
from collections import deque
from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_REMEMBERED = 3


def reused(make: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Like `lru_cache`, but by identity: comparing models would read every table. Change no result."""
    latest: deque[tuple[tuple[*Arguments], Result]] = deque(maxlen=_REMEMBERED)

    @wraps(make)
    def remembered(*arguments: *Arguments) -> Result:
        for known, result in tuple(latest):
            if all(map(operator.is_, known, arguments)):
                return result
        latest.append((arguments, result := make(*arguments)))
        return result

    return remembered
