"""Which items to offer to which baskets.

The baskets are taken a block at a time, with a bit for each basket in each item's bitset. The
rules pass over a block best first, so the first rule to reach a basket with an item is that
item's best, and a basket's offers arrive in order. A rule costs a few operations for every 64
baskets however many of them it matches, so dense data is no slower than sparse.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.counting import mark_baskets
from workbench.data.item_lists import ItemLists
from workbench.data.labels import Labels
from workbench.data.spelling import Case, Spellings
from workbench.instructions import popcount
from workbench.kernels import (
    NONE,
    Counts,
    Flags,
    Ids,
    Offsets,
    Words,
    frozen,
    grown,
    kernel,
    offsets_of,
)
from workbench.workers import Workers

_BLOCK_WORDS = 64
_BITSET_WORDS = 1 << 21  # 16 MB for all the items of a block.


class Offers(NamedTuple):
    """An entry an offer, by basket and then by rank."""

    baskets: Counts
    ranks: Counts
    rules: Counts
    items: Ids


class _Sides(NamedTuple):
    """The rules' items, as rows of a block's bitsets."""

    lhs_offsets: Offsets
    lhs: Ids
    rhs_offsets: Offsets
    rhs: Ids


@kernel
def _offer(sides: _Sides, held: Words, barred: Words, room: Counts, stop: Flags) -> Counts:
    """Pairs of a basket and a place in `sides.rhs`. A basket takes as many as it has `room` for."""
    words, one = held.shape[1], np.uint64(1)
    wanting, matched = np.zeros(words, np.uint64), np.empty(words, np.uint64)
    for basket in range(len(room)):
        wanting[basket // 64] |= one << np.uint64(basket % 64)
    pairs, used, waiting = np.empty(0, np.int64), 0, len(room)
    for rule in range(len(sides.lhs_offsets) - 1):
        if waiting == 0 or stop[0]:
            break
        for place in range(sides.rhs_offsets[rule], sides.rhs_offsets[rule + 1]):
            offered = sides.rhs[place]
            for word in range(words):
                matched[word] = wanting[word] & ~barred[offered, word]
            for entry in range(sides.lhs_offsets[rule], sides.lhs_offsets[rule + 1]):
                needed = sides.lhs[entry]
                for word in range(words):
                    matched[word] &= held[needed, word]
            if used + 2 * len(room) > len(pairs):
                pairs = grown(pairs, used, used + 2 * len(room))
            for word in range(words):
                bits = matched[word]
                while bits:
                    lowest = bits & ~(bits - one)
                    bits ^= lowest
                    basket = 64 * word + popcount(lowest - one)
                    pairs[used], pairs[used + 1] = basket, place
                    used += 2
                    barred[offered, word] |= lowest
                    room[basket] -= 1
                    if room[basket] == 0:
                        wanting[word] ^= lowest
                        waiting -= 1
    return pairs[:used]


def recognised(known: Labels, new: Labels, case: Case) -> Ids:
    """The id among `known` of each `new` label, or else of its case twin, or else `NONE`."""
    ids = known.ids_of(new.arrow).copy()
    if len(strange := np.flatnonzero(ids == NONE)):
        texts = new.arrow.take(strange)
        twins = Spellings.towards(known, texts, case).merged
        ids[strange] = known.ids_of(pa.array(map(twins.get, texts.to_pylist()), texts.type))
    return ids


def _columns_of(labels: Labels, columns: Sequence[str]) -> Ids:
    """The place in `columns` of the column that each label is a value of, or `NONE`."""
    places = np.full(len(labels), NONE, np.int32)
    # Longer names come last and win, for a column `a=b` beside a column `a`.
    for place in sorted(range(len(columns)), key=lambda place: len(columns[place])):
        places[np.asarray(pc.starts_with(labels.arrow, f"{columns[place]}="))] = place
    return places


def find_offers(
    lhs: ItemLists,
    rhs: ItemLists,
    columns: Sequence[str],
    baskets: ItemLists,
    filled: ItemLists,
    top: int,
    case: Case,
    workers: Workers,
) -> Offers:
    """The `top` offers to each basket, from rules that are given best first.

    `filled` tells which `columns` a basket has a value in. It is `baskets`, unless they are fuzzy.
    """
    in_rules = np.zeros(len(lhs.labels), np.bool_)
    in_rules[lhs.ids] = in_rules[rhs.ids] = True
    items = np.flatnonzero(in_rules)
    row_of = np.full(len(in_rules) + 1, NONE, np.int32)  # The last is for `NONE` itself.
    row_of[items] = np.arange(len(items))
    sides = _Sides(lhs.offsets, row_of[lhs.ids], rhs.offsets, row_of[rhs.ids])

    # After the items' bitsets comes one for each column. It bars all of that column's values.
    label_columns = _columns_of(lhs.labels, columns)
    own_columns = label_columns[items]
    barriers = np.where(own_columns == NONE, np.arange(len(items)), len(items) + own_columns)
    known = recognised(lhs.labels, baskets.labels, case)
    new_columns = _columns_of(baskets.labels, columns)
    new_columns[known != NONE] = label_columns[known[known != NONE]]
    item_rows, column_rows = frozen(row_of[known], np.int32), frozen(new_columns, np.int32)
    block = 64 * int(np.clip(_BITSET_WORDS // max(len(items), 1), 1, _BLOCK_WORDS))

    def offer(start: int) -> Counts:
        offsets = baskets.offsets[start : start + block + 1]
        room = np.full(len(offsets) - 1, min(top, len(in_rules) + 1), np.int64)
        held = np.zeros((len(items) + len(columns), -(-len(room) // 64)), np.uint64)
        mark_baskets(offsets, baskets.ids, item_rows, held)
        offsets = filled.offsets[start : start + block + 1]
        mark_baskets(offsets, filled.ids, column_rows, held[len(items) :])
        pairs = _offer(sides, held, held[barriers], room, workers.stop).reshape(-1, 2)
        pairs[:, 0] += start
        return pairs[np.argsort(pairs[:, 0], kind="stable")]

    blocks = workers.map(offer, range(0, len(baskets), block), "applying rules")
    takers, places = np.concatenate([np.empty((0, 2), np.int64), *blocks]).T
    ranks = np.arange(1, len(takers) + 1) - offsets_of(np.bincount(takers))[takers]
    rules = np.repeat(np.arange(len(rhs)), rhs.sizes)[places]
    return Offers(takers, ranks, rules, rhs.ids[places])
