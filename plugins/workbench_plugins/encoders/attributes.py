"""Columns that are carried beside the baskets, such as the country of each order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from workbench import Case, Context, InputError, Mentions, tables
from workbench.kernels import NONE, Counts, Ids
from workbench.wording import counted, quoted
from workbench_plugins.encoders.tallies import commonest

OnConflict = Literal["error", "first", "last", "commonest"]


def attributes_of(
    table: pd.DataFrame,
    names: Sequence[str],
    baskets: tables.Column | None,
    case: Case,
    on_conflict: OnConflict,
    context: Context,
) -> pd.DataFrame:
    """The named columns with a row a basket. Without `baskets`, each row of `table` is one."""
    kept = {}
    for own in dict.fromkeys(tables.find_columns(table, names)):
        typed = tables.column(table, str(own))
        cells = _respelt(typed, case, context)
        codes = cells.codes if baskets is None else _agreed(cells, baskets, on_conflict, context)
        # Taking a cell that spells each value keeps the column's type, and so its order.
        examples = np.append(_first_rows(typed.codes, len(typed.texts)), NONE)
        kept[own] = table[own].array.take(examples[codes], allow_fill=True)
    rows = slice(None) if baskets is None else _first_rows(baskets.codes, len(baskets.texts))
    return tables.with_origin(pd.DataFrame(kept, table.index[rows]), tables.origin_of(table))


def _first_rows(codes: Ids, size: int) -> Counts:
    """The first row that has each code; one past the last row if none has it."""
    rows = np.full(size + 1, len(codes))  # The code NONE indexes the last entry.
    np.minimum.at(rows, codes, np.arange(len(codes)))
    return rows[:size]


def _respelt(cells: tables.Column, case: Case, context: Context) -> tables.Column:
    """With case twins under their commonest spelling, by the rule for items."""
    uses = np.bincount(cells.codes[cells.codes != NONE], minlength=len(cells.texts))
    each_once = Mentions.from_flat(np.ones(len(uses), np.int64), cells.texts)
    *_, spellings = each_once.settle(uses, case)
    for note in spellings.notes():
        context.note(f"Column {quoted(cells.name)}: {note}")
    if not spellings.merged:
        return cells
    usual = each_once.renamed(spellings.merged).texts
    places = pd.Index(cells.texts).get_indexer(pd.Index(usual))
    return replace(cells, codes=cells.spread(places.astype(np.int32), NONE))


def _agreed(
    cells: tables.Column, baskets: tables.Column, on_conflict: OnConflict, context: Context
) -> Ids:
    """Each basket's code among the cells' texts, or `NONE` if all its cells are empty."""
    rows = np.flatnonzero((cells.codes != NONE) & (baskets.codes != NONE))
    rows = rows[::-1] if on_conflict == "last" else rows
    owners, codes, size = baskets.codes[rows], cells.codes[rows], len(baskets.texts)
    leading = _first_rows(owners, size)
    chosen: Ids = np.append(codes, np.int32(NONE))[leading]
    if not (differs := codes != chosen[owners]).any():
        return chosen
    torn = counted(len(np.unique(owners[differs])), "basket")
    if on_conflict == "error":
        other = int(differs.argmax())
        raise _conflict(cells, baskets, rows[leading[owners[other]]], rows[other], torn)
    context.note(
        f"The rows of {torn} disagree on {quoted(cells.name)}, "
        f"so each has its {on_conflict} value (`on_conflict`)."
    )
    if on_conflict != "commonest":
        return chosen
    # Numbered in order of rows, so that of equals a basket's own earliest value wins.
    pairs, _ = pd.factorize(owners.astype(np.int64) * len(cells.texts) + codes)
    code_of = np.full(pairs.max() + 2, NONE, np.int32)
    code_of[pairs] = codes
    return code_of[commonest(owners, pairs.astype(np.int32), size)]


def _conflict(
    cells: tables.Column, baskets: tables.Column, first: int, other: int, torn: str
) -> InputError:
    def text(column: tables.Column, row: int) -> str:
        return quoted(column.texts[column.codes[row]].as_py())

    return InputError(
        f"basket {text(baskets, other)} has {text(cells, other)} in column {quoted(cells.name)}, "
        f"but {text(cells, first)} at {tables.place_of(cells.table, first)}, and `keep` needs one "
        f"value a basket. The rows of {torn} disagree so. Set `on_conflict` to `first`, `last` or "
        f"`commonest`, or add {quoted(cells.name)} to `transaction` to split such baskets.",
        where=tables.place_of(cells.table, other),
    )
