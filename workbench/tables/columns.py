"""Finding a column by the name that a user typed, and reading it as text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from workbench.data.labels import clean, clean_all, text_of
from workbench.errors import InputError
from workbench.kernels import NONE, Counts, Flags, Ids, frozen, leaf_kernel, unsigned
from workbench.tables.origin import origin_of, place_of
from workbench.tables.parts import check_passed
from workbench.wording import named, quoted, suggestion

_FEWEST_FOR_A_TABLE = 10_000  # Fewer rows are not worth compiling for.


def _loosely(name: object) -> str:
    return clean(str(name)).casefold()


def matching_names(header: Sequence[str], wanted: Iterable[str] | None) -> list[str]:
    """The columns that a loader must read so that the `wanted` ones can be found."""
    if wanted is None:
        return list(header)
    loose = set(map(_loosely, wanted))
    return [name for name in header if _loosely(name) in loose]


def candidates(header: Iterable[Any], names: Iterable[str]) -> list[list[Any]]:
    """The columns that each name may mean. Letter case and padding matter only to break a tie."""
    exact: dict[str, list[Any]] = {}
    alike: dict[str, list[Any]] = {}
    for own in header:
        exact.setdefault(str(own), []).append(own)
        alike.setdefault(_loosely(own), []).append(own)
    return [exact.get(name) or alike.get(_loosely(name), []) for name in names]


def find_columns(table: pd.DataFrame, names: Sequence[str]) -> list[Any]:
    """The table's own name for each of `names`."""
    header = table.columns
    # Without going through the header, or a step that asks for each column would be quadratic.
    if header.inferred_type == "string" and header.is_unique and all(n in header for n in names):
        return list(map(str, names))
    found = candidates(header.tolist(), names)
    for name, some in zip(names, found, strict=True):
        if len(some) != 1:
            raise _not_one_column(table, name, some)
    return [some[0] for some in found]


def _not_one_column(table: pd.DataFrame, name: str, found: list[Any]) -> InputError:
    if found:
        return InputError(f"{quoted(name)} could mean the columns {named(found)}. Rename one.")
    origin = origin_of(table)
    if _loosely(name) in map(_loosely, origin.header):
        return InputError(f"the column {quoted(name)} was left out by an earlier step.")
    known = dict.fromkeys([*origin.header, *map(str, table.columns)])
    source = origin.files[0] if origin.files else "the table"
    return InputError(f"{source} has no column {quoted(name)}. {suggestion(name, known)}")


@dataclass(frozen=True, eq=False)
class Column:
    """A column as its distinct texts, so that work is done once a text and not once a row."""

    table: pd.DataFrame
    name: str
    codes: Ids
    """Each row's place in `texts`, or `NONE` for a missing cell."""
    texts: pa.Array
    """Trimmed, distinct and not empty, in order of first appearance."""

    def spread(self, by_text: NDArray[Any], missing: Any) -> NDArray[Any]:
        """From a value for each text to a value for each row."""
        return np.append(by_text, np.array(missing, by_text.dtype))[self.codes]

    def error(self, wrong_rows: Flags, complaint: str) -> InputError:
        """An error about the first of `wrong_rows`: "column 'x' holds 'y', " and `complaint`."""
        row = int(wrong_rows.argmax())
        code = self.codes[row]
        cell = "is empty" if code == NONE else f"holds {quoted(self.texts[code].as_py())}"
        return InputError(
            f"column {quoted(self.name)} {cell}, {complaint}", where=place_of(self.table, row)
        )

    def refuse(self, wrong_texts: Flags, complaint: str) -> None:
        """Raise the `error` if there are any `wrong_texts`."""
        if wrong_texts.any():
            raise self.error(self.spread(wrong_texts, False), complaint)
        check_passed(self.table)


def column(table: pd.DataFrame, name: str) -> Column:
    """The named column as text."""
    return next(columns(table, [name]))


def columns(table: pd.DataFrame, names: Sequence[str]) -> Iterator[Column]:
    """The named columns as text, with one search of the header for them all."""
    return (_as_text(table, own) for own in find_columns(table, names))


def _texts_of(values: pd.Index) -> pa.Array:
    plain = values.to_numpy()
    if plain.dtype.kind in "iu":
        return pa.array(plain).cast(pa.large_string())
    # As a Python float, a float32 would show digits that nobody typed.
    return pa.array(map(text_of, plain if plain.dtype.kind == "f" else values), pa.large_string())


@leaf_kernel
def _code_by_table(numbers: Counts, lowest: int, code_of: Ids, codes: Ids, distinct: Counts) -> int:
    size = 0
    for row in range(len(numbers)):
        place = unsigned(numbers[row] - lowest)
        distinct[unsigned(size)] = numbers[row]
        size += code_of[place] == 0
        code_of[place] = code_of[place] or size
        codes[row] = code_of[place] - 1
    return size


def _factorized(numbers: Counts) -> tuple[Ids, Counts]:
    """`pd.factorize`. Ids and codes lie close together, so a table can stand in for the hashing."""
    lowest, highest = (int(numbers.min()), int(numbers.max())) if len(numbers) else (0, 0)
    if len(numbers) < _FEWEST_FOR_A_TABLE or highest - lowest > 4 * len(numbers):
        codes, distinct = pd.factorize(numbers)
        return codes.astype(np.int32), distinct
    code_of, coded = np.zeros(highest - lowest + 1, np.int32), np.empty(len(numbers), np.int32)
    firsts = np.empty(len(numbers), np.int64)
    return coded, firsts[: _code_by_table(numbers, lowest, code_of, coded, firsts)]


def _as_text(table: pd.DataFrame, own: Any) -> Column:
    cells = table[own]
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind == "i":  # No gaps, nothing to clean.
        codes, distinct = _factorized(frozen(cells, np.int64))
        return Column(table, str(own), codes, pa.array(distinct).cast(pa.large_string()))
    if isinstance(cells.dtype, pd.StringDtype):
        encoded = pa.table([pa.array(cells)], ["cells"])[0].dictionary_encode().combine_chunks()
        codes, texts = encoded.indices.fill_null(NONE).to_numpy(), encoded.dictionary
    else:
        try:
            codes, values = pd.factorize(cells)
        except (TypeError, NotImplementedError):
            raise InputError(f"column {quoted(own)} holds lists, not single values.") from None
        texts = _texts_of(pd.Index(values))
    cleaned = clean_all(texts).dictionary_encode()
    recoding = np.append(cleaned.indices.fill_null(NONE).to_numpy(), np.int32(NONE))
    return Column(table, str(own), recoding[codes], cleaned.dictionary)
