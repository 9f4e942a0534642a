"""Why a result is empty, and thresholds that are known to give one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.context import Context
from workbench.data.patterns import Patterns
from workbench.data.rules import Rules
from workbench.data.transactions import Transactions
from workbench.errors import LimitError
from workbench.mining.request import least_count
from workbench.wording import amount, counted

if TYPE_CHECKING:
    from workbench.mining.miner import ItemsetMiner

CONFIDENCES = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.1, 0.05, 0.01)
_TRIAL_PATTERNS = 500_000  # Advice must be quick, so a trial gives up past this.
_ENOUGH = 10
_CONVINCING = 0.25  # A lower confidence is offered only when nothing else works.


def round_supports(transactions: Transactions) -> Iterator[float]:
    """0.5, 0.2, 0.1, 0.05 and so on, from the commonest item's share down to one basket."""
    last_count = int(transactions.item_counts.max(initial=0)) + 1
    for support in (float(f"{digit}e-{place}") for place in range(1, 18) for digit in (5, 2, 1)):
        count = least_count(support, transactions.total)
        if count < last_count:
            last_count = count
            yield support


def explain_empty(miner: "ItemsetMiner", transactions: Transactions, context: Context) -> str:
    """The note for a miner that found nothing."""
    nothing = "No rules" if miner.target == "rules" else "No itemsets"
    if not transactions.item_counts.any():
        return f"{nothing}: the data has no {'items' if transactions.total else 'baskets'}."
    longest = int(np.flatnonzero(transactions.by_size())[-1])
    if longest < miner.shortest:
        return f"{nothing}: no basket has more than {counted(longest, 'item')}."
    quiet = replace(context, notes=[], listener=lambda event: None)
    trials = _Trials(miner, transactions, quiet)
    remedy = trials.remedy()  # First, since its trials find the commonest pattern.
    return f"{nothing}: {trials.cause()}. {remedy}"


class _Trials:
    """The same miner on the same data, with other thresholds."""

    def __init__(self, miner: "ItemsetMiner", transactions: Transactions, context: Context) -> None:
        self.miner, self.transactions, self.context = miner, transactions, context
        self.noun = "rule" if miner.target == "rules" else "itemset"
        self.commonest = 0.0
        """The highest count of any pattern that a trial has found."""

    def find(self, thresholds: dict[str, Any]) -> Patterns | None:
        """The patterns of any confidence, or None if there are too many for a trial."""
        limit = min(self.miner.max_patterns, _TRIAL_PATTERNS)
        changes = thresholds | {"min_confidence": 0.0, "max_patterns": limit}
        try:
            found = self.miner.model_copy(update=changes).find(self.transactions, self.context)
        except LimitError:
            return None
        self.commonest = max(self.commonest, float(found.count.max(initial=0)))
        return found

    def cause(self) -> str:
        miner, scale = self.miner, self.transactions.scale
        found = self.find({})
        if found is None:
            return f"none reaches min_confidence {miner.min_confidence:g}"
        if isinstance(found, Rules) and len(found):
            return (
                f"min_confidence is {miner.min_confidence:g}, and the highest confidence "
                f"at this support is {int(found.confidence.max() * 1000) / 1000:g}"
            )
        needed = miner.least_count(self.transactions)
        by_count = (miner.min_count or 0) * scale == needed
        if miner.min_support is None and miner.min_count is None:
            return "no basket holds one that the options allow"
        option = f"min_count {miner.min_count}" if by_count else f"min_support {miner.min_support}"
        total = counted(self.transactions.total // scale, "basket")
        best = f"the commonest {self.noun} is in {amount(self.commonest)}"
        best = best if self.commonest else "none that the options and filters allow is in so many"
        return f"{option} needs {amount(needed / scale)} of {total}, and {best}"

    def remedy(self) -> str:
        """The highest thresholds that give enough patterns, or else those that give the most."""
        enough = min(_ENOUGH, self.transactions.total // self.transactions.scale // _ENOUGH)
        best, best_merit = "No lower thresholds that were tried give any.", (False, 0)
        for size, settings in self._lower_thresholds():
            convincing = settings.get("min_confidence", 1) >= _CONVINCING
            if (merit := (convincing and size > 0, size)) > best_merit:
                words = " with ".join(f"{name}: {value}" for name, value in settings.items())
                best, best_merit = f"{words} gives {counted(size, self.noun)}.", merit
            if best_merit >= (True, enough):
                break
        return best

    def _lower_thresholds(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Ever lower settings, each after the number of patterns that it gives."""
        miner, transactions = self.miner, self.transactions
        lower = [one for one in CONFIDENCES if one < miner.min_confidence]
        for support in round_supports(transactions):
            count = -(-least_count(support, transactions.total) // transactions.scale)
            both = {"min_support": support, "min_count": count}
            settings = {name: value for name, value in both.items() if getattr(miner, name)}
            if (found := self.find(settings)) is None:
                return
            if not isinstance(found, Rules):
                yield len(found), settings
                continue
            for confidence in [miner.min_confidence, *lower]:
                size = int((found.confidence >= confidence).sum())
                yield size, settings | {"min_confidence": confidence}
