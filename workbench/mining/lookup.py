"""A hash table of itemsets, for finding the counts of their subsets."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.data.itemsets import Itemsets
from workbench.instructions import popcount
from workbench.kernels import (
    NONE,
    Counts,
    Ids,
    Offsets,
    helper,
    item_hash,
    leaf_kernel,
    lowest_bit,
    signed,
    span,
    table_size,
    unsigned,
)

MISSING = -2
LONGEST = 63
"""No table can hold every subset of an itemset this long."""

_ITEMSETS_PER_TASK = 1 << 12
_ITEMSETS_PER_INSERTION = 1 << 20  # Short calls let Ctrl-C through.


class Table(NamedTuple):
    """Itemsets that can be looked up by their items."""

    offsets: Offsets
    ids: Ids
    counts: Counts
    total: int
    slots: Ids


@helper
def hash_of(table: Table, row: int) -> int:
    """The sum of the items' hashes, so that a subset's is found by subtracting."""
    total = 0
    for entry in span(table.offsets, row):
        total += item_hash(table.ids[entry])
    return total


@leaf_kernel
def _insert(table: Table, start: int, stop: int) -> None:
    last = len(table.slots) - 1
    for row in range(start, stop):
        slot = hash_of(table, row) & last
        while table.slots[slot] != NONE:
            slot = (slot + 1) & last
        table.slots[slot] = row


@helper
def row_of_part(table: Table, whole: int, chosen: int, hashed: int) -> int:
    """The row of the items of the row `whole` whose bits are set in `chosen`; `NONE` for none."""
    if not chosen:
        return NONE
    last, size = len(table.slots) - 1, popcount(unsigned(chosen))
    slot = hashed & last
    while table.slots[unsigned(slot)] != NONE:
        row = signed(table.slots[unsigned(slot)])
        start = table.offsets[unsigned(row)]
        if table.offsets[unsigned(row + 1)] - start == size:
            items, bits, difference = table.offsets[whole], chosen, 0
            while bits:
                item = table.ids[unsigned(items + lowest_bit(bits))]
                difference |= item ^ table.ids[unsigned(start)]
                bits, start = bits & bits - 1, start + 1
            if not difference:
                return row
        slot = (slot + 1) & last
    return MISSING


def table_of(itemsets: Itemsets) -> Table:
    slots = np.full(table_size(len(itemsets)), NONE, np.int32)
    items = itemsets.items
    table = Table(items.offsets, items.ids, itemsets.counts, itemsets.total, slots)
    for start in range(0, len(itemsets), _ITEMSETS_PER_INSERTION):
        _insert(table, start, min(start + _ITEMSETS_PER_INSERTION, len(itemsets)))
    return table


def tasks_over(table: Table) -> list[tuple[int, int]]:
    """The table's rows as ranges, of which there is at least one."""
    size = len(table.counts)
    return list(pairwise([*range(0, max(size, 1), _ITEMSETS_PER_TASK), size]))
