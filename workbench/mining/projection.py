"""The part of a database that one item's itemsets depend on.

Every itemset has one rarest item, its *first* item. Those that start with a given item are found
in the baskets that hold it, cut down to the commoner items that are frequent beside it.

Those baskets are scattered and short. So they are first gathered in one place, a block at a time,
and then counted and cut down in loops that have no branch to mispredict. Dense baskets would be
read once for nearly every item in that way, so they are kept as tidsets and projected as such.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.instructions import LANES, copy_back, count_smaller, prefetch, shared_weight
from workbench.kernels import (
    NONE,
    Counts,
    Ids,
    Offsets,
    Words,
    allocator,
    filled,
    helper,
    pasted,
    routine,
    signed,
    sort_into,
    span,
    unsigned,
)
from workbench.mining.baskets import Baskets, Database, indexed, slot_of
from workbench.mining.pattern_tree import (
    ROOT,
    PatternTree,
    add_itemset,
    add_perfect_extension,
    can_grow,
    has_room,
)
from workbench.mining.tidsets import tidsets_of_baskets, tidsets_within

_HOLDERS_AHEAD = 16
_LOOK_AHEAD = 2  # The entries that `_without_singles` reads past the last.


class Projector(NamedTuple):
    """Room for one projection at a time."""

    entries: Ids
    offsets: Offsets
    ids: Ids
    items: Ids
    """The items that are frequent beside the one at work, as `find_extensions` left them."""
    counts: Counts
    unsorted: Ids
    counts_by_item: Counts
    running_counts: Ids
    """By slot; zero between calls."""
    new_ranks: Ids
    """By slot; `NONE` between calls."""


@allocator
def new_projector(database: Database) -> Projector:
    """Room for any projection of `database`. Only the part that gets written costs memory."""
    baskets, slots = database.baskets, len(database.baskets.ids) + 1
    return Projector(
        np.empty(LANES + len(database.holders) + _LOOK_AHEAD, baskets.entries.dtype),
        np.empty(len(baskets.offsets) + 1, np.int64),
        np.empty(slots, np.int32),
        np.empty(slots, np.int32),
        np.empty(slots, np.int64),
        np.empty(slots, np.int32),
        np.empty(slots, np.int64),
        filled(slots, baskets.entries.dtype.type(0)),
        filled(slots, np.int32(NONE)),
    )


@helper
def _gather(database: Database, item: int, room: Ids) -> int:
    """Copy what is to be read of `item`'s baskets to the end of `room`; give their start."""
    entries, holders, start = database.baskets.entries, database.holders, len(room)
    for holder in span(database.holder_offsets, item):
        ahead = holders[min(holder + unsigned(_HOLDERS_AHEAD), unsigned(len(holders) - 1))]
        prefetch(entries, ahead - 1)
        prefetch(entries, ahead - LANES)
        end = signed(holders[holder])
        copied = copy_back(entries, end, room, start)
        while copied == LANES:
            end, start = end - LANES, start - LANES
            copied = copy_back(entries, end, room, start)
        start -= copied + 1  # The mark came with the last block.
    return start


@helper
def _intersect_all(database: Database, item: int, min_count: int, room: Projector) -> int:
    size = 0
    for other in range(len(database.tidsets) if database.whole else item):
        count = shared_weight(database.tidsets, item, other, database.shifts)
        room.items[size], room.counts[size] = other, count
        size += count >= min_count
    return size


@routine
def find_extensions(database: Database, item: int, min_count: int, room: Projector) -> int:
    """Put the items that are frequent beside `item` in `room`, and say how many."""
    if len(database.shifts):
        return _intersect_all(database, item, min_count, room)
    room.offsets[0] = _gather(database, item, room.entries[:-_LOOK_AHEAD])
    gathered, running_counts = room.entries[room.offsets[0] : -_LOOK_AHEAD], room.running_counts
    weight = gathered.dtype.type(0)
    for entry in gathered:
        weight = -entry if entry < 0 else weight
        running_counts[slot_of(entry)] += weight
    running_counts[0], items = 0, len(database.baskets.ids) if database.whole else item
    if items < LANES * len(gathered):
        return _take_frequent_of_all(items, min_count, room)
    return _take_frequent_of_seen(gathered, min_count, room)


@helper
def _take_frequent_of_all(items: int, min_count: int, room: Projector) -> int:
    counts, size = room.running_counts[1 : items + 1], 0
    for start in range(0, items, LANES):
        if count_smaller(counts, start, min_count) < LANES:  # Most blocks hold no frequent item.
            for item in range(unsigned(start), unsigned(min(start + LANES, items))):
                room.items[unsigned(size)], room.counts[unsigned(size)] = item, counts[item]
                size += counts[item] >= min_count
    for item in range(len(counts)):
        counts[item] = 0
    return size


@helper
def _take_frequent_of_seen(gathered: Ids, min_count: int, room: Projector) -> int:
    """For when the baskets are few and the items many."""
    size = 0
    for entry in gathered:
        count, room.running_counts[slot_of(entry)] = room.running_counts[slot_of(entry)], 0
        if count >= min_count:
            room.unsorted[size], room.counts_by_item[entry] = entry, count
            size += 1
    sort_into(room.unsorted[:size], room.items)
    for place in range(size):
        room.counts[place] = room.counts_by_item[room.items[place]]
    return size


