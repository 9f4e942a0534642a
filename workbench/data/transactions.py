"""Baskets of items, ready to mine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from workbench.data.counting import count_subsets
from workbench.data.item_lists import ItemLists
from workbench.data.itemsets import Itemsets
from workbench.data.labels import Labels
from workbench.data.mentions import Mentions
from workbench.data.result import Selection, rows_of
from workbench.data.spelling import Case, Spellings
from workbench.errors import InputError
from workbench.kernels import NONE, Counts, Flags, Floats, Ids, frozen

# Up to here a float holds every whole number, so that each measure is one exact division.
LARGEST_TOTAL = 2**53


@dataclass(frozen=True, eq=False, repr=False)
class Transactions:
    """Baskets, each a set of items in no particular order. Make them with a `from_` method."""

    items: ItemLists
    weights: Counts
    """How many baskets each row stands for, in units of `1 / scale`."""
    item_counts: Counts
    """For each label, the weight of the baskets that hold it."""
    scale: int = 1
    """The weight of one whole basket: 1 unless the data is fuzzy."""
    basket_ids: pa.Array | None = None
    attributes: pd.DataFrame | None = None
    """Facts about the baskets that are not items, a row a basket."""
    spellings: Spellings = field(default_factory=Spellings)
    """What was done about labels that differ only in letter case."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The label of each item that the data calls by another name, such as a stock code."""
    exclusive_pairs: Ids = field(default_factory=lambda: np.empty((0, 2), np.int32))
    """A row for each two items that never share a pattern, such as an item and its own group."""
    columns: tuple[str, ...] = ()
    """The columns of which a basket has one value at most, as an item `Column=value`."""
    item_values: Floats | None = None
    """For each label, the median value of its lines; NaN where no line has one."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", frozen(self.weights, np.int64))
        object.__setattr__(self, "item_counts", frozen(self.item_counts, np.int64))

    @staticmethod
    def from_mentions(
        mentions: Mentions, *, weights: ArrayLike | None = None, case: Case = "auto"
    ) -> "Transactions":
        """From baskets as typed, in arrays. This is the way in for loaders and encoders."""
        whole = np.ones(len(mentions), np.int64) if weights is None else _whole_weights(weights)
        items, counts, spellings = mentions.settle(whole, case)
        return Transactions(items, whole, counts, spellings=spellings)

    @staticmethod
    def from_lists(
        baskets: Iterable[Iterable[object]],
        *,
        weights: ArrayLike | None = None,
        case: Case = "auto",
    ) -> "Transactions":
        """From lists of labels. An empty list is a basket; None and NaN are not items."""
        return Transactions.from_mentions(Mentions.from_lists(baskets), weights=weights, case=case)

    @staticmethod
    def from_sparse(
        matrix: Any,
        labels: Iterable[object],
        *,
        weights: ArrayLike | None = None,
        case: Case = "auto",
    ) -> "Transactions":
        """From a SciPy sparse matrix with a row a basket and a column for each of `labels`."""
        mentions = Mentions.from_sparse(matrix, labels)
        return Transactions.from_mentions(mentions, weights=weights, case=case)

    @property
    def labels(self) -> Labels:
        """Every item of the data, in order of id."""
        return self.items.labels

    @cached_property
    def total(self) -> int:
        """N: the weight of all the baskets."""
        return int(self.weights.sum())

    def by_size(self) -> Counts:
        """The weight of the baskets that have no item, of those that have one, and so on."""
        return np.bincount(self.items.sizes, self.weights).astype(np.int64)

    def count(self, itemsets: Itemsets | ItemLists | Iterable[Iterable[object]]) -> Counts:
        """The weight of the baskets that hold each itemset; 0 where an item is unknown."""
        if isinstance(itemsets, Itemsets):
            itemsets = itemsets.items
        elif not isinstance(itemsets, ItemLists):
            asked = Mentions.from_lists(itemsets).renamed(self.spellings.merged)
            itemsets, _ = asked.tidy(np.ones(len(asked), np.int64))
        return count_subsets(self.items, self.weights, itemsets)

    @property
    def ids(self) -> pa.Array:
        """The baskets' ids or, if they have none, their numbers from 1."""
        return pa.array(np.arange(1, len(self) + 1)) if self.basket_ids is None else self.basket_ids

    def holding(self, items: Iterable[object]) -> "Transactions":
        """The baskets that hold all of `items`. They keep their ids, or their numbers as ids."""
        asked = Mentions.from_lists([[items] if isinstance(items, str) else items])
        wanted, _ = asked.renamed(self.spellings.merged).tidy(np.ones(1, np.int64))
        marked = wanted.labels.ids_of(self.labels.arrow) != NONE
        numbered = replace(self, basket_ids=self.ids.cast(pa.large_string()))
        return numbered[self.items.count_marked(marked) == len(wanted.ids)]

    def only(self, marked: Flags) -> "Transactions":
        """The same baskets and labels, without the items that are not `marked`."""
        return replace(self, items=self.items.only(marked), item_counts=self.item_counts * marked)

    def to_lists(self) -> list[list[str]]:
        """Each row's labels, sorted."""
        return [sorted(basket) for basket in self.items]

    def to_pandas(self) -> pd.DataFrame:
        """A row a basket: its id or number, its items as a list, and its weight."""
        items = pd.arrays.ArrowExtensionArray(self.items.to_arrow())
        weights = self.weights if self.scale == 1 else self.weights / self.scale
        return pd.DataFrame({"basket": self.ids.to_pandas(), "items": items, "weight": weights})

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, selection: Selection) -> "Transactions":
        rows = rows_of(selection, len(self))
        items, weights = self.items.take(rows), self.weights[rows]
        counts = np.bincount(items.ids, np.repeat(weights, items.sizes), len(self.labels))
        return replace(
            self,
            items=items,
            weights=weights,
            item_counts=counts,
            basket_ids=None if self.basket_ids is None else self.basket_ids.take(rows),
            attributes=None if self.attributes is None else self.attributes.iloc[rows],
        )

    def __repr__(self) -> str:
        return f"<Transactions: {self.total // self.scale:,} baskets, {len(self.labels):,} items>"


def _whole_weights(weights: ArrayLike) -> Counts:
    numbers = np.asarray(weights, np.float64)
    if not ((numbers >= 0) & (numbers == np.floor(numbers))).all():
        raise InputError("weights count baskets, so each must be a whole number, 0 or more.")
    if numbers.sum() >= LARGEST_TOTAL:
        raise InputError(f"the weights add up to more than the limit of {LARGEST_TOTAL:,}.")
    return numbers.astype(np.int64)
