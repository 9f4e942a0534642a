"""Association rules: baskets that hold the left side tend to hold the right side."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from workbench.chance import DEVIATIONS_TO_95, wilson_interval
from workbench.data import mlxtend_frames
from workbench.data.applying import Ranking, offers_table
from workbench.data.item_lists import ItemLists
from workbench.data.patterns import Patterns
from workbench.data.redundancy import best_simpler_scores, redundant_rules
from workbench.data.sentences import Phrase, rule_phrases
from workbench.data.spelling import Case
from workbench.data.transactions import Transactions
from workbench.errors import InputError
from workbench.kernels import Counts, Flags, Floats, Ids
from workbench.workers import Workers

_CLOSE = 0.4  # The correlation (phi) above which two items are companions.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rules(Patterns):
    """Rules and the three counts from which, with N, every measure derives."""

    kind: ClassVar[str] = "rules"
    side_names: ClassVar[tuple[str, ...]] = ("lhs", "rhs")
    count_names: ClassVar[tuple[str, ...]] = ("counts", "lhs_counts", "rhs_counts")
    core_measures: ClassVar[tuple[str, ...]] = ("count", "support", "confidence", "lift")
    rank_measures: ClassVar[tuple[str, ...]] = ("lift", "confidence", "count")

    lhs: ItemLists
    rhs: ItemLists
    lhs_counts: Counts
    rhs_counts: Counts

    @staticmethod
    def from_mlxtend(frame: pd.DataFrame, *, baskets: int) -> "Rules":
        """From mlxtend's `association_rules`. `baskets` is the number of rows that were mined."""
        return Rules(**mlxtend_frames.rule_fields(frame, baskets))

    def to_mlxtend(self) -> pd.DataFrame:
        """The frame that mlxtend's `association_rules` would give for these rules."""
        both, left, right = np.array([self.counts, self.lhs_counts, self.rhs_counts], np.float64)
        return mlxtend_frames.rule_frame(self.lhs, self.rhs, both, left, right, self.total)

    @property
    def length(self) -> Counts:
        return self.lhs.sizes + self.rhs.sizes

    @property
    def confidence(self) -> Floats:
        """Of the baskets with the left side, the share that also hold the right side."""
        return self.counts / self.lhs_counts

    @property
    def lift(self) -> Floats:
        """How many times commoner the right side is with the left side than in all baskets."""
        # One division of two whole numbers, so that equal lifts are equal floats.
        expected = np.multiply(self.lhs_counts, self.rhs_counts, dtype=np.float64)
        return np.multiply(self.counts, self.total, dtype=np.float64) / expected

    @property
    def strength(self) -> Floats:
        """The lift that a rule has at least, so that a few lucky baskets do not make a finding."""
        return self.confidence_interval()[0] * self.total / self.rhs_counts

    def phrases(self, row: int) -> list[Phrase]:
        rule = self[[row]]
        counts = rule.count[0], rule.lhs_counts[0] / self.scale
        return rule_phrases(rule.lhs[0], rule.rhs[0], *counts, rule.lift[0], self.noun)

    def confidence_interval(self, deviations: float = DEVIATIONS_TO_95) -> tuple[Floats, Floats]:
        """Wilson's score interval for each confidence; 95% unless `deviations` says otherwise."""
        return wilson_interval(self.confidence, self.lhs_counts / self.scale, deviations)

    def redundant(self, scores: Floats, margin: float = 0, workers: Workers | None = None) -> Flags:
        """Which rules a simpler one with the same right side matches, to within `margin`."""
        bars = scores * (1 - margin * np.sign(scores)) if margin else scores
        return redundant_rules(self.lhs, self.rhs, scores, bars, workers or Workers())

    def best_simpler(self, scores: Floats, workers: Workers | None = None) -> Floats:
        """Each rule's best score among those with its right side and less on the left, or NaN."""
        return best_simpler_scores(self.lhs, self.rhs, scores, workers or Workers())

    def apply(
        self,
        baskets: Transactions | Iterable[Iterable[object]],
        /,
        top: int = 5,
        *,
        by: Ranking = None,
        case: Case = "auto",
        workers: Workers | None = None,
    ) -> pd.DataFrame:
        """The `top` items to offer to each basket: a row an offer, with the best rule behind it.

        The best rule has the highest confidence and then lift, unless the rules were put in order
        or `by` names other measures. No basket is offered an item that it has, or another value
        of a column that it has. `case` says which unknown labels are case twins of known ones.
        """
        if isinstance(baskets, pd.DataFrame | str):
            raise InputError("rules apply to baskets. For a table or a file, use `Run.apply`.")
        if not isinstance(baskets, Transactions):
            baskets = Transactions.from_lists(baskets, case="keep")
        return offers_table(self, baskets, top, by, case, workers or Workers())

    def supporting(self, row: int, transactions: Transactions) -> Transactions:
        """The baskets that hold both sides of the rule at `row`, with their ids."""
        return transactions.holding([*self.lhs[row], *self.rhs[row]])

    def companions(self) -> tuple[Ids, Ids]:
        pairs = self[(self.lhs.sizes == 1) & (self.rhs.sizes == 1)]
        left, right = pairs.lhs_counts / self.total, pairs.rhs_counts / self.total
        spread = np.sqrt(left * (1 - left) * right * (1 - right))
        close = pairs.support - left * right > _CLOSE * spread
        first, second = pairs.lhs.ids[close], pairs.rhs.ids[close]
        return np.append(first, second), np.append(second, first)
