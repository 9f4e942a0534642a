"""Tables in text files.

Arrow reads a file whose rows are even. One with rows of uneven length, or with both stray quotes
and cells over several lines, is read row by row, which also finds the line to name in an error.
"""

from collections import Counter
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from workbench import Context, InputError, tables
from workbench.kernels import Counts, Flags
from workbench.wording import counted, named, quoted
from workbench_plugins.loaders.header import is_title_over_table
from workbench_plugins.loaders.table_loader import (
    Layout,
    Part,
    SheetLoader,
    blank_cells,
    gaps_among,
)
from workbench_plugins.loaders.text import SEPARATORS, Encoding, Row, Separator, TextFile, read_text

Body = tuple[pa.Table, Counts, int]
"""The rows below the header, their lines, and how many blank rows were among them."""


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

    def read(self, path: Path, context: Context) -> Part:
        file = self._without_footer(read_text(path, self.encoding), context)
        separator = self.separator or file.declared_separator or self._find_separator(file)
        layout = self.layout(str(path), self._sample(file, separator, strict=True), context)
        start = layout.header.line
        if self.header is not False:
            start = file.line_after_row(separator, start)
        body = _read_even_rows(file, separator, layout, start)
        cells, lines, blank_rows = body or self._read_row_by_row(file, separator, layout, start)
        if len(lines) > 1:
            self.check_last_row(layout.file, next(file.rows(separator, int(lines[-1]))))
        context.drop(blank_rows, "blank")
        # Files have semicolons where the comma is the decimal mark, and there 1.234 is whole.
        part = self.part(layout, cells, lines, context)
        return part._replace(decimal_is_doubtful=separator == ";")

    def _without_footer(self, file: TextFile, context: Context) -> TextFile:
        if not self.footer:
            return file
        filled = np.flatnonzero(~_are_blank(file.lines, self.separator or "".join(SEPARATORS)))
        footer = filled[-self.footer :]
        context.drop(len(footer), "in the footer")
        return TextFile(file.path, file.data[: file.offset_of(footer[0] + 1) if len(footer) else 0])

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
        blank_rows = sum(line < lines[-1] for line in blank_lines) if lines else 0
        return pa.table(arrays, list(layout.wanted.values())), np.array(lines, np.int64), blank_rows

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
    quotes = np.asarray(pc.count_substring(file.lines[start - 1 :], '"'))
    return start + np.flatnonzero((np.cumsum(quotes) - quotes) % 2 == 0)


def _are_well_quoted(rows: pa.Array, separator: str) -> bool:
    """Whether each quote opens a cell, closes one, or is doubled within one."""
    mark = _any_of(separator)
    cell = f'("([^"]|"")*"|[^"\\n{mark}]*)'
    return not pc.match_substring_regex(rows, f"^{cell}([{mark}]{cell})*\\n$").false_count


def _read_even_rows(file: TextFile, separator: str, layout: Layout, start: int) -> Body | None:
    """The body as Arrow reads it, if the line on which each of its rows starts is certain."""
    if _has_space_that_counts(file, separator):
        return None
    places = [str(place) for place in range(len(layout.names))]
    wanted = [places[place] for place in layout.wanted]
    try:
        cells = pyarrow.csv.read_csv(
            pa.py_buffer(file.data)[file.offset_of(start) :],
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
        return cells, lines, 0
    # The columns that were not read may have something in them.
    blank[blank] = _are_blank(file.spans(lines).filter(blank), separator)
    return cells.filter(~blank), lines[~blank], gaps_among(~blank)
