"""What the encoders need to give the whole table's baskets when they see a part at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench import InputError, Mentions, Transactions, tables
from workbench.kernels import NONE, Counts, Floats
from workbench.wording import quoted
from workbench_plugins.encoders.fields import Field

Role = TypeVar("Role")

MOST_SHARED = 1000
"""How many texts of a column a part may give as evidence."""


class TypedPart(NamedTuple):
    """The baskets of one part of a table, before their labels are settled."""

    mentions: Mentions
    """Its `texts` are all labels of the input, even those that no basket mentions."""
    ids: pa.Array | None
    """Given if a basket may have rows in several parts: those with one id are one basket."""
    weights: Counts | None
    state: dict[str, Any]
    """What `learn` gave, which is the same for every part."""
    names: pa.Table | None
    """For `item_name`: each `item` and `name` that share a row, and on how many `rows`."""


def counted_weights(table: pd.DataFrame, weights: Floats) -> Counts:
    """A part's weights as counts, if those of all the parts together are not too heavy."""
    if complaint := tables.decided(table, "total weight", weights.sum(), _complaint_about):
        raise InputError(complaint)
    return weights.astype(np.int64)


def _complaint_about(totals: list[float]) -> str | None:
    try:
        Transactions.from_lists([[]] * len(totals), weights=totals)
    except InputError as error:
        return str(error)
    return None


class _Sample(NamedTuple):
    """A few cells that stand for a part of a column: each value, then a repeat and a gap."""

    cells: list[str | None]
    weights: list[float]
    """That of all the rows with a value is on its first cell."""
    is_categorical: bool

    @staticmethod
    def of(column: tables.Column, weights: Floats | None) -> "_Sample":
        texts = column.texts[: MOST_SHARED + 1].to_pylist()
        totals = np.bincount(column.codes - NONE, weights)[1 : len(texts) + 1].tolist()
        filled = int(np.count_nonzero(column.codes != NONE))
        extra = texts[:1] * (filled > len(column.texts)) + [None] * (filled < len(column.codes))
        (own,) = tables.find_columns(column.table, [column.name])
        is_categorical = isinstance(column.table[own].dtype, pd.CategoricalDtype)
        return _Sample(texts + extra, totals + [0] * len(extra), is_categorical)


def _judged(judge: Callable[[Field], Role], name: str, samples: list[_Sample]) -> Role | None:
    cells = [cell for sample in samples for cell in sample.cells]
    if len(set(cells) - {None}) > MOST_SHARED:
        return None
    series = pd.Series(cells, name=name, dtype="str")
    if all(sample.is_categorical for sample in samples):
        series = series.astype("category")
    return judge(Field(series, np.concatenate([sample.weights for sample in samples])))


def role_in_whole(
    column: tables.Column, weights: Floats | None, judge: Callable[[Field], Role], advice: str
) -> Role:
    """What the picklable `judge` would say of the whole column, of which this is a part."""
    sample, decide = _Sample.of(column, weights), partial(_judged, judge, column.name)
    role = tables.decided(column.table, ("role", column.name), sample, decide)
    if role is None:
        raise InputError(
            f"column {quoted(column.name)} has more than {MOST_SHARED:,} different values, too "
            f"many to tell what it holds when the data is read in parts. {advice}"
        )
    return role
