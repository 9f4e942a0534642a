"""One sheet of a workbook, as calamine reads it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import countOf, indexOf, itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from workbench import Context, InputError, tables
from workbench.wording import counted, named, quoted, suggestion
from workbench_plugins.loaders.cells import as_texts
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.text import Row

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def _cell_text(value: object) -> str:
    if isinstance(value, float) and not value.is_integer():
        value = float(f"{value:.15g}")  # The digits that a spreadsheet shows: 0.1 + 0.2 is 0.3.
    return tables.text_of(value) or ""


@dataclass(frozen=True)
class Sheet:
    """Rows of equal length from the sheet's first row on, and from its first used column."""

    grid: Sequence[Sequence[Any]]

    def row(self, line: int) -> Row:
        return line, list(map(_cell_text, self.grid[line - 1]))

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        return map(self.row, range(first_line, len(self.grid) + 1))

    def column(self, place: int, first_line: int, decimal: str | None) -> pa.Array:
        values = list(map(itemgetter(place), self.grid[first_line - 1 :]))
        return as_texts(values, decimal, _cell_text)

    def lists(self, first_line: int) -> pa.Array:
        """Each row as a list of texts."""
        rows = self.grid[first_line - 1 :]
        texts = as_texts(list(chain.from_iterable(rows)), ".", _cell_text)
        return pa.LargeListArray.from_arrays(np.arange(len(rows) + 1) * len(self.grid[0]), texts)


def read_sheet(path: File, wanted: str | None, context: Context) -> Sheet:
    """The sheet with this name or number, or else the only one that holds data."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        # From the open file, the format is told by its content and not by its name.
        with path.open(seeking=True) as file, CalamineWorkbook.from_filelike(file) as book:
            if wanted is None:
                sheet = _only_sheet(book, path, context)
            else:
                sheet = _open(book, _sheet_name(book.sheet_names, wanted, path))
            if sheet.start is None:
                raise InputError(f"the sheet {quoted(sheet.name)} is empty.", str(path))
            return Sheet([[""] * sheet.width] * sheet.start[0] + _values(sheet, path, context))
    except CalamineError as error:
        raise InputError(
            f"this cannot be read as a workbook: {error}. If it has a password, save it "
            "without one. If it is text, load it with `csv`.",
            where=str(path),
        ) from error


def _values(sheet: Any, path: File, context: Context) -> list[list[Any]]:
    from python_calamine import CellError

    grid: list[list[Any]] = sheet.to_python(preserve_errors=True)
    if errors := countOf(map(type, chain.from_iterable(grid)), CellError):
        row = indexOf(map(type, chain.from_iterable(grid)), CellError) // len(grid[0])
        context.note(
            f"{path}: took {counted(errors, 'cell')} with an error, such as #N/A, to be empty. "
            f"The first is in row {sheet.start[0] + row + 1}."
        )
        grid = sheet.to_python()
    return grid


def _sheet_name(names: list[str], wanted: str, path: File) -> str:
    if found := tables.candidates(names, [wanted])[0]:
        return str(found[0])
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(
        f"there is no sheet {quoted(wanted)}. {suggestion(wanted, names)} "
        "`sheet` is a name, or a number from 1.",
        where=str(path),
    )


def _only_sheet(book: "CalamineWorkbook", path: File, context: Context) -> Any:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    grids = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
    hidden = [one.name for one in grids if one.visible != SheetVisibleEnum.Visible]
    visible = (_open(book, one.name) for one in grids if one.name not in hidden)
    filled = [sheet for sheet in visible if sheet.start is not None]
    if len(filled) > 1:
        raise InputError(
            f"the sheets {named([sheet.name for sheet in filled], most=20)} hold data. "
            "Set `sheet` to one of them.",
            where=str(path),
        )
    if not filled:
        raise InputError("no visible sheet holds data.", where=str(path))
    if hidden:
        context.note(f"{path}: hidden sheets were not read: {named(hidden)}.")
    return filled[0]


def _open(book: "CalamineWorkbook", name: str) -> Any:
    return book.get_sheet_by_name(name, load_merged_cells=False)
