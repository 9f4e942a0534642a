"""Where a search writes what it finds.

A node adds one item to its parent's itemset. A *perfect extension* of an itemset is an item that
all of its baskets hold (Borgelt and Meinl, "Full perfect extension pruning", 2006). It need not
be searched: each itemset found further down counts the same with it and without it. So it gets
one node, which doubles the itemsets that every later node of the path stands for. The tree thus
knows the size of the answer, and refuses one that is too large, long before it is written out.
"""

from typing import NamedTuple

import numpy as np

from workbench.kernels import Counts, Flags, Records, helper, signed
from workbench.mining.request import Request

ROOT = 0
NODE = np.dtype(
    [
        ("count", np.int64),
        ("parent", np.int32),
        ("item", np.int32),
        ("length", np.int32),  # Items on the path from the root.
        ("optional", np.int16),  # How many of them are perfect extensions.
        ("listed", np.int16),  # For searches that list only some of the nodes that they pass.
    ]
)
_TOTALS = np.dtype(
    [
        ("nodes", np.int64),
        ("itemsets", np.int64),
        ("entries", np.int64),  # The itemsets' lengths, added up.
        ("expected", np.int64),  # Itemsets known to be frequent that have no node yet.
        ("halted", np.int64),
    ]
)
_NODES_BETWEEN_TALLIES = 1024


class PatternTree(NamedTuple):
    """The findings of one batch of tasks, and the bounds of its search."""

    nodes: Records
    totals: Records
    """One record, which kernels can change."""
    min_count: int
    max_length: int
    max_depth: int
    """No path is longer, or the tree has halted: the size for a search's stack."""
    max_patterns: int
    tally: Counts
    """The itemsets of each batch so far, shared by all threads."""
    batch: int
    stop: Flags


def new_tree(
    nodes: Records, request: Request, tally: Counts, batch: int, stop: Flags
) -> PatternTree:
    """An empty tree that will use `nodes`."""
    nodes[ROOT] = 0
    # With a margin, or two threads that write to one line of the cache would each crawl.
    totals = np.zeros(9, _TOTALS)[4:5]
    totals["nodes"] = 1
    max_length = request.max_length or 2**31 - 1
    # The subsets of any longer itemset are enough to pass the limit.
    max_depth = min(max_length, request.max_patterns.bit_length())
    return PatternTree(
        nodes, totals, request.min_count, max_length, max_depth, request.max_patterns,
        tally, batch, stop,
    )  # fmt: skip


@helper
def halted(tree: PatternTree) -> bool:
    """Whether the search must return now: on Ctrl-C, past the limit, or out of nodes."""
    return bool(tree.totals[0]["halted"] | tree.stop[0])


@helper
def can_grow(tree: PatternTree, node: int) -> bool:
    """Whether itemsets longer than the node's are wanted."""
    return bool(tree.nodes[node]["length"] < tree.max_length) and not halted(tree)


@helper
def has_room(tree: PatternTree, node: int, extensions: int) -> bool:
    """Whether the node with all its extensions fits `max_length`. Only then may any be perfect."""
    return bool(tree.nodes[node]["length"] + extensions <= tree.max_length)


@helper
def expect_itemsets(tree: PatternTree, expected: int) -> None:
    """Let the limit count itemsets that a search has found but not yet added."""
    tree.totals[0]["expected"] = expected


@helper
def give_up(tree: PatternTree) -> None:
    """Halt as if past the limit."""
    tree.totals[0]["itemsets"] += tree.max_patterns + 1
    tree.totals[0]["halted"] = True


@helper
def _count_in(tree: PatternTree, itemsets: int) -> None:
    totals = tree.totals[0]
    totals["itemsets"] += itemsets
    known = totals["itemsets"] + totals["expected"]
    if totals["nodes"] % _NODES_BETWEEN_TALLIES == 0:
        tree.tally[tree.batch], known = known, 0
        for batch in range(len(tree.tally)):
            known += tree.tally[batch]
    totals["halted"] |= known > tree.max_patterns


@helper
def add_step(tree: PatternTree, parent: int, item: int, count: int) -> int:
    """A node that is only a step on the way to an itemset, unless `list_node` is called on it."""
    totals, above = tree.totals[0], tree.nodes[parent]
    if totals["halted"]:
        return parent
    index: int = totals["nodes"]
    node = tree.nodes[index]
    node["count"], node["parent"], node["item"], node["listed"] = count, parent, item, False
    node["length"], node["optional"] = above["length"] + 1, above["optional"]
    totals["nodes"] += 1
    totals["halted"] = totals["nodes"] == len(tree.nodes)
    return index


@helper
def list_node(tree: PatternTree, node: int, count: int) -> None:
    """Make a step's itemset part of the answer."""
    if not tree.totals[0]["halted"]:
        tree.nodes[node]["listed"], tree.nodes[node]["count"] = True, count
        _count_in(tree, signed(1))


@helper
def _add(tree: PatternTree, parent: int, item: int, count: int, perfect: int) -> int:
    above = tree.nodes[parent]
    if above["length"] >= tree.max_depth:
        give_up(tree)
    index = add_step(tree, parent, item, count)
    if index != parent:
        node = tree.nodes[index]
        node["optional"] += perfect
        # The item joins each itemset of the parent, and each optional item is in half of those.
        itemsets = 1 << signed(above["optional"])
        tree.totals[0]["entries"] += itemsets * node["length"] - itemsets * above["optional"] // 2
        _count_in(tree, itemsets)
    return index


@helper
def add_itemset(tree: PatternTree, parent: int, item: int, count: int) -> int:
    """Add `parent`'s itemset with one more item, given by its id. Gives the new node."""
    return _add(tree, signed(parent), signed(item), count, signed(0))


@helper
def add_perfect_extension(tree: PatternTree, latest: int, item: int) -> int:
    """Add a perfect extension of the `latest` node. The node given stands in for it from now."""
    count = tree.nodes[latest]["count"]
    return _add(tree, signed(latest), signed(item), count, signed(1))
