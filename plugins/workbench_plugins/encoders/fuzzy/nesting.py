"""A fuzzy row as ordinary baskets, so that every miner can mine it.

A row with the memberships a 1, b 0.75 and c 0.25 becomes {a} with weight 0.25, {a, b} with 0.5,
and {a, b, c} with 0.25. The baskets that hold an itemset then weigh as much as its smallest
membership, and all of them weigh 1. If no membership is 1, the first basket is empty.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench import InputError, ItemLists, LimitError, Transactions
from workbench.kernels import Counts, offsets_of

SCALE = 1 << 16
"""The weight of a whole row. Bitsets take a bit for each binary 1 of a weight, so less is quick."""
MOST_ENTRIES = 250_000_000
_MOST_WEIGHT = 2**53 // SCALE


def nested(rows: Transactions, degrees: Counts, scale: int) -> Transactions:
    """`degrees` has the membership of each entry of `rows.items`, from 0 to `scale`."""
    if scale > 1 and rows.total >= _MOST_WEIGHT:
        raise InputError(f"with fuzzy sets, the weights must add up to under {_MOST_WEIGHT:,}.")
    present = degrees > 0
    owners = np.repeat(np.arange(len(rows)), rows.items.sizes)[present]
    ids, degrees = rows.items.ids[present], degrees[present]
    counts = np.bincount(ids, degrees * rows.weights[owners], len(rows.labels))

    # Lay the rows end to end on a line, each `scale` long. An item joins its row where the rest
    # of the row is as long as its membership, and a basket lasts until the next item joins.
    joins = (owners + 1) * scale - degrees
    order = np.argsort(joins, kind="stable")
    joins, ids = joins[order], ids[order]
    row_starts = np.arange(len(rows)) * scale
    marks = np.sort(np.concatenate([row_starts, joins]), kind="stable")
    gaps = np.diff(marks, append=len(rows) * scale)
    starts, gaps = marks[gaps > 0], gaps[gaps > 0]
    row_of = starts // scale

    firsts = np.searchsorted(joins, row_starts)[row_of]
    sizes = np.searchsorted(joins, starts, side="right") - firsts
    offsets = offsets_of(sizes)
    if offsets[-1] > MOST_ENTRIES:
        raise LimitError(
            f"the fuzzy rows make baskets of {offsets[-1]:,} items in all, and the limit is "
            f"{MOST_ENTRIES:,}. Choose fewer `columns`, or cut some with `discretize` first."
        )
    entries = np.repeat((firsts - offsets[:-1]).astype(np.int32), sizes)
    entries += np.arange(len(entries), dtype=np.int32)
    row_ids = rows.basket_ids
    if row_ids is None:
        row_ids = pa.array(np.arange(1, len(rows) + 1)).cast(pa.large_string())
    return replace(
        rows,
        items=ItemLists(offsets, ids[entries], rows.labels),
        weights=gaps * rows.weights[row_of],
        item_counts=counts,
        scale=scale,
        basket_ids=row_ids.take(row_of),
        attributes=None if rows.attributes is None else rows.attributes.iloc[row_of],
    )
