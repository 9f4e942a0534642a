"""Tables in which each cell is an item."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field as Option

from workbench import Context, InputError, Mentions, Spellings, Transactions, tables
from workbench.kernels import NONE, Floats
from workbench.options import OneOrMore
from workbench.wording import named
from workbench_plugins.encoders.base import ColumnsEncoder, State, TypedBaskets, grouped
from workbench_plugins.encoders.binning.intervals import bin_of, described
from workbench_plugins.encoders.binning.unsupervised import DEFAULT_BINS, MOST_BINS, learn_bins
from workbench_plugins.encoders.fields import Field, fields_of
from workbench_plugins.encoders.parts import role_in_whole
from workbench_plugins.encoders.split import ChoiceSeparator, choices

IF_LABELS = "If the column holds labels, list it in `as_text`."
_STATE_ITS_ROLE = (
    "Name it in `id` or `exclude`, list it in `as_text` if it holds labels, "
    "or cut it first with `discretize` and `breaks`."
)

Role = Literal["ids", "quantity", "numbers", "labels"]


def _role_of(field: Field, may_name_rows: bool) -> Role:
    if may_name_rows and field.names_rows:
        return "ids"
    if field.is_quantity:
        return "quantity"
    return "numbers" if field.holds_numbers else "labels"


def prefix_of(column: str) -> str:
    """What the labels of a column's items start with."""
    return f"{tables.clean(column)}="


def _by_column(names: list[str], labels: Sequence[str]) -> Iterator[tuple[str, slice]]:
    """Each column's prefix and its stretch of the sorted labels, from "name=" to "name>"."""
    for prefix in map(prefix_of, names):
        yield prefix, slice(bisect_left(labels, prefix), bisect_left(labels, f"{prefix[:-1]}>"))


def _values(labels: Sequence[str], prefix: str) -> pa.Array:
    return pc.utf8_slice_codeunits(pa.array(labels, pa.large_string()), len(prefix))


def _side_by_side(columns: dict[str, Mentions], rows: int) -> Mentions:
    """Baskets with the items `Column=value` of all the columns."""
    labels, codes, start = [], [], 0
    for name, values in columns.items():
        prefix, nothing = pa.array([prefix_of(name), ""], pa.large_string())
        labels.append(pc.binary_join_element_wise(prefix, values.texts, nothing))
        codes.append(np.where(values.codes == NONE, NONE, values.codes + start))
        start += len(values.texts)
    texts, sizes = pa.concat_arrays(labels), (np.diff(one.offsets) for one in columns.values())
    if all((size == 1).all() for size in sizes):
        return Mentions(np.arange(rows + 1) * len(codes), np.column_stack(codes).ravel(), texts)
    baskets = [np.repeat(np.arange(rows), np.diff(one.offsets)) for one in columns.values()]
    return grouped(np.concatenate(baskets), np.concatenate(codes), rows, texts)


