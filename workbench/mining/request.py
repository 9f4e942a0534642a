"""What a search is asked for, in whole counts."""

import math
from dataclasses import dataclass, field

from workbench.errors import LimitError
from workbench.kernels import Flags

DEFAULT_MAX_PATTERNS = 20_000_000


@dataclass(frozen=True)
class Request:
    """Every itemset with a count of at least `min_count` is wanted."""

    min_count: int
    """In the units of the transactions' weights. At least 1."""
    max_length: int | None = None
    max_patterns: int = DEFAULT_MAX_PATTERNS
    first_items: Flags | None = field(default=None, compare=False)
    """On an engine, by id: only the itemsets whose rarest item is one of these are wanted."""

    def too_many_itemsets(self) -> LimitError:
        """The error for a search that has passed `max_patterns`."""
        return LimitError(
            f"more than {self.max_patterns:,} itemsets are frequent, so the run was stopped. "
            f"Raise min_support or min_count, {'lower' if self.max_length else 'set'} max_length, "
            "or raise max_patterns if you have the memory."
        )


def least_count(share: float, total: int) -> int:
    """The least count for which `count / total >= share`, which `ceil` alone can miss by one."""
    count = max(1, math.ceil(share * total) - 2)
    while total and count / total < share:
        count += 1
    return count
