"""The rates that the first screen draws over an ordered attribute."""

from dataclasses import replace
from typing import Any

import numpy as np

from workbench import Differences
from workbench.kernels import NONE, Counts
from workbench_plugins.report.views.groups.study import Study

_MOST_TRENDS = 5
_MOST_OF_PATTERNS = 2


def surest_trends(study: Study) -> list[dict[str, Any]]:
    """Items, then patterns, with the most evidence of varying, and their counts in each group."""
    if not study.layout.is_trend:
        return []
    differences = study.differences
    of_items = differences.rows == NONE
    patterns = _surest(differences[~of_items], _MOST_OF_PATTERNS)
    items = _surest(differences[of_items], _MOST_TRENDS - len(patterns))
    return [_trend(study, some[[row]]) for some in (items, patterns) for row in range(len(some))]


def _surest(differences: Differences, most: int) -> Differences:
    """One difference for each of the rates whose p-values, over all groups, multiply to least."""
    if not len(differences):
        return differences
    subjects = np.where(differences.rows == NONE, _first_items(differences), differences.rows)
    rates = subjects * 2 + (differences.lhs.sizes > 0)
    _, firsts, rate_of = np.unique(rates, return_index=True, return_inverse=True)
    ranked = differences[firsts[np.argsort(np.bincount(rate_of, differences.log_p), kind="stable")]]
    # As if they were shares in one group, so that no two have an item in common.
    alike = replace(
        ranked,
        lhs=ranked.lhs.take(np.full(len(ranked), NONE)),
        rhs=ranked.lhs.union(ranked.rhs),
        group=np.zeros_like(ranked.group),
        rows=np.arange(len(ranked)),
    )
    return ranked[alike.distinct(most).rows]


def _first_items(differences: Differences) -> Counts:
    return differences.rhs.ids[differences.rhs.offsets[:-1]].astype(np.int64)


def _trend(study: Study, one: Differences) -> dict[str, Any]:
    groups, row = study.groups, one.rows[0]
    counts = groups.item_counts[one.rhs.ids[0]] if row == NONE else groups.counts["counts"][row]
    among = groups.counts["lhs_counts"][row] if one.lhs[0] else groups.totals
    return {
        "lhs": one.lhs[0],
        "rhs": one.rhs[0],
        "row": int(study.page_rows_of(one)[0]),
        "rates": {"counts": counts.tolist(), "among": among.tolist()},
    }
