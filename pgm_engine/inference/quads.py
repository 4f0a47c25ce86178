"""Four floats that the processor multiplies or adds as one.

The compiler's own vector loops take longer to set up than a short run of cells takes in all, so the inner
loops of inference are written with these. The Python bodies say what the machine code does.
"""

import inspect
import operator
from functools import cache
from typing import Any

import numpy as np

from pgm_engine.graph.compiled import Floats, primitive

QUAD = 4


@cache
def _define() -> None:
    from numba import types
    from numba.core.datamodel import models, register_default
    from numba.extending import lower_builtin, type_callable

    from llvmlite import ir

    class Quad(types.Type):
        pass

    quad, vector, lane = Quad("quad"), ir.VectorType(ir.DoubleType(), QUAD), ir.IntType(32)
    register_default(Quad)(lambda manager, kind: models.PrimitiveModel(manager, kind, vector))

    def define(function: Any, result: Any, kinds: tuple[Any, ...], emit: Any) -> None:
        def result_for(*given: Any) -> Any:
            return result if len(given) == len(kinds) and all(map(isinstance, given, kinds)) else None

        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            # Keep the calling function's loops as they are written, and not unrolled.
            builder.function.attributes.add("optsize")
            builder.function.attributes.add("noinline")
            if kinds[0] is types.Array:
                data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
                address = builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())
                arguments = address, *arguments[2:]
            return emit(builder, *arguments)

        result_for.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        type_callable(function)(lambda _: result_for)
        lower_builtin(function, *kinds)(lower)

    def emit_quad(builder: Any, *parts: Any) -> Any:
        four = ir.VectorType(parts[0].type, QUAD)(None)
        for place, value in enumerate(parts):
            four = builder.insert_element(four, value, lane(place))
        return four

    def emit_total(builder: Any, four: Any) -> Any:
        for order in ([2, 3, 0, 1], [1, 0, 3, 2]):
            four = builder.fadd(four, builder.shuffle_vector(four, four, ir.VectorType(lane, QUAD)(order)))
        return builder.extract_element(four, lane(0))

    def emit_first(builder: Any, four: Any, count: Any) -> Any:
        places = ir.VectorType(count.type, QUAD)
        is_kept = builder.icmp_signed("<", places(list(range(QUAD))), emit_quad(builder, *[count] * QUAD))
        return builder.select(is_kept, four, vector(None))

    def emit_store(builder: Any, address: Any, four: Any) -> Any:
        builder.store(four, address, align=8)
        return ir.IntType(8).as_pointer()(None)

    define(load, quad, (types.Array, types.Integer), lambda builder, address: builder.load(address, align=8))
    define(store, types.none, (types.Array, types.Integer, Quad), emit_store)
    define(spread, quad, (types.Float,), lambda builder, value: emit_quad(builder, *[value] * QUAD))
    define(quad_of, quad, (types.Float,) * QUAD, emit_quad)
    define(first_of, quad, (Quad, types.Integer), emit_first)
    define(total, types.float64, (Quad,), emit_total)
    define(operator.mul, quad, (Quad, Quad), ir.IRBuilder.fmul)
    define(operator.add, quad, (Quad, Quad), ir.IRBuilder.fadd)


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
