"""Transactions that lie on an engine's workers, and a search that is shared out among them.

The frequent items are divided into *shares*. Each share is sent every basket that holds one of its
items, cut off after the last of them, and finds the patterns whose first item is its own (Li, Wang,
Zhang, Zhang and Chang, "PFP", 2008). So each pattern is found once, with its whole count, however
the baskets were partitioned.
"""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar, cast

import numpy as np

from workbench.context import Context
from workbench.data.item_lists import ItemLists
from workbench.data.itemsets import Itemsets
from workbench.data.labels import Labels
from workbench.data.patterns import Patterns
from workbench.data.transactions import Transactions
from workbench.errors import PipelineError
from workbench.kernels import NONE, Counts, Ids, Offsets, frozen, leaf_kernel, offsets_of, unsigned
from workbench.mining.database import frequent_baskets, ranked_items
from workbench.mining.request import Request

Found = TypeVar("Found", bound=Patterns)
Search = Callable[[Transactions, Request, Context], Found]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Spread(Transactions):
    """Has the labels and the counts of some transactions, and none of their baskets."""

    baskets_by_size: Counts
    search_shares: Callable[["SharedSearch", Context], list[Patterns]]
    """The engine's part: run a search on its workers, and give what each share found."""

    @cached_property
    def total(self) -> int:
        return int(self.baskets_by_size.sum())

    def by_size(self) -> Counts:
        return self.baskets_by_size

    def count(self, itemsets: object) -> Counts:
        raise _out_of_reach()

    def __len__(self) -> int:
        raise _out_of_reach()


def _out_of_reach() -> PipelineError:
    return PipelineError("on an engine, a miner sees baskets only within its `search`.")


def searched(
    search: Search[Found],
    transactions: Transactions,
    request: Request,
    context: Context,
    whole: bool,
) -> Found:
    """What `search` finds, wherever the baskets are. `whole` is as in `Database`."""
    if not isinstance(transactions, Spread):
        return search(transactions, request, context)
    counts = transactions.labels, transactions.item_counts, transactions.total
    first, *others = transactions.search_shares(
        SharedSearch(search, request, whole, *counts), context
    )
    return cast(Found, _with_labels(first.joined(*others), transactions.labels))


def _with_labels(patterns: Patterns, labels: Labels) -> Patterns:
    sides = {name: replace(side, labels=labels) for name, side in patterns.sides.items()}
    return replace(patterns, **sides)  # type: ignore[arg-type]


@leaf_kernel
def _deal(
    entries: Ids,
    offsets: Offsets,
    owners: Ids,
    whole: bool,
    sent: Counts,
    ends: Offsets,
    dealt: Ids,
) -> None:
    """Copy each basket to the shares of its items; if `dealt` is empty, only move their `ends`."""
    for basket in range(len(offsets) - 1):
        mark, end = offsets[basket], offsets[basket + 1]
        for last in range(end - 1, mark + (not whole), -1):  # One item alone counts for nothing.
            share = unsigned(owners[unsigned(entries[unsigned(last)])])
            if sent[share] != basket:
                sent[share], size = basket, (end if whole else last + 1) - mark
                for place in range(size if len(dealt) else 0):
                    dealt[unsigned(ends[share] + place)] = entries[unsigned(mark + place)]
                ends[share] += size


@leaf_kernel
def _unpack(entries: Ids, id_of: Ids, offsets: Offsets, ids: Ids, weights: Counts) -> None:
    baskets = size = 0
    for entry in entries:
        offsets[unsigned(baskets)], weights[unsigned(baskets)] = size, -entry
        ids[unsigned(size)] = id_of[max(entry, 0)]
        baskets, size = baskets + (entry < 0), size + (entry >= 0)
    offsets[baskets] = offsets[baskets + 1] = size


