"""A typical value for each of many owners, such as the baskets or the items, all at once."""

import numpy as np
import pandas as pd

from workbench.kernels import NONE, Ids


def commonest(owners: Ids, codes: Ids, size: int) -> Ids:
    """For each of `size` owners, the code on most of its rows, or `NONE` if it has no row.

    Of equals it takes the lowest code.
    """
    span = int(codes.max(initial=0)) + 1
    places, pairs = pd.factorize(owners.astype(np.int64) * span + codes)
    owner, code = np.divmod(pairs, span)
    order = np.lexsort((code, -np.bincount(places), owner))
    best = order[np.unique(owner[order], return_index=True)[1]]
    chosen = np.full(size, NONE, np.int32)
    chosen[owner[best]] = code[best]
    return chosen
