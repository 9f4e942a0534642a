"""A result as the JSON columns that the page embeds.

`shell/patterns.js` and `shell/frame.js` read them.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench import Context, Patterns
from workbench.kernels import Counts

MOST_ROWS = 100_000
_MOST_DISTINCT = 60


def embedded(patterns: Patterns, context: Context) -> Patterns:
    """The patterns that the page holds. A row number means the same here and in the browser."""
    if _sorted_by(patterns, context) is None:
        return patterns.best(MOST_ROWS)
    return patterns.ranked().reordered(_page_rows(patterns, context))


def distinct_by_value(shown: Patterns, most: int, context: Context) -> list[int]:
    """The rows of distinct patterns that are worth the most. Empty if none is worth anything."""
    if (name := context.value_measure(shown)) is None:
        return []
    values = context.measure(shown, name)
    return list(shown.distinct_rows(most, np.where(values > 0, values, np.nan)).tolist())


def _sorted_by(patterns: Patterns, context: Context) -> str | None:
    """Value leads the page, unless a filter has ordered the patterns."""
    return None if patterns.ordered else context.value_measure(patterns)


def _page_rows(patterns: Patterns, context: Context) -> Counts:
    """Which rows of `patterns.ranked()` the page holds, in its order."""
    if (name := _sorted_by(patterns, context)) is None:
        return np.arange(min(len(patterns), MOST_ROWS))
    return np.argsort(-context.measure(patterns.ranked(), name), kind="stable")[:MOST_ROWS]


def pattern_columns(patterns: Patterns, measures: list[str], context: Context) -> dict[str, Any]:
    """Item ids and counts. The browser derives the core measures, so only others are sent."""
    shown, rows = embedded(patterns, context), _page_rows(patterns, context)
    used = np.unique(np.concatenate([side.ids for side in shown.sides.values()]))
    return {
        "shape": "patterns",
        "kind": patterns.kind,
        "size": len(shown),
        "found": len(patterns),
        "total": int(patterns.total),
        "scale": int(patterns.scale),
        "labels": patterns.labels.arrow.take(used).to_pylist(),
        "sides": {
            name: {"sizes": side.sizes.tolist(), "ids": np.searchsorted(used, side.ids).tolist()}
            for name, side in shown.sides.items()
        },
        "counts": {name: getattr(shown, name).tolist() for name in shown.count_names},
        "distinct": distinct_by_value(shown, _MOST_DISTINCT, context)
        or shown.distinct_rows(_MOST_DISTINCT).tolist(),
        "valuedBy": context.value_measure(patterns),
        "sortedBy": _sorted_by(patterns, context),
        "meanings": {name: context.measures[name].meaning for name in measures},
        # Measures see the whole result, as some compare its rules.
        "measures": {
            name: _numbers(context.measure(patterns.ranked(), name)[rows])
            for name in measures
            if name not in patterns.core_measures
        },
    }


def frame_columns(frame: pd.DataFrame, noun: str) -> dict[str, Any]:
    """Any table, with each column as numbers or as text."""
    shown = frame.head(MOST_ROWS)
    return {
        "shape": "frame",
        "kind": f"{noun}s",
        "size": len(shown),
        "found": len(frame),
        "columns": [{"name": str(name)} | _cells(column) for name, column in shown.items()],
    }


def _cells(column: "pd.Series[Any]") -> dict[str, list[Any]]:
    if pd.api.types.is_any_real_numeric_dtype(column):
        return {"numbers": _numbers(column.to_numpy(np.float64, na_value=np.nan))}
    cells = zip(column.tolist(), column.isna(), strict=True)
    return {"texts": ["" if missing else str(cell) for cell, missing in cells]}


def _numbers(values: NDArray[Any]) -> list[float | str]:
    """JSON has no infinity and no NaN, so they go as the text that JavaScript's Number reads."""
    numbers = values.astype(object)
    numbers[np.isnan(values)] = "NaN"
    numbers[np.isposinf(values)] = "Infinity"
    numbers[np.isneginf(values)] = "-Infinity"
    return list(numbers)
