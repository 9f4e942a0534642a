"""Tables in which one cell lists a basket's items."""

import ast
from collections.abc import Collection
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import AfterValidator, Field

from workbench import Context, InputError, Mentions, tables
from workbench.kernels import NONE, Counts, Flags, Ids
from workbench.wording import named, quoted
from workbench_plugins.encoders.base import RowEncoder, State, TypedBaskets, grouped
from workbench_plugins.encoders.parts import MOST_SHARED

_MARKS = ";,|"
_MARK_NAMES = {"comma": ",", "semicolon": ";", "bar": "|", "tab": "\t", "space": " "}
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)
# As JSON writes a list of texts, and as pandas writes one to CSV.
_WRITTEN_LIST = r"""(?s)^\[\s*(["'].*["']|[0-9][0-9, ]*)?\s*\]$"""

ChoiceSeparator = Annotated[
    str, Field(min_length=1), AfterValidator(lambda mark: _MARK_NAMES.get(mark, mark))
]


class Choices(NamedTuple):
    """The table's row at position `rows[i]` chose `texts[codes[i]]`. Rows are in order."""

    rows: Counts
    codes: Ids
    texts: pa.Array
    """Trimmed, distinct and not empty."""


def holds_lists(cells: "pd.Series[Any]") -> bool:
    """Whether the cells are real lists, and not texts."""
    if isinstance(cells.dtype, pd.ArrowDtype):
        return hasattr(cells.dtype.pyarrow_dtype, "value_field")
    if cells.dtype != object:
        return False
    some = any(issubclass(kind, _COLLECTIONS) for kind in set(map(type, cells)))
    return tables.decided(cells, ("real lists", cells.name), some, any)


def find_separator(table: pd.DataFrame, name: str) -> str | None:
    """The one of `;`, `,` and `|` that the column holds; None if it needs none."""
    if holds_lists(table[tables.find_columns(table, [name])[0]]):
        return None
    return _separator_in(tables.column(table, name))


def choices(table: pd.DataFrame, name: str, separator: str | None = None) -> Choices:
    """The (row, choice) pairs of a column of lists, or of texts to cut at `separator`."""
    (own,) = tables.find_columns(table, [name])
    if holds_lists(table[own]):
        lists = _real_lists(table[own])
    else:
        lists = _cut(tables.column(table, name), separator)
    cleaned = tables.clean_all(lists.texts).dictionary_encode()
    codes = np.append(cleaned.indices.fill_null(NONE).to_numpy(), np.int32(NONE))[lists.codes]
    rows = np.repeat(np.arange(len(table)), np.diff(lists.offsets))
    return Choices(rows[codes != NONE], codes[codes != NONE], cleaned.dictionary)


def _are_written_lists(cells: tables.Column) -> bool:
    verdict: bool | None = pc.all(pc.match_substring_regex(cells.texts, _WRITTEN_LIST)).as_py()
    return tables.decided(cells.table, ("written lists", cells.name), verdict, _some_and_all)


def _some_and_all(verdicts: list[bool | None]) -> bool:
    """A part without texts has no verdict."""
    return True in verdicts and False not in verdicts


def _separator_in(cells: tables.Column) -> str | None:
    if _are_written_lists(cells):
        return None
    holders = {mark: np.asarray(pc.match_substring(cells.texts, mark)) for mark in _MARKS}
    found = "".join(mark for mark in _MARKS if holders[mark].any())
    marks = tables.decided(cells.table, ("marks", cells.name), found, _marks_among)
    if len(marks) > 1:
        uses = {mark: _Uses.of(cells, holders[mark]) for mark in marks}
        marks = tables.decided(cells.table, ("rarest mark", cells.name, *marks), uses, _by_rarity)
        cells.refuse(
            holders[marks[0]],
            f"so choices may be separated by {named(marks, 'or')}. Set `separator` to one of them.",
        )
    return marks[0] if marks else None