@routine
def _narrow(size: int, room: Projector) -> int:
    """Cut the gathered baskets down to the first `size` of `room.items`; say how many are left."""
    entries, offsets, new_ranks = room.entries, room.offsets, room.new_ranks
    for rank in range(size):
        new_ranks[slot_of(room.items[rank])] = rank
    new_ranks[0], end = 0, offsets[0]
    for entry in entries[offsets[0] : -_LOOK_AHEAD]:
        rank = new_ranks[slot_of(entry)]
        entries[unsigned(end)] = rank + min(entry, 0)  # A mark stays as it is.
        end += rank != NONE
    for item in room.items[:size]:
        new_ranks[slot_of(item)] = NONE
    return _without_singles(entries, offsets, end)


@helper
def _without_singles(entries: Ids, offsets: Offsets, end: int) -> int:
    """Fill in `offsets`, leaving out the baskets of fewer than two items; say how many are left."""
    entries[end] = entries[end + 1] = NONE
    kept, baskets, before = unsigned(offsets[0]), unsigned(0), signed(NONE)
    for place in range(kept, unsigned(end)):
        entry, after = signed(entries[place]), signed(entries[place + unsigned(1)])
        # Negative for a mark that lacks two items after it, and for an item between two marks.
        useless = entry & (after | entries[place + unsigned(2)]) | before & after
        entries[kept], offsets[baskets], before = entry, kept, entry
        kept += unsigned(~useless) >> unsigned(63)
        baskets += unsigned(~useless & entry) >> unsigned(63)
    offsets[baskets] = kept
    return signed(baskets)


class Projection(NamedTuple):
    """The baskets of one `item` of a database, with only its items `others`."""

    item: int
    others: Ids
    baskets: Baskets
    """Has only `ids` and `counts` if the database has tidsets."""
    tidsets: Words
    shifts: Counts
    """These two are the database's."""


@allocator
def narrowed(database: Database, item: int, size: int, room: Projector) -> Projection:
    """The projection on the first `size` of the items that `find_extensions` left in `room`."""
    for rank in range(size):
        room.ids[rank] = database.baskets.ids[room.items[rank]]
    left = 0 if len(database.shifts) else _narrow(size, room)
    baskets = Baskets(room.entries, room.offsets[: left + 1], room.ids[:size], room.counts[:size])
    return Projection(item, room.items[:size], baskets, database.tidsets, database.shifts)


@pasted
def item_tidsets(projection: Projection, rows: int) -> tuple[Words, Counts]:
    """A table of `rows` tidsets that starts with each item's, and each word's shift."""
    item, others, baskets, tidsets, shifts = projection
    if len(shifts):
        return tidsets_within(tidsets, shifts, item, others, rows)
    return tidsets_of_baskets(baskets, rows)


@helper
def is_sparse(baskets: Baskets, cost: float) -> bool:
    """Whether projecting on each item is less work than `cost` intersections for each pair."""
    items, size = len(baskets.ids), len(baskets.offsets) - 1
    entries = baskets.offsets[-1] - baskets.offsets[0]
    # In nanoseconds, as measured.
    by_basket = entries * (entries / max(size, 1) * 0.7 + 4) + 100 * items
    by_pair = items * items * (size / 1000 + 1.5) * cost
    return bool(size > 0 and by_basket < by_pair)


@routine
def _extend(
    database: Database, item: int, parent: int, tree: PatternTree, room: Projector
) -> tuple[int, int]:
    """Add `item` and its perfect extensions to the tree, and leave its other ones in `room`.

    Gives the node, and how many extensions are still to be searched.
    """
    ids, count = database.baskets.ids, database.baskets.counts[item]
    node = add_itemset(tree, parent, ids[item], count)
    size = kept = 0
    if can_grow(tree, node):
        size = find_extensions(database, item, tree.min_count, room)
    perfect_count = count if has_room(tree, node, size) else NONE
    for place in range(size):
        if room.counts[place] == perfect_count:
            node = add_perfect_extension(tree, node, ids[room.items[place]])
        else:
            room.items[kept], room.counts[kept] = room.items[place], room.counts[place]
            kept += 1
    if kept > 1 and has_room(tree, node, 2):
        return node, kept
    for place in range(kept):  # There is nothing longer to find.
        add_itemset(tree, node, ids[room.items[place]], room.counts[place])
    return node, 0


@pasted
def search_projections(
    search: Callable[[Projection, int, PatternTree], None],
    cost: float,
    database: Database,
    first_items: Counts,
    tree: PatternTree,
) -> None:
    """Have `search` add the frequent itemsets of each projection below the node that it is given.

    A projection that is still sparse is first projected once more, on its second items. `cost` is
    what a pair of items costs the search there, in intersections of tidsets.
    """
    outer, inner = new_projector(database), new_projector(database)
    for item in first_items:
        node, size = _extend(database, item, signed(ROOT), tree, outer)
        if not size:
            continue
        projection = narrowed(database, item, size, outer)
        if not is_sparse(projection.baskets, cost):
            search(projection, node, tree)
            continue
        index = indexed(projection.baskets, database.whole)
        for second in range(size):
            below, inner_size = _extend(index, second, node, tree, inner)
            if inner_size:
                search(narrowed(index, second, inner_size, inner), below, tree)
