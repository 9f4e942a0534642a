"""Baskets as one run of numbers, and the index that says where each item is in it."""

from typing import NamedTuple

import numpy as np

from workbench.kernels import (
    Counts,
    Ids,
    Offsets,
    Words,
    allocator,
    filled,
    helper,
    signed,
    unsigned,
)


class Baskets(NamedTuple):
    """Weighted baskets. An item is its rank here, the commonest first.

    Baskets of one item are left out: they count in `counts` and can count in nothing longer.
    """

    entries: Ids
    """Each basket is a *mark*, which is minus its weight, and then its items in ascending order.

    So a pass over all the baskets is one loop, with no end of a basket to guess. The entries have
    64 bits if a weight or a place needs them.
    """
    offsets: Offsets
    """Where each basket starts, and where the last ends. A block is spare before the first."""
    ids: Ids
    """Each item's id in the transactions."""
    counts: Counts


class Database(NamedTuple):
    """Baskets, and which of them hold each item: as lists or, if they are dense, as tidsets."""

    baskets: Baskets
    holder_offsets: Offsets
    holders: Ids
    """`holders[holder_offsets[i]:holder_offsets[i + 1]]` is where, in each basket of item `i`,
    the entries to be read end: at that item, or with the `whole` basket."""
    tidsets: Words
    shifts: Counts
    """Empty unless there are `tidsets`."""
    whole: bool
    """Whether the items that are rarer than one matter beside it, or only the commoner."""


@helper
def slot_of(entry: int) -> int:
    """An entry's place in a table by item, in which all marks share the first place."""
    return unsigned(max(entry + 1, 0))


@helper
def count_holders(entries: Ids, holders_by_slot: Counts) -> None:
    for entry in entries:
        holders_by_slot[slot_of(entry)] += 1


@helper
def list_holders(
    entries: Ids, start: int, end: int, whole: bool, next_holder: Counts, holders: Ids
) -> None:
    for place in range(end - 1, start - 1, -1):
        entry = entries[unsigned(place)]
        holders[unsigned(next_holder[slot_of(entry)])] = end if whole else place
        next_holder[slot_of(entry)] += 1
        end += (place - end) & signed(entry) >> 63  # A mark is where the basket before it ends.


@allocator
def indexed(baskets: Baskets, whole: bool) -> Database:
    """`baskets` with the holders of each item listed."""
    start, end = baskets.offsets[0], baskets.offsets[-1]
    # Shifted by one, so that filling each slot's list moves its start to its end.
    ends = filled(len(baskets.ids) + 2, signed(0))
    count_holders(baskets.entries[start:end], ends[1:])
    for slot in range(1, len(ends)):
        ends[slot] += ends[slot - 1]
    holders = np.empty(end - start, baskets.entries.dtype)
    list_holders(baskets.entries, start, end, whole, ends, holders)
    return Database(baskets, ends[:-1], holders, np.empty((0, 0), np.uint64), ends[:0], whole)
