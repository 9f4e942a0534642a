"""The base of the miners that are a compiled search of each first item's projection."""

from abc import abstractmethod
from typing import ClassVar

from workbench import Context, ItemsetMiner, Itemsets, Request, Transactions
from workbench.mining import Baskets, SearchKernel, frequent_database, search_by_first_item


class CompiledMiner(ItemsetMiner):
    """Subclasses give the kernel."""

    honours: ClassVar[frozenset[str]] = frozenset(
        {"min_count", "max_length", "max_patterns", "first_items"}
    )

    @abstractmethod
    def kernel_for(self, baskets: Baskets) -> SearchKernel:
        """The search to run on `baskets`."""

    def reads_baskets(self, baskets: Baskets) -> bool:
        """Whether that search needs a projection's baskets, and not only its `item_tidsets`."""
        return False

    def search(self, transactions: Transactions, request: Request, context: Context) -> Itemsets:
        database = frequent_database(
            transactions, request.min_count, context, reads_baskets=self.reads_baskets
        )
        kernel = self.kernel_for(database.baskets)
        return search_by_first_item(kernel, database, transactions, request, context)
