"""What the loaders of tables share: several files, missing values, and the rows' origin."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field, model_validator

from workbench import Context, InputError, Loader, tables
from workbench.kernels import Counts, Flags, offsets_of
from workbench.options import OneOrMore, Positive, Whole
from workbench.wording import counted, named, quoted
from workbench_plugins.loaders.files import PathLoader, runs_of
from workbench_plugins.loaders.header import (
    MOST_COLUMNS,
    HeaderSearch,
    first_rows,
    is_totals,
)
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.surveys import (
    Layout,
    Verdict,
    holds,
    survey_of,
    suspects_among,
    verdict_on,
)
from workbench_plugins.loaders.text import Row

MOST_SPARSE_CELLS = 500_000_000


class Part(NamedTuple):
    """The table in one file."""

    name: str
    """What messages call the file."""
    cells: pa.Table
    """The columns that the pipeline uses."""
    lines: Counts
    """Each row's line, or its number from 1 where the format has no lines."""
    header: list[str]
    """Every column's name."""
    decimal_is_doubtful: bool = False

    def without_rows(self) -> "Part":
        return self._replace(cells=self.cells.schema.empty_table(), lines=np.empty(0, np.int64))


class Share(NamedTuple):
    """A file, or some of its rows, that an engine is to read."""

    size: int
    read: Callable[[Context], Part]


def _is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _is_list(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_list(column.type) or pa.types.is_large_list(column.type))


def _needs_arrow(column: pa.ChunkedArray) -> bool:
    """In NumPy, lists would become objects, and long ids with a gap would be rounded as floats."""
    return _is_list(column) or bool(pa.types.is_integer(column.type) and column.null_count)


def used_names(header: list[str], context: Context, where: str) -> list[str]:
    """The columns to read: one at least, so that a misspelt name still gets its message."""
    if not header:
        raise InputError("the table has no columns.", where)
    used = tables.matching_names(header, context.columns) or header[:1]
    if repeated := [name for name, times in Counter(used).items() if times > 1]:
        raise InputError(f"more than one column is called {quoted(repeated[0])}.", where)
    return used


def check_size(rows: int, columns: int, where: str) -> None:
    """Refuse a small file that leaves out most cells of an enormous table."""
    if columns > MOST_COLUMNS or rows * columns > MOST_SPARSE_CELLS:
        raise InputError(
            f"the table has {counted(rows, 'row')} and {counted(columns, 'column')}; the limits "
            f"are {MOST_COLUMNS:,} columns and {MOST_SPARSE_CELLS:,} cells.",
            where,
        )


