"""Reading lists of Python objects, which a loop in Python would take longer over than the search.

These kernels call the interpreter's own functions, by their names in its stable interface, and so
they keep the GIL. A function that fails leaves an exception, which the kernel clears.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.data.labels import texts_of
from workbench.errors import InputError
from workbench.instructions import interpreter_function
from workbench.kernels import NONE, Ids, Offsets, interpreter_kernel, pooled, unsigned
from workbench.wording import quoted

# An object is passed as its address, which is its `id`.
_length = interpreter_function("PyList_Size")
_element = interpreter_function("PyList_GetItem")
_subscript = interpreter_function("PyObject_GetItem")
_number = interpreter_function("PyLong_AsLongLong")
_hold = interpreter_function("Py_IncRef")
_release = interpreter_function("Py_DecRef")
_clear_exception = interpreter_function("PyErr_Clear")

_NUMBERS_PER_ITEM = 4  # Larger numbers than this many times the items go through a dict.


@interpreter_kernel
def _measure(baskets: int, offsets: Offsets) -> bool:
    """Fill in where each basket starts. False if one is not a list."""
    for row in range(len(offsets) - 1):
        size = _length(_element(baskets, row))
        if size == NONE:
            _clear_exception()
            return False
        offsets[row + 1] = offsets[row] + size
    return True


@interpreter_kernel
def _code_numbers(baskets: int, offsets: Offsets, codes: Ids, code_of: Ids, numbers: Ids) -> int:
    """Code small whole numbers by a table, and say how many differ; `NONE` on anything else."""
    distinct = 0
    for row in range(len(offsets) - 1):
        basket, start = _element(baskets, row), offsets[row]
        for place in range(offsets[row + 1] - start):
            number = unsigned(_number(_element(basket, place)))
            if number >= unsigned(len(code_of)):
                _clear_exception()
                return NONE
            if code_of[number] == 0:
                numbers[distinct] = number
                code_of[number] = distinct = distinct + 1
            codes[unsigned(start + place)] = code_of[number] - 1
    return distinct


@interpreter_kernel
def _code_objects(baskets: int, offsets: Offsets, codes: Ids, code_of: int) -> int:
    """Code any items through a dict. Gives the row of one that cannot be a key, or `NONE`."""
    for row in range(len(offsets) - 1):
        basket, start = _element(baskets, row), offsets[row]
        for place in range(offsets[row + 1] - start):
            item = _element(basket, place)
            _hold(item)  # Its own `__hash__` may run, and could take it out of the list.
            code = _subscript(code_of, item)
            codes[start + place] = _number(code)
            _release(code)
            _release(item)
            if codes[start + place] == NONE:
                _clear_exception()
                return row
    return NONE


def coded(baskets: Iterable[Iterable[object]]) -> tuple[Offsets, Ids, pa.Array]:
    """The fields of `Mentions`. Values that Python holds to be equal are one item."""
    rows: list[Any] = list(baskets)  # Our own, which nothing can change while a kernel reads it.
    offsets = np.zeros(len(rows) + 1, np.int64)
    if not _measure(id(rows), offsets):
        rows = list(map(_as_list, rows))
        _measure(id(rows), offsets)
    address, codes = id(rows), pooled(offsets[-1], np.int32)
    if type(next(itertools.chain.from_iterable(rows), None)) is int:
        table = np.zeros(min(_NUMBERS_PER_ITEM * len(codes) + 2**16, 2**31), np.int32)
        numbers = np.empty(len(codes), np.int32)
        if (distinct := _code_numbers(address, offsets, codes, table, numbers)) != NONE:
            return offsets, codes, pa.array(numbers[:distinct]).cast(pa.large_string())
    code_of: dict[object, int] = defaultdict(itertools.count().__next__)
    if (row := _code_objects(address, offsets, codes, id(code_of))) != NONE:
        raise InputError(f"an item must be a single value, and one of {quoted(rows[row])} is not.")
    return offsets, codes, texts_of(list(code_of))


def _as_list(basket: object) -> list[object]:
    is_usual = type(basket) in (tuple, list, set, frozenset)  # The general test is slow.
    if not is_usual and (
        isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable)
    ):
        raise InputError(
            f"a basket must be a list of items, like ['bread', 'milk'], not {quoted(basket)}."
        )
    return list(basket)  # type: ignore[call-overload, no-any-return]
