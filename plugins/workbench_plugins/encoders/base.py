"""What the encoders from a table to transactions share."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import Field

from workbench import (
    Case,
    Context,
    Encoder,
    InputError,
    Labels,
    Mentions,
    Spellings,
    Transactions,
    tables,
)
from workbench.kernels import Counts, Floats, Ids, offsets_of
from workbench.options import OneOrMore
from workbench.wording import counted, quoted
from workbench_plugins.encoders.absent import completed, present_columns, refuse_renamed
from workbench_plugins.encoders.attributes import OnConflict, attributes_of
from workbench_plugins.encoders.matching import matching, offer
from workbench_plugins.encoders.parts import TypedPart, counted_weights
from workbench_plugins.encoders.values import pooled_values

State = dict[str, Any]


class Lines(NamedTuple):
    """The basket and the item of each row, in a table that has several rows a basket."""

    baskets: tables.Column
    items: tables.Column


class TypedBaskets(NamedTuple):
    """Baskets before their labels are settled."""

    mentions: Mentions
    ids: pa.Array | None = None
    lines: Lines | None = None
    """Not given if each row of the table is a basket."""


def grouped(baskets: Ids | Counts, codes: Ids | Counts, size: int, texts: pa.Array) -> Mentions:
    """From a basket number and a code for each mention, in any order, to `size` baskets."""
    if (baskets[1:] < baskets[:-1]).any():
        # Sorting both numbers as one is several times faster than an indirect sort.
        codes = np.sort(baskets.astype(np.int64) << 32 | codes.astype(np.uint32))
    return Mentions(offsets_of(np.bincount(baskets, minlength=size)), codes.astype(np.int32), texts)


def relabelled(transactions: Transactions, new_names: Mapping[str, str | None]) -> Transactions:
    """With some items called otherwise or, where the new name is None, gone from the labels."""
    if not new_names:
        return transactions
    old = transactions.items
    mentions = Mentions(old.offsets, old.ids, old.labels.arrow).renamed(new_names)
    items, counts = mentions.tidy(transactions.weights)
    each_once = Mentions.from_flat(np.ones(len(old.labels), np.int64), mentions.texts)
    values = pooled_values(transactions, each_once, items.labels)
    return replace(transactions, items=items, item_counts=counts, item_values=values)


class BasketEncoder(Encoder):
    """Subclasses say how the table spells its baskets."""

    case: Case = "auto"
    """Labels that differ only in letter case: `auto` merges ordinary words of 3 letters or more."""
    ignore: OneOrMore[str] = Field(default=[])
    """Labels that are not items, in which `*` stands for any text. Their baskets still count."""
    keep: OneOrMore[str] = Field(default=[])
    """Columns to carry as facts about each basket, such as a country for a miner's `by`."""

    @abstractmethod
    def baskets(self, table: pd.DataFrame, state: State, context: Context) -> TypedBaskets:
        """The baskets of a table, old or new."""

    def learn(self, table: pd.DataFrame, context: Context) -> State:
        """What `baskets` needs to know of the training data."""
        return {}

    def weights(self, table: pd.DataFrame) -> Floats | None:
        """How many baskets each one stands for in training."""
        return None

    def settle(self, mentions: Mentions, weights: Floats | None, state: State) -> Transactions:
        """The training transactions, with case twins merged or not."""
        return Transactions.from_mentions(mentions, weights=weights, case=self.case)

    def respell(self, table: pd.DataFrame, mentions: Mentions, state: State) -> Spellings:
        """Which labels of new data are case twins of those seen in training."""
        return Spellings.towards(state["labels"], mentions.texts, self.case)

    def item_names(self, table: pd.DataFrame, typed: TypedBaskets) -> pa.Table | None:
        """What the table calls its items, for `name_items`."""
        return None

    def name_items(self, names: Sequence[pa.Table], transactions: Transactions) -> State:
        """What `shown` needs to know, once the training labels are settled."""
        return {}

    def shown(self, transactions: Transactions, state: State) -> Transactions:
        """With the labels that the user is to see."""
        return transactions

    @property
    def most_items(self) -> int | None:
        """Baskets with more different items than this are left out of training."""
        return None

    def note_large(self, rows: int, baskets: int, context: Context) -> None:
        """Account for the `baskets` of more than `most_items`, which took up `rows`."""
        if self.most_items is not None:
            limit = counted(self.most_items, "item")
            context.drop(rows, f"in {counted(baskets, 'basket')} of more than {limit} (`max_size`)")

    def choose(
        self, transactions: Transactions, mentions: Mentions, context: Context
    ) -> Transactions:
        """The baskets to learn from."""
        most = self.most_items
        if most is None or not (large := transactions.items.sizes > most).any():
            return transactions
        self.note_large(int(np.diff(mentions.offsets)[large].sum()), int(large.sum()), context)
        kept = transactions[~large]
        gone = kept.labels.arrow.filter(kept.item_counts == 0)
        return relabelled(kept, dict.fromkeys(gone.to_pylist()))

    def needs_whole(self) -> str | None:
        return "`keep` needs all the data in one place." if self.keep else None

    @property
    def conflict_rule(self) -> OnConflict:
        """What to do when the rows of a basket disagree on a kept column."""
        return "error"

    def gives_attributes(self, taken: Collection[str] | None) -> Collection[str]:
        return self.keep

    def _attributes(
        self, table: pd.DataFrame, typed: TypedBaskets, context: Context, *, new: bool = False
    ) -> pd.DataFrame | None:
        names, rule = self.keep, self.conflict_rule
        if new:  # A saved run's options cannot be changed, so nothing here may refuse new data.
            names, rule = present_columns(table, names), "first" if rule == "error" else rule
        baskets = typed.lines.baskets if typed.lines else None
        return attributes_of(table, names, baskets, self.case, rule, context) if names else None

    def values_of(
        self, table: pd.DataFrame, typed: TypedBaskets, chosen: Transactions, context: Context
    ) -> Floats | None:
        """What each label is worth, once the labels and the baskets are final."""
        return None

    def fit(self, table: pd.DataFrame, context: Context) -> State:
        return self.fit_transform(table, context)[0]

    def fit_transform(self, table: pd.DataFrame, context: Context) -> tuple[State, Transactions]:
        state = self.learn(table, context)
        typed = self.baskets(table, state, context)
        transactions = replace(
            self.settle(typed.mentions, self.weights(table), state),
            basket_ids=typed.ids,
            attributes=self._attributes(table, typed, context),
        )
        names = [self.item_names(table, typed)]
        state, transactions = self._labelled(transactions, state, names, context)
        chosen = self.choose(transactions, typed.mentions, context)
        return state, replace(chosen, item_values=self.values_of(table, typed, chosen, context))

    def typed_part(self, table: pd.DataFrame, context: Context) -> TypedPart:
        """For an engine: as much of `fit_transform` as one part of the table allows."""
        state = self.learn(table, context)
        typed = self.baskets(table, state, context)
        weights = self.weights(table)
        return TypedPart(
            typed.mentions,
            typed.ids if typed.lines else None,
            None if weights is None else counted_weights(table, weights),
            state,
            self.item_names(table, typed),
        )

    def labelled_whole(
        self,
        texts: pa.Array,
        counts: Counts,
        state: State,
        names: Sequence[pa.Table | None],
        context: Context,
    ) -> tuple[State, Transactions]:
        """For an engine: the final state, and a basket with what each of `texts` becomes.

        `texts` are the distinct clean labels of all the typed parts, and `counts` the weight of
        the baskets that hold each. The weights of the result mean nothing.
        """
        each_once = Mentions.from_flat(np.ones(len(texts), np.int64), texts)
        # Only their order matters, and the counts might add up to more than weights may.
        ranks = np.unique(counts, return_inverse=True)[1].astype(np.float64)
        return self._labelled(self.settle(each_once, ranks, state), state, names, context)

    def _labelled(
        self,
        transactions: Transactions,
        state: State,
        names: Sequence[pa.Table | None],
        context: Context,
    ) -> tuple[State, Transactions]:
        """With the items named and those of `ignore` gone, once case twins are settled."""
        state = state | {"labels": list(transactions.labels)}
        state |= self.name_items([some for some in names if some is not None], transactions)
        transactions = self.shown(transactions, state)
        state["ignored"], unmatched = self._ignored(transactions)
        for pattern in unmatched:
            near = offer(pattern, transactions.labels)
            context.note(f"`ignore` names {quoted(pattern)}, which no item matches. {near}")
        return state, relabelled(transactions, dict.fromkeys(state["ignored"]))

    def transform(self, table: pd.DataFrame, state: State, context: Context) -> Transactions:
        typed = self.baskets(table, state, context)
        transactions = self._as_trained(table, typed, state, None)
        return replace(transactions, attributes=self._attributes(table, typed, context, new=True))

    def transform_held_out(
        self, table: pd.DataFrame, state: State, context: Context
    ) -> Transactions:
        typed = self.baskets(table, state, context)
        transactions = self._as_trained(table, typed, state, self.weights(table))
        transactions = replace(transactions, attributes=self._attributes(table, typed, context))
        return self.choose(transactions, typed.mentions, context)

    def _as_trained(
        self, table: pd.DataFrame, typed: TypedBaskets, state: State, weights: Floats | None
    ) -> Transactions:
        mentions, ids, _ = typed
        mentions = mentions.renamed(self.respell(table, mentions, state).merged)
        transactions = Transactions.from_mentions(mentions, weights=weights, case="keep")
        transactions = self.shown(replace(transactions, basket_ids=ids), state)
        ignored = state["ignored"] + self._ignored(transactions)[0]
        return relabelled(transactions, dict.fromkeys(ignored))

    def _ignored(self, transactions: Transactions) -> tuple[list[str], list[str]]:
        """The labels that `ignore` matches under any of their names, and its idle patterns."""
        if not self.ignore:
            return [], []
        aliases = transactions.aliases
        label_of = {label: label for label in transactions.labels} | dict(aliases)
        for rare, usual in transactions.spellings.merged.items():
            label_of[rare] = aliases.get(usual, usual)
        names, _ = Labels.collect(pa.array(label_of.keys(), pa.large_string()))
        twins = Spellings.towards(names, pa.array(self.ignore), self.case).merged
        patterns = [one if one in label_of else twins.get(one, one) for one in self.ignore]
        found, unmatched = matching(names, patterns)
        return sorted({label_of[name] for name in names.arrow.filter(found).to_pylist()}), unmatched


