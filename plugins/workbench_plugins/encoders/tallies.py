"""A typical value for each of many owners, such as the baskets or the items, all at once."""

import numpy as np
import pandas as pd

from workbench.kernels import NONE, Counts, Floats, Ids, offsets_of


def commonest(owners: Ids, codes: Ids, size: int, weights: Counts | None = None) -> Ids:
    """For each of `size` owners, the code on most of its rows, or `NONE` if it has no row.

    Of equals it takes the lowest code.
    """
    span = int(codes.max(initial=0)) + 1
    places, pairs = pd.factorize(owners.astype(np.int64) * span + codes)
    owner, code = np.divmod(pairs, span)
    order = np.lexsort((code, -np.bincount(places, weights), owner))
    best = order[np.unique(owner[order], return_index=True)[1]]
    chosen = np.full(size, NONE, np.int32)
    chosen[owner[best]] = code[best]
    return chosen


def medians(owners: Ids, values: Floats, size: int) -> Floats:
    """For each of `size` owners, the median of its values, or NaN if it has none."""
    by_owner = pd.Series(pd.Categorical.from_codes(owners, pd.RangeIndex(size)))
    return np.asarray(pd.Series(values).groupby(by_owner, observed=False).median())


def weighted_medians(owners: Ids, values: Floats, weights: Counts, size: int) -> Floats:
    """`medians`, as if each value were there as many times as its weight."""
    order = np.lexsort((values, owners))
    ends, values = np.cumsum(weights[order]), np.append(values[order], np.nan)
    totals = np.bincount(owners, weights, size).astype(np.int64)
    middles = offsets_of(totals)[:-1] + np.array([(totals - 1) // 2, totals // 2])
    return np.where(totals > 0, values[np.searchsorted(ends, middles, "right")].mean(0), np.nan)
