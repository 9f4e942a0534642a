"""Checking patterns that came from a file. Kernels trust their offsets and ids."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.groups import Groups
from workbench.data.item_lists import ItemLists
from workbench.kernels import NONE

if TYPE_CHECKING:
    from workbench.data.patterns import Patterns


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def verify_patterns(patterns: "Patterns") -> None:
    """Raise ValueError unless some baskets could have given arrays like these."""
    labels = patterns.labels.arrow
    _require(labels.type == pa.large_string() and not labels.null_count, "a label is not text")
    _require(not pc.less_equal(labels[1:], labels[:-1]).true_count, "the labels are out of order")
    for side in patterns.sides.values():
        _verify_side(side, len(patterns))
    _require(patterns.sides[patterns.side_names[-1]].sizes.all(), "a pattern has no items")
    if (per_item := patterns.item_counts) is not None:
        _require(((per_item >= 0) & (per_item <= patterns.total)).all(), "a count is impossible")
    _verify_counts(patterns, len(patterns))
    if patterns.held_out:
        _require(set(patterns.held_out.counts) == set(patterns.count_names), "counts are missing")
        _verify_counts(patterns.on_held_out, len(patterns))
    if patterns.groups is not None:
        _verify_groups(patterns, patterns.groups)


def _verify_groups(patterns: "Patterns", groups: Groups) -> None:
    shapes = {len(values) for values in (groups.by, groups.scales, *groups.values)}
    _require(len(shapes) == 1 and len(groups.values) == len(groups), "a group has no name")
    _require(NONE <= groups.against < len(groups) and 0 < groups.alpha < 1, "a test is impossible")
    _require(set(groups.counts) == set(patterns.count_names), "counts are missing")
    _require(len(groups.places) == len(patterns), "counts are missing")
    whole = patterns.item_counts is not None and len(groups.item_counts) == len(patterns.labels)
    _require(whole, "counts are missing")
    for group in range(len(groups)):
        _verify_counts(patterns.in_group(group), len(patterns))


def _verify_counts(patterns: "Patterns", rows: int) -> None:
    total, scale = patterns.total, patterns.scale
    _require(type(total) is type(scale) is int, "the total is not a whole number")
    _require(total >= 0 and scale > 0, "the total is impossible")
    for name in patterns.count_names:
        counts = getattr(patterns, name)
        _require(len(counts) == rows, "counts are missing")
        possible = (patterns.counts >= 0) & (patterns.counts <= counts) & (counts <= total)
        _require(possible.all(), "a count is impossible")


def _verify_side(side: ItemLists, rows: int) -> None:
    offsets, ids = side.offsets, side.ids
    whole = len(side) == rows and offsets[0] == 0 and offsets[-1] == len(ids)
    _require(whole and (side.sizes >= 0).all(), "the lists of items overlap")
    _require(((ids >= 0) & (ids < len(side.labels))).all(), "an item has no label")
    starts = np.zeros(len(ids) + 1, np.bool_)
    starts[offsets] = True
    _require((starts[1:-1] | (ids[1:] > ids[:-1])).all(), "a pattern's items are out of order")
