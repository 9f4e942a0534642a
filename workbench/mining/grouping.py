"""Sorting baskets into groups by their attributes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

import workbench.tables as tables
from workbench.context import Context
from workbench.data.mentions import Mentions
from workbench.data.transactions import Transactions
from workbench.errors import InputError
from workbench.kernels import NONE, Counts
from workbench.wording import counted, named, quoted

_ISO_DATE = r"^\d{4}-\d\d(-\d\d)?$"
_LONGEST_STRIDE = 1.5  # In usual strides. Months are not all as long as each other.


class Grouping(NamedTuple):
    """The groups that some baskets fall in."""

    by: list[str]
    scales: list[list[str]]
    values: list[list[str]]
    """For each group, its value of each attribute."""
    group_of: Counts
    """For each basket; `NONE` if it lacks a value."""


def unkept(by: Sequence[str], attributes: Collection[str]) -> str | None:
    """What to tell a user whose `by` names a column that is not among the baskets' attributes."""
    for name, found in zip(by, tables.candidates(attributes, by), strict=True):
        if not found:
            kept = f" They have {named(attributes)}." if attributes else ""
            return (
                f"`by` names {quoted(name)}, which is no attribute of the baskets.{kept} "
                f"List the column under `keep` on the encoder that makes them."
            )
    return None


def grouping_of(transactions: Transactions, by: Sequence[str], context: Context) -> Grouping:
    """A group for each combination of values, in the values' own order or the commonest first."""
    attributes = pd.DataFrame() if transactions.attributes is None else transactions.attributes
    if not isinstance(attributes, pd.DataFrame):
        raise InputError("the baskets' `attributes` should be a DataFrame with a row a basket.")
    if fault := unkept(by, attributes.columns.tolist()):
        raise InputError(fault)
    if len(attributes) != len(transactions):
        raise InputError(
            f"`attributes` has {counted(len(attributes), 'row')} for "
            f"{counted(len(transactions), 'basket')}. Give it a row a basket."
        )
    names = list(map(str, dict.fromkeys(tables.find_columns(attributes, by))))
    columns = [_merged(column, context) for column in tables.columns(attributes, names)]
    for column in columns:
        if not len(column.texts):
            raise InputError(f"`by` names {quoted(column.name)}, which is empty in every basket.")
        if column.name in transactions.columns:
            context.note(
                f"{quoted(column.name)} makes both the groups and items, which differ between the "
                "groups by definition. Take it out of the encoder's `columns`."
            )
    scales = list(map(_scale, columns))
    placed = np.flatnonzero(np.all([column.codes != NONE for column in columns], 0))
    groups = np.zeros(len(placed), np.int64)
    for column, scale in zip(columns, scales, strict=True):
        ranks = _ranks(column, scale, transactions.weights)
        groups = pd.factorize(groups * len(ranks) + ranks[column.codes[placed]], sort=True)[0]
    examples = np.empty(groups.max(initial=NONE) + 1, np.int64)
    examples[groups] = placed
    group_of = np.full(len(transactions), NONE)
    group_of[placed] = groups
    values = [column.texts.take(column.codes[examples]).to_pylist() for column in columns]
    return Grouping(
        [column.name for column in columns],
        scales,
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


def _scale(column: tables.Column) -> list[str]:
    """As `Groups.scales`."""
    kind = column.table[tables.find_columns(column.table, [column.name])[0]].dtype
    if isinstance(kind, pd.CategoricalDtype) and kind.ordered:
        return [tables.clean(tables.text_of(value) or "") for value in kind.categories]
    if tables.are_numbers(column.texts).all():
        positions = np.empty(len(column.texts) + 1)
        try:
            positions[column.codes] = tables.numbers_in(column)  # `NONE` lands in the spare place.
        except InputError:  # 1,500 may be either of two numbers, but names a group all the same.
            return []
        positions = positions[:-1]
    elif pc.all(pc.match_substring_regex(column.texts, _ISO_DATE)).as_py():
        days = pd.to_datetime(column.texts.to_pylist(), format="ISO8601", errors="coerce")
        positions = days.to_julian_date().to_numpy()
    else:
        return []
    order = np.argsort(positions, kind="stable")
    strides = np.diff(positions[order])
    usual = np.quantile(strides, 0.5, method="lower") if len(strides) else 0
    gaps = np.flatnonzero(strides > _LONGEST_STRIDE * usual) + 1
    return list(np.insert(np.array(column.texts.take(order).to_pylist(), object), gaps, ""))


def _ranks(column: tables.Column, scale: list[str], weights: Counts) -> Counts:
    """Each value's place in the order of its scale or, without one, from the commonest."""
    if scale:
        keys = np.asarray(pc.index_in(column.texts, pa.array(scale, column.texts.type)))
    else:
        keys = -np.bincount(column.codes + 1, weights, len(column.texts) + 1)[1:]
    return np.argsort(np.argsort(keys, kind="stable"))
