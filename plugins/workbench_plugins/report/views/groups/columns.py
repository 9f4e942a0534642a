"""The counts in each group, as the page embeds them. `rates.js` reads them."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench import Differences, ItemLists
from workbench.kernels import NONE, Counts
from workbench_plugins.report.views.groups.study import Study, places_in

MOST_DIFFERENCES = 20_000
MOST_CELLS = 3_000_000
"""Patterns times groups, and items times groups."""
_LOWER, _HIGHER = 1, 2


def group_facts(study: Study) -> dict[str, Any]:
    """What a script needs in order to name the groups and to place them in a trend."""
    groups, layout = study.groups, study.layout
    trend = {name: getattr(layout, name) for name in ("along", "steps", "lanes", "cells", "breaks")}
    return {
        "noun": study.patterns.noun,
        "titles": groups.titles,
        "totals": groups.totals.tolist(),
        "against": int(groups.against),
        "others": "the other group" if study.two_halves else study.differences.others,
        "trend": trend if layout.is_trend else None,
    }


def pattern_cells(study: Study) -> dict[str, Any]:
    """For the page's first patterns, in each group: counts, and what was found or differs."""
    shown = study.shown[: MOST_CELLS // len(study.groups)]
    assert shown.groups is not None
    differences = study.differences
    of_shares = differences.lhs.sizes == 0
    tables: dict[str, NDArray[Any]] = {
        "counts": shown.groups.counts["counts"],
        "share_signs": _share_signs(study, shown.all_items()),
    }
    if "lhs" in shown.sides:
        of_rules = differences[~of_shares]
        tables["lhs_counts"] = shown.groups.counts["lhs_counts"]
        tables["confidence_signs"] = _signs(
            study, of_rules, study.page_rows_of(of_rules), len(shown)
        )
    assert study.shown.groups is not None
    tables["found"] = study.shown.groups.found  # Of every row, for the explorer's filter.
    return {name: _packed(table) for name, table in tables.items()}


def difference_columns(study: Study) -> dict[str, Any]:
    """The widest differences, and each tested item's counts, the commonest items first."""
    patterns, groups = study.patterns, study.groups
    assert patterns.item_counts is not None
    listed = study.differences[:MOST_DIFFERENCES]
    commonest = np.argsort(-patterns.item_counts, kind="stable")
    items = commonest[patterns.item_counts[commonest] >= groups.min_counts.min()]
    renumbered = np.argsort(commonest)
    held = items[: MOST_CELLS // len(groups)]
    singles = ItemLists(np.arange(len(held) + 1), held.astype(np.int32), patterns.labels)
    figures = ("group", "counts", "among", "other_counts", "other_among")
    return {
        "size": len(listed),
        "labels": patterns.labels.arrow.take(items).to_pylist(),
        "sides": {
            name: {"sizes": side.sizes.tolist(), "ids": renumbered[side.ids].tolist()}
            for name, side in {"lhs": listed.lhs, "rhs": listed.rhs}.items()
        },
        "rows": study.page_rows_of(listed).tolist(),
        **{name: getattr(listed, name).tolist() for name in figures},
        "items": {
            "counts": _packed(groups.item_counts[held]),
            "share_signs": _packed(_share_signs(study, singles)),
        },
    }


def _share_signs(study: Study, itemsets: ItemLists) -> NDArray[np.uint8]:
    """A share is tested once, and marked in every pattern that has the same items."""
    shares = study.differences[study.differences.lhs.sizes == 0]
    keys = itemsets.sort_keys()
    signs = _signs(study, shares, places_in(keys, shares.rhs.sort_keys()), len(itemsets))
    return signs[places_in(keys, keys)]


def _signs(study: Study, differences: Differences, rows: Counts, size: int) -> NDArray[np.uint8]:
    """For `size` rows, in each group: whether the rate is lower, higher, or not shown to differ."""
    held = (rows != NONE) & (rows < size)
    signs = np.zeros((size, len(study.groups)), np.uint8)
    higher = (differences.rate > differences.other_rate)[held]
    signs[rows[held], differences.group[held]] = np.where(higher, _HIGHER, _LOWER)
    if study.two_halves:
        signs[rows[held], 1 - differences.group[held]] = _LOWER
    return signs


def _packed(table: NDArray[Any]) -> dict[str, Any]:
    """Whole numbers, a group after another, in the narrowest type that holds them, deflated."""
    width = np.min_scalar_type(int(table.max(initial=0))).itemsize
    cells = table.T.astype("<f8" if width == 8 else f"<u{width}")
    text = base64.b64encode(zlib.compress(cells.tobytes(), 3)).decode()
    return {"rows": len(table), "width": width, "text": text}