def _marks_among(parts: list[str]) -> list[str]:
    return [mark for mark in _MARKS if any(mark in found for found in parts)]


class _Uses(NamedTuple):
    """The different texts that hold a mark."""

    number: int
    first: list[str]

    @staticmethod
    def of(cells: tables.Column, holders: Flags) -> "_Uses":
        return _Uses(int(holders.sum()), cells.texts.filter(holders)[:MOST_SHARED].to_pylist())


def _by_rarity(parts: list[dict[str, _Uses]]) -> list[str]:
    def texts_with(mark: str) -> int:
        shared = {text for part in parts for text in part[mark].first}
        return len(shared) + sum(part[mark].number - len(part[mark].first) for part in parts)

    return sorted(parts[0], key=texts_with)


def _cut(cells: tables.Column, separator: str | None) -> Mentions:
    if _are_written_lists(cells):
        lists = [_read_list(cells, code) for code in range(len(cells.texts))]
        tables.check_passed(cells.table)
        distinct = Mentions.from_lists(lists)
    else:
        mark = separator or _separator_in(cells) or _MARKS[0]
        distinct = Mentions.from_arrow(pc.split_pattern(cells.texts, mark))
    by_text = pa.LargeListArray.from_arrays(distinct.offsets, distinct.codes)
    by_row = by_text.take(pa.array(cells.codes, mask=cells.codes == NONE))
    return Mentions(by_row.offsets.to_numpy(), by_row.flatten().to_numpy(), distinct.texts)


def _read_list(cells: tables.Column, code: int) -> list[object]:
    try:
        return list(ast.literal_eval(cells.texts[code].as_py()))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        raise cells.error(cells.codes == code, "which is not a well-formed list.") from None


def _real_lists(cells: "pd.Series[Any]") -> Mentions:
    if isinstance(cells.dtype, pd.ArrowDtype):
        lists = pa.table([pa.array(cells)], ["cells"])[0].combine_chunks()
        sizes = pc.list_value_length(lists).fill_null(0)
        items = lists.flatten()
    else:
        rows = [list(cell) if isinstance(cell, _COLLECTIONS) else [cell] for cell in cells]
        if not any(isinstance(item, (dict, *_COLLECTIONS)) for row in rows for item in row):
            return Mentions.from_lists(rows)
        items = None
    if items is None or pa.types.is_nested(items.type):
        raise InputError(f"the lists in column {quoted(cells.name)} must hold single values.")
    if pa.types.is_floating(items.type):
        items = pc.if_else(pc.is_nan(items), None, items)
    return Mentions.from_flat(sizes, items.cast(pa.large_string()))


class Split(RowEncoder):
    """Make a basket of each row, from a cell that lists its items, such as `Excel;Python;R`."""

    name: ClassVar[str] = "split"
    example: ClassVar = {"column": "tags"}
    column: str | None = None
    """The column of lists. It may be left out if the others are in `id`, `weight` or `keep`."""
    separator: ChoiceSeparator | None = None
    """What stands between items. If not given, it is found among `;`, `,` and `|`."""

    def columns_read(self, read_later: frozenset[str] | None) -> Collection[str] | None:
        return None if self.column is None else [self.column, *self.own_columns, *self.keep]

    def learn(self, table: pd.DataFrame, context: Context) -> State:
        name = self._only_column(table) if self.column is None else self.column
        return {"column": name, "separator": self.separator or find_separator(table, name)}

    def _only_column(self, table: pd.DataFrame) -> str:
        own = tables.find_columns(table, self.own_columns + self.keep)
        if len(names := [str(name) for name in table.columns if name not in own]) != 1:
            among = f": {named(names, 'or')}" if names else ""
            raise InputError(f"set `column` to the one that lists the items{among}.")
        return names[0]

    def baskets(self, table: pd.DataFrame, state: State, context: Context) -> TypedBaskets:
        rows, codes, texts = choices(table, state["column"], state["separator"])
        return TypedBaskets(grouped(rows, codes, len(table), texts), self.ids(table))