@dataclass(frozen=True)
class SharedSearch:
    """One search, with all that a worker must know of the whole data."""

    search: Search[Patterns]
    request: Request
    whole: bool
    labels: Labels
    item_counts: Counts
    total: int
    shares: int = 1
    owners: Ids = field(default_factory=lambda: np.empty(0, np.int32))
    """The share of each frequent item, by rank."""

    @property
    def _ids(self) -> Ids:
        return ranked_items(self.item_counts, self.request.min_count)

    def divided(self, entries: int, entries_per_share: int, fewest: int) -> "SharedSearch":
        """With shares of about equal size, for data that has `entries` items in all its baskets."""
        counts = self.item_counts[self._ids].astype(np.float64)
        commoner = counts.sum() if self.whole else np.cumsum(counts)
        loads = (
            counts * (1 + commoner / max(self.total, 1)) * entries / max(self.item_counts.sum(), 1)
        )
        needed = 1 if entries <= entries_per_share else int(loads.sum() // entries_per_share) + 1
        shares = max(min(max(needed, fewest), len(loads)), 1)
        owners, lightest = np.empty(len(loads), np.int32), [(0.0, share) for share in range(shares)]
        for rank in np.argsort(
            -loads
        ).tolist():  # The heaviest item left goes to the lightest share.
            load, owners[rank] = lightest[0]
            heapq.heapreplace(lightest, (load + loads[rank], lightest[0][1]))
        return replace(self, shares=shares, owners=owners)

    def deal(self, offsets: Offsets, ids: Ids, weights: Counts, context: Context) -> list[Ids]:
        """What each share needs of some baskets, as `Baskets.entries` in the fewest bytes."""
        part = Transactions(ItemLists(offsets, ids, self.labels), weights, self.item_counts)
        baskets = frequent_baskets(part, self.request.min_count, context)
        given = baskets.entries, baskets.offsets, frozen(self.owners, np.int32), self.whole
        sizes = np.zeros(self.shares, np.int64)
        _deal(*given, np.full(self.shares, NONE), sizes, baskets.entries[:0])
        starts = offsets_of(sizes)
        dealt = np.empty(starts[-1], baskets.entries.dtype)
        _deal(*given, np.full(self.shares, NONE), starts[:-1].copy(), dealt)
        narrow = max(len(self.owners), -int(dealt.min(initial=0))) < 2**15
        return [
            one.astype(np.int16 if narrow else one.dtype) for one in np.split(dealt, starts[1:-1])
        ]

    def search_share(self, share: int, pieces: Sequence[Ids], context: Context) -> Patterns:
        """The patterns of one share, from all that was dealt to it. They come without labels."""
        first_items = np.zeros(len(self.labels), np.bool_)
        first_items[self._ids[self.owners == share]] = True
        request = replace(self.request, first_items=first_items)
        found = self.search(self._transactions(pieces), request, context)
        return _with_labels(found, Labels(self.labels.arrow.take(np.empty(0, np.int64))))

    def _transactions(self, pieces: Sequence[Ids]) -> Transactions:
        entries = np.concatenate([np.empty(0, np.int16), *pieces])
        size = int(np.count_nonzero(entries < 0))
        offsets, weights = np.empty(size + 2, np.int64), np.empty(size + 1, np.int64)
        ids = np.empty(len(entries) - size + 1, np.int32)
        _unpack(entries, frozen(self._ids, np.int32), offsets, ids, weights)
        weights[size] = self.total - weights[:size].sum()  # An empty basket stands for all others.
        return Transactions(ItemLists(offsets, ids[:-1], self.labels), weights, self.item_counts)


def of_first_items(itemsets: Itemsets, transactions: Transactions, request: Request) -> Itemsets:
    """A share's own itemsets, from a miner that knows nothing of shares."""
    assert request.first_items is not None
    ranked = ranked_items(transactions.item_counts, 0)
    longer = itemsets[itemsets.length > 1]
    rarest = np.maximum.reduceat(np.argsort(ranked)[longer.items.ids], longer.items.offsets[:-1])
    own = np.flatnonzero(request.first_items).astype(np.int32)
    # Baskets of one item are not dealt, so such a miner has counted single items short.
    singles = ItemLists(np.arange(len(own) + 1), own, itemsets.labels)
    return replace(itemsets, items=singles, counts=transactions.item_counts[own]).joined(
        longer[request.first_items[ranked[rarest]]]
    )
