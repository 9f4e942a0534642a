"""From frequent itemsets to rules.

Each itemset is split in two in every way that the options allow, and the counts of the two sides
are looked up in a hash table of the itemsets. Moving an item from left to right can only lower a
rule's confidence, so a right side that fails is not grown (Agrawal and Srikant, 1994).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.context import Context
from workbench.data.item_lists import ItemLists
from workbench.data.itemsets import Itemsets
from workbench.data.rules import Rules
from workbench.errors import LimitError, PluginError
from workbench.kernels import (
    NONE,
    Counts,
    Flags,
    Ids,
    Offsets,
    frozen,
    helper,
    item_hash,
    leaf_kernel,
    pooled,
    span,
    unsigned,
)
from workbench.mining.lookup import (
    LONGEST,
    MISSING,
    Table,
    hash_of,
    row_of_part,
    table_of,
    tasks_over,
)


@dataclass(frozen=True)
class RuleRequest:
    """Which splits of the itemsets are wanted."""

    min_confidence: float
    may_be_left: Flags
    may_be_right: Flags
    min_lhs: int
    max_rhs: int | None
    min_length: int
    max_patterns: int

    def too_many_rules(self, verb: str = "hold") -> LimitError:
        return LimitError(
            f"more than {self.max_patterns:,} rules {verb}, so the run was stopped. "
            "Raise min_support, min_count or min_confidence, narrow the rules with max_length, "
            "max_rhs or rhs, or raise max_patterns if you have the memory."
        )


class _Splits(NamedTuple):
    min_confidence: float
    may_be_left: Flags
    may_be_right: Flags
    min_lhs: int
    max_rhs: int
    min_length: int


@helper
def _split_itemset(
    table: Table, splits: _Splits, row: int, moved: Counts, found: Ids, size: int, stop: Flags
) -> int:
    """Add an itemset's rules to the `size` in `found`, until it is full, and give the new size."""
    items = table.ids[table.offsets[row] : table.offsets[row + 1]]
    most_right = min(splits.max_rhs, len(items) - splits.min_lhs)
    if len(items) < splits.min_length or most_right < 1:
        return size
    whole_hash, whole_bits, not_left = hash_of(table, row), (1 << len(items)) - 1, 0
    for position in range(len(items)):
        not_left |= (not splits.may_be_left[items[position]]) << position
    depth = position = right_bits = right_hash = 0
    while (depth > 0 or position < len(items)) and size < len(found) and not stop[0]:
        if position == len(items):
            depth -= 1
            position = moved[depth]
            right_bits, right_hash = (
                right_bits ^ 1 << position,
                right_hash - item_hash(items[position]),
            )
        elif splits.may_be_right[items[position]]:
            bits, hashed = right_bits | 1 << position, right_hash + item_hash(items[position])
            left_row = row_of_part(table, row, whole_bits ^ bits, whole_hash - hashed)
            left_count = table.total if left_row < 0 else table.counts[left_row]
            holds = table.counts[row] / left_count >= splits.min_confidence
            if (holds and not_left & ~bits == 0) or left_row == MISSING:
                found[size, 0], found[size, 1] = row, left_row
                found[size, 2] = row_of_part(table, row, bits, hashed)
                size += 1
            if holds and depth + 1 < most_right:
                moved[depth], right_bits, right_hash = position, bits, hashed
                depth += 1
        position += 1
    return size


@leaf_kernel
def _split(
    table: Table, splits: _Splits, start: int, end: int, moved: Counts, found: Ids, stop: Flags
) -> tuple[int, int, int]:
    """Write three rows for each rule: its itemset's, its left side's and its right side's.

    Gives the number of rules, and of items on their left and right sides; or else `MISSING`.
    """
    size = on_left = on_right = 0
    for row in range(start, end):
        size = _split_itemset(table, splits, row, moved, found, size, stop)
    for rule in range(size):
        whole, left, right = found[rule, 0], found[rule, 1], found[rule, 2]
        if left == MISSING or right == MISSING:
            return MISSING, 0, 0
        right_size = table.offsets[right + 1] - table.offsets[right]
        on_left += table.offsets[whole + 1] - table.offsets[whole] - right_size
        on_right += right_size
    return size, on_left, on_right


