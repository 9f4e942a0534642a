"""The best of each result, on standard output."""

import os
import sys
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from workbench import Branch, Context, Groups, Patterns, Rules, Run
from workbench.kernels import Counts
from workbench.options import Whole
from workbench.wording import counted, listed, printable
from workbench_plugins.reporters.comparison import comparison_lines
from workbench_plugins.reporters.tabulating import MeasureReporter

_FEWEST_OF_A_GROUP = 3


def _formatted(values: NDArray[Any]) -> list[str]:
    if values.dtype.kind in "iu":
        return [f"{value:,}" for value in values.tolist()]
    return [f"{value:,.3f}" if abs(value) >= 0.01 else f"{value:.2g}" for value in values.tolist()]


def _size(result: Patterns) -> str:
    found = counted(len(result), result.kind.removesuffix("s"))
    return f"{found} from {counted(result.total // result.scale, 'basket')}"


class Console(MeasureReporter):
    """Print the size of each result and the rows that stand for it."""

    name: ClassVar[str] = "console"
    rows: Whole = 20
    """The most rows to print of each result."""

    def write(self, run: Run, context: Context) -> None:
        lines = [run.title] if run.title else []
        for branch in run.branches:
            lines += ["", f"[{branch.label}]"] if len(run.branches) > 1 else []
            lines += [line for step in branch.steps for line in step.details.get("lines", [])]
            lines += self._lines(branch, context)
        if len(run.branches) > 1:
            lines += ["", "Branches compared", "", *comparison_lines(run.branches, self.rows)]
        try:
            print("\n".join(map(printable, lines)), flush=True)
        except BrokenPipeError:  # The reader has seen enough; the other reporters still run.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def _lines(self, branch: Branch, context: Context) -> list[str]:
        result = branch.result
        if not isinstance(result, Patterns):
            return result.describe(self.rows)
        if result.groups is None:
            return self._patterns(result, self.rows, context)
        return self._by_group(result, result.groups, context)

    def _by_group(self, result: Patterns, groups: Groups, context: Context) -> list[str]:
        lines = [f"{_size(result)}, in {counted(len(groups), 'group')} by {listed(groups.by)}"]
        if not self.rows:
            return lines
        filled = np.flatnonzero(groups.found.any(axis=0))
        share = max(self.rows // max(len(filled), 1), min(self.rows, _FEWEST_OF_A_GROUP))
        for group in filled[: self.rows].tolist():
            heading, *table = self._patterns(result.found_in(group), share, context)
            lines += ["", f"{groups.titles[group]}: {heading}", *table[1:]]
        if left_out := len(filled[self.rows :]):
            lines += ["", f"and {counted(left_out, 'more group')}"]
        if len(filled) and (bare := np.flatnonzero(~groups.found.any(axis=0)).tolist()):
            lines += ["", f"No {result.kind} in {listed([groups.titles[one] for one in bare])}"]
        differences = result.differences(context)
        shown = differences.distinct(self.rows)
        heading = f"Differences from {differences.others} beyond chance: {len(differences):,}"
        heading += f"; showing {len(shown)} of the widest" * (len(shown) < len(differences))
        return [*lines, "", heading, *map(shown.sentence, range(len(shown)))]

    def _patterns(self, result: Patterns, most: int, context: Context) -> list[str]:
        heading = _size(result)
        if held := result.held_out:
            heading += f", counted again in {held.total // held.scale:,} held out"
        if not len(result) or not most:
            return [heading]
        rows = result.best_rows(most)
        if len(result) > most and isinstance(result, Rules) and not result.ordered:
            worth = context.value_measure(result)
            rows = result.distinct_rows(most, context.measure(result, worth) if worth else None)
            rows = rows if worth else rows[result[rows].rank_order()]
            heading += f"; showing {counted(len(rows), 'distinct finding')}"
        elif len(result) > most:
            heading += f"; showing the first {most:,}"
        return [heading, "", *self._table(result, rows, context)]

    def _table(self, patterns: Patterns, rows: Counts, context: Context) -> list[str]:
        # Numbers come first, so that labels of any length or script cannot upset the columns.
        columns = [
            [name, *_formatted(context.measure(patterns, name)[rows])]
            for name in self.measure_names(patterns, context)
        ]
        sides = [side.to_text().to_pylist() for side in patterns[rows].sides.values()]
        texts = [patterns.kind.removesuffix("s"), *map(" => ".join, zip(*sides, strict=True))]
        widths = [max(map(len, column)) for column in columns]
        return [
            "  ".join([*map(str.rjust, cells, widths), text])
            for cells, text in zip(zip(*columns, strict=True), texts, strict=True)
        ]
