"""Choosing a miner from the data.

Intersecting bitsets is the quickest way to count until the baskets are both very many and very much
alike. Then an FP-tree folds them into far fewer nodes than the bitsets have words. Apriori does
Eclat's intersections and some more, so it is never the choice.
"""

from typing import ClassVar

from workbench.mining import Baskets, SearchKernel
from workbench_plugins.miners.compiled import CompiledMiner
from workbench_plugins.miners.eclat import eclat
from workbench_plugins.miners.fpgrowth import fpgrowth

_MANY_BASKETS = 50_000  # After merging.
_ALIKE = 0.87  # The share of the frequent items that the average basket holds.


class Auto(CompiledMiner):
    """Find itemsets or rules with the algorithm that suits the data."""

    name: ClassVar[str] = "auto"

    def kernel_for(self, baskets: Baskets) -> SearchKernel:
        return fpgrowth if self.reads_baskets(baskets) else eclat

    def reads_baskets(self, baskets: Baskets) -> bool:
        size = len(baskets.offsets) - 1
        items = baskets.offsets[-1] - baskets.offsets[0] - size
        return size >= _MANY_BASKETS and bool(items >= _ALIKE * size * len(baskets.ids))
