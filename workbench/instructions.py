"""Instructions, and short runs of them, that numba has no way to ask for.

The runs that miners work on are so short that a loop spends its time on guessing where it ends.
So these take a whole block of values at once. They are in LLVM's own terms, which it turns into
the widest instructions that the processor has. None of them checks its bounds.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 16
"""The items in a block."""
WORDS = 8
"""The 64-bit words in a block."""

_COUNT = ir.IntType(64)


class _Array:
    """An array that is an argument of the code being emitted."""

    def __init__(self, context: Any, builder: Any, kind: Any, array: Any, lanes: int) -> None:
        fields = context.make_array(kind)(context, builder, array)
        self.builder, self.data, self.length = builder, fields.data, fields.nitems
        self.block = ir.VectorType(context.get_data_type(kind.dtype), lanes)

    def address(self, start: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(self.data, [start]), self.block.as_pointer())

    def load(self, start: Any) -> Any:
        return self.builder.load(self.address(start), typ=self.block, align=1)

    def store(self, start: Any, block: Any) -> None:
        self.builder.store(block, self.address(start), align=1)


def _call(builder: Any, name: str, gives: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(gives, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _repeated(builder: Any, value: Any) -> Any:
    block = ir.VectorType(value.type, LANES)(None)
    first = builder.insert_element(block, value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, block, ir.VectorType(cgutils.int32_t, LANES)(None))


def _as_bits(builder: Any, flags: Any) -> Any:
    return builder.bitcast(flags, ir.IntType(LANES))


def _popcount(_typing: Any, _word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), emit


popcount: Callable[[Any], int] = intrinsic(_popcount)
"""The number of set bits in a 64-bit word."""


def _prefetch(_typing: Any, array: Any, _index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address = _Array(context, builder, array, arguments[0], 1).address(arguments[1])
        for_reading = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        pointer = builder.bitcast(address, cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, *for_reading)

    return numba.void(array, numba.int64), emit


prefetch: Callable[[NDArray[Any], Any], None] = intrinsic(_prefetch)
"""Ask the processor to start fetching `array[index]`, which a loop will soon read."""


def _copy_back(_typing: Any, source: Any, _end: Any, target: Any, _target_end: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        starts = [builder.sub(end, _COUNT(LANES)) for end in arguments[1::2]]
        block = _Array(context, builder, source, arguments[0], LANES).load(starts[0])
        _Array(context, builder, target, arguments[2], LANES).store(starts[1], block)
        negative = _as_bits(builder, builder.icmp_signed("<", block, block.type(None)))
        return builder.zext(builder.ctlz(negative, cgutils.false_bit), _COUNT)

    return numba.int64(source, numba.int64, target, numba.int64), emit


copy_back: Callable[[NDArray[Any], Any, NDArray[Any], Any], int] = intrinsic(_copy_back)
"""Copy the block that ends before `source[end]` so that it ends before `target[target_end]`.

Gives how many of its values come after the last negative one.
"""


def _count_smaller(_typing: Any, values: Any, _start: Any, _value: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array, (start, value) = _Array(context, builder, values, arguments[0], LANES), arguments[1:]
        left = _repeated(builder, builder.trunc(builder.sub(array.length, start), cgutils.int32_t))
        within = builder.icmp_signed("<", left.type(list(range(LANES))), left)
        bar = _repeated(builder, value)
        name = f"llvm.masked.load.v{LANES}{value.type}.p0"
        block = _call(
            builder, name, bar.type, array.address(start), cgutils.int32_t(1), within, bar
        )
        smaller = _as_bits(builder, builder.icmp_signed("<", block, bar))
        return builder.zext(builder.ctpop(smaller), _COUNT)

    return numba.int64(values, numba.int64, values.dtype), emit


count_smaller: Callable[[NDArray[Any], Any, Any], int] = intrinsic(_count_smaller)
"""How many of `values[start : start + LANES]` are below `value`. The array may end sooner."""


def _weigh_shared(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table, shifts = (
        _Array(context, builder, signature.args[n], arguments[n], WORDS) for n in (0, -1)
    )
    first, second, *targets = (builder.mul(row, shifts.length) for row in arguments[1:-1])
    weights = cgutils.alloca_once_value(builder, shifts.block(None))
    with cgutils.for_range_slice(builder, _COUNT(0), shifts.length, _COUNT(WORDS)) as (word, _):
        both = builder.and_(*(table.load(builder.add(row, word)) for row in (first, second)))
        for target in targets:
            table.store(builder.add(target, word), both)
        bits = _call(builder, f"llvm.ctpop.v{WORDS}i64", both.type, both)
        more = builder.shl(bits, shifts.load(word))
        builder.store(builder.add(builder.load(weights), more), weights)
    return _call(builder, f"llvm.vector.reduce.add.v{WORDS}i64", _COUNT, builder.load(weights))


def _shared_weight(_typing: Any, table: Any, _first: Any, _second: Any, shifts: Any) -> Any:
    return numba.int64(table, numba.int64, numba.int64, shifts), _weigh_shared


shared_weight: Callable[[NDArray[Any], int, int, NDArray[Any]], int] = intrinsic(_shared_weight)
"""`shared_weight(table, first, second, shifts)` weighs the bits that two rows both have.

A bit counts 2 to the `shifts` of its word. A row is whole blocks.
"""


def _intersect(_typing: Any, table: Any, _first: Any, _second: Any, _to: Any, shifts: Any) -> Any:
    return numba.int64(table, numba.int64, numba.int64, numba.int64, shifts), _weigh_shared


intersect: Callable[[NDArray[Any], int, int, int, NDArray[Any]], int] = intrinsic(_intersect)
"""`intersect(table, first, second, target, shifts)` also writes those bits to a third row."""


def interpreter_function(name: str) -> Callable[..., int]:
    """One of the interpreter's C functions, whose arguments and result are 64-bit words."""

    def typed(_typing: Any, *kinds: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return _call(builder, name, _COUNT, *cgutils.unpack_tuple(builder, arguments[0]))

        return numba.int64(numba.types.StarArgTuple.from_types([numba.int64] * len(kinds))), emit

    return cast(Callable[..., int], intrinsic(typed))