class CellEncoder(ColumnsEncoder):
    """An encoder whose items read `Column=value`. Subclasses say what becomes of quantities."""

    as_text: OneOrMore[str] = Option(default=[])
    """Columns whose cells are items as typed, even if they look like quantities or ids."""
    lists: dict[str, ChoiceSeparator] = Option(default={})
    """Columns with several choices in a cell, and the separator of each, as in `{Tools: ";"}`."""

    @property
    def quantities(self) -> list[str]:
        """The columns that the options say are quantities, whatever they look like."""
        return []

    @abstractmethod
    def learn_quantities(
        self, table: pd.DataFrame, fields: dict[str, Field], context: Context
    ) -> State:
        """What `values` needs to know of these columns of numbers."""

    def values(self, table: pd.DataFrame, name: str, field: Field, state: State) -> Mentions:
        """One column's values, without its name."""
        if separator := state["lists"].get(name):
            rows, codes, texts = choices(table, name, separator)
            return grouped(rows, codes, len(table), texts)
        texts = field.cells.texts
        if name in state["numbers"]:
            texts = pc.if_else(field.blanks, None, texts)
        return Mentions(np.arange(len(table) + 1), field.cells.codes, texts)

    def columns_read(self, read_later: frozenset[str] | None) -> Collection[str] | None:
        read = super().columns_read(read_later)
        return None if read is None else [*read, *self.as_text, *self.lists, *self.quantities]

    def learn(self, table: pd.DataFrame, context: Context) -> State:
        names = self.item_columns(table, context)
        if self.columns is not None:
            names += map(str, tables.find_columns(table, [*self.lists, *self.quantities]))
        fields = fields_of(table, names, self.weights(table))
        # Lent to `baskets`, which takes them out again, so that no column is read twice.
        return self._decide(table, fields, context) | {"fields": fields}

    def baskets(self, table: pd.DataFrame, state: State, context: Context) -> TypedBaskets:
        fields = state.pop("fields", None) or fields_of(table, state["columns"])
        columns = {name: self.values(table, name, fields[name], state) for name in state["columns"]}
        return TypedBaskets(_side_by_side(columns, len(table)), self.ids(table))

    def _decide(self, table: pd.DataFrame, fields: dict[str, Field], context: Context) -> State:
        """Which columns give items, and how."""
        listing = map(str, tables.find_columns(table, list(self.lists)))
        lists = dict(zip(listing, self.lists.values(), strict=True))
        settled = {*lists, *map(str, tables.find_columns(table, self.as_text))}
        declared = set(map(str, tables.find_columns(table, self.quantities)))
        roles = {
            name: "quantity" if name in declared else self._role(field)
            for name, field in fields.items()
            if name not in settled
        }
        left_out = [name for name, role in roles.items() if role == "ids"]
        numbers = [name for name, role in roles.items() if role == "numbers"]
        quantities = {name: fields[name] for name, role in roles.items() if role == "quantity"}
        why = f"nearly every row has a value of its own in {named(left_out)}"
        if len(left_out) == len(fields):
            raise InputError(f"no column is left to give items: {why}. `as_text` keeps a column.")
        if left_out:
            context.note(f"Ids and free text give no items: {why}. `as_text` keeps a column.")
        learnt = self.learn_quantities(table, quantities, context)
        columns = [name for name in fields if name not in left_out]
        return {"columns": columns, **learnt, "numbers": numbers, "lists": lists}

    def _role(self, field: Field) -> Role:
        judge = partial(_role_of, may_name_rows=self.columns is None)
        if tables.is_part(field.series):
            return role_in_whole(field.cells, field.weights, judge, _STATE_ITS_ROLE)
        return judge(field)

    def settle(self, mentions: Mentions, weights: Floats | None, state: State) -> Transactions:
        """Case twins are judged by their values, without the column's name."""
        spellings = Spellings()
        whole = Transactions.from_mentions(mentions, weights=weights, case="keep")
        for prefix, own in _by_column(state["columns"], whole.labels):
            counts, values = whole.item_counts[own], _values(whole.labels[own], prefix)
            each_once = Mentions.from_flat(np.ones(len(values), np.int64), values)
            alone = Transactions.from_mentions(each_once, weights=counts, case=self.case)
            spellings.add(alone.spellings, prefix)
        if spellings.merged:
            merged = mentions.renamed(spellings.merged)
            whole = Transactions.from_mentions(merged, weights=weights, case="keep")
        return replace(whole, spellings=spellings)

    def shown(self, transactions: Transactions, state: State) -> Transactions:
        single = (name for name in state["columns"] if name not in state["lists"])
        return replace(transactions, columns=tuple(map(tables.clean, single)))

    def respell(self, table: pd.DataFrame, mentions: Mentions, state: State) -> Spellings:
        names, old = state["columns"], state["labels"]
        new = mentions.texts.drop_null().sort().to_pylist()
        spellings = Spellings()
        for (prefix, known), (_, typed) in zip(
            _by_column(names, old), _by_column(names, new), strict=True
        ):
            twins = Spellings.towards(
                _values(old[known], prefix), _values(new[typed], prefix), self.case
            )
            spellings.add(twins, prefix)
        return spellings


class Categorical(CellEncoder):
    """Make a basket of each row, with an item `Column=value` for each cell."""

    name: ClassVar[str] = "categorical"
    example: ClassVar = {"columns": ["item", "region"]}

    bins: int = Option(default=DEFAULT_BINS, ge=2, le=MOST_BINS)
    """How many bins of equal frequency a column of many different numbers is cut into."""

    def learn_quantities(
        self, table: pd.DataFrame, fields: dict[str, Field], context: Context
    ) -> State:
        if fields and tables.is_part(table):
            raise InputError(
                f"the numbers in {named(fields)} would be put in bins of equal frequency, which "
                "needs all the data in one place. Cut them first with `discretize` and `breaks`, "
                "or list the column in `as_text` to keep them as typed."
            )
        bins = {
            name: learn_bins(field.numbers(IF_LABELS), field.weights, "frequency", self.bins)
            for name, field in fields.items()
        }
        if bins:
            context.note(
                f"Numbers were put in bins of about equal frequency: {described(bins)}. "
                "`bins` sets how many, and `as_text` keeps a column as typed."
            )
        return {"bins": bins}

    def values(self, table: pd.DataFrame, name: str, field: Field, state: State) -> Mentions:
        if not (bins := state["bins"].get(name)):
            return super().values(table, name, field, state)
        codes = bin_of(field.numbers(), bins)
        unused = np.bincount(codes[codes != NONE], minlength=len(bins["names"])) == 0
        names = pa.array(bins["names"], pa.large_string(), mask=unused)
        return Mentions(np.arange(len(table) + 1), codes, names)
