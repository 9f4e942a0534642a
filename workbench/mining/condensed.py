"""Closed, maximal and generator itemsets, found without finding all the frequent ones.

An itemset is *closed* if no other item is in all of its baskets. When such an item is open, it is
simply added. When it is not, the itemset and all below it are met elsewhere, with that item. A
closed itemset is *maximal* if its family is empty; and where all the open members are frequent
together, theirs is the only itemset below that could be (Bayardo, "Max-Miner", 1998).

A *generator* has no subset with its count. The walk never adds an item that is in all the baskets,
which leaves the generators and some more; those are then told apart by their subsets' counts.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.context import Context
from workbench.data.itemsets import Itemsets
from workbench.data.transactions import Transactions
from workbench.instructions import intersect, shared_weight
from workbench.kernels import (
    NONE,
    Counts,
    Flags,
    helper,
    item_hash,
    kernel,
    leaf_kernel,
    signed,
)
from workbench.mining.baskets import Database
from workbench.mining.database import frequent_database
from workbench.mining.listing import listed_nodes, paths_to
from workbench.mining.lookup import (
    LONGEST,
    MISSING,
    Table,
    hash_of,
    row_of_part,
    table_of,
    tasks_over,
)
from workbench.mining.pattern_tree import PatternTree, list_node
from workbench.mining.request import Request
from workbench.mining.spread import searched
from workbench.mining.tasks import grow_trees
from workbench.mining.walk import (
    Walk,
    append_to_path,
    keep_useful,
    last_family,
    walk_from,
    write_path,
)


class _Goal(NamedTuple):
    open: Flags
    wanted: Flags
    generators: bool
    maximal: bool


@helper
def _close(walk: Walk) -> bool:
    """Add the members that are in all the baskets. False if one of them is not open."""
    family = last_family(walk)
    for place in range(family["end"] - 1, family["first"] - 1, -1):  # The open ones come first.
        member = walk.members[place]
        if member["count"] == family["count"]:
            if not member["open"]:
                return False
            append_to_path(walk, place)
            member["open"] = member["wanted"] = False
    return True


@helper
def _look_ahead(walk: Walk, opened: int, tree: PatternTree) -> bool:
    """If all open members are frequent together, list their itemset if maximal, and say so."""
    family = last_family(walk)
    members, count = walk.members[family["first"] : family["end"]], family["count"]
    if len(members) and not opened:
        return True
    shared, spare = signed(members[0]["row"]) if opened else NONE, family["free"]
    for member in members[:opened]:
        count, shared = intersect(walk.tidsets, shared, member["row"], spare, walk.shifts), spare
        if count < tree.min_count:
            return False
    for member in members[opened:]:
        if shared_weight(walk.tidsets, shared, member["row"], walk.shifts) >= tree.min_count:
            return True
    for place in range(opened):
        append_to_path(walk, family["first"] + place)
    if family["length"] <= tree.max_length:
        list_node(tree, write_path(walk, tree), count)
    return True


@helper
def _visit(walk: Walk, goal: _Goal, tree: PatternTree) -> bool:
    """List the last family's itemset if it is wanted, and say whether to search below it."""
    family = last_family(walk)
    if goal.generators:
        for member in walk.members[family["first"] : family["end"]]:
            member["open"] &= member["count"] < family["count"]
    elif not _close(walk) or family["length"] > tree.max_length:
        return False
    opened = keep_useful(walk)
    if not goal.maximal:
        list_node(tree, write_path(walk, tree), family["count"])
    elif _look_ahead(walk, opened, tree):
        return False
    return opened > 0 and bool(family["length"] < tree.max_length)


@kernel
def _search(goal: _Goal, database: Database, first_items: Counts, tree: PatternTree) -> None:
    walk_from(_visit, goal, database, first_items, tree)


@leaf_kernel
def _mark_generators(table: Table, start: int, end: int, generators: Flags) -> None:
    for row in range(start, end):
        items, hashed = table.ids[table.offsets[row] : table.offsets[row + 1]], hash_of(table, row)
        generators[row] = len(items) < LONGEST  # Every subset of a generator is one.
        for left_out in range(len(items) * generators[row]):
            rest = (1 << len(items)) - 1 ^ 1 << left_out
            found = row_of_part(table, row, rest, hashed - item_hash(items[left_out]))
            count = table.total if found == NONE else table.counts[found]
            generators[row] &= found != MISSING and count > table.counts[row]


def condensed_itemsets(
    target: str, transactions: Transactions, request: Request, context: Context
) -> Itemsets:
    """The closed, maximal or generator itemsets."""
    found = searched(
        partial(_walked, target), transactions, request, context, target != "generators"
    )
    return _generators_among(found, context) if target == "generators" else found


def _walked(
    target: str, transactions: Transactions, request: Request, context: Context
) -> Itemsets:
    whole, every_item = target != "generators", np.ones(len(transactions.labels), np.bool_)
    database = frequent_database(transactions, request.min_count, context, whole=whole)
    goal = _Goal(every_item, every_item & whole, not whole, target == "maximal")
    trees = grow_trees(partial(_search, goal), database, request, context)
    nodes, listed = listed_nodes(trees)
    return Itemsets(
        items=paths_to(nodes, listed, transactions.labels, context),
        counts=nodes["count"][listed],
        total=transactions.total,
        scale=transactions.scale,
    )


def _generators_among(itemsets: Itemsets, context: Context) -> Itemsets:
    table, generators = table_of(itemsets), np.ones(len(itemsets), np.bool_)
    context.map(
        lambda rows: _mark_generators(table, *rows, generators),
        tasks_over(table),
        "comparing subsets",
    )
    return itemsets[generators]
