"""A run's results as tables, for the reporters that write rows."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from numpy.typing import NDArray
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
    ) -> Iterator[tuple[Patterns, dict[str, NDArray[Any]]]]:
        """The ranked patterns and their measures, a slice at a time, so that text stays small.

        There is always one slice. Measures see the whole result, as some compare its rules.
        """
        ranked, end = patterns.ranked(), len(patterns)
        values = {
            name: context.measure(ranked, name) for name in self.measure_names(ranked, context)
        }
        for start in range(0, max(end, 1), _ROWS_PER_CHUNK):
            context.progress("writing", start, end)
            rows = slice(start, min(start + _ROWS_PER_CHUNK, end))
            yield ranked[rows], {name: column[rows] for name, column in values.items()}


def text_scalar(text: str) -> pa.Scalar:
    """`text` in the Arrow type that labels have."""
    return pa.scalar(text, pa.large_string())
