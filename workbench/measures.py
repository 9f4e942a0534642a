"""The contract of an interest measure."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from numpy.typing import NDArray

from workbench.data.patterns import Patterns
from workbench.data.rules import Rules


@dataclass(frozen=True)
class Measure:
    """A number for each pattern, which reporters can write and filters can sort and cut by."""

    name: str
    formula: Callable[[Any], NDArray[Any]]
    """Takes all the patterns at once and gives an array."""
    meaning: str
    low: float = -math.inf
    high: float = math.inf
    takes: type = Rules
    needs_whole_counts: bool = False
    """Whether the formula treats counts as a sample of baskets, which fuzzy counts are not."""
    held_out: bool = False
    """Whether it needs `validate`. Reporters then show it without being asked."""
    needs_values: bool = False
    """Whether it needs the items' values. Where they are given, it leads the reports."""

    def obstacle(self, patterns: Patterns) -> str | None:
        """Why `patterns` cannot have this measure, as the end of a sentence that names it."""
        if self.needs_whole_counts and patterns.scale != 1:
            return (
                f"needs whole counts of baskets, and these {patterns.kind} have fractions, "
                "from fuzzy sets or a tree's gaps. Choose another."
            )
        if self.needs_values and patterns.item_values is None:
            return "needs the value of each line. Set `value` on the encoder `long`."
        return None


def _core(name: str, meaning: str, high: float, takes: type) -> Measure:
    return Measure(name, attrgetter(name), meaning, 0, high, takes)


CORE_MEASURES = (
    _core("count", "The number of baskets that hold all the items.", math.inf, Patterns),
    _core("support", "The share of all baskets that hold all the items.", 1, Patterns),
    _core("confidence", "Of the baskets with the left side, the share with the right.", 1, Rules),
    _core("lift", "Confidence over the right side's usual rate; 1 is chance.", math.inf, Rules),
    _core("length", "The number of items, on both sides together.", math.inf, Patterns),
)
"""The measures that patterns compute themselves."""
