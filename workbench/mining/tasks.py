"""A search split by first item, run on all threads and held to the limit."""

import threading
from collections.abc import Callable

import numpy as np

from workbench.context import Context
from workbench.data.itemsets import Itemsets
from workbench.data.transactions import Transactions
from workbench.kernels import Counts, Records
from workbench.mining.baskets import Database
from workbench.mining.listing import Findings, to_itemsets
from workbench.mining.pattern_tree import NODE, PatternTree, new_tree
from workbench.mining.request import Request

SearchKernel = Callable[[Database, Counts, PatternTree], None]
"""Adds to the tree every frequent itemset whose first item is one of those given."""

# Not a function of the threads, so that the order of the result is not either.
_BATCHES = 32
_ENTRIES_PER_BATCH = 25_000  # Small data gets fewer, since each costs a call from Python.
_FIRST_NODES = 1 << 17


def search_by_first_item(
    search: SearchKernel,
    database: Database,
    transactions: Transactions,
    request: Request,
    context: Context,
) -> Itemsets:
    """Run `search` on every item of `database`, which was made from `transactions`."""
    return to_itemsets(grow_trees(search, database, request, context), transactions, context)


def grow_trees(
    search: SearchKernel, database: Database, request: Request, context: Context
) -> list[Findings]:
    """The tree of each batch of first items."""
    rarest_first = np.arange(len(database.baskets.ids))[::-1]
    if request.first_items is not None:
        rarest_first = rarest_first[request.first_items[database.baskets.ids[rarest_first]]]
    batches = min(
        _BATCHES, len(rarest_first), 4 + len(database.baskets.entries) // _ENTRIES_PER_BATCH
    )
    tally = np.zeros(batches, np.int64)
    this_thread = threading.local()

    def run_batch(batch: int) -> Findings:
        first_items = rarest_first[batch::batches].copy()
        if not hasattr(this_thread, "nodes"):
            this_thread.nodes = np.empty(_FIRST_NODES, NODE)
        while True:
            tree = new_tree(this_thread.nodes, request, tally, batch, context.stop)
            search(database, first_items, tree)
            nodes, itemsets, entries, expected, halted = tree.totals[0].tolist()
            tally[batch] = itemsets + expected
            full = nodes == len(tree.nodes)
            if tally.sum() > request.max_patterns or (halted and not full):
                tally[batch] += request.max_patterns  # The other threads halt on seeing this.
                raise request.too_many_itemsets()
            if not full:
                return Findings(_copy_of(tree.nodes[:nodes]), itemsets, entries)
            # Kernels stay simple and quick because the tree never grows under them.
            this_thread.nodes = np.empty(16 * nodes, NODE)

    return context.map(run_batch, range(batches), "searching")


def _copy_of(nodes: Records) -> Records:
    return nodes.view(np.uint8).copy().view(NODE)  # NumPy would copy records field by field.
