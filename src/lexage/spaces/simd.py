"""The two passes of a word2vec step, as explicit vector instructions for Numba.

Written as plain loops, a step goes through the hidden layer once for every row that it touches.
Here a few columns stay in registers while all the step's rows go by, and the next step's rows
are fetched meanwhile. LLVM maps the instructions to whatever the processor has.

`weights` is a matrix whose `width` is a multiple of 16 floats, and `inputs`, `outputs` and
`coming` hold row numbers. `width` and `fan`, the number of outputs, are compile-time constants.

Numba's cache watches only kernel.py, so touch that file after a change here.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lexage.spaces.lanes import WIDTH as LINE

LANES = 8
UNROLLED = 10  # the most input rows that the default window gives

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = _FLOATS([-0.0] * LANES)  # x + -0 is x, so LLVM drops the first addition
_INT = ir.IntType(32)
_INDEX = ir.IntType(64)


class _Emitter:
    """Writes LLVM instructions. `arguments` are the call's, with each array as its address."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any, width: Any) -> None:
        self.builder = builder
        self.width = width.literal_value
        self.arguments = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        ]

    def item(self, array: Any, index: Any) -> Any:
        return self.builder.gep(array, [_INDEX(index) if isinstance(index, int) else index])

    def row(self, numbers: Any, index: Any) -> Any:
        number = self.builder.zext(self.builder.load(self.item(numbers, index)), _INDEX)
        return self.item(self.arguments[0], self.builder.mul(number, _INDEX(self.width)))

    def _each_count(self, numbers: Any, count: Any) -> Iterator[Callable[[], Iterable[Any]]]:
        """Emits the caller's body once for each small count of rows, and once for any other.

        The count changes from step to step, so loops over it would keep being mispredicted.
        """
        builder = self.builder
        other, end = builder.append_basic_block(), builder.append_basic_block()
        switch = builder.switch(count, other)
        for known in range(1, UNROLLED + 1):
            builder.position_at_end(builder.append_basic_block())
            switch.add_case(_INDEX(known), builder.block)
            yield [self.row(numbers, i) for i in range(known)].copy
            builder.branch(end)

        def in_a_loop() -> Iterator[Any]:
            with cgutils.for_range(builder, count) as loop:
                yield self.row(numbers, loop.index)

        builder.position_at_end(other)
        yield in_a_loop
        builder.branch(end)
        builder.position_at_end(end)

    def passes(self, numbers: Any, count: Any) -> Iterator[tuple[Any, list[Any]]]:
        """Emits the caller's body so that it runs over `count` rows, a cache line at a time."""
        for rows in self._each_count(numbers, count):
            with cgutils.for_range(self.builder, _INDEX(self.width // LINE)) as loop:
                start = self.builder.mul(loop.index, _INDEX(LINE))
                yield rows, [self.builder.add(start, _INDEX(at)) for at in range(0, LINE, LANES)]

    def _vector(self, row: Any, column: Any) -> Any:
        return self.builder.bitcast(self.item(row, column), _FLOATS.as_pointer())

    def load(self, row: Any, column: Any) -> Any:
        return self.builder.load(self._vector(row, column), align=4)

    def store(self, value: Any, row: Any, column: Any) -> None:
        self.builder.store(value, self._vector(row, column), align=4)

    def _call(self, name: str, returns: Any, *values: Any, **options: Any) -> Any:
        kind = ir.FunctionType(returns, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, values, **options)

    def multiply_add(self, a: Any, b: Any, c: Any) -> Any:
        return self._call(f"llvm.fmuladd.v{LANES}f32", _FLOATS, a, b, c)

    def broadcast(self, value: Any) -> Any:
        first = self.builder.insert_element(_ZEROS, value, _INT(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))

    def total(self, vector: Any) -> Any:
        name, zero = f"llvm.vector.reduce.fadd.v{LANES}f32", ir.FloatType()(-0.0)
        return self._call(name, zero.type, zero, vector, fastmath=("reassoc",))

    def prefetch(self, row: Any, column: Any) -> None:
        address = self.builder.bitcast(self.item(row, column), cgutils.voidptr_t)
        self._call("llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def forward(
    _: Any, weights: Any, inputs: Any, count: Any, outputs: Any, hidden: Any, scores: Any,
    width: Any, fan: Any,
) -> Any:  # fmt: skip
    """`hidden = weights[inputs[:count]].sum(0)`, and `scores = weights[outputs] @ hidden`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        code = _Emitter(context, builder, signature, values, width)
        inputs, count, outputs, hidden, scores = code.arguments[1:6]
        rows = [code.row(outputs, k) for k in range(fan.literal_value)]
        dots = [cgutils.alloca_once_value(builder, _ZEROS) for _ in rows]
        for input_rows, columns in code.passes(inputs, count):
            sums = [(cgutils.alloca_once_value(builder, _ZEROS), column) for column in columns]
            for row in input_rows():
                for total, column in sums:
                    builder.store(builder.fadd(builder.load(total), code.load(row, column)), total)
            for total, column in sums:
                value = builder.load(total)
                for row, dot in zip(rows, dots, strict=True):
                    so_far = builder.load(dot)
                    builder.store(code.multiply_add(value, code.load(row, column), so_far), dot)
                code.store(value, hidden, column)
        for k, dot in enumerate(dots):
            builder.store(code.total(builder.load(dot)), code.item(scores, k))

    return types.void(weights, inputs, count, outputs, hidden, scores, width, fan), emit


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def backward(
    _: Any, weights: Any, inputs: Any, count: Any, outputs: Any, hidden: Any, steps: Any,
    scale: Any, coming: Any, width: Any, fan: Any,
) -> Any:  # fmt: skip
    """Each input gains `steps @ weights[outputs]`, and output `k` `steps[k] * scale * hidden`.

    The `fan + 1` rows in `coming` are fetched into the cache on the way.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        code = _Emitter(context, builder, signature, values, width)
        inputs, count, outputs, hidden, steps, scale, coming = code.arguments[1:8]
        rows = [code.row(outputs, k) for k in range(fan.literal_value)]
        next_rows = [code.row(coming, k) for k in range(fan.literal_value + 1)]
        for input_rows, columns in code.passes(inputs, count):
            code.prefetch(next_rows[-1], columns[0])
            means = [builder.fmul(code.load(hidden, at), code.broadcast(scale)) for at in columns]
            errors = [_ZEROS] * len(columns)
            for k, row in enumerate(rows):
                code.prefetch(next_rows[k], columns[0])
                step = code.broadcast(builder.load(code.item(steps, k)))
                for i, column in enumerate(columns):
                    value = code.load(row, column)
                    errors[i] = code.multiply_add(step, value, errors[i])
                    code.store(code.multiply_add(step, means[i], value), row, column)
            for row in input_rows():
                for error, column in zip(errors, columns, strict=True):
                    code.store(builder.fadd(code.load(row, column), error), row, column)

    arguments = (weights, inputs, count, outputs, hidden, steps, scale, coming, width, fan)
    return types.void(*arguments), emit