class RowEncoder(BasketEncoder):
    """An encoder of tables that have a row a basket."""

    id: str | None = None
    """A column that names each row and gives no items."""
    weight: str | None = None
    """A column that says how many baskets each row stands for."""

    @property
    def own_columns(self) -> list[str]:
        return [name for name in (self.id, self.weight) if name is not None]

    def weighted_by(self) -> str | None:
        return self.weight

    def ids(self, table: pd.DataFrame) -> pa.Array | None:
        if self.id is None:
            return None
        ids = tables.column(table, self.id)
        return ids.texts.take(pa.array(ids.codes, mask=ids.codes < 0))

    def weights(self, table: pd.DataFrame) -> Floats | None:
        if self.weight is None:
            return None
        weights = tables.numbers(table, self.weight)
        if (wrong := ~(np.isfinite(weights) & (weights >= 0) & (weights == weights.round()))).any():
            raise tables.column(table, self.weight).error(
                wrong, "but a weight counts baskets, so it must be a whole number, 0 or more."
            )
        tables.check_passed(table)
        return weights


class ColumnsEncoder(RowEncoder):
    """A row encoder that makes items of many columns."""

    columns: OneOrMore[str] | None = None
    """The columns that give items. If not given, all but `id`, `weight` and those of `keep`."""
    exclude: OneOrMore[str] = Field(default=[])
    """Columns that give no items."""

    def columns_read(self, read_later: frozenset[str] | None) -> Collection[str] | None:
        if self.columns is None:
            return None
        return [*self.columns, *self.exclude, *self.own_columns, *self.keep]

    def learn(self, table: pd.DataFrame, context: Context) -> State:
        return {"columns": self.item_columns(table, context)}

    def transform(self, table: pd.DataFrame, state: State, context: Context) -> Transactions:
        refuse_renamed(table, state["columns"], self.exclude + self.own_columns + self.keep)
        return super().transform(completed(table, state["columns"], context), state, context)

    def item_columns(self, table: pd.DataFrame, context: Context) -> list[str]:
        """The columns of the training data that give items."""
        kept = self.keep if self.columns is None else []
        unused = set(tables.find_columns(table, self.exclude + self.own_columns + kept))
        chosen = table.columns if self.columns is None else tables.find_columns(table, self.columns)
        if not (names := [str(name) for name in dict.fromkeys(chosen) if name not in unused]):
            raise InputError("no column is left to give items.")
        return names
