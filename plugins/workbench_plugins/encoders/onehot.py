"""Tables with a column for each item."""

from functools import partial
from typing import ClassVar, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench import Context, InputError, tables
from workbench.kernels import NONE, Flags
from workbench.wording import quoted
from workbench_plugins.encoders.base import ColumnsEncoder, State, TypedBaskets, grouped
from workbench_plugins.encoders.fields import Field
from workbench_plugins.encoders.ids import NO, YES, counts_rows, is_named_as_ids
from workbench_plugins.encoders.parts import role_in_whole

_STATE_ITS_ROLE = (
    "Name it in `id` or `exclude`, or list it in `columns` with the other items "
    "if it holds quantities."
)

Role = Literal["ids", "perhaps ids", "item"]


def _role_of(cells: tables.Column, name: str) -> Role:
    if is_named_as_ids(cells, name):
        return "ids"
    return "perhaps ids" if counts_rows(cells) else "item"


def _role_of_field(name: str, field: Field) -> Role:
    return _role_of(field.cells, name)


def _role(cells: tables.Column, name: str) -> Role:
    if tables.is_part(cells.table):
        return role_in_whole(cells, None, partial(_role_of_field, name), _STATE_ITS_ROLE)
    return _role_of(cells, name)


def _presence(text: str) -> bool | None:
    """Whether a cell marks its item as present; None if it is neither a flag nor a quantity."""
    word = text.lower()
    if word in YES or word in NO:
        return word in YES
    if not tables.is_number(word):
        return None
    # Only the sign matters, so the decimal mark does not.
    above_zero = any(digit in "123456789" for digit in word.partition("e")[0])
    return None if "inf" in word or (above_zero and word[0] in "-\u2212") else above_zero


def _rows_with_item(cells: tables.Column) -> Flags:
    presence = [_presence(text) for text in cells.texts.to_pylist()]
    cells.refuse(
        np.array([one is None for one in presence]),
        "which is neither yes or no nor a quantity of 0 or more. "
        "If the column is not an item, name it in `id` or `exclude`.",
    )
    return cells.spread(np.array(presence, np.bool_), False)


class OneHot(ColumnsEncoder):
    """Make a basket of each row, with the columns that hold a yes or a quantity above zero."""

    name: ClassVar[str] = "onehot"
    example: ClassVar = {"columns": ["member", "quantity"]}

    def item_columns(self, table: pd.DataFrame, context: Context) -> list[str]:
        """Unless the user chose them, without ids, which would be an item of every basket."""
        names = super().item_columns(table, context)
        if self.columns is not None:
            return names
        # The loader makes this name up for the index that pandas and R write without one.
        nameless = "column1" if "column2" not in table.columns else None
        items = []
        for name, cells in zip(names, tables.columns(table, names), strict=True):
            role = _role(cells, "" if name == nameless else tables.clean(name))
            if role == "ids":
                context.note(f"Column {quoted(name)} names the rows, so it gives no item.")
            elif role == "perhaps ids":
                raise cells.error(
                    cells.codes != NONE,
                    f"and another number on every row, as ids do. {_STATE_ITS_ROLE}",
                )
            else:
                items.append(name)
        if not items:
            raise InputError("no column is left to give items. Name them in `columns`.")
        return items

    def baskets(self, table: pd.DataFrame, state: State, context: Context) -> TypedBaskets:
        names = state["columns"]
        rows = [np.flatnonzero(_rows_with_item(cells)) for cells in tables.columns(table, names)]
        items = np.repeat(np.arange(len(names)), [len(holders) for holders in rows])
        labels = pa.array(names, pa.large_string())
        return TypedBaskets(
            grouped(np.concatenate(rows), items, len(table), labels), self.ids(table)
        )
