"""Where groups of baskets differ by more than chance explains.

Each item's share, each pattern's share and each rule's confidence in a group is put to Fisher's
exact test against the baskets that the group is compared with. A pattern is in the result *because*
it stood out in some group, so correcting for the patterns found would pass luck off as a
difference. The correction is for every pattern that the items could form, a layer for each length
(Bay and Pazzani's contrast sets; Webb's layered critical values).
"""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from workbench.chance import log_tails, wilson_interval
from workbench.data.groups import Groups
from workbench.data.item_lists import ItemLists
from workbench.data.result import Selection, rows_of
from workbench.data.sentences import Phrase, difference_phrases
from workbench.kernels import NONE, Counts, Floats
from workbench.workers import Workers

if TYPE_CHECKING:
    from workbench.data.patterns import Patterns

Kind = Literal["item", "together", "confidence"]
KINDS: tuple[Kind, ...] = ("item", "together", "confidence")

_ARRAYS = ("rows", "group", "counts", "among", "other_counts", "other_among", "log_p")


@dataclass(frozen=True, eq=False, repr=False)
class Differences:
    """Of `among` baskets of a group that hold `lhs`, `counts` hold `rhs`; elsewhere, another rate.

    For a share, `lhs` is empty. The widest gaps come first.
    """

    groups: Groups
    noun: str
    lhs: ItemLists
    rhs: ItemLists
    rows: Counts
    """The pattern's row in the result, or `NONE` for an item."""
    group: Counts
    counts: Counts
    among: Counts
    other_counts: Counts
    other_among: Counts
    log_p: Floats
    """The logarithm of the two-sided p-value, before the correction."""

    @property
    def kinds(self) -> NDArray[np.str_]:
        """What differs: one `item`'s share, that of several `together`, or a `confidence`."""
        return np.array(KINDS)[np.where(self.lhs.sizes > 0, 2, self.rhs.sizes > 1)]

    @property
    def rate(self) -> Floats:
        return self.counts / self.among

    @property
    def other_rate(self) -> Floats:
        return self.other_counts / self.other_among

    @property
    def gap(self) -> Floats:
        """The room between the 95% intervals of the two rates."""
        low, high = wilson_interval(self.rate, self.among)
        other_low, other_high = wilson_interval(self.other_rate, self.other_among)
        return np.maximum(low - other_high, other_low - high)

    @property
    def others(self) -> str:
        """What the groups are compared with, as a sentence says it."""
        against = self.groups.against
        return "the rest" if against == NONE else self.groups.titles[against]

    def distinct(self, most: int) -> "Differences":
        """Up to `most` of the widest gaps, no two of one group and kind with an item in common."""
        items, kinds = self.lhs.union(self.rhs), self.kinds
        fresh = np.ones(len(self), np.bool_)
        picked: list[int] = []
        while len(picked) < most and fresh.any():
            picked.append(row := int(fresh.argmax()))
            own = np.zeros(len(items.labels), np.bool_)
            own[items.take(np.array([row])).ids] = True
            rivals = (self.group == self.group[row]) & (kinds == kinds[row])
            fresh &= ~rivals | (items.count_marked(own) == 0)
        return self[picked]

    def phrases(self, row: int) -> list[Phrase]:
        """The parts of `sentence`, each a text and its role."""
        return difference_phrases(
            self.groups.titles[self.group[row]],
            self.lhs[row],
            self.rhs[row],
            (self.counts[row], self.among[row]),
            (self.others, self.other_rate[row]),
            self.noun,
        )

    def sentence(self, row: int) -> str:
        """One difference in plain words, with its counts."""
        return "".join(phrase.text for phrase in self.phrases(row))

    def to_pandas(self) -> pd.DataFrame:
        """A row a difference, with the sides as text and each rate's 95% interval."""
        columns: dict[str, Any] = {
            "group": pa.array(self.groups.names, pa.large_string()).take(self.group).to_pandas(),
            "kind": self.kinds,
            "lhs": self.lhs.to_text().to_pandas(),
            "rhs": self.rhs.to_text().to_pandas(),
        }
        for side in ("", "other_"):
            count, among, rate = (getattr(self, side + one) for one in ("counts", "among", "rate"))
            low, high = wilson_interval(rate, among)
            figures = {"count": count, "among": among, "rate": rate, "low": low, "high": high}
            columns |= {side + name: values for name, values in figures.items()}
        return pd.DataFrame(columns | {"p_value": np.exp(self.log_p)})

    def __len__(self) -> int:
        return len(self.group)

    def __getitem__(self, selection: Selection) -> "Differences":
        rows = rows_of(selection, len(self))
        arrays = {name: getattr(self, name)[rows] for name in _ARRAYS}
        return replace(self, lhs=self.lhs.take(rows), rhs=self.rhs.take(rows), **arrays)

    def __repr__(self) -> str:
        shown = self.distinct(10)
        sentences = map(shown.sentence, range(len(shown)))
        return "\n".join([f"{len(self):,} differences from {self.others}", *sentences])


