"""Tables with a row for each item of each basket."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, ClassVar, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from workbench import Context, Transactions, tables
from workbench.kernels import NONE, Floats, Ids
from workbench.options import OneOrMore, Positive
from workbench.wording import named
from workbench_plugins.encoders.attributes import OnConflict
from workbench_plugins.encoders.base import (
    BasketEncoder,
    Lines,
    State,
    TypedBaskets,
    grouped,
    relabelled,
)
from workbench_plugins.encoders.item_names import commonest_names, name_tallies, told_apart
from workbench_plugins.encoders.merged_cells import refuse_merged
from workbench_plugins.encoders.values import item_values

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


class Long(BasketEncoder):
    """Make baskets from a table with a row for each item of each basket, such as order lines."""

    name: ClassVar[str] = "long"
    example: ClassVar = {"transaction": "order", "item": "item"}
    transaction: Annotated[OneOrMore[str], Field(min_length=1)]
    """The column that says which basket a row belongs to, or several that do so together."""
    item: str
    """The column that names the item, or a template of columns such as `"{course}_{reason}"`."""
    item_name: str | None = None
    """A column of descriptions. Items are still told apart by `item`, but shown by these."""
    value: OneOrMore[str] = Field(default=[])
    """The column that says what a row is worth, or columns to multiply: `[quantity, price]`."""
    max_size: Positive | None = None
    """Baskets with more different items than this are left out of training."""
    missing_id: Literal["fill", "drop"] | None = None
    """Rows without an id: `fill` gives each the id above it, as under merged cells, and `drop`
    leaves them out. If not given they are left out, unless the ids look like merged cells."""
    on_conflict: OnConflict = "error"
    """Which value a basket gets when its rows disagree on a column of `keep`."""

    @property
    def conflict_rule(self) -> OnConflict:
        return self.on_conflict

    @property
    def most_items(self) -> int | None:
        return self.max_size

    def needs_whole(self) -> str | None:
        if self.value:
            return "`value` needs all the lines of an item in one place."
        if self.missing_id == "fill":
            return "`missing_id: fill` needs the rows in one place and in their order."
        return super().needs_whole()

    def gives_values(self) -> bool:
        return bool(self.value)

    def columns_read(self, read_later: frozenset[str] | None) -> Collection[str]:
        names = [] if self.item_name is None else [self.item_name]
        return [
            *self.transaction,
            self.item,
            *_PLACEHOLDER.findall(self.item),
            *names,
            *self.keep,
            *self.value,
        ]

    def baskets(self, table: pd.DataFrame, state: State, context: Context) -> TypedBaskets:
        *keys, items = context.map(
            lambda name: self._items(table) if name is None else tables.column(table, name),
            [*self.transaction, None],
            "grouping rows",
            brief=True,
        )
        keys, ids = self._basket_ids(keys, items)
        baskets, codes = ids.codes, items.codes
        if not (placed := baskets != NONE).all():
            gaps = {key.name: NONE in key.codes for key in keys}
            empty = tables.decided(table, "empty ids", gaps, _names_with_gaps)
            context.drop(int((~placed).sum()), f"{empty} is empty")
            baskets, codes = baskets[placed], codes[placed]
        mentions = grouped(baskets, codes, len(ids.texts), items.texts)
        return TypedBaskets(mentions, ids.texts, Lines(ids, items))

    def baskets_of_rows(self, table: pd.DataFrame) -> Ids:
        keys = list(tables.columns(table, self.transaction))
        return self._basket_ids(keys, self._items(table))[1].codes

    def _basket_ids(
        self, keys: list[tables.Column], items: tables.Column
    ) -> tuple[list[tables.Column], tables.Column]:
        """The id columns with their gaps settled, and all of them as one."""
        keys = [replace(key, codes=self._settled_ids(key, items)) for key in keys]
        pieces = keys
        if len(keys) > 1 and tables.is_part(items.table):
            pieces = [replace(key, texts=_without_lone_slashes(key.texts)) for key in keys]
        return keys, _joined(pieces, ["", *[" / "] * (len(keys) - 1), ""])

    def item_names(self, table: pd.DataFrame, typed: TypedBaskets) -> pa.Table | None:
        if self.item_name is None or typed.lines is None:
            return None
        return name_tallies(typed.lines.items, tables.column(table, self.item_name))

    def name_items(self, names: Sequence[pa.Table], transactions: Transactions) -> State:
        if not names:
            return {}
        found = commonest_names(pa.concat_tables(names), transactions)
        return {"names": told_apart({code: found.get(code, code) for code in transactions.labels})}

    def shown(self, transactions: Transactions, state: State) -> Transactions:
        if self.item_name is None:
            return transactions
        # A code that only new data has must not pass for the item that has it as a name.
        taken = set(state["names"].values()).intersection(transactions.labels)
        names = {code: f"{code} (new code)" for code in taken} | state["names"]
        return replace(relabelled(transactions, names), aliases=state["names"])

    def values_of(
        self, table: pd.DataFrame, typed: TypedBaskets, chosen: Transactions, context: Context
    ) -> Floats | None:
        if not self.value or typed.lines is None:
            return None
        baskets, items = typed.lines
        spelt = typed.mentions.renamed(chosen.spellings.merged).renamed(chosen.aliases)
        of_rows = items.spread(chosen.labels.ids_of(tables.clean_all(spelt.texts)), NONE)
        mined = baskets.spread(np.asarray(pc.is_in(baskets.texts, chosen.ids)), False)
        of_rows[~mined] = NONE
        return item_values(table, self.value, of_rows, chosen.labels, context)

    def _items(self, table: pd.DataFrame) -> tables.Column:
        pieces = _PLACEHOLDER.split(self.item)
        if len(pieces) == 1 or tables.candidates(table.columns, [self.item])[0]:
            return tables.column(table, self.item)
        return _joined(list(tables.columns(table, pieces[1::2])), pieces[::2])

    def _settled_ids(self, ids: tables.Column, items: tables.Column) -> Ids:
        if self.missing_id is None:
            refuse_merged(ids, items)
        if self.missing_id != "fill" or (has_id := ids.codes != NONE).all():
            return ids.codes
        filled: Ids = ids.codes[np.maximum.accumulate(np.arange(len(has_id)) * has_id)]
        return filled


def _names_with_gaps(parts: list[dict[str, bool]]) -> str:
    return named([name for name in parts[0] if any(gaps[name] for gaps in parts)], "or")


def _without_lone_slashes(texts: pa.Array) -> pa.Array:
    """Parts know a basket only by its text, so (`a / b`, `c`) must not read as (`a`, `b / c`)."""
    return pc.replace_substring_regex(texts, "(^| )/", r"\1//")


def _joined(parts: Sequence[tables.Column], around: Sequence[str]) -> tables.Column:
    """A code for each combination of the parts' cells, written with the texts `around` them."""
    if len(parts) == 1 and not any(around):
        return parts[0]
    rows = np.flatnonzero(np.logical_and.reduce([part.codes != NONE for part in parts]))
    combined = np.zeros(len(rows), np.int64)
    for part in parts:
        combined = pd.factorize(combined * len(part.texts) + part.codes[rows])[0]
    examples = np.empty(combined.max(initial=NONE) + 1, np.int64)
    examples[combined] = rows
    before, *after = (pa.scalar(text, pa.large_string()) for text in around)
    pieces = [before]
    for part, text in zip(parts, after, strict=True):
        pieces += [part.texts.take(part.codes[examples]), text]
    codes = np.full(len(parts[0].codes), NONE, np.int32)
    codes[rows] = combined
    texts = pc.binary_join_element_wise(*pieces, pa.scalar("", pa.large_string()))
    return replace(parts[0], codes=codes, texts=texts)
