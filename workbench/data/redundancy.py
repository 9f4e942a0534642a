"""Finding the rules that a simpler rule matches (Bayardo, Agrawal and Gunopulos, 1999).

Rules are taken shortest first, and those that survive go into a trie: the right side's items,
a separator, then the left side's. A rule follows only the paths that spell subsets of its left
side and lead to a score as high as its own. Beaten rules need not be stored, since whatever one
of them would beat is also beaten by the rule that beat it.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.data.item_lists import ItemLists
from workbench.kernels import (
    Counts,
    Flags,
    Floats,
    Ids,
    Offsets,
    Records,
    frozen,
    helper,
    item_hash,
    kernel,
    table_size,
)
from workbench.workers import Workers

_NODE = np.dtype(
    [
        ("parent", np.int32),
        ("item", np.int32),
        ("score", np.float64),  # Of the rule that ends here, or NaN.
        ("best", np.float64),  # Of any rule that ends here or below.
    ]
)
_SEPARATOR = -2
_RULES_PER_TASK = 1 << 14


class _Trie(NamedTuple):
    nodes: Records
    slots: Ids
    """A hash table of nodes by parent and item; 0, the root, marks a free slot."""
    size: Counts


class _Side(NamedTuple):
    offsets: Offsets
    ids: Ids


class _Rules(NamedTuple):
    lhs: _Side
    rhs: _Side
    scores: Floats
    bars: Floats
    """What a simpler rule must score to make each rule redundant. At most its own score."""
    exhaustive: bool
    """Whether to look on for the best simpler rule once one has matched the rule's own score."""


@helper
def _slot(trie: _Trie, parent: int, item: int) -> int:
    """The slot that holds a child, or the free one where it belongs."""
    last = len(trie.slots) - 1
    slot = item_hash((parent << 32) + item) & last
    while trie.slots[slot]:
        node = trie.nodes[trie.slots[slot]]
        if node["parent"] == parent and node["item"] == item:
            break
        slot = (slot + 1) & last
    return slot


@helper
def _descend(trie: _Trie, parent: int, item: int, score: float) -> int:
    """The child for `item`, made if need be, with `score` counted among those below it."""
    slot = _slot(trie, parent, item)
    if not trie.slots[slot]:
        trie.slots[slot] = trie.size[0]
        trie.size[0] += 1
        node = trie.nodes[trie.slots[slot]]
        node["parent"], node["item"], node["score"], node["best"] = parent, item, np.nan, -np.inf
    node = trie.nodes[trie.slots[slot]]
    node["best"] = max(node["best"], score)
    return np.int64(trie.slots[slot])  # type: ignore[return-value]


@helper
def _rival(
    trie: _Trie, top: int, left: Ids, bar: float, enough: float, path: Counts, tried: Counts
) -> float:
    """The best score from `bar` up of a proper subset of `left` stored under `top`, or NaN.

    The search ends at the first score that is `enough`.
    """
    found: float = trie.nodes[top]["score"]
    if not (len(left) and found >= bar):
        found = np.nan
    depth, path[0], tried[0] = 0, top, 0
    while depth >= 0 and not found >= enough:
        position = tried[depth]
        if position == len(left) or depth + 1 == len(left):
            depth -= 1
            continue
        tried[depth] += 1
        child = trie.slots[_slot(trie, path[depth], left[position])]
        node = trie.nodes[child]
        if child and node["best"] >= bar and not node["best"] <= found:
            if node["score"] >= bar and not node["score"] <= found:
                found = node["score"]
            depth += 1
            path[depth], tried[depth] = child, position + 1
    return found


@kernel
def _find_rivals(rows: Counts, rules: _Rules, trie: _Trie, rivals: Floats, stop: Flags) -> None:
    lhs, rhs, scores, bars, exhaustive = rules
    longest = 0
    for row in rows:
        longest = max(longest, lhs.offsets[row + 1] - lhs.offsets[row])
    path, tried = np.empty(longest + 1, np.int64), np.empty(longest + 1, np.int64)
    for row in rows:
        left, score = lhs.ids[lhs.offsets[row] : lhs.offsets[row + 1]], scores[row]
        if stop[0] or np.isnan(score):
            continue
        node = 0
        for item in rhs.ids[rhs.offsets[row] : rhs.offsets[row + 1]]:
            node = _descend(trie, node, item, score)
        node = _descend(trie, node, _SEPARATOR, score)
        enough = np.inf if exhaustive else score
        rivals[row] = _rival(trie, node, left, bars[row], enough, path, tried)
        if not rivals[row] >= score:
            for item in left:
                node = _descend(trie, node, item, score)
            if not trie.nodes[node]["score"] > score:
                trie.nodes[node]["score"] = score


def redundant_rules(
    lhs: ItemLists, rhs: ItemLists, scores: Floats, bars: Floats, workers: Workers
) -> Flags:
    """Which rules have one with the same right side and less on the left that reaches their bar."""
    return ~np.isnan(_rivals(lhs, rhs, scores, bars, False, workers))


def best_simpler_scores(lhs: ItemLists, rhs: ItemLists, scores: Floats, workers: Workers) -> Floats:
    """For each rule, the best score of one with the same right side and less on the left."""
    return _rivals(lhs, rhs, scores, np.full(len(scores), -np.inf), True, workers)


def _rivals(
    lhs: ItemLists, rhs: ItemLists, scores: Floats, bars: Floats, exhaustive: bool, workers: Workers
) -> Floats:
    rivals = np.full(len(scores), np.nan)
    if not len(scores):
        return rivals
    left, right = (_Side(side.offsets, side.ids) for side in (lhs, rhs))
    rules = _Rules(left, right, frozen(scores, np.float64), frozen(bars, np.float64), exhaustive)
    lengths = lhs.sizes + rhs.sizes
    # Rules with different right sides never meet, so each task takes a range of first items.
    first_right = rhs.ids[rhs.offsets[:-1]]
    task_of_item = np.cumsum(np.bincount(first_right)) // max(_RULES_PER_TASK, len(scores) >> 8)
    task = task_of_item[first_right]
    keys = task * (lengths.max() + 1) + lengths
    order = np.argsort(keys.astype(np.min_scalar_type(keys.max())), kind="stable")

    def mark(bounds: tuple[int, int]) -> None:
        rows = order[slice(*bounds)]
        most_nodes = int(lengths[rows].sum()) + len(rows) + 1
        slots = np.zeros(table_size(most_nodes), np.int32)
        trie = _Trie(np.empty(most_nodes, _NODE), slots, np.ones(1, np.int64))
        _find_rivals(rows, rules, trie, rivals, workers.stop)

    cuts = np.unique(np.append(0, np.cumsum(np.bincount(task))))
    workers.map(mark, list(pairwise(cuts)), "comparing rules")
    return rivals
