"""What chance would give: how many baskets would hold two things, given how many hold each.

Probabilities are logarithms, since those of strong rules are below the smallest float. A tail
starts from one table's probability and adds its neighbours' by their ratios until they no longer
count. That first probability is written as a deviance and Stirling's remainders, because a
difference of log-factorials would lose six digits at a billion baskets.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from workbench.kernels import Counts, Flags, Floats, helper, kernel
from workbench.workers import Workers

DEVIATIONS_TO_95 = 1.959963984540054

_TABLES_PER_TASK = 1 << 14
_NEGLIGIBLE = 1e-17
_LOG_ONE_PERCENT = math.log(0.01) + 1e-12  # A tail of exactly 1% must not be lost to rounding.
_DEVIATIONS_TO_ONE_PERCENT = 2.326


@helper
def _remainder(n: float) -> float:
    """`log(n!) - (n log n - n)`."""
    if n < 50:
        return math.lgamma(n + 1) - n * math.log(max(n, 1.0)) + n
    return math.log(2 * math.pi * n) / 2 + (1 / 12 - (1 / 360 - 1 / (1260 * n * n)) / (n * n)) / n


@helper
def _cell_cost(cell: float, expected: float) -> float:
    if cell == 0:
        return expected
    excess = cell - expected
    return cell * math.log1p(excess / expected) - excess + _remainder(cell)


@helper
def _log_far_tail(both: float, left: float, right: float, total: float) -> float:
    """The log-probability of `both` or more, which is possible and above what is expected."""
    not_left, not_right = total - left, total - right
    left_only, right_only = left - both, right - both
    neither = not_left - right_only
    margins = _remainder(left) + _remainder(not_left) + _remainder(right) + _remainder(not_right)
    cells = (
        _cell_cost(both, left * right / total)
        + _cell_cost(left_only, left * not_right / total)
        + _cell_cost(right_only, not_left * right / total)
        + _cell_cost(neither, not_left * not_right / total)
    )
    tail, term, step = 1.0, 1.0, 0.0
    while term > tail * _NEGLIGIBLE:
        term *= (
            (left_only - step) * (right_only - step) / ((both + step + 1) * (neither + step + 1))
        )
        tail += term
        step += 1
    return margins - _remainder(total) - cells + math.log(tail)


@helper
def _log_tail(both: float, left: float, right: float, total: float) -> float:
    """The log-probability of `both` or more."""
    if both <= max(0.0, left - (total - right)):
        return 0.0
    if both > min(left, right):
        return -math.inf
    if both * total > left * right:
        return _log_far_tail(both, left, right, total)
    # Fewer with both sides is more with the left side alone.
    return math.log1p(-math.exp(_log_far_tail(left - both + 1, left, total - right, total)))


@kernel
def _log_tails(tables: Floats, stop: Flags) -> Floats:
    tails = np.empty(len(tables))
    for row in range(len(tables)):
        if not stop[0]:
            tails[row] = _log_tail(tables[row, 0], tables[row, 1], tables[row, 2], tables[row, 3])
    return tails


@kernel
def _top_percentiles(margins: Floats, stop: Flags) -> Floats:
    percentiles = np.empty(len(margins))
    for row in range(len(margins)):
        left, right, total = margins[row, 0], margins[row, 1], margins[row, 2]
        mean = left * right / total
        spread = math.sqrt(mean * (1 - left / total) * (1 - right / total))
        both = np.floor(mean + _DEVIATIONS_TO_ONE_PERCENT * spread)  # Within a step or two.
        while not stop[0] and _log_tail(both + 1, left, right, total) > _LOG_ONE_PERCENT:
            both += 1
        while not stop[0] and _log_tail(both, left, right, total) <= _LOG_ONE_PERCENT:
            both -= 1
        percentiles[row] = both
    return percentiles


def _once_each(
    compute: Callable[[Floats, Flags], Floats], columns: Sequence[ArrayLike], workers: Workers
) -> Floats:
    """`compute` for each row of `columns`, done once for equal rows."""
    arrays = np.broadcast_arrays(*columns)
    groups = np.zeros(len(arrays[0]), np.int64)
    for column in (column for column in columns if np.ndim(column)):
        codes, values = pd.factorize(np.asarray(column))
        groups = pd.factorize(groups * len(values) + codes)[0]
    examples = np.empty(groups.max(initial=-1) + 1, np.int64)
    examples[groups] = np.arange(len(groups))
    rows = np.column_stack([column[examples] for column in arrays]).astype(np.float64)
    tasks = np.array_split(rows, len(rows) // _TABLES_PER_TASK + 1)
    done = workers.map(lambda task: compute(task, workers.stop), tasks, "testing")
    return np.concatenate(done)[groups]


def _margins(left: Counts, right: Counts) -> tuple[Counts, Counts]:
    """The lower and the higher, so that mirrored tables share an answer."""
    return np.minimum(left, right), np.maximum(left, right)


def log_tails(
    both: Counts, left: Counts, right: Counts, total: Counts | int, workers: Workers
) -> Floats:
    """The logarithm of each table's one-sided p-value in Fisher's exact test."""
    return _once_each(_log_tails, [both, *_margins(left, right), total], workers)


def top_percentiles(left: Counts, right: Counts, total: int, workers: Workers) -> Floats:
    """The lowest count of both that chance exceeds at most 1% of the time."""
    return _once_each(_top_percentiles, [*_margins(left, right), total], workers)


def wilson_interval(
    share: Floats, among: NDArray[Any], deviations: float = DEVIATIONS_TO_95
) -> tuple[Floats, Floats]:
    """Wilson's score interval for a `share` of `among` cases."""
    pull = deviations**2 / among
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (share + pull / 2 - reach) / (1 + pull), (share + pull / 2 + reach) / (1 + pull)
