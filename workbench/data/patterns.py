"""What itemsets and rules share: rows of item lists with counts, to select, rank and show."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.data import notebook
from workbench.data.differences import Differences, differences_of
from workbench.data.findings import distinct_rows
from workbench.data.groups import Groups
from workbench.data.held_out import HeldOut
from workbench.data.item_lists import ItemLists
from workbench.data.labels import Labels
from workbench.data.result import ROWS_IN_REPR, Result, Selection, rows_of
from workbench.data.sentences import Phrase
from workbench.data.soundness import verify_patterns
from workbench.errors import PipelineError
from workbench.kernels import NONE, Counts, Flags, Floats, Ids, frozen
from workbench.wording import counted
from workbench.workers import Workers

if TYPE_CHECKING:
    from workbench.data.transactions import Transactions

_SHORT = 25
_MANY = 200_000  # Rows that are worth a second thread.
_PER_ITEM = {"count": "item_counts", "value": "item_values"}  # Saved beside the labels.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Patterns(Result):
    """Itemsets or rules. The items of each side are sorted by label."""

    side_names: ClassVar[tuple[str, ...]]
    count_names: ClassVar[tuple[str, ...]]
    core_measures: ClassVar[tuple[str, ...]]
    """The measures that are always present. Others come from plugins."""
    rank_measures: ClassVar[tuple[str, ...]]
    refitted: ClassVar[bool] = False

    counts: Counts
    """The weight of the baskets that hold all of each pattern's items."""
    total: int
    """N: the weight of all the baskets."""
    scale: int = 1
    """The weight of one whole basket."""
    ordered: bool = False
    """Whether the rows are in an order that was asked for, and not the miner's own."""
    item_counts: Counts | None = None
    """For each label, the weight of the baskets that hold it. Miners fill it in."""
    held_out: HeldOut | None = None
    """Under `validate`: the same counts in the baskets that the miner never saw."""
    columns: tuple[str, ...] = ()
    """As `Transactions.columns`. Miners fill it in."""
    item_values: Floats | None = None
    """As `Transactions.item_values`. Miners fill it in."""
    groups: Groups | None = None
    """Under `by`: the same counts in each group of baskets."""

    def __post_init__(self) -> None:
        for name in self.count_names:
            object.__setattr__(self, name, frozen(getattr(self, name), np.int64))

    @property
    def sides(self) -> dict[str, ItemLists]:
        """The item lists by column name: `items`, or `lhs` and `rhs`."""
        return {name: getattr(self, name) for name in self.side_names}

    @property
    def labels(self) -> Labels:
        """Every item of the data, frequent or not."""
        return self.sides[self.side_names[0]].labels

    @property
    def all_counts(self) -> dict[str, Counts]:
        """The counts from which every measure derives, by their `count_names`."""
        return {name: getattr(self, name) for name in self.count_names}

    def keys(self) -> pa.Array:
        """A byte string for each pattern that no other has."""
        sides = (side.sort_keys() for side in self.sides.values())
        return pc.binary_join_element_wise(*sides, pa.scalar(b"\xff", pa.large_binary()))

    def all_items(self) -> ItemLists:
        """Each pattern's items, whichever side they are on."""
        return reduce(ItemLists.union, self.sides.values())

    @property
    @abstractmethod
    def length(self) -> Counts:
        """The number of items in each pattern."""

    @property
    def count(self) -> NDArray[Any]:
        """The number of baskets that hold each pattern."""
        return self.counts if self.scale == 1 else self.counts / self.scale

    @property
    def support(self) -> Floats:
        """The share of the baskets that hold each pattern."""
        return self.counts / self.total

    @property
    def strength(self) -> Floats:
        """What `distinct` judges patterns by unless it is given other scores."""
        return self.support

    @property
    def summary(self) -> dict[str, Any]:
        by_length = np.bincount(self.length).tolist()
        return {
            "kind": self.kind,
            self.kind: len(self),
            "baskets": self.total // self.scale,
            **({"held_out_baskets": held.total // held.scale} if (held := self.held_out) else {}),
            **({"groups": len(self.groups)} if self.groups else {}),
            "items": len(self.labels),
            "by_length": {str(size): many for size, many in enumerate(by_length) if many},
        }

    def evaluate(self, held_out: "Transactions") -> HeldOut:
        """Each pattern's counts in other baskets."""
        return HeldOut(self.counter()(held_out), held_out.total, held_out.scale)

    def counter(self) -> Callable[["Transactions"], dict[str, Counts]]:
        """A function that gives `all_counts` as they are in any baskets."""
        sides = {f"{name}_counts": side for name, side in self.sides.items()}
        lists = {"counts": self.all_items(), **sides}
        return lambda baskets: {name: baskets.count(lists[name]) for name in self.count_names}

    def recounted(
        self,
        counts: Mapping[str, Counts],
        total: int,
        item_counts: Counts | None = None,
        groups: Groups | None = None,
    ) -> Self:
        """The same patterns with the counts that they have in other baskets."""
        fields: dict[str, Any] = {"item_counts": item_counts, "groups": groups, **counts}
        return replace(self, total=total, held_out=None, **fields)

    def validated(self, evaluations: Sequence[HeldOut]) -> Self:
        (held_out,) = evaluations
        return replace(self, held_out=held_out)

    @property
    def on_held_out(self) -> Self:
        """The same patterns with their held-out counts, so that any measure can be taken there."""
        if (held := self.held_out) is None:
            raise PipelineError(f"these {self.kind} were mined without `validate: holdout`.")
        return replace(self.recounted(held.counts, held.total), scale=held.scale)

    def _grouped(self) -> Groups:
        if self.groups is None:
            raise PipelineError(f"these {self.kind} were mined without `by`.")
        return self.groups

    def in_group(self, group: int | str) -> Self:
        """All the patterns with their counts in one group, which is given by name or number."""
        groups = self._grouped()
        place = groups.place_of(group)
        counts = {name: own[:, place] for name, own in groups.counts.items()}
        return self.recounted(counts, int(groups.totals[place]), groups.item_counts[:, place])

    def found_in(self, group: int | str) -> Self:
        """One group's own result: what a separate run on its baskets gives."""
        groups = self._grouped()
        places = groups.places[:, groups.place_of(group)]
        rows = np.flatnonzero(places != NONE)
        own = self.in_group(group)[rows[np.argsort(places[rows])]]
        return replace(own, ordered=groups.in_order)

    def in_every_group(self, measure: Callable[[Self], NDArray[Any]]) -> NDArray[Any]:
        """A `measure` with a row for each pattern and a column for each group."""
        with np.errstate(invalid="ignore"):  # A rule that covers nothing has no confidence.
            return np.column_stack([measure(self.in_group(g)) for g in range(len(self._grouped()))])

    def differences(self, workers: Workers | None = None) -> Differences:
        """The shares and confidences in which groups differ by more than chance explains."""
        return differences_of(self, self._grouped(), workers or Workers())

    def ranked(self) -> Self:
        """In the order that a filter gave, or else the strongest first and then by text."""
        return self if self.ordered else self._by_strength

    @cached_property
    def _by_strength(self) -> Self:
        return self.reordered(self.rank_order())

    def rank_order(self) -> Counts:
        """The rows in the order of `ranked()`."""
        if self.ordered:
            return np.arange(len(self))
        keys = {name: -getattr(self, name) for name in self.rank_measures}
        keys |= {name: side.sort_keys() for name, side in self.sides.items()}
        order = pc.sort_indices(pa.table(keys), [(name, "ascending") for name in keys])
        return np.asarray(order).view(np.int64)

    def best_rows(self, most: int) -> Counts:
        """The first `most` of `rank_order()`, found without sorting the rest."""
        if self.ordered or not 0 < most < len(self):
            return self.rank_order()[:most]
        scores = getattr(self, self.rank_measures[0])
        rows = np.flatnonzero(scores >= np.partition(scores, -most)[-most])
        return rows[self[rows].rank_order()[:most]]

    def best(self, most: int) -> Self:
        """The first `most` patterns of `ranked()`."""
        return self.ranked() if most >= len(self) else self.reordered(self.best_rows(most))

    def distinct_rows(self, most: int, scores: NDArray[Any] | None = None) -> Counts:
        """The rows of `distinct`, in order of choice."""
        scores = self.strength if scores is None else scores
        return distinct_rows(self, scores.astype(np.float64), most)

    def distinct(self, most: int, scores: NDArray[Any] | None = None) -> Self:
        """Up to `most` strong patterns that each cover items which the earlier ones did not."""
        return self.reordered(self.distinct_rows(most, scores))

    @property
    def is_chosen(self) -> bool:
        """Whether the rows are so few, and in a filter's order, that they are the user's choice."""
        return self.ordered and len(self) <= _SHORT

    def finding_rows(self, most: int) -> Counts:
        """The rows to tell a reader of: distinct ones, or the first of a short ordered result."""
        if self.is_chosen:
            return self.best_rows(most)
        several = self.length > 1  # That one item is common is no finding, if there are others.
        return self.distinct_rows(most, np.where(several | ~several.any(), self.strength, np.nan))

    @cached_property
    def noun(self) -> str:
        """What the counts count: `row` if most items read `Column=value`, or else `basket`."""
        from_columns = pc.match_substring(self.labels.arrow, "=").true_count
        return "row" if from_columns * 2 > len(self.labels) else "basket"

    @abstractmethod
    def phrases(self, row: int) -> list[Phrase]:
        """The parts of `sentence`, each a text and its role: `words`, `item` or `rate`."""

    def sentence(self, row: int) -> str:
        """One pattern in plain words, with its counts."""
        return "".join(phrase.text for phrase in self.phrases(row))

    def redundant(self, scores: Floats, margin: float = 0) -> Flags:
        """Which patterns add nothing to a simpler one. Every itemset adds its own count."""
        return np.zeros(len(self), np.bool_)

    def companions(self) -> tuple[Ids, Ids]:
        """Pairs of items that these patterns show to go closely together, both ways round."""
        return np.empty(0, np.int32), np.empty(0, np.int32)

    def joined(self, *others: Self) -> Self:
        """These patterns and then those of `others`, which come from the same baskets."""
        parts = (self, *others)
        held = [part.held_out for part in parts if part.held_out]
        fields: dict[str, Any] = {"ordered": False, "groups": None}
        fields["held_out"] = reduce(HeldOut.__add__, held) if len(held) == len(parts) else None
        for name, side in self.sides.items():
            fields[name] = side.joined(*(other.sides[name] for other in others))
        for name in self.count_names:
            fields[name] = np.concatenate([getattr(part, name) for part in parts])
        return replace(self, **fields)

    def reordered(self, rows: Selection) -> Self:
        """The chosen rows, in an order that reporters keep."""
        return replace(self[rows], ordered=True)

    def to_arrow(self, *, text: bool = False) -> pa.Table:
        """The sides and the core measures. With `text`, each side is one string."""
        return pa.table(self._columns(text))

    def to_pandas(self, *, text: bool = False) -> pd.DataFrame:
        """A row a pattern, with the sides as Arrow lists of labels. Under `by`, one a group too.

        pandas cannot sort, group or merge on lists; `text=True` gives each side as `{a, b}`.
        """
        columns = self._columns(text)
        for name in self.side_names:
            side = columns[name]
            columns[name] = side.to_pandas() if text else pd.arrays.ArrowExtensionArray(side)
        if self.groups:
            columns["group"] = columns["group"].to_pandas()
        return pd.DataFrame(columns, copy=False)

    def tabulated(
        self, names: Sequence[str], measure: Callable[[Self, str], NDArray[Any]]
    ) -> tuple[range | Counts, dict[str, Any]]:
        """The pattern of each row of a table, and the table's columns of measures.

        Under `by` a pattern has a row for each `group`, which says whether it was `found` there.
        """
        if (groups := self.groups) is None:
            return range(len(self)), {name: measure(self, name) for name in names}
        rows, group = np.divmod(np.arange(groups.places.size), len(groups))
        columns = {"group": pa.array(groups.names, pa.large_string()).take(group)}
        for name in names:
            columns[name] = self.in_every_group(lambda own: measure(own, name)).ravel()  # noqa: B023
        return rows, columns | {"found": groups.found.ravel()}

    def _core_figures(self) -> list[NDArray[Any]]:
        """Each a new array, which is the caller's to edit."""

        def figure(name: str) -> NDArray[Any]:
            return np.asarray(np.require(getattr(self, name), requirements="W"))

        workers = Workers() if len(self) > _MANY else Workers(threads=1)
        return workers.map(figure, self.core_measures, "measuring", brief=True)

    def _columns(self, text: bool) -> dict[str, Any]:
        if self.groups:
            rows, figures = self.tabulated(self.core_measures, getattr)
        else:
            figures = dict(zip(self.core_measures, self._core_figures(), strict=True))
        sides = (replace(self, groups=None)[rows] if self.groups else self).sides.items()
        columns = {name: side.to_text() if text else side.to_arrow() for name, side in sides}
        columns |= figures
        if self.held_out:
            with np.errstate(invalid="ignore"):  # A rule that covers nothing has no confidence.
                for name in self.core_measures:
                    columns[f"holdout_{name}"] = np.array(getattr(self.on_held_out, name))
        return columns

    def to_tables(self) -> dict[str, pa.Table]:
        columns = self.all_counts
        for name, side in self.sides.items():
            columns[name] = pa.LargeListArray.from_arrays(side.offsets, side.ids)
        facts = {"total": self.total, "scale": self.scale, "ordered": self.ordered}
        per_item = {name: getattr(self, field) for name, field in _PER_ITEM.items()}
        per_item = {name: values for name, values in per_item.items() if values is not None}
        return {
            "columns": pa.table({"column": pa.array(self.columns, pa.string())}),
            "patterns": pa.table(columns),
            "labels": pa.table({"label": self.labels.arrow, **per_item}),
            "facts": pa.Table.from_pylist([facts]),
            **(self.held_out.to_tables() if self.held_out else {}),
            **(self.groups.to_tables() if self.groups else {}),
        }

    @classmethod
    def from_tables(cls, tables: Mapping[str, pa.Table]) -> Self:
        labels = Labels(tables["labels"]["label"].combine_chunks())
        fields = tables["facts"].to_pylist()[0]
        fields |= {name: tables["patterns"][name].to_numpy() for name in cls.count_names}
        for name in _PER_ITEM.keys() & tables["labels"].column_names:
            fields[_PER_ITEM[name]] = tables["labels"][name].to_numpy()
        for name in cls.side_names:
            lists = tables["patterns"][name].combine_chunks()
            offsets = lists.offsets.to_numpy()
            fields[name] = ItemLists(offsets - offsets[0], lists.flatten().to_numpy(), labels)
        fields["columns"] = tuple(tables["columns"]["column"].to_pylist())
        return cls(
            **fields, held_out=HeldOut.from_tables(tables), groups=Groups.from_tables(tables)
        )

    def verify(self) -> None:
        verify_patterns(self)

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, selection: Selection) -> Self:
        rows = rows_of(selection, len(self))
        fields: dict[str, Any] = {name: side.take(rows) for name, side in self.sides.items()}
        fields |= {name: own[rows] for name, own in self.all_counts.items()}
        fields["groups"] = self.groups and self.groups.take(rows)
        return replace(self, held_out=self.held_out and self.held_out.take(rows), **fields)

    def _repr_html_(self) -> str:
        found = counted(len(self), self.kind.removesuffix("s"))
        choose = self.finding_rows if len(self) > ROWS_IN_REPR else self.best_rows
        rows = choose(ROWS_IN_REPR).tolist()
        cut = f"Showing {len(rows)} of {found}. to_pandas() gives them all."
        return notebook.block(
            f"{found} from {counted(self.total // self.scale, self.noun)}",
            notebook.bullets(map(self.phrases, rows)),
            notebook.remark(cut) if len(rows) < len(self) else "",
        )

    def __repr__(self) -> str:
        heading = f"{len(self):,} {self.kind} from {self.total // self.scale:,} baskets"
        if not len(self):
            return heading
        shown = self.best(ROWS_IN_REPR).to_pandas(text=True).to_string(index=False)
        return f"{heading}\n{shown}" + "\n..." * (len(self) > ROWS_IN_REPR)