class TableLoader(Loader):
    """A loader of one table, from one part or from several with the same columns."""

    missing: OneOrMore[str] = Field(default=[])
    """Texts that stand for a missing cell, such as `?` or `NA`. An empty cell always does."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. It is needed only if a number such as 1,234 could be read both ways."""

    @abstractmethod
    def parts(self, context: Context) -> list[Part]:
        """The table's parts, in order."""

    def load(self, context: Context) -> pd.DataFrame:
        return self._table_of(self.parts(context), context)

    def partitions_of(
        self, model: Part, shares: Sequence[Share], size: int
    ) -> list[Callable[[Context], pd.DataFrame]]:
        """Small shares are read together. `model` has no rows, and the columns that all take."""
        runs = runs_of([share.size for share in shares], size)
        return [partial(self._read_shares, model, shares[run]) for run in runs]

    def _read_shares(self, model: Part, shares: Sequence[Share], context: Context) -> pd.DataFrame:
        return self._table_of([model, *(share.read(context) for share in shares)], context)

    def _table_of(self, parts: list[Part], context: Context) -> pd.DataFrame:
        lines_before = np.cumsum([0] + [part.lines.max(initial=0) for part in parts[:-1]])
        cells = stacked(parts)
        columns = context.map(self.with_nulls, cells.columns, "cleaning cells")
        cells = pa.table(columns, cells.column_names)
        kept = {one.type: pd.ArrowDtype(one.type) for one in columns if _needs_arrow(one)}
        table: pd.DataFrame = cells.to_pandas(types_mapper=kept.get)
        lines = np.concatenate([part.lines for part in parts])
        if len(parts) > 1:
            lines += np.repeat(lines_before, [len(part.lines) for part in parts])
        table.index = pd.Index(lines, copy=False)
        doubtful = any(part.decimal_is_doubtful for part in parts)
        origin = tables.Origin(
            files=tuple(part.name for part in parts),
            lines_before=tuple(lines_before.tolist()),
            header=tuple(parts[0].header),
            decimal=self.decimal or ("either" if doubtful else "likely ."),
        )
        return tables.with_origin(table, origin)

    def with_nulls(self, column: pa.ChunkedArray) -> pa.ChunkedArray:
        """`column` with its texts trimmed, and null for what is empty or `missing`."""
        if _is_text(column):
            column = tables.trim_all(column)
            absent = self._absent(column)
        elif pa.types.is_dictionary(column.type):
            absent = self._absent(tables.trim_all(column.cast(pa.large_string())))
        elif self.missing and _is_list(column):
            lists = column.combine_chunks()
            offsets = offsets_of(lists.value_lengths().fill_null(0))
            return pa.LargeListArray.from_arrays(offsets, self.with_nulls(lists.flatten()))
        elif self.missing and pa.types.is_primitive(column.type):
            absent = self._absent(column.cast(pa.large_string()))
        else:
            return column
        return pc.if_else(absent, None, column) if pc.any(absent).as_py() else column

    def _absent(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        if not self.missing:
            return pc.equal(pc.binary_length(texts), 0)
        return pc.is_in(texts, pa.array(["", *map(tables.clean, self.missing)], texts.type))


def stacked(parts: list[Part]) -> pa.Table:
    """One table, with the first part's column names and order."""
    first, *others = parts
    names = first.cells.column_names
    aligned = [first.cells]
    for part in others:
        own = part.cells.column_names
        found = tables.candidates(own, names)
        if any(len(some) != 1 for some in found) or sorted(some[0] for some in found) != sorted(
            own
        ):
            raise InputError(
                f"this file has the columns {named(part.header)}, but {first.name} has "
                f"{named(first.header)}. Files that are read together need the same columns.",
                where=part.name,
            )
        aligned.append(part.cells.select([some[0] for some in found]).rename_columns(names))
    try:
        return pa.concat_tables(aligned, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"the files disagree about the type of a column: {error}.") from error


class FileLoader(PathLoader, TableLoader):
    """A loader of a table from each file."""

    @abstractmethod
    def read(self, path: File, context: Context) -> Part:
        """The table in one file."""

    def parts(self, context: Context) -> list[Part]:
        return [self.read(path, context) for path in self.files()]


class SheetLoader(FileLoader):
    """A loader of grids that people lay out by hand, with titles, gaps and footers."""

    header: bool | None = None
    """Whether the first row names the columns. If not given it does, unless it looks like data."""
    names: OneOrMore[str] | None = None
    """Names for the columns, in order, in place of the header's or of `column1`, `column2`."""
    skip: Whole | None = None
    """How many lines are above the header. If not given, plain titles are passed over."""
    drop_lines: OneOrMore[Positive] = Field(default=[])
    """The numbers of lines that are not data, such as a row of units or of totals."""
    footer: Whole | None = None
    """How many rows at the end are not data. If not given, a last row of totals is an error."""

    @model_validator(mode="after")
    def _names_need_header(self) -> Self:
        if self.names is not None and self.header is None:
            raise ValueError(
                "with `names`, set `header: true` if they replace the file's first row, "
                "or `header: false` if that row is data."
            )
        return self

    def check_last_row(self, file: str, row: Row) -> None:
        """Refuse a row of totals, which would be mined as one more row."""
        line, cells = row
        if self.footer is None and line not in self.drop_lines and is_totals(cells):
            raise InputError(
                "this looks like a row of totals. Set `footer: 1` to leave it out, "
                "or `footer: 0` if it is data.",
                where=f"{file}:{line}",
            )

    def sample(self, rows: Iterable[Row]) -> list[Row]:
        """The first rows that may be the header or data."""
        dropped, skip = set(self.drop_lines), self.skip or 0
        return first_rows(row for row in rows if row[0] > skip and row[0] not in dropped)

    def layout(self, file: str, sample: list[Row], context: Context) -> Layout:
        """Find the header, and choose the columns that the pipeline uses."""
        search = HeaderSearch(file, sample, self.header, self.skip is None, context)
        header = search.find()
        if self.names is not None:
            width = len(header.names)
            if len(self.names) > width or any(header.names[len(self.names) :]):
                raise InputError(
                    f"`names` has {counted(len(self.names), 'name')}, "
                    f"but the table has {counted(width, 'column')}.",
                    where=file,
                )
            header = header._replace(names=self.names + [""] * (width - len(self.names)))
        names = [name or f"column{place + 1}" for place, name in enumerate(header.names)]
        chosen = set(tables.matching_names(names, context.columns))
        if len(chosen) < 2:  # One column cannot tell a repeat of the header from a value.
            chosen.update([name for name, times in Counter(names).items() if times == 1][:2])
        wanted = {place: name for place, name in enumerate(names) if name in chosen}
        if repeated := [name for name, times in Counter(wanted.values()).items() if times > 1]:
            raise InputError(
                f"more than one column is called {quoted(repeated[0])}. "
                "Rename them in the file, or give all the columns' `names`.",
                where=f"{file}:{header.line}",
            )
        return Layout(file, header, names, wanted)

    def without_dropped(
        self, cells: pa.Table, lines: Counts, context: Context
    ) -> tuple[pa.Table, Counts]:
        dropped = np.isin(lines, self.drop_lines)
        return _without(cells, lines, dropped, "named in `drop_lines`", context)

    def part(
        self,
        layout: Layout,
        cells: pa.Table,
        lines: Counts,
        context: Context,
        verdict: Verdict | None = None,
    ) -> Part:
        """The rows below the header, less those that are not data. Blank rows are already out.

        If they are not all of the sheet's rows, the `verdict` on all must be given.
        """
        cells, lines = self.without_dropped(cells, lines, context)
        verdict = verdict or verdict_on([survey_of(cells, layout, is_whole=True)], layout)
        if verdict.suspects_are_headers:
            repeats = suspects_among(cells, layout)
            cells, lines = _without(cells, lines, repeats, "a repeat of the header", context)
        void = verdict.void
        if void and len(void) < cells.num_columns:
            cells = cells.select([name for name in layout.wanted.values() if name not in void])
        return Part(layout.file, cells, lines, [name for name in layout.names if name not in void])


def _without(
    cells: pa.Table, lines: Counts, unwanted: Flags, reason: str, context: Context
) -> tuple[pa.Table, Counts]:
    context.drop(int(unwanted.sum()), reason)
    return (cells.filter(~unwanted), lines[~unwanted]) if unwanted.any() else (cells, lines)


def blank_cells(cells: pa.Table) -> Flags:
    """The rows that have nothing in any of these text columns."""
    blank = np.ones(len(cells), np.bool_)
    for column in cells.columns:
        if blank.any():
            blank &= holds(column, "")
    return blank


def gaps_among(filled: Flags) -> int:
    """How many blank rows there are, not counting those after the last filled one."""
    return len(np.trim_zeros(filled, "b")) - int(filled.sum())
