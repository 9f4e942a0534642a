"""What each line is worth, and from that each item."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench import Context, InputError, Labels, Mentions, Transactions, tables
from workbench.kernels import NONE, Flags, Floats, Ids
from workbench.wording import counted, named, quoted
from workbench_plugins.encoders.tallies import medians, weighted_medians

# A currency sign may stand after the number, before it, or between it and its minus.
_PRICED = r"^(?P<minus>[-+\x{2212}]?)(?P<before>\p{Sc}?)\pZ*(?P<number>.*?)\pZ*(?P<after>\p{Sc}?)$"


def item_values(
    table: pd.DataFrame, names: Sequence[str], items: Ids, labels: Labels, context: Context
) -> Floats:
    """For each label, the median product of the columns `names` over the rows that are its lines.

    `items` has each row's place among `labels`, or `NONE` if the row is not mined.
    """
    is_line = items != NONE
    values, returned = np.ones(len(table)), np.zeros(len(table), np.bool_)
    for name in names:
        amounts = _amounts(table, name)
        returned |= amounts < 0  # By factor, as a return may have two minus signs.
        with np.errstate(over="ignore", invalid="ignore"):
            values *= amounts
        if (endless := is_line & (np.isinf(amounts) | np.isinf(values))).any():
            raise tables.column(table, name).error(endless, "which makes the value infinite.")
    either, empty = named(names, "or"), np.isnan(values)
    counts = is_line & ~empty & ~returned
    if is_line.any() and not counts.any():
        raise InputError(f"`value` finds no line to use: in all, {either} is empty or negative.")
    if blanks := int((is_line & empty).sum()):
        context.note(f"Items' values leave out {counted(blanks, 'line')} with an empty {either}.")
    if returns := int((is_line & returned & ~empty).sum()):
        context.note(
            f"Items' values leave out {counted(returns, 'line')} with a negative {either}, such "
            "as returns. Their items still count in their baskets, unless `where` drops them."
        )
    found = medians(items[counts], values[counts], len(labels))
    if lacking := labels.arrow.filter(np.isnan(found)).to_pylist():
        context.note(
            f"No line gives a value to {counted(len(lacking), 'item')}: {named(lacking, most=5)}. "
            "A rule that leads to such an item has none either."
        )
    return found


def pooled_values(old: Transactions, becomes: Mentions, labels: Labels) -> Floats | None:
    """The values of new `labels`, given those that each old item `becomes`.

    A label that stands for several items has the median of their values, counting each item once
    for each basket that holds it.
    """
    if old.item_values is None:
        return None
    new, _ = becomes.tidy(np.ones(len(becomes), np.int64))
    sources = np.repeat(np.arange(len(new)), new.sizes)
    targets = labels.ids_of(new.labels.arrow)[new.ids]
    values, weights = old.item_values[sources], old.item_counts[sources]
    known = ~np.isnan(values) & (weights > 0)
    return weighted_medians(targets[known], values[known], weights[known], len(labels))


def _amounts(table: pd.DataFrame, name: str) -> Floats:
    """A column of numbers, which may be written with the sign of one currency."""
    (own,) = tables.find_columns(table, [name])
    if pd.api.types.is_numeric_dtype(table[own]):
        return tables.numbers(table, name)
    cells = tables.column(table, name)
    minus, before, number, after = pc.extract_regex(cells.texts, f"(?s){_PRICED}").flatten()
    nothing = pa.scalar("", cells.texts.type)
    signs = pc.binary_join_element_wise(before, after, nothing)
    bare = pc.binary_join_element_wise(minus, number, nothing)
    signed = np.asarray(pc.equal(pc.utf8_length(signs), 1)) & tables.are_numbers(bare)
    _refuse_two_currencies(cells, signs, signed)
    return tables.numbers_in(replace(cells, texts=pc.if_else(signed, bare, cells.texts)))


def _refuse_two_currencies(cells: tables.Column, signs: pa.Array, signed: Flags) -> None:
    if len(currencies := pc.unique(signs.filter(signed))) > 1:
        others = signed & np.asarray(pc.not_equal(signs, currencies[0]))
        raise cells.error(
            cells.spread(others, False),
            f"but earlier rows are in {quoted(currencies[0].as_py())}. "
            "Convert the values to one currency.",
        )
