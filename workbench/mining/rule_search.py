"""Rules with one item on the right, found without finding every frequent itemset.

The walk goes over left sides. Each member of a left side's family that may be on the right gives
a rule at once, and a left side with no such member is not extended.

When redundant rules are not wanted, an item that is in all of a left side's baskets leaves its
family. On the left it would change no count, and on the right its rule has confidence 1, which
no longer rule can beat.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.context import Context
from workbench.data.item_lists import ItemLists
from workbench.data.rules import Rules
from workbench.data.transactions import Transactions
from workbench.errors import LimitError
from workbench.kernels import Counts, Flags, frozen, helper, kernel, signed
from workbench.mining.baskets import Database
from workbench.mining.database import frequent_database
from workbench.mining.induction import RuleRequest
from workbench.mining.listing import listed_nodes, paths_to
from workbench.mining.pattern_tree import (
    ROOT,
    PatternTree,
    add_step,
    give_up,
    list_node,
)
from workbench.mining.request import DEFAULT_MAX_PATTERNS, Request
from workbench.mining.spread import searched
from workbench.mining.tasks import grow_trees
from workbench.mining.walk import Walk, keep_useful, last_family, walk_from, write_path


class _Wanted(NamedTuple):
    open: Flags
    """The items that may be on the left."""
    wanted: Flags
    """Those that may be on the right."""
    min_confidence: float
    min_lhs: int
    skip_redundant: bool
    total: int
    visits_left: Counts
    """Left sides that give no rule take time but no memory, so they have their own limit."""


@helper
def _visit(walk: Walk, rules: _Wanted, tree: PatternTree) -> bool:
    """List the rules of the last family's left side, and say whether to extend it."""
    family, right_sides = last_family(walk), 0
    for member in walk.members[family["first"] : family["end"]]:
        holds = member["count"] / family["count"] >= rules.min_confidence
        if member["wanted"] and holds and family["length"] >= rules.min_lhs:
            rule = add_step(tree, write_path(walk, tree), member["id"], member["count"])
            list_node(tree, rule, member["count"])
        if rules.skip_redundant and member["count"] == family["count"]:
            member["open"] = member["wanted"] = False
        right_sides += member["wanted"]
    rules.visits_left[0] -= 1
    if rules.visits_left[0] < 0:
        give_up(tree)
    return (
        keep_useful(walk) > 0 and right_sides > 0 and bool(family["length"] + 1 < tree.max_length)
    )


@kernel
def _search(rules: _Wanted, database: Database, first_items: Counts, tree: PatternTree) -> None:
    for item in first_items:
        own_id, count = database.baskets.ids[item], database.baskets.counts[item]
        if (
            rules.min_lhs == 0
            and rules.wanted[own_id]
            and count / rules.total >= rules.min_confidence
        ):
            list_node(tree, add_step(tree, signed(ROOT), own_id, count), count)
    if tree.max_length > 1:
        walk_from(_visit, rules, database, first_items, tree)


def search_rules(
    transactions: Transactions,
    request: Request,
    splits: RuleRequest,
    skip_redundant: bool,
    context: Context,
) -> Rules:
    """The rules that `splits` asks for. With `skip_redundant`, some redundant ones are missing."""
    try:
        return searched(
            partial(_walked, splits, skip_redundant), transactions, request, context, True
        )
    except LimitError:
        raise splits.too_many_rules("hold or would have to be tried") from None


def _walked(
    splits: RuleRequest,
    skip_redundant: bool,
    transactions: Transactions,
    request: Request,
    context: Context,
) -> Rules:
    def search(database: Database, first_items: Counts, tree: PatternTree) -> None:
        rules = _Wanted(
            frozen(splits.may_be_left, np.bool_),
            frozen(splits.may_be_right, np.bool_),
            float(splits.min_confidence),
            max(splits.min_lhs, splits.min_length - 1),
            skip_redundant,
            transactions.total,
            np.array([max(request.max_patterns, DEFAULT_MAX_PATTERNS)]),
        )
        _search(rules, database, first_items, tree)

    database = frequent_database(transactions, request.min_count, context, whole=True)
    nodes, listed = listed_nodes(grow_trees(search, database, request, context))
    left, right = nodes["parent"][listed], nodes["item"][listed]
    labels = transactions.labels
    return Rules(
        lhs=paths_to(nodes, left, labels, context),
        rhs=ItemLists(np.arange(len(right) + 1), right, labels),
        counts=nodes["count"][listed],
        lhs_counts=np.where(nodes["length"][left] == 0, transactions.total, nodes["count"][left]),
        rhs_counts=transactions.item_counts[right],
        total=transactions.total,
        scale=transactions.scale,
    )
