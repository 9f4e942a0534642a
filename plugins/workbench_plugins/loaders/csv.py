"""Tables in text files.

Arrow reads a file whose rows are even. One with rows of uneven length, or with both stray quotes
and cells over several lines, is read row by row, which also finds the line to name in an error.
"""

import codecs
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from workbench import Context, InputError, tables
from workbench.kernels import Counts, Flags
from workbench.wording import counted, named, quoted
from workbench_plugins.loaders.csv_parts import CsvCutter
from workbench_plugins.loaders.header import is_title_over_table
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.surveys import Layout
from workbench_plugins.loaders.table_loader import (
    Part,
    SheetLoader,
    blank_cells,
)
from workbench_plugins.loaders.text import SEPARATORS, Encoding, Row, Separator, TextFile, read_text

Body = tuple[pa.Table, Counts, Counts]
"""The rows below the header, their lines, and the lines of the blank rows, which are left out."""


class Top(NamedTuple):
    """What a file's first rows settle."""

    separator: str
    layout: Layout
    start: int
    """The first line below the header."""

    @property
    def decimal_is_doubtful(self) -> bool:
        """Files have semicolons where the comma is the decimal mark, and there 1.234 is whole."""
        return self.separator == ";"


class Csv(SheetLoader):
    """Read a table from delimited text. Every cell stays text, as it was typed."""

    name: ClassVar[str] = "csv"
    example: ClassVar = {"path": "orders.csv"}
    suffixes: ClassVar[tuple[str, ...]] = (".csv", ".tsv", "")
    separator: Separator | None = None
    """What stands between cells. If not given, it is found among comma, semicolon, tab and bar."""
    encoding: Encoding = "utf-8"
    """The file's text encoding."""
    short_rows: Literal["error", "pad"] = "error"
    """What to do with a row that has too few cells: `pad` takes its last cells to be missing."""

    def read(self, path: File, context: Context) -> Part:
        file = self.without_footer(read_text(path, self.encoding), context)
        top, _ = self.top_of(file, context)
        part = self.part(top.layout, *self.rows_in(file, top, context), context)
        return part._replace(decimal_is_doubtful=top.decimal_is_doubtful)

    def needs_whole(self) -> None:
        return None

    def partitions(
        self, size: int, context: Context
    ) -> Sequence[Callable[[Context], pd.DataFrame]]:
        return self.partitions_of(*CsvCutter(self, size, context.columns).shares(context), size)

    def top_of(self, file: TextFile, context: Context) -> tuple[Top, list[Row]]:
        """What the first rows settle, and those rows."""
        separator = self.separator or file.declared_separator or self._find_separator(file)
        sample = self._sample(file, separator, strict=True)
        layout = self.layout(str(file.path), sample, context)
        start = layout.header.line
        if self.header is not False:
            start = file.line_after_row(separator, start)
        return Top(separator, layout, start), sample

    def rows_in(
        self,
        file: TextFile,
        top: Top,
        context: Context,
        is_first: bool = True,
        is_last: bool = True,
    ) -> tuple[pa.Table, Counts]:
        """The cells and lines of the rows that are not blank, in a file or in a piece of one."""
        separator, layout, start = top.separator, top.layout, max(top.start, file.above + 1)
        body = _read_even_rows(file, separator, layout, start)
        cells, lines, blanks = body or self._read_row_by_row(file, separator, layout, start)
        if is_last:
            blanks = blanks[blanks < lines.max(initial=0)]
            if len(lines) > int(is_first):
                self.check_last_row(layout.file, next(file.rows(separator, int(lines[-1]))))
        context.drop(len(blanks), "blank")
        return cells, lines

    def footer_among(self, lines: pa.Array) -> Counts:
        """The places of the footer's rows among a file's last lines."""
        filled = np.flatnonzero(~_are_blank(lines, self.separator or "".join(SEPARATORS)))
        return filled[max(len(filled) - (self.footer or 0), 0) :]

    def without_footer(self, file: TextFile, context: Context) -> TextFile:
        if not self.footer:
            return file
        footer = self.footer_among(file.lines)
        context.drop(len(footer), "in the footer")
        end = file.offset_of(file.above + footer[0] + 1) if len(footer) else 0
        return replace(file, data=file.data[:end])

    def _sample(self, file: TextFile, separator: str, *, strict: bool) -> list[Row]:
        return self.sample(file.rows(separator, file.first_line(self.skip), strict=strict))

    def _find_separator(self, file: TextFile) -> str:
        """The mark that cuts the most rows into the same number of cells."""
        evenness = {}
        for mark in SEPARATORS:
            if mark.encode() in file.data and (rows := self._sample(file, mark, strict=False)):
                widths = Counter(len(cells) for _, cells in rows)
                # A title may have as many lines as a short table, so a tie goes to the wider.
                count, width = max((count, width) for width, count in widths.items())
                if width > 1 and (len(rows[0][1]) > 1 or is_title_over_table(rows)):
                    evenness[mark] = count / len(rows)
        best = [mark for mark, share in evenness.items() if share == max(evenness.values())]
        if len(best) > 1:
            raise InputError(
                f"cells may be separated by {named(best, 'or')}. Set `separator` to one of them.",
                where=str(file.path),
            )
        return best[0] if best else ","

    def _read_row_by_row(self, file: TextFile, separator: str, layout: Layout, start: int) -> Body:
        width, dropped = len(layout.names), set(self.drop_lines)
        named_width = max(
            (n + 1 for n, name in enumerate(layout.header.names) if name), default=width
        )
        columns: dict[int, list[str]] = {place: [] for place in layout.wanted}
        lines, blank_lines = [], []
        for line, cells in file.rows(separator, start):
            if not tables.clean("".join(cells)):
                blank_lines.append(line)
                continue
            if len(cells) != width and line not in dropped:
                self._check_width(file, (line, cells), named_width, layout)
            cells += [""] * (width - len(cells))
            lines.append(line)
            for place, column in columns.items():
                column.append(cells[place])
        arrays = [pa.array(column, pa.large_string()) for column in columns.values()]
        table = pa.table(arrays, list(layout.wanted.values()))
        return table, np.array(lines, np.int64), np.array(blank_lines, np.int64)

    def _check_width(self, file: TextFile, row: Row, least: int, layout: Layout) -> None:
        line, cells = row
        names = layout.names
        sizes = (
            f"this row has {counted(len(cells), 'cell')}, "
            f"but the table has {counted(len(names), 'column')}"
        )
        if extra := [cell for cell in cells[len(names) :] if tables.clean(cell)]:
            raise file.error(
                line,
                f"{sizes}: {quoted(extra[0])} comes after the last column, {quoted(names[-1])}. "
                f"Quote a cell that holds the separator, or set `drop_lines: [{line}]`. "
                "If each line is a basket, load with `baskets`.",
            )
        if len(cells) < least and self.short_rows == "error":
            raise file.error(
                line,
                f"{sizes}: it ends before column {quoted(names[len(cells)])}. Set `short_rows: "
                f"pad` if its last cells are empty, or `drop_lines: [{line}]` if it is not data. "
                "If each line is a basket, load with `baskets`.",
            )