@dataclass(frozen=True)
class _Rates:
    """Rates to test: `counts` of `among`, each a column for every group and a last for all."""

    lhs: ItemLists
    rhs: ItemLists
    rows: Counts
    counts: Counts
    among: Counts


def _rates(patterns: "Patterns", groups: Groups, items: Counts) -> _Rates:
    """The share of each of `items` and of each longer itemset, and each rule's confidence."""
    assert patterns.item_counts is not None
    whole = patterns.all_items()
    _, firsts = np.unique(whole.sort_keys().dictionary_encode().indices, return_index=True)
    together = firsts[whole.sizes[firsts] > 1]  # Rules with the same items have one share.
    nothing = whole.take(np.full(len(items) + len(together), NONE))
    counts = np.column_stack([groups.counts["counts"], patterns.counts])
    item_counts = np.column_stack([groups.item_counts, patterns.item_counts])[items]
    singles = ItemLists(np.arange(len(items) + 1), items.astype(np.int32), whole.labels)
    shares = _Rates(
        nothing,
        singles.joined(whole.take(together)),
        np.append(np.full(len(items), NONE), together),
        np.vstack([item_counts, counts[together]]),
        np.tile([*groups.totals, patterns.total], (len(nothing), 1)),
    )
    if "lhs" not in patterns.sides:
        return shares
    lhs, rhs = patterns.sides.values()
    rules = np.flatnonzero(lhs.sizes)
    among = np.column_stack([groups.counts["lhs_counts"], patterns.all_counts["lhs_counts"]])
    return _Rates(
        shares.lhs.joined(lhs.take(rules)),
        shares.rhs.joined(rhs.take(rules)),
        np.append(shares.rows, rules),
        np.vstack([shares.counts, counts[rules]]),
        np.vstack([shares.among, among[rules]]),
    )


def _log_layers(items: int, longest: int, of_rules: bool) -> Floats:
    """By length, the logarithm of what alpha is divided by.

    One item gets half of alpha, two a quarter, and so on. An itemset has a share and, if rules
    were mined, a confidence for each way to split it.
    """
    tests = (
        math.comb(items, size) * (2**size - 1 if of_rules else 1) for size in range(longest + 1)
    )
    return np.array([math.log(2**size * max(many, 1)) for size, many in enumerate(tests)])


def differences_of(patterns: "Patterns", groups: Groups, workers: Workers) -> Differences:
    """The differences that survive the correction."""
    assert patterns.item_counts is not None
    # Which items these are does not depend on which baskets fell in which group.
    items = np.flatnonzero(patterns.item_counts >= groups.min_counts.min())
    rates = _rates(patterns, groups, items)
    mirrored = groups.are_halves(patterns.total)
    comparisons = len(groups) - (mirrored or groups.against != NONE)

    def others(cells: Counts) -> Counts:
        if groups.against == NONE:
            return cells[:, -1:] - cells[:, :-1]
        return np.repeat(cells[:, [groups.against]], len(groups), 1)

    tables = rates.counts[:, :-1], rates.among[:, :-1], others(rates.counts), others(rates.among)
    counts, among, other_counts, other_among = tables
    # Zero where either has nothing to show. In floats, since the products may pass 64 bits.
    lead = 1.0 * counts * other_among - 1.0 * other_counts * among
    # Of two groups, one's lead is the other's lag, and is told once.
    row, group = np.nonzero(lead > 0 if mirrored else lead)
    counts, among, other_counts, other_among = (table[row, group] for table in tables)
    ahead = lead[row, group] > 0
    log_p = math.log(2) + log_tails(
        np.where(ahead, counts, other_counts),
        np.where(ahead, among, other_among),
        counts + other_counts,
        among + other_among,
        workers,
    )
    lengths = rates.lhs.sizes + rates.rhs.sizes
    layers = _log_layers(len(items), int(lengths.max(initial=0)), "lhs" in patterns.sides)
    kept = log_p <= math.log(groups.alpha / max(comparisons, 1)) - layers[lengths[row]]
    row, figures = row[kept], (group, counts, among, other_counts, other_among, log_p)
    sides = rates.lhs.take(row), rates.rhs.take(row)
    found = Differences(
        groups, patterns.noun, *sides, rates.rows[row], *(figure[kept] for figure in figures)
    )
    return found[np.lexsort((lengths[row], -found.gap))]
