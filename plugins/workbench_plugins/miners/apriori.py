"""Apriori (Agrawal and Srikant, "Fast algorithms for mining association rules", 1994).

The search goes level by level. Two frequent itemsets that differ in their last item are *joined*
into a candidate one item longer. A candidate with a subset that is not in the last level is
*pruned*, and the rest are *counted*. Pairs are counted basket by basket, a row of their
triangular table at a time, which `search_projections` does. Longer ones are counted in bitmaps.

The last level is remembered as a table of bits by hash. A rare false hit costs one needless
count and cannot change the answer.
"""

from typing import ClassVar, Self

import numpy as np
from pydantic import model_validator

from workbench import Context, Patterns, Transactions
from workbench.kernels import (
    NONE,
    Counts,
    Ids,
    Records,
    Words,
    allocator,
    copy_into,
    grown,
    helper,
    item_hash,
    kernel,
    table_size,
)
from workbench.mining import (
    Baskets,
    Database,
    PatternTree,
    Projection,
    SearchKernel,
    add_itemset,
    add_perfect_extension,
    can_grow,
    expect_itemsets,
    halted,
    has_room,
    intersect,
    item_tidsets,
    search_projections,
)
from workbench_plugins.miners.compiled import CompiledMiner
from workbench_plugins.miners.explanation import record_levels

# One frequent itemset. All levels are in one queue, in which siblings are neighbours.
_ITEMSET = np.dtype(
    [
        ("count", np.int64),
        ("hash", np.uint32),
        ("prefix", np.int32),  # The place in the queue of the itemset without its last item.
        ("item", np.int32),
        ("node", np.int32),  # Its prefix's node in the tree, or `NONE` for a perfect extension.
    ]
)


@helper
def _enqueue(queue: Records, place: int, prefix: int, item: int, count: int) -> None:
    itemset = queue[place]
    itemset["prefix"], itemset["item"], itemset["count"] = prefix, item, count
    itemset["hash"] = item_hash(item) + (0 if prefix == NONE else queue[prefix]["hash"])


@allocator
def _hash_bits(level: Records) -> Words:
    bits = np.empty(table_size(len(level) // 4), np.uint64)
    for word in range(len(bits)):
        bits[word] = 0
    for itemset in level:
        bits[(itemset["hash"] >> 6) & (len(bits) - 1)] |= np.uint64(1) << (itemset["hash"] & 63)
    return bits


@helper
def _has_hash(bits: Words, value: int) -> bool:
    return bool((bits[(value >> 6) & (len(bits) - 1)] >> np.uint64(value & 63)) & np.uint64(1))


@helper
def _join(
    queue: Records, chosen: int, prefix_hashes: Counts, level_bits: Words, candidates: Ids
) -> int:
    """List the last items of `chosen`'s earlier siblings that leave no subset infrequent."""
    size, sibling = 0, chosen - 1
    while sibling >= 0 and queue[sibling]["prefix"] == queue[chosen]["prefix"]:
        item = queue[sibling]["item"]
        candidate_hash = queue[chosen]["hash"] + item_hash(item)
        survives = queue[sibling]["node"] != NONE
        for left_out in prefix_hashes:
            survives &= _has_hash(level_bits, candidate_hash - left_out)
        candidates[size] = item
        size += survives
        sibling -= 1
    return size


@helper
def _follow(
    queue: Records, chosen: int, path: Counts, hashes: Counts, bitmaps: Words, shifts: Counts
) -> None:
    """Move `path` to the prefixes of `chosen`, redoing only the bitmaps that change.

    The bitmap of the prefix `path[depth]` is row `depth` from the end.
    """
    depth, place = len(path) - 1, chosen
    while depth >= 0 and path[depth] != place:
        path[depth], place = place, queue[place]["prefix"]
        depth -= 1
    for changed in range(depth + 1, len(path)):
        item = queue[path[changed]]["item"]
        hashes[changed] = item_hash(item)
        if changed == 0:
            copy_into(bitmaps[item], bitmaps[-1])
        else:
            intersect(bitmaps, len(bitmaps) - changed, item, len(bitmaps) - changed - 1, shifts)


@allocator
def _search(projection: Projection, top_node: int, tree: PatternTree) -> None:
    baskets = projection.baskets
    size = len(baskets.ids)
    bitmaps, shifts = item_tidsets(projection, size + 1 + tree.max_depth)
    joined = np.empty(size, np.int32)
    path, hashes = np.empty(tree.max_depth, np.int64), np.empty(tree.max_depth, np.int64)
    # All or nothing, or a subset could be missing from a level for being perfect only there.
    perfect_allowed = has_room(tree, top_node, size)
    queue = np.empty(4 * size, _ITEMSET)
    for item in range(size):
        _enqueue(queue, item, NONE, item, baskets.counts[item])
        queue[item]["node"] = top_node

    level_start, level_end, end, length = 0, size, size, 1
    waiting = size
    while level_start < level_end and not halted(tree):
        level_bits = _hash_bits(queue[level_start:level_end])
        path[length - 1] = NONE
        for chosen in range(level_start, level_end):
            parent, item, count = (
                queue[chosen]["node"],
                queue[chosen]["item"],
                queue[chosen]["count"],
            )
            if parent == NONE or halted(tree):
                continue
            waiting -= 1
            expect_itemsets(tree, waiting)
            node = add_itemset(tree, parent, baskets.ids[item], count)
            if not can_grow(tree, node):
                continue

            _follow(queue, chosen, path[:length], hashes, bitmaps, shifts)
            candidates = _join(queue, chosen, hashes[: length - 1], level_bits, joined)
            if end + candidates > len(queue):
                queue = grown(queue, end, end + candidates)
            first_child = end
            for place in range(candidates):
                other = joined[candidates - 1 - place]  # The join lists them backwards.
                both = intersect(bitmaps, len(bitmaps) - length, other, size, shifts)
                _enqueue(queue, end, chosen, other, both)
                end += both >= tree.min_count
                if perfect_allowed and both == count:
                    node = add_perfect_extension(tree, node, baskets.ids[other])
            for child in queue[first_child:end]:
                child["node"] = NONE if perfect_allowed and child["count"] == count else node
                waiting += child["node"] != NONE
        level_start, level_end, length = level_end, end, length + 1


@kernel
def apriori(database: Database, first_items: Counts, tree: PatternTree) -> None:
    search_projections(_search, 1.0, database, first_items, tree)


class Apriori(CompiledMiner):
    """Find itemsets or rules level by level: join, prune and count candidates."""

    name: ClassVar[str] = "apriori"

    explain: bool = False
    """Show each level's candidates, pruning and counts in the report. For small data."""

    @model_validator(mode="after")
    def _can_explain(self) -> Self:
        if self.explain and (self.top_k or self.by or self.target not in ("rules", "itemsets")):
            other = "top_k" if self.top_k else "by" if self.by else f"target: {self.target}"
            raise ValueError(
                f"`explain` shows one search for all frequent itemsets, which `{other}` "
                "does not make. Remove one of the two."
            )
        return self

    def needs_whole(self) -> str | None:
        return "`explain` counts every candidate." if self.explain else super().needs_whole()

    def mine(self, transactions: Transactions, context: Context) -> Patterns:
        patterns = super().mine(transactions, context)
        if self.explain:
            record_levels(self, transactions, context)
        return patterns

    def kernel_for(self, baskets: Baskets) -> SearchKernel:
        return apriori