def _any_of(marks: str) -> str:
    """`marks`, to stand between square brackets in a regular expression."""
    return "".join(f"\\x{{{ord(mark):x}}}" for mark in marks)


def _are_blank(lines: pa.Array, separators: str) -> Flags:
    between, padding = _any_of(separators), _any_of(tables.PADDING)
    cell = f'(?: *"[{padding}]*")?[{padding}]*'
    return np.asarray(pc.match_substring_regex(lines, f"^{cell}(?:[{between}]{cell})*$"))


def _has_space_that_counts(file: TextFile, separator: str) -> bool:
    """Whether a cell starts with a space that Arrow, unlike the row reader, would not pass over."""
    if separator != " " and b'"' not in file.data:
        return False
    mark = _any_of(separator)
    cell = f'("([^"]|"")*")?([^"{mark}][^{mark}]*)?'
    if separator == " ":
        return bool(pc.match_substring_regex(file.lines, "(^| ) ").true_count)
    suspects = file.lines_with_pair(" ", '"')
    return bool(pc.match_substring_regex(suspects, f'^({cell}[{mark}])* +"').true_count)


def _first_lines(file: TextFile, start: int) -> Counts:
    """The lines from `start` on that do not begin within quotes, if no quote is a stray."""
    quotes = np.asarray(pc.count_substring(file.lines[start - file.above - 1 :], '"'))
    return start + np.flatnonzero((np.cumsum(quotes) - quotes) % 2 == 0)


def _are_well_quoted(rows: pa.Array, separator: str) -> bool:
    """Whether each quote opens a cell, closes one, or is doubled within one."""
    mark = _any_of(separator)
    cell = f'("([^"]|"")*"|[^"\\n{mark}]*)'
    return not pc.match_substring_regex(rows, f"^{cell}([{mark}]{cell})*\\n$").false_count


def _read_even_rows(file: TextFile, separator: str, layout: Layout, start: int) -> Body | None:
    """The body as Arrow reads it, if the line on which each of its rows starts is certain."""
    offset = file.offset_of(start)
    # Arrow would pass over a mark here, but not further down.
    if file.data.startswith(codecs.BOM_UTF8, offset) or _has_space_that_counts(file, separator):
        return None
    places = [str(place) for place in range(len(layout.names))]
    wanted = [places[place] for place in layout.wanted]
    try:
        cells = pyarrow.csv.read_csv(
            pa.py_buffer(file.data)[offset:],
            pyarrow.csv.ReadOptions(column_names=places, block_size=1 << 22),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=b'"' in file.data, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.large_string()),
                check_utf8=False,
            ),
        ).rename_columns(list(layout.wanted.values()))
    except pa.ArrowInvalid:
        return None
    lines = np.arange(start, file.line_count + 1)
    if len(cells) == len(lines):
        # Arrow lets a quote on the last line stay open.
        next(file.rows(separator, file.line_count))
    else:
        lines = _first_lines(file, start)
        if len(cells) != len(lines) or not _are_well_quoted(file.spans(lines), separator):
            return None
    if not (blank := blank_cells(cells)).any():
        return cells, lines, lines[:0]
    # The columns that were not read may have something in them.
    blank[blank] = _are_blank(file.spans(lines).filter(blank), separator)
    return cells.filter(~blank), lines[~blank], lines[blank]
