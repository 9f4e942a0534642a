"""Eclat (Zaki, "Scalable algorithms for association mining", 2000).

Each itemset carries its *tidset*, the baskets that hold it. Two itemsets that differ in their last
item are siblings, and the intersection of their tidsets is the tidset of their union. The search
goes depth first, so only the siblings along one path are in memory. As in the paper, the first
pairs are counted basket by basket, which `search_projections` does.
"""

from typing import ClassVar

import numpy as np

from workbench.kernels import NONE, Counts, allocator, kernel
from workbench.mining import (
    Baskets,
    Database,
    PatternTree,
    Projection,
    SearchKernel,
    add_itemset,
    add_perfect_extension,
    can_grow,
    halted,
    has_room,
    intersect,
    item_tidsets,
    search_projections,
)
from workbench_plugins.miners.compiled import CompiledMiner

# Siblings are the rows `first` up to `end`; `next` is the one to extend, `node` their parent.
_FAMILY = np.dtype([("first", np.int64), ("next", np.int64), ("end", np.int64), ("node", np.int64)])


@allocator
def _search(projection: Projection, top_node: int, tree: PatternTree) -> None:
    baskets = projection.baskets
    size = len(baskets.ids)
    rows = size * min(size, tree.max_depth) + 1
    tidsets, shifts = item_tidsets(projection, rows)
    ids, counts = np.empty(rows, np.int32), np.empty(rows, np.int64)
    for item in range(size):
        ids[item], counts[item] = baskets.ids[item], baskets.counts[item]

    families = np.empty(tree.max_depth + 1, _FAMILY)
    family = families[0]
    family["first"], family["next"], family["end"], family["node"] = 0, 0, size, top_node
    depth = 0
    while depth >= 0 and not halted(tree):
        family = families[depth]
        first, chosen, end = family["first"], family["next"], family["end"]
        if chosen == end:
            depth -= 1
            continue
        family["next"] += 1
        node = add_itemset(tree, family["node"], ids[chosen], counts[chosen])
        if not can_grow(tree, node):
            continue

        perfect_count = counts[chosen] if has_room(tree, node, chosen - first) else NONE
        child = end
        for sibling in range(first, chosen):
            count = intersect(tidsets, chosen, sibling, child, shifts)
            if count == perfect_count:
                node = add_perfect_extension(tree, node, ids[sibling])
            else:
                ids[child], counts[child] = ids[sibling], count
                child += count >= tree.min_count
        if child > end:
            depth += 1
            family = families[depth]
            family["first"], family["next"], family["end"], family["node"] = end, end, child, node


@kernel
def eclat(database: Database, first_items: Counts, tree: PatternTree) -> None:
    search_projections(_search, 1.0, database, first_items, tree)


class Eclat(CompiledMiner):
    """Find itemsets or rules depth first, by intersecting sets of baskets."""

    name: ClassVar[str] = "eclat"

    def kernel_for(self, baskets: Baskets) -> SearchKernel:
        return eclat
