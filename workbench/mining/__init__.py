"""What all itemset miners share: options, limits, the split into tasks, and rule induction.

A miner in plain Python needs only `ItemsetMiner` and `Request`. A compiled one writes the search
of one `Projection` into a `PatternTree`. Its kernel passes that to `search_projections`, and is
run by `search_by_first_item`.
"""

from workbench.instructions import intersect
from workbench.mining.baskets import Baskets, Database, indexed
from workbench.mining.database import frequent_database
from workbench.mining.miner import ItemsetMiner
from workbench.mining.pattern_tree import (
    PatternTree,
    add_itemset,
    add_perfect_extension,
    can_grow,
    expect_itemsets,
    halted,
    has_room,
)
from workbench.mining.projection import Projection, item_tidsets, search_projections
from workbench.mining.request import Request
from workbench.mining.spread import SharedSearch, Spread
from workbench.mining.tasks import SearchKernel, search_by_first_item

__all__ = [
    "Baskets",
    "Database",
    "ItemsetMiner",
    "PatternTree",
    "Projection",
    "Request",
    "SearchKernel",
    "SharedSearch",
    "Spread",
    "add_itemset",
    "add_perfect_extension",
    "can_grow",
    "expect_itemsets",
    "frequent_database",
    "halted",
    "has_room",
    "indexed",
    "intersect",
    "item_tidsets",
    "search_by_first_item",
    "search_projections",
]
