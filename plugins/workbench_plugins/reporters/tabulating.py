"""A run's results as tables, for the reporters that write rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
from pydantic import Field

from workbench import Context, Patterns, Reporter
from workbench.options import MeasureNames

_ROWS_PER_CHUNK = 1 << 16


class MeasureReporter(Reporter):
    """A reporter that can show more measures than the core ones."""

    measures: MeasureNames = Field(default=[])
    """Measures to show after the usual ones, or `all`."""

    def measure_names(self, patterns: Patterns, context: Context) -> list[str]:
        """The core measures, any value and held-out ones, then those asked for that apply."""
        known = context.measures_of(type(patterns))
        held_out = [name for name, one in known.items() if one.held_out]
        known = {name: one for name, one in known.items() if not one.held_out}
        asked = [name for name in self.measures if name in known]
        if known.keys() <= set(asked):  # `all` means all that apply.
            asked = [name for name in asked if not known[name].obstacle(patterns)]
        # In the order of the core measures that they repeat, and any others after them.
        repeated = [f"holdout_{name}" for name in patterns.core_measures]
        unasked = [name for name in repeated + held_out if name in held_out and patterns.held_out]
        worth = filter(None, [context.value_measure(patterns)])
        return list(dict.fromkeys([*patterns.core_measures, *worth, *unasked, *asked]))

    def chunks(
        self, patterns: Patterns, context: Context
    ) -> Iterator[tuple[Patterns, dict[str, Any]]]:
        """The ranked patterns and their columns, a slice at a time, so that text stays small.

        There is always one slice. Measures see the whole result, as some compare its rules.
        """
        ranked = patterns.ranked()
        names = self.measure_names(ranked, context)
        rows, columns = ranked.tabulated(names, context.measure)
        plain = replace(ranked, groups=None)
        for start in range(0, max(len(rows), 1), _ROWS_PER_CHUNK):
            context.progress("writing", start, len(rows))
            some = slice(start, start + _ROWS_PER_CHUNK)
            yield plain[rows[some]], {name: column[some] for name, column in columns.items()}


def text_scalar(text: str) -> pa.Scalar:
    """`text` in the Arrow type that labels have."""
    return pa.scalar(text, pa.large_string())
