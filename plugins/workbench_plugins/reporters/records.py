"""Every row of a run, as CSV or as JSON Lines."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from workbench import Context, Patterns, PipelineError, Result, Run
from workbench.tables import spreadsheet_cells, spreadsheet_text
from workbench_plugins.reporters.lines import lines
from workbench_plugins.reporters.tabulating import MeasureReporter, text_scalar

_NO_HEADER = pyarrow.csv.WriteOptions(include_header=False)


class RecordReporter(MeasureReporter):
    """A reporter of one table for the whole run."""

    prefers_rules: ClassVar[bool] = True
    path: Path
    """The file to write."""
    differences: bool = False
    """With `by` on the miner: write the differences between the groups, and not the patterns."""

    def rows(self, result: Result, branched: bool, context: Context) -> Patterns | pd.DataFrame:
        """Patterns, or any other table. That table's own `branch` makes way for the run's."""
        if self.differences:
            if not isinstance(result, Patterns):
                raise PipelineError("`differences` needs itemsets or rules, mined with `by`.")
            return result.differences(context).to_pandas()
        if isinstance(result, Patterns):
            return result
        frame = result.to_pandas().rename(columns=str)
        return frame.rename(columns={"branch": "result_branch"}) if branched else frame


class Csv(RecordReporter):
    """Write every row to a CSV file, with each side as `{a, b}`."""

    name: ClassVar[str] = "csv"
    example: ClassVar = {"path": "rules.csv"}

    def write(self, run: Run, context: Context) -> None:
        branched = len(run.branches) > 1
        tables = {label: self._tables(one, branched, context) for label, one in run.results.items()}
        firsts = {label: next(rest) for label, rest in tables.items()}
        # Branches of different kinds share one header, and leave empty what they do not have.
        names = ["branch"] * branched + [one for t in firsts.values() for one in t.column_names]
        names = list(dict.fromkeys(names))
        header = spreadsheet_text(pa.array(names, pa.string())).to_pylist()
        with context.output(self.path).open("wb") as file:
            pyarrow.csv.write_csv(pa.table([pa.nulls(0)] * len(header), header), file)
            for label, rest in tables.items():
                for table in itertools.chain([firsts[label]], rest):
                    pyarrow.csv.write_csv(_fitted(table, names, label), file, _NO_HEADER)

    def _tables(self, result: Result, branched: bool, context: Context) -> Iterator[pa.Table]:
        rows = self.rows(result, branched, context)
        if isinstance(rows, pd.DataFrame):
            yield pa.table({name: spreadsheet_cells(column) for name, column in rows.items()})
            return
        for chunk, columns in self.chunks(rows, context):
            columns = {name: side.to_text() for name, side in chunk.sides.items()} | columns
            texts = [name for name, column in columns.items() if isinstance(column, pa.Array)]
            yield pa.table(columns | {name: spreadsheet_text(columns[name]) for name in texts})


def _fitted(table: pa.Table, names: list[str], label: str) -> pa.Table:
    columns = {"branch": pa.repeat(spreadsheet_text(text_scalar(label)), len(table))}
    columns |= {name: table[name] for name in table.column_names}
    return pa.table([columns.get(name, pa.nulls(len(table))) for name in names], names)


def _json_values(values: NDArray[Any] | pa.Array) -> pa.Array:
    """Numbers, flags, or a few texts many times. JSON has no infinity or NaN: both become null."""
    if isinstance(values, pa.Array):
        texts = values.dictionary_encode()
        spelt = pa.array(map(_json_text, texts.dictionary.to_pylist()), values.type)
        return spelt.take(texts.indices)
    return pa.array(values, mask=~np.isfinite(values)).cast(pa.large_string()).fill_null("null")


def _json_text(text: str) -> str:
    # Some readers split lines at these three characters too.
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    return json.dumps(text, ensure_ascii=False).translate(breaks)


class JsonLines(RecordReporter):
    """Write every row to a JSON Lines file, with labels exactly as they are."""

    name: ClassVar[str] = "jsonl"
    example: ClassVar = {"path": "rules.jsonl"}

    def write(self, run: Run, context: Context) -> None:
        with context.output(self.path).open("wb") as file:
            for label, result in run.results.items():
                branch = {"branch": label} if len(run.results) > 1 else {}
                rows = self.rows(result, bool(branch), context)
                if isinstance(rows, Patterns):
                    file.writelines(self._lines(rows, branch, context))
                elif len(rows):
                    rows.assign(**branch)[[*branch, *rows.columns]].to_json(
                        file, orient="records", lines=True, date_format="iso", double_precision=15
                    )

    def _lines(
        self, patterns: Patterns, branch: dict[str, str], context: Context
    ) -> Iterator[pa.Buffer]:
        spellings = pa.array(map(_json_text, patterns.labels), pa.large_string())
        opening = "{" + "".join(f'"{key}": {_json_text(text)}, ' for key, text in branch.items())
        for chunk, measures in self.chunks(patterns, context):
            pieces: list[Any] = [opening]
            for name, side in chunk.sides.items():
                pieces += [f'"{name}": [', side.join(spellings, ", "), "], "]
            for name, values in measures.items():
                pieces += [f"{_json_text(name)}: ", _json_values(values), ", "]
            pieces[-1] = "}\n"
            yield lines(*pieces)