@leaf_kernel
def _write_side(table: Table, rows: Ids, end: int, ids: Ids, ends: Offsets, counts: Counts) -> None:
    for rule, row in enumerate(rows):
        counts[rule] = table.total if row == NONE else table.counts[row]
        if row != NONE:
            for entry in span(table.offsets, row):
                ids[unsigned(end)], end = table.ids[entry], end + 1
        ends[rule] = end


def induce_rules(itemsets: Itemsets, request: RuleRequest, context: Context) -> Rules:
    """The rules within `itemsets`, which must include every subset of each."""
    table = table_of(itemsets)
    splits = _Splits(
        float(request.min_confidence),
        frozen(request.may_be_left, np.bool_),
        frozen(request.may_be_right, np.bool_),
        request.min_lhs,
        request.max_rhs or LONGEST,
        request.min_length,
    )
    made: list[int] = [0]  # Shared by the threads, which may each miss the others' latest.

    def split(rows: tuple[int, int]) -> tuple[Ids, tuple[int, int, int]]:
        start, end = rows
        capacity = int(table.offsets[end] - table.offsets[start]) + 1  # Enough for max_rhs: 1.
        while True:
            found, moved = np.empty((capacity, 3), np.int32), np.empty(LONGEST, np.int64)
            sizes = _split(table, splits, start, end, moved, found, context.stop)
            if sizes[0] == MISSING:
                raise _incomplete()
            room = request.max_patterns - made[0] - sizes[0]
            if room < 0:
                raise request.too_many_rules()
            if sizes[0] < capacity:
                made[0] += sizes[0]
                return found[: sizes[0]].copy(), sizes
            capacity += min(15 * capacity, room + 1)

    if itemsets.length.max(initial=0) >= LONGEST:
        raise _incomplete()
    parts = context.map(split, tasks_over(table), "making rules", brief=request.max_rhs == 1)
    starts = np.cumsum([(0, 0, 0), *(sizes for _, sizes in parts)], axis=0)
    if starts[-1, 0] > request.max_patterns:
        raise request.too_many_rules()
    return _listed(itemsets, table, [found for found, _ in parts], starts, context)


def _incomplete() -> PluginError:
    return PluginError("the miner gave an itemset without all of its subsets.")


def _listed(
    itemsets: Itemsets, table: Table, parts: list[Ids], starts: Counts, context: Context
) -> Rules:
    """`starts` has, for each part and for the end, its first rule, left item and right item."""
    size, *entries = starts[-1].tolist()
    counts = [pooled(size, np.int64) for _ in range(3)]
    ids = [pooled(many, np.int32) for many in entries]
    offsets = [pooled(size + 1, np.int64) for _ in entries]

    def write(part: int) -> None:
        found, rules = parts[part], slice(starts[part, 0], starts[part + 1, 0])
        counts[0][rules] = table.counts[found[:, 0]]
        for side in range(2):
            rows, start = np.ascontiguousarray(found[:, side + 1]), starts[part, side + 1]
            _write_side(
                table, rows, start, ids[side], offsets[side][1:][rules], counts[side + 1][rules]
            )

    context.map(write, range(len(parts)), "listing rules", brief=True)
    offsets[0][0] = offsets[1][0] = 0
    lhs, rhs = (ItemLists(*side, itemsets.labels) for side in zip(offsets, ids, strict=True))
    return Rules(
        lhs=lhs,
        rhs=rhs,
        counts=counts[0],
        lhs_counts=counts[1],
        rhs_counts=counts[2],
        total=itemsets.total,
        scale=itemsets.scale,
    )
