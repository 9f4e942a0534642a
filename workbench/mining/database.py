"""Baskets in the form that searches want: frequent items only, by rank, equal baskets merged."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.context import Context
from workbench.data.transactions import Transactions
from workbench.instructions import LANES
from workbench.kernels import (
    NONE,
    Counts,
    Ids,
    Offsets,
    Records,
    Words,
    even_chunks,
    frozen,
    item_hash,
    kernel,
    leaf_kernel,
    offsets_of,
    pooled,
    sort_into,
    span,
    table_size,
    unsigned,
)
from workbench.mining.baskets import Baskets, Database, count_holders, list_holders, slot_of
from workbench.mining.tidsets import tidsets_of_baskets

_ENTRIES_PER_CHUNK = 1 << 16
_MOST_CHUNKS = 16
_DENSE = 0.06  # The share of the frequent items that the average basket holds.
_REMEMBERED_BASKETS = 10_000  # Their table stays in the processor's cache.
_REMEMBERED = np.dtype([("start", np.int64), ("size", np.int32), ("hash", np.uint32)])


_list_holders = leaf_kernel(list_holders)


@kernel
def _tidsets(baskets: Baskets) -> tuple[Words, Counts]:
    tidsets, shifts = tidsets_of_baskets(baskets, len(baskets.ids) + 1)
    return tidsets[:-1], shifts


class _Chunk(NamedTuple):
    """Some condensed baskets, and the room to make them in."""

    entries: Ids
    offsets: Offsets
    holders_by_slot: Counts
    unsorted: Ids
    last_holder: Ids
    """By slot, the latest basket to hold it, counted from 1."""
    remembered: Records
    """By hash, the latest basket that had it."""


@leaf_kernel
def _condense(offsets: Offsets, ids: Ids, weights: Counts, rank_of: Ids, chunk: _Chunk) -> int:
    """Write each basket's frequent items to `chunk`, and say how many baskets that makes.

    A basket that equals an earlier one adds to that one's weight, if that one is still remembered.
    """
    entries, unsorted, last_holder = chunk.entries, chunk.unsorted, chunk.last_holder
    chunk.offsets[0] = start = baskets = 0
    for basket in range(len(weights)):
        size = hashed = 0
        for entry in span(offsets, basket):
            unsorted[unsigned(size)] = rank = rank_of[unsigned(ids[entry])]
            last_holder[unsigned(rank + 1)] = basket + 1
            size += rank != NONE
            hashed += (rank + 1) * (rank + 0x9E3779B1) >> 7  # Zero for `NONE`.
        if size < 2 or weights[basket] == 0:
            continue
        hashed = item_hash(hashed)
        twin = chunk.remembered[hashed & (len(chunk.remembered) - 1)]
        is_twin = twin["hash"] == hashed and twin["size"] == size
        entry = unsigned(twin["start"] + size)
        while is_twin and entries[entry] >= 0:
            is_twin, entry = (
                last_holder[slot_of(entries[entry])] == basket + 1,
                entry - unsigned(1),
            )
        if is_twin:
            entries[entry] -= weights[basket]
        else:
            entries[start] = -weights[basket]
            sort_into(unsorted[:size], entries[start + 1 :])
            twin["hash"], twin["start"], twin["size"] = hashed, start, size
            start, baskets = start + 1 + size, baskets + 1
            chunk.offsets[baskets] = start
    count_holders(entries[:start], chunk.holders_by_slot)
    return baskets


class _Condensed(NamedTuple):
    entries: Ids
    offsets: Offsets
    chunk_offsets: Offsets
    holders_by_chunk: Counts
    """A row for each chunk and a column for each slot."""


def _condensed(
    offsets: Offsets, ids: Ids, weights: Counts, rank_of: Ids, items: int, context: Context
) -> _Condensed:
    offsets, ids = frozen(offsets, np.int64), frozen(ids, np.int32)
    weights, rank_of = frozen(weights, np.int64), frozen(rank_of, np.int32)
    kind = np.int32 if max(weights.sum(), LANES + len(ids) + len(weights)) < 2**31 else np.int64
    chunks = even_chunks(offsets, min(len(ids) // max(_ENTRIES_PER_CHUNK, items) + 1, _MOST_CHUNKS))

    def condense(rows: slice) -> tuple[Ids, Offsets, Counts]:
        own = offsets[rows.start : rows.stop + 1]
        chunk = _Chunk(
            pooled(own[-1] - own[0] + len(own), kind),
            pooled(len(own), np.int64),
            np.zeros(items + 1, np.int64),
            np.empty(items + 1, np.int32),
            np.zeros(items + 1, np.int32),
            np.zeros(table_size(min(len(own), _REMEMBERED_BASKETS)), _REMEMBERED),
        )
        baskets = _condense(own, ids, weights[rows], rank_of, chunk)
        return (
            chunk.entries[: chunk.offsets[baskets]],
            chunk.offsets[:baskets],
            chunk.holders_by_slot,
        )

    done = context.map(condense, chunks, "sorting baskets", brief=True)
    parts, starts, holders_by_chunk = zip(*done, strict=True)
    chunk_offsets = LANES + offsets_of(list(map(len, parts)))
    return _Condensed(
        np.concatenate([np.empty(LANES, kind), *parts], out=pooled(chunk_offsets[-1], kind)),
        np.concatenate([*map(np.add, starts, chunk_offsets), chunk_offsets[-1:]]),
        chunk_offsets,
        np.array(holders_by_chunk),
    )


def ranked_items(counts: Counts, min_count: int) -> Ids:
    """The ids of the items that reach `min_count`, the commonest first."""
    frequent = np.flatnonzero(counts >= min_count)
    return frequent[np.argsort(-counts[frequent], kind="stable")].astype(np.int32)


def _frequent(
    transactions: Transactions, min_count: int, context: Context
) -> tuple[Baskets, _Condensed]:
    counts = transactions.item_counts
    ids = ranked_items(counts, min_count)
    ranks = np.arange(len(ids), dtype=np.int32)
    rank_of = np.full(len(counts), NONE, np.int32)
    rank_of[ids] = ranks

    items, size = transactions.items, len(transactions)
    found = _condensed(items.offsets, items.ids, transactions.weights, rank_of, len(ids), context)
    # Baskets merge only within a chunk, so go on while that pays.
    while len(found.holders_by_chunk) > 1 and len(found.offsets) < size // 2:
        size, weights = len(found.offsets), -found.entries[found.offsets[:-1]].astype(np.int64)
        unmarked = np.where(found.entries < 0, len(ids), found.entries)  # As an item that is rare.
        same_rank = np.append(ranks, NONE)
        found = _condensed(found.offsets, unmarked, weights, same_rank, len(ids), context)
    return Baskets(found.entries, found.offsets, ids, counts[ids]), found


def frequent_baskets(transactions: Transactions, min_count: int, context: Context) -> Baskets:
    """The baskets of `frequent_database`."""
    return _frequent(transactions, min_count, context)[0]


def frequent_database(
    transactions: Transactions,
    min_count: int,
    context: Context,
    *,
    reads_baskets: Callable[[Baskets], bool] = lambda baskets: False,
    whole: bool = False,
) -> Database:
    """The database of the items that reach `min_count`.

    Dense baskets become tidsets, unless the search `reads_baskets` themselves.
    """
    baskets, found = _frequent(transactions, min_count, context)
    cells = (len(found.offsets) - 1) * len(baskets.ids)
    if found.holders_by_chunk[:, 1:].sum() > _DENSE * cells and not reads_baskets(baskets):
        return Database(baskets, found.offsets[:0], found.entries[:0], *_tidsets(baskets), whole)
    no_tidsets = np.empty((0, 0), np.uint64), np.empty(0, np.int64)
    return Database(baskets, *_holders(found, whole, context), *no_tidsets, whole)


def _holders(found: _Condensed, whole: bool, context: Context) -> tuple[Offsets, Ids]:
    """As `indexed`, with each chunk filling its own stretch of every item's list."""
    ends = np.cumsum(found.holders_by_chunk.T).reshape(-1, len(found.holders_by_chunk)).T
    next_holders = np.ascontiguousarray(ends - found.holders_by_chunk)
    holders = pooled(ends[-1, -1], found.entries.dtype)
    chunks = list(zip(pairwise(found.chunk_offsets.tolist()), next_holders, strict=True))
    context.map(
        lambda chunk: _list_holders(found.entries, *chunk[0], whole, chunk[1], holders),
        chunks,
        "indexing baskets",
        brief=True,
    )
    return ends[-1].copy(), holders
