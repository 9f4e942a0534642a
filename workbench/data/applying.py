"""Rules applied to new baskets, as a table of offers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.data.offers import find_offers
from workbench.data.spelling import Case
from workbench.data.transactions import Transactions
from workbench.errors import PipelineError
from workbench.kernels import Counts
from workbench.wording import named, quoted
from workbench.workers import Workers

if TYPE_CHECKING:
    from workbench.data.rules import Rules

Ranking = str | Sequence[str] | NDArray[Any] | None
"""Core measures, of which later ones break ties, or a score for each rule."""


def offers_table(
    rules: "Rules", baskets: Transactions, top: int, by: Ranking, case: Case, workers: Workers
) -> pd.DataFrame:
    """`Rules.apply`."""
    if not isinstance(top, int | np.integer) or top < 1:
        raise PipelineError(f"`top` should be a whole number from 1, not {quoted(top)}.")
    rules = rules[_best_first(rules, by)]
    held, filled = _crisp(baskets, baskets.scale // 2), _crisp(baskets, baskets.scale - 1)
    columns = list(dict.fromkeys([*rules.columns, *baskets.columns]))
    sides = rules.lhs, rules.rhs
    offers = find_offers(*sides, columns, held.items, filled.items, top, case, workers)
    items = rules.labels.arrow.take(offers.items)
    table = {"basket": held.ids.take(offers.baskets), "rank": offers.ranks, "item": items}
    if aliases := baskets.aliases:
        codes, names = (pa.array(some, items.type) for some in (aliases.keys(), aliases.values()))
        table["code"] = codes.take(pc.index_in(items, names))
    used, places = np.unique(offers.rules, return_inverse=True)
    # With its groups, a rule would have a row for each, and not its one row for all baskets.
    behind = replace(rules[used], groups=None).to_arrow(text=True).take(places)
    table |= {name: behind[name] for name in behind.column_names}
    frame: pd.DataFrame = pa.table(table).to_pandas()
    return frame


def _best_first(rules: "Rules", by: Ranking) -> Counts:
    order = rules.rank_order()  # Ties keep this order, which no miner or thread can change.
    if by is None and rules.ordered:
        return order
    if isinstance(by, np.ndarray | pd.Series):
        if np.shape(by) != (len(rules),):
            raise PipelineError(f"`by` needs one score for each of the {len(rules):,} rules.")
        scores = [np.asarray(by, np.float64)]
    else:
        names = [by] if isinstance(by, str) else by or ["confidence"]
        if unknown := [name for name in names if name not in rules.core_measures]:
            raise PipelineError(
                f"`by` takes {named(rules.core_measures, 'or')}, not {quoted(unknown[0])}. "
                "For another measure, order the rules with the filter `sort`."
            )
        scores = [getattr(rules, name) for name in names]
    return order[np.lexsort([-score[order] for score in reversed(scores)])]


def _crisp(baskets: Transactions, depth: int) -> Transactions:
    """Of each fuzzy row's growing baskets, that with the memberships from `scale - depth` up."""
    if baskets.scale == 1:
        return baskets
    depths = np.arange(depth, baskets.total, baskets.scale)
    return baskets[np.searchsorted(np.cumsum(baskets.weights), depths, "right")]
