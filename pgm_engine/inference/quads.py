"""Four floats that the processor multiplies or adds as one.

The compiler's own vector loops take longer to set up than a short run of cells takes in all, so the inner
loops of inference are written with these. The Python bodies say what the machine code does.
"""

import inspect
import operator
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from pgm_engine.graph.compiled import Floats, primitive

QUAD = 4


@cache
def _define() -> None:
    """Give numba the type of a quad, and the instructions for each function below and for `*` and `+`."""
    types, extending, ir = _modules()
    kind: Any = type("Quad", (types.Type,), {})
    quad, array, integer, real = kind("quad"), types.Array, types.Integer, types.Float
    extending.register_model(kind)(lambda *given: extending.models.PrimitiveModel(*given, _vector()))
    _define_one(load, quad, (array, integer), lambda builder, address: builder.load(address, align=8))
    _define_one(store, types.none, (array, integer, kind), _emit_store)
    _define_one(spread, quad, (real,), lambda builder, value: _emit_quad(builder, *[value] * QUAD))
    _define_one(quad_of, quad, (real,) * QUAD, _emit_quad)
    _define_one(first_of, quad, (kind, integer), _emit_first)
    _define_one(total, types.float64, (kind,), _emit_total)
    _define_one(operator.mul, quad, (kind, kind), ir.IRBuilder.fmul)
    _define_one(operator.add, quad, (kind, kind), ir.IRBuilder.fadd)


@primitive(_define)
def load(values: Floats, start: int) -> Floats:
    return values[start : start + QUAD].copy()


@primitive(_define)
def store(values: Floats, start: int, four: Floats) -> None:
    values[start : start + QUAD] = four


@primitive(_define)
def spread(value: float) -> Floats:
    return np.full(QUAD, value)


@primitive(_define)
def quad_of(a: float, b: float, c: float, d: float) -> Floats:
    return np.array([a, b, c, d])


@primitive(_define)
def first_of(four: Floats, count: int) -> Floats:
    return np.where(np.arange(QUAD) < count, four, 0.0)


@primitive(_define)
def total(four: Floats) -> float:
    return float(four.sum())


def _modules() -> list[Any]:
    """Imported late, as numba is slow to import, and by name, as these have no type annotations."""
    return [import_module(name) for name in ("numba.core.types", "numba.extending", "llvmlite.ir")]


def _define_one(function: Any, result: Any, kinds: tuple[Any, ...], emit: Any) -> None:
    """`emit` writes the instructions. It gets an array and the index after it as one address."""
    types, extending, _ = _modules()

    def result_for(*given: Any) -> Any:
        return result if len(given) == len(kinds) and all(map(isinstance, given, kinds)) else None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # Keep the calling function's loops as they are written, and not unrolled.
        builder.function.attributes.add("optsize")
        builder.function.attributes.add("noinline")
        if kinds[0] is types.Array:
            data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
            address = builder.bitcast(builder.gep(data, [arguments[1]]), _vector().as_pointer())
            arguments = address, *arguments[2:]
        emitted = emit(builder, *arguments)
        return context.get_dummy_value() if result is types.none else emitted

    vars(result_for)["__signature__"] = inspect.signature(function)
    extending.type_callable(function)(lambda _: result_for)
    extending.lower_builtin(function, *kinds)(lower)


def _vector(of: Any = None) -> Any:
    ir = _modules()[-1]
    return ir.VectorType(of or ir.DoubleType(), QUAD)


def _lane(number: int) -> Any:
    return _modules()[-1].IntType(32)(number)


def _emit_store(builder: Any, address: Any, four: Any) -> None:
    builder.store(four, address, align=8)


def _emit_quad(builder: Any, *parts: Any) -> Any:
    four = _vector(parts[0].type)(None)
    for number, value in enumerate(parts):
        four = builder.insert_element(four, value, _lane(number))
    return four


def _emit_first(builder: Any, four: Any, count: Any) -> Any:
    places, counts = _vector(count.type)(list(range(QUAD))), _emit_quad(builder, *[count] * QUAD)
    return builder.select(builder.icmp_signed("<", places, counts), four, _vector()(None))


def _emit_total(builder: Any, four: Any) -> Any:
    for order in ([2, 3, 0, 1], [1, 0, 3, 2]):
        four = builder.fadd(four, builder.shuffle_vector(four, four, _vector(_lane(0).type)(order)))
    return builder.extract_element(four, _lane(0))
