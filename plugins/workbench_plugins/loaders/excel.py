"""Tables in workbooks."""

from typing import ClassVar

import numpy as np
import pyarrow as pa

from workbench import Context, tables
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.table_loader import Part, SheetLoader, blank_cells, gaps_among
from workbench_plugins.loaders.workbook import WORKBOOK_SUFFIXES, read_sheet


class Excel(SheetLoader):
    """Read a table from one sheet of an xlsx, xls or ods workbook."""

    name: ClassVar[str] = "excel"
    example: ClassVar = {"path": "orders.xlsx"}
    suffixes: ClassVar[tuple[str, ...]] = WORKBOOK_SUFFIXES
    sheet: str | None = None
    """The sheet's name, or its number from 1. It is needed only if several sheets hold data."""

    def read(self, path: File, context: Context) -> Part:
        sheet = read_sheet(path, self.sheet, context)
        layout = self.layout(str(path), self.sample(sheet.rows()), context)
        start = layout.header.line + (self.header is not False)
        columns = [sheet.column(place, start, self.decimal) for place in layout.wanted]
        cells = pa.table(columns, list(layout.wanted.values()))
        lines = np.arange(start, start + len(cells))
        blank = blank_cells(cells)
        # The columns that were not read may have something in them.
        blank[blank] = [not tables.clean("".join(sheet.row(line)[1])) for line in lines[blank]]
        filled = np.flatnonzero(~blank)
        kept = filled[: max(len(filled) - (self.footer or 0), 0)]
        context.drop(len(filled) - len(kept), "in the footer")
        context.drop(gaps_among(~blank[: kept.max(initial=0) + 1]), "blank")
        if len(kept) > 1:
            self.check_last_row(layout.file, sheet.row(int(lines[kept[-1]])))
        return self.part(layout, cells.take(kept), lines[kept], context)
