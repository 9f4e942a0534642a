"""A run as a workbook."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
import pyarrow as pa
import yaml

from workbench import Context, Patterns, Result, Run
from workbench.wording import named, quoted
from workbench_plugins.reporters.sheets import Sheets, write_row
from workbench_plugins.reporters.tabulating import MeasureReporter

_ABOUT = "About this run"
_OPTIONS = {
    "constant_memory": True,
    "use_zip64": True,
    "default_date_format": "yyyy-mm-dd hh:mm:ss",
}


class Excel(MeasureReporter):
    """Write an Excel workbook, with a sheet for each branch and one about the run."""

    name: ClassVar[str] = "excel"
    example: ClassVar = {"path": "rules.xlsx"}
    prefers_rules: ClassVar[bool] = True
    path: Path
    """The `.xlsx` file to write."""

    def write(self, run: Run, context: Context) -> None:
        import xlsxwriter

        with (
            context.output(self.path).open("wb") as file,
            xlsxwriter.Workbook(file, _OPTIONS) as book,
        ):
            sheets, homes = Sheets(book, context, _ABOUT), {}
            for label, result in run.results.items():
                homes[label] = names = sheets.add_table(label, self._frames(result, context))
                if len(names) > 1:
                    context.note(f"{quoted(label)} has more rows than a sheet: see {named(names)}.")
                if isinstance(result, Patterns) and result.groups:
                    differences = result.differences(context).to_pandas()
                    names += sheets.add_table(f"{label} differences", [differences])
            _add_about(sheets, _sections(run, homes))

    def _frames(self, result: Result, context: Context) -> Iterator[pd.DataFrame]:
        if not isinstance(result, Patterns):
            yield result.to_pandas()
            return
        for chunk, columns in self.chunks(result, context):
            sides = {name: side.to_text() for name, side in chunk.sides.items()}
            yield pa.table(sides | columns).to_pandas()


def _sections(run: Run, homes: dict[str, list[str]]) -> dict[tuple[str, ...], list[list[Any]]]:
    """The rows about a run, under their headings."""
    recipe = yaml.safe_dump(run.recipe, sort_keys=False, allow_unicode=True) if run.recipe else ""
    return {
        ("Title",): [[run.title]] if run.title else [],
        ("Branch", "Sheet"): [[label, name] for label, names in homes.items() for name in names],
        ("Branch", "Step", "Gave", "Of", "Rows left out"): [
            [label, f"{one.stage} ({one.name})", one.size, one.unit, sum(one.dropped.values())]
            for label, branch in zip(homes, run.branches, strict=True)
            for one in branch.steps
        ],
        ("Notes",): [[note] for note in run.notes],
        ("Pipeline",): [[line] for line in recipe.splitlines()],
        ("Input", "Bytes", "SHA-256"): [
            [one["name"], one["size"], one["sha256"]] for one in run.inputs
        ],
        ("Program", "Version"): list(map(list, run.versions.items())),
    }


def _add_about(sheets: Sheets, sections: dict[tuple[str, ...], list[list[Any]]]) -> None:
    sheet, row = sheets.book.add_worksheet(_ABOUT), 0
    sheet.set_column(0, 1, 32)
    sheet.set_column(2, 4, 14)
    for headings, rows in sections.items():
        if rows:
            write_row(sheet, row, headings, sheets.bold)
            for place, cells in enumerate(rows, row + 1):
                write_row(sheet, place, cells)
            row += len(rows) + 2
