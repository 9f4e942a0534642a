"""Sorting baskets into groups by their attributes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

import workbench.tables as tables
from workbench.context import Context
from workbench.data.mentions import Mentions
from workbench.data.transactions import Transactions
from workbench.errors import InputError
from workbench.kernels import NONE, Counts
from workbench.wording import named, quoted

_ISO_DATE = r"^\d{4}-\d\d(-\d\d)?$"


class Grouping(NamedTuple):
    """The groups that some baskets fall in."""

    by: list[str]
    ordered: list[bool]
    values: list[list[str]]
    """For each group, its value of each attribute."""
    group_of: Counts
    """For each basket; `NONE` if it lacks a value."""


def grouping_of(transactions: Transactions, by: Sequence[str], context: Context) -> Grouping:
    """A group for each combination of values, in the values' own order or the commonest first."""
    attributes = pd.DataFrame() if transactions.attributes is None else transactions.attributes
    for name, found in zip(by, tables.candidates(attributes.columns, by), strict=True):
        if not found:
            kept = f" They have {named(attributes.columns)}." if len(attributes.columns) else ""
            raise InputError(
                f"`by` names {quoted(name)}, which is no attribute of the baskets.{kept} "
                f"List the column under `keep` on the encoder that makes them."
            )
    columns = [_merged(column, context) for column in tables.columns(attributes, by)]
    orders = [_order(column, transactions.weights) for column in columns]
    placed = np.flatnonzero(np.all([column.codes != NONE for column in columns], 0))
    groups = np.zeros(len(placed), np.int64)
    for column, (keys, _) in zip(columns, orders, strict=True):
        ranks = np.argsort(np.argsort(keys, kind="stable"))
        groups = pd.factorize(groups * len(ranks) + ranks[column.codes[placed]], sort=True)[0]
    examples = np.empty(groups.max(initial=NONE) + 1, np.int64)
    examples[groups] = placed
    group_of = np.full(len(transactions), NONE)
    group_of[placed] = groups
    values = [column.texts.take(column.codes[examples]).to_pylist() for column in columns]
    return Grouping(
        [column.name for column in columns],
        [ordered for _, ordered in orders],
        list(map(list, zip(*values, strict=True))),
        group_of,
    )


def _merged(column: tables.Column, context: Context) -> tables.Column:
    """With its values sorted, and case twins merged as labels are: FRANCE is not another group."""
    typed = Mentions(np.arange(len(column.codes) + 1), column.codes, column.texts)
    values, _, spellings = typed.settle(np.ones(len(typed), np.int64), "auto")
    for rare, usual in spellings.merged.items():
        context.note(f"In {quoted(column.name)}, {quoted(rare)} is taken as {quoted(usual)}.")
    codes = np.full(len(typed), NONE, np.int32)
    codes[values.sizes > 0] = values.ids
    return replace(column, codes=codes, texts=values.labels.arrow)


def _order(column: tables.Column, weights: Counts) -> tuple[np.ndarray, bool]:
    """A sorting key for each of a column's values, and whether they have an order of their own."""
    cells, present = column.table[tables.find_columns(column.table, [column.name])[0]], column.codes
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered:
        by_row = cells.cat.codes.to_numpy()
    elif len(column.texts) and tables.are_numbers(column.texts).all():
        by_row = tables.numbers_in(column)
    elif pc.all(pc.match_substring_regex(column.texts, _ISO_DATE)).as_py():
        by_row = column.codes
    else:
        return -np.bincount(present + 1, weights, len(column.texts) + 1)[1:], False
    keys = np.zeros(len(column.texts) + 1)
    keys[column.codes] = by_row  # The code NONE lands in the spare last place.
    return keys[:-1], True
