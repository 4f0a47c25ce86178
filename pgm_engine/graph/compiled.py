"""Loops that numba compiles on first use, so that importing the package does not import numba.

Compiled code allocates nothing: callers pass every array. That spares it reference counting.
Arrays of records give it named fields.
"""

import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from inspect import unwrap
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Record: TypeAlias = Any
Records: TypeAlias = Any
Plain: TypeAlias = tuple[Any, ...]
"""The fields of a named tuple. A kernel is called several times as fast with those as with the tuple."""

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

NONE = -1
"""In place of an index."""

at = np.uint64
"""An unsigned index spares the check for a negative one, which would keep a loop from being vectorised."""

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}
_helpers: dict[Callable[..., Any], Callable[[], object]] = {}  # Each with what makes it known to numba.
_setting_up = threading.Lock()


def record(**fields: type) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


def blank(count: int, kind: np.dtype[np.void]) -> Records:
    """Records full of zeros. `np.zeros` goes through the fields, and takes several times as long."""
    return np.ndarray(count, kind, bytearray(count * kind.itemsize))


def helper(function: Function) -> Function:
    """A function that kernels and other helpers may call."""
    _helpers[function] = lambda: _register(function)
    return function


def inlined(function: Function) -> Function:
    """A helper that is copied into its callers, as passing its many arrays would cost more than its work."""
    _helpers[function] = lambda: _register(function, is_inlined=True)
    return function


def primitive(define: Callable[[], object]) -> Callable[[Function], Function]:
    """A helper whose machine code `define` gives to numba."""

    def note(function: Function) -> Function:
        _helpers[function] = define
        return function

    return note


def kernel(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """A function that Python calls. It releases the GIL, and its machine code is cached on disk."""
    return _on_first_use(function, lambda _: _dispatcher(function))


def fixed_kernel(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """A kernel whose callers always pass the same types and contiguous arrays, so only the first is checked.

    The check takes longer than a small propagation.
    """

    def entry_point(arguments: Plain) -> Any:
        dispatcher = _dispatcher(function)
        return dispatcher.compile(tuple(map(dispatcher.typeof_pyval, arguments)))

    return _on_first_use(function, entry_point)


def _on_first_use(
    function: Callable[Parameters, Result], prepare: Callable[[Plain], Any]
) -> Callable[Parameters, Result]:
    compiled: Callable[..., Result] | None = None

    @wraps(function)
    def call(*arguments: Any) -> Result:
        nonlocal compiled
        if compiled is None:
            with _setting_up:
                compiled = prepare(arguments)
        return compiled(*arguments)

    return cast(Callable[Parameters, Result], call)


def awaits_caching(wrapped: Callable[..., Any]) -> bool:
    """Whether there is a folder for this kernel's machine code, and the code is not in it yet."""
    function = unwrap(wrapped)
    with _setting_up:
        folder = _dispatcher(function).stats.cache_path
    return folder is not None and not any(Path(folder).glob(f"*.{function.__qualname__}-*"))


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    from numba import njit

    helpers = _helpers_of(function)
    for used in helpers:
        _helpers[used]()
    # numba's cache notices edits in the kernel's own file only, so its name carries those of the helpers.
    sources = sorted({used.__code__.co_filename for used in (function, *helpers)} | {__file__})
    function.__qualname__ += f"_{zlib.crc32(b''.join(Path(source).read_bytes() for source in sources)):08x}"
    dispatcher = cast(Any, njit)(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder for the cache can be written.
        dispatcher.enable_caching()
        # Loading machine code needs none of the compiler, which numba would import first, and SciPy with it.
        cached = dispatcher._cache
        load = cached.load_overload
        cached.load_overload = lambda signature, context: load(signature, _Loader(context))
    return dispatcher


class _Loader:
    """numba's target context, but for the step that imports the compiler."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def refresh(self) -> None:
        pass


def _helpers_of(function: Callable[..., Any]) -> set[Callable[..., Any]]:
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    called = {value for value in named if callable(value) and value in _helpers}
    return called.union(*map(_helpers_of, called))


@cache
def _register(function: Callable[..., Any], is_inlined: bool = False) -> None:
    from numba import extending

    cast(Any, extending).register_jitable(forceinline=is_inlined, **_OPTIONS)(function)
