"""How compiled code is declared, and the small pieces that kernels share.

A `@kernel` is called from Python: it releases the GIL, may allocate, and is cached on disk.
A `@helper` is called from compiled code: it is inlined, and since it may not allocate it pays
for no reference counting. A `@routine` is a helper that is not inlined, and an `@allocator` is one
that makes arrays.

numba compiles a kernel anew for each mix of argument types, and a read-only array is a type of
its own. So ids are always int32, offsets and counts int64, and the data types' arrays `frozen`.
"""

import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import pyarrow as pa
from numba.core.caching import FunctionCache
from numba.extending import register_jitable
from numpy.typing import ArrayLike, DTypeLike, NDArray

import workbench.instructions as instructions
from workbench.instructions import LANES, count_smaller, popcount

Ids = NDArray[np.int32]
Counts = NDArray[np.int64]
Offsets = NDArray[np.int64]
Words = NDArray[np.uint64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Records = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

NONE = -1
"""Stands where an id, a row or a node is absent."""

unsigned = cast(Callable[[Any], int], np.uint64)
"""For an index in a hot loop, since numba checks a signed one for being negative."""
signed = cast(Callable[[Any], int], np.int64)
"""For a constant or a narrow number, since numba compiles a helper anew for each type."""

_LONGEST_COUNTED = 1024


def _source_files(function: Callable[..., Any]) -> set[str]:
    files = {__file__, instructions.__file__, function.__code__.co_filename}
    for name in function.__code__.co_names:
        called = function.__globals__.get(name)
        called = getattr(called, "py_func", called)
        if inspect.isfunction(called) and called is not function:
            files |= _source_files(called)
    return files


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache watches a kernel's own file; this one also watches its helpers' files."""

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        stats = [Path(file).stat() for file in sorted(_source_files(self._py_func))]
        stamps = [(stat.st_mtime_ns, stat.st_size) for stat in stats]
        return (*super()._index_key(signature, codegen), *stamps)


def _compiled(function: Function, **options: bool) -> Function:
    compiled = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    with suppress(RuntimeError):  # No folder is writable: compile in each process.
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile `function` at its first call, for use from Python and from any thread."""
    return _compiled(function, nogil=True)


def leaf_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, so that its slices pay for no reference counting."""
    return _compiled(function, nogil=True, _nrt=False)


def interpreter_kernel(function: Function) -> Function:
    """A kernel that reads Python's objects, and so keeps the GIL."""
    return _compiled(function, _nrt=False)


def helper(function: Function) -> Function:
    """Let kernels call `function`, which allocates nothing."""
    register = register_jitable(_nrt=False, forceinline=True, error_model="numpy")
    return cast(Function, register(function))


def routine(function: Function) -> Function:
    """A `helper` that is too long to inline."""
    return cast(Function, register_jitable(_nrt=False, error_model="numpy")(function))


def allocator(function: Function) -> Function:
    """Let kernels call `function`, which makes arrays."""
    return cast(Function, register_jitable(error_model="numpy")(function))


def pasted(function: Function) -> Function:
    """An `allocator` that is pasted into its caller before either is compiled.

    numba optimises all that a function calls once more for it, so a thin layer costs a second.
    """
    return cast(Function, numba.njit(inline="always")(function))


def frozen(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """A contiguous read-only view of `values`, copied only if it has to be."""
    view = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


def pooled(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """`np.empty` from Arrow's allocator, which does not go to the system for each large array."""
    return np.frombuffer(pa.allocate_buffer(int(size) * np.dtype(dtype).itemsize), dtype)


def offsets_of(sizes: ArrayLike) -> Offsets:
    """Where each of some consecutive runs starts, and where the last one ends."""
    runs = np.asarray(sizes)
    offsets = np.zeros(len(runs) + 1, np.int64)
    np.cumsum(runs, out=offsets[1:])
    return offsets


def even_chunks(offsets: Offsets, chunks: int) -> list[slice]:
    """Consecutive runs, given by their `offsets`, in chunks of about equal size."""
    cuts = np.searchsorted(offsets, np.arange(chunks) * (offsets[-1] // chunks)).tolist()
    return list(map(slice, cuts, [*cuts[1:], len(offsets) - 1]))


@helper
def span(offsets: Offsets, run: int) -> range:
    """The places of one run."""
    return range(unsigned(offsets[run]), unsigned(offsets[run + 1]))


@helper
def item_hash(item: int) -> int:
    """A well-mixed number below 2**32. A set's hash is the sum over its items."""
    mixed = unsigned(item + 1) * unsigned(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> unsigned(29))) * unsigned(0xBF58476D1CE4E5B9)
    return signed(mixed >> unsigned(32))


@helper
def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return popcount(unsigned((bits - 1) & ~bits))


@helper
def copy_into(source: NDArray[Any], target: NDArray[Any]) -> None:
    """Copy `source` to the start of `target`. Slice assignment takes a second to compile."""
    for position in range(len(source)):
        target[position] = source[position]


@helper
def sort_into(distinct: Ids, target: Ids) -> None:
    """Write `distinct` values in ascending order to the start of `target`."""
    size = len(distinct)
    if size <= _LONGEST_COUNTED:
        # Counting the smaller values has no branch to mispredict, which wins on short runs.
        for value in distinct:
            smaller, start = count_smaller(distinct, 0, value), LANES
            while start < size:
                smaller, start = smaller + count_smaller(distinct, start, value), start + LANES
            target[unsigned(smaller)] = value
        return
    copy_into(distinct, target)
    gap = size
    while gap > 1:  # Shell's sort.
        gap = gap * 3 // 8 | 1
        for position in range(gap, size):
            value, place = target[position], position
            while place >= gap and target[place - gap] > value:
                target[place] = target[place - gap]
                place -= gap
            target[place] = value


@helper
def table_size(keys: int) -> int:
    """The power of two that gives a hash table of `keys` keys enough free slots."""
    size = 8
    while size < keys + keys // 2 + 1:
        size *= 2
    return size


@allocator
def filled(size: int, value: Any) -> NDArray[Any]:
    """`np.full`, which takes far longer to compile."""
    values = np.empty(size, type(value))
    for position in range(size):
        values[position] = value
    return values


@allocator
def grown(values: NDArray[Any], used: int, needed: int) -> NDArray[Any]:
    """An array with room for `needed` values and more, holding the first `used` of `values`."""
    larger = np.empty(2 * needed, values.dtype)
    copy_into(values[:used], larger)
    return larger
