"""Files with a basket a line."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench import Case, Context, InputError, Mentions, Transactions
from workbench.kernels import Counts
from workbench.options import ItemPatterns, Whole
from workbench.tables import format_suffix
from workbench_plugins.encoders.matching import matching
from workbench_plugins.loaders.basket_heading import heading_rows
from workbench_plugins.loaders.basket_parts import BasketCutter
from workbench_plugins.loaders.basket_separator import (
    SAMPLE_BYTES,
    Sample,
    marks_in,
    separator_from,
    unquoted,
)
from workbench_plugins.loaders.basket_signs import are_baskets
from workbench_plugins.loaders.files import PathLoader
from workbench_plugins.loaders.header import first_rows
from workbench_plugins.loaders.json_text import JSON_SUFFIXES, read_json
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.table_loader import gaps_among
from workbench_plugins.loaders.text import Encoding, Separator, TextFile, read_text
from workbench_plugins.loaders.workbook import WORKBOOK_SUFFIXES, read_sheet


class Baskets(PathLoader):
    """Read a basket a line: ragged CSV, FIMI's numbers, a workbook's rows, or JSON arrays."""

    name: ClassVar[str] = "baskets"
    example: ClassVar = {"path": "baskets.txt"}
    suffixes: ClassVar[tuple[str, ...]] = (
        *(".csv", ".tsv", ".dat", ""),
        *WORKBOOK_SUFFIXES,
        *JSON_SUFFIXES,
    )
    separator: Separator | None = None
    """What stands between items. If not given, it is found from the file."""
    skip: Whole | None = None
    """How many lines at the top are not baskets."""
    encoding: Encoding = "utf-8"
    """The file's text encoding."""
    case: Case = "auto"
    """Labels that differ only in letter case: `auto` merges ordinary words of 3 letters or more."""
    sheet: str | None = None
    """In a workbook, the sheet's name or its number from 1."""
    ignore: ItemPatterns | None = None
    """Items to leave out, with `*` for any text. A basket that is left empty still counts."""

    def recognises(self, context: Context) -> bool:
        path, quiet = self.files()[0], Context()
        if format_suffix(path.name) in JSON_SUFFIXES:
            return read_json(path, self.encoding).holds_arrays
        if format_suffix(path.name) in WORKBOOK_SUFFIXES:
            separator, rows = "", read_sheet(path, self.sheet, quiet).rows((self.skip or 0) + 1)
        else:
            file = read_text(path, self.encoding)
            file = TextFile(path, file.data[: file.data.find(b"\n", SAMPLE_BYTES) + 1 or None])
            try:
                separator = self._separator_of(file, quiet)
            except InputError:  # Such as a table with semicolons and decimal commas.
                return False
            rows = file.rows(separator, file.first_line(self.skip), strict=False)
        if separator == " ":  # Tabs may stand for spaces.
            rows = ((line, " ".join(cells).split()) for line, cells in rows)
        return are_baskets([cells for _, cells in first_rows(rows)], spaced=separator == " ")

    def load(self, context: Context) -> Transactions:
        parts = [self.read(path, context) for path in self.files()]
        transactions = parts[0][1]
        if len(parts) > 1:
            mentions = self.joined([rows for rows, _ in parts])
            transactions = Transactions.from_mentions(mentions, case=self.case)
        return self._without_ignored(transactions)

    def needs_whole(self) -> None:
        return None

    def partitions(self, size: int, context: Context) -> Sequence[Callable[[Context], Mentions]]:
        """The parts have labels as they were typed, which `labelled_whole` settles."""
        return BasketCutter(self, size).reads(context)

    def labelled_whole(self, texts: pa.Array, counts: Counts) -> Transactions:
        """For each of the input's distinct labels, a row that holds what it becomes, if anything.

        `counts` are the numbers of baskets that hold them.
        """
        each = Mentions(np.arange(len(texts) + 1), np.arange(len(texts), dtype=np.int32), texts)
        transactions = Transactions.from_mentions(each, weights=counts, case=self.case)
        return self._without_ignored(transactions)

    def load_new(self, context: Context) -> Transactions:
        """New baskets need not hold the items that are ignored."""
        transactions = self.model_copy(update={"ignore": None}).load(context)
        return transactions.only(~matching(transactions.labels, self.ignore or [])[0])

    def _without_ignored(self, transactions: Transactions) -> Transactions:
        if self.ignore:
            return transactions.only(~transactions.labels.matching(self.ignore))
        return transactions

    def _separator_of(self, file: TextFile, context: Context) -> str:
        if given := self.separator or file.declared_separator:
            return given
        line = file.first_line(self.skip)
        lines = file.data[file.offset_of(line) :]
        bare = unquoted(lines)
        return separator_from(Sample.of(bare), marks_in(lines, bare), file.path, line - 1, context)

    def read(self, path: File, context: Context) -> tuple[pa.Array, Transactions]:
        """One file's baskets, as they were typed and as transactions."""
        skip = self.skip or 0
        if format_suffix(path.name) in JSON_SUFFIXES:
            rows = read_json(path, self.encoding).baskets()[skip:]
            return rows, Transactions.from_mentions(Mentions.from_arrow(rows), case=self.case)
        if format_suffix(path.name) in WORKBOOK_SUFFIXES:
            rows = read_sheet(path, self.sheet, context).lists(skip + 1)
        else:
            file = read_text(path, self.encoding)
            skip = file.first_line(self.skip) - 1
            rows = self.split(file, self._separator_of(file, context), skip)
        transactions = self.checked(rows, Mentions.from_arrow(rows), path, skip)
        filled = transactions.items.sizes > 0
        context.drop(gaps_among(filled), "blank")
        return (rows, transactions) if filled.all() else (rows.filter(filled), transactions[filled])

    def checked(self, rows: pa.Array, mentions: Mentions, path: File, skip: int) -> Transactions:
        """A file's rows, or its first ones, unless they are all blank or begin with a title."""
        transactions = Transactions.from_mentions(mentions, case=self.case)
        if not len(transactions.items.ids):
            raise InputError("the file has no baskets.", where=str(path))
        if self.skip is None and (heading := heading_rows(rows, transactions)):
            raise InputError(
                f"this looks like a title or a header, not a basket. Set `skip: {skip + heading}` "
                "to pass over it, or `skip: 0` if it is a basket.",
                where=f"{path}:{skip + 1}",
            )
        return transactions

    @staticmethod
    def is_text(path: File) -> bool:
        return format_suffix(path.name) not in (*JSON_SUFFIXES, *WORKBOOK_SUFFIXES)

    @staticmethod
    def joined(files: Sequence[pa.Array]) -> Mentions:
        lists = [rows.cast(pa.large_list(pa.large_string())) for rows in files]
        return Mentions.from_arrow(pa.concat_arrays(lists))

    @staticmethod
    def split(
        file: TextFile, separator: str, skip: int, quotes_elsewhere: bool = False
    ) -> pa.Array:
        """The lines after `skip` as lists. Tabs stand for spaces only in a file without quotes."""
        if b'"' in file.data or (quotes_elsewhere and separator == " "):
            rows = [cells for _, cells in file.rows(separator, skip + 1)]
            return pa.array(rows, pa.large_list(pa.large_string()))
        lines = file.lines[skip - file.above :]
        if separator == " ":
            return pc.ascii_split_whitespace(lines)
        return pc.split_pattern(lines, separator)
