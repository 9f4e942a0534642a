"""Tables in which a number is partly one item and partly another."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import Discriminator, Tag
from pydantic import Field as Option

from workbench import Context, Encoder, InputError, Mentions, Transactions, tables
from workbench.kernels import NONE, Floats
from workbench.wording import counted, listed, quoted
from workbench_plugins.encoders.absent import completed
from workbench_plugins.encoders.base import State
from workbench_plugins.encoders.categorical import IF_LABELS, CellEncoder, prefix_of
from workbench_plugins.encoders.fields import Field
from workbench_plugins.encoders.fuzzy.nesting import SCALE, nested
from workbench_plugins.encoders.fuzzy.sets import (
    GivenSets,
    Names,
    Sets,
    Shape,
    are_crisp,
    memberships,
    on_quantiles,
    written,
)


def _way_of_writing(sets: Any) -> str:
    return "corners" if isinstance(sets, dict) else "names"


ColumnSets = Annotated[
    Annotated[GivenSets, Tag("corners")] | Annotated[Names, Tag("names")],
    Discriminator(_way_of_writing),
]


class Fuzzy(CellEncoder):
    """Make a basket of each row, in which a number belongs to sets such as `heavy` by degrees."""

    name: ClassVar[str] = "fuzzy"
    example: ClassVar = {"columns": ["item", "price"]}

    sets: dict[str, ColumnSets] = Option(default={})
    """For each column: its sets, as in `{heavy: [70, 85, open]}`, or names to put on quantiles."""
    names: Names = Option(default=["low", "medium", "high"])
    """The sets, from low to high, that are put on the quantiles of other columns of numbers."""
    shape: Shape = "triangle"
    """The shape of the sets that are put on quantiles."""

    @property
    def quantities(self) -> list[str]:
        return list(self.sets)

    def needs_whole(self) -> str | None:
        return Encoder.needs_whole(self)

    def learn_quantities(
        self, table: pd.DataFrame, fields: dict[str, Field], context: Context
    ) -> State:
        owns = map(str, tables.find_columns(table, list(self.sets)))
        asked = dict(zip(owns, self.sets.values(), strict=True))
        if idle := [name for name in asked if name not in fields]:
            raise InputError(f"`sets` names {quoted(idle[0])}, which another option names too.")
        sets, placed = {}, []
        for name, field in fields.items():
            if isinstance(own := asked.get(name, self.names), list):
                own = self._placed(name, field, own)
                placed.append(f"{quoted(name)} ({written(own)})")
            sets[name] = own
        if placed:
            context.note(
                f"Fuzzy sets were put on quantiles: {listed(placed, most=20)}. "
                "`sets` gives your own, and `as_text` keeps a column as typed."
            )
        if not sets:
            context.note("`fuzzy` found no column of many numbers. Name some in `sets`.")
        return {"sets": sets}

    def _placed(self, name: str, field: Field, names: list[str]) -> Sets:
        sets = on_quantiles(field.numbers(IF_LABELS), field.weights, names, self.shape)
        if sets is None:
            raise InputError(
                f"{quoted(name)} does not hold two different numbers, so it has no quantiles. "
                "Give its corners in `sets`, or list it in `exclude`."
            )
        return sets

    def values(self, table: pd.DataFrame, name: str, field: Field, state: State) -> Mentions:
        """Every row mentions every set, until `_graded` says how far."""
        if name not in state["sets"]:
            return super().values(table, name, field, state)
        names = pa.array(list(state["sets"][name]), pa.large_string())
        codes = np.tile(np.arange(len(names), dtype=np.int32), len(table))
        return Mentions(np.arange(len(table) + 1) * len(names), codes, names)

    def fit_transform(self, table: pd.DataFrame, context: Context) -> tuple[State, Transactions]:
        state, rows = super().fit_transform(table, context)
        return state, _graded(rows, table, state["sets"], context)

    def transform(self, table: pd.DataFrame, state: State, context: Context) -> Transactions:
        rows = super().transform(table, state, context)
        return _graded(rows, completed(table, state["columns"], context), state["sets"], context)

    def transform_held_out(
        self, table: pd.DataFrame, state: State, context: Context
    ) -> Transactions:
        rows = super().transform_held_out(table, state, context)
        return _graded(rows, table, state["sets"], context)


def _graded(
    rows: Transactions, table: pd.DataFrame, columns: dict[str, Sets], context: Context
) -> Transactions:
    """From rows that hold all of the sets, to baskets that hold each as far as it applies."""
    scale = 1 if all(map(are_crisp, columns.values())) else SCALE
    # A line for each set, and a last one for the crisp items, which `NONE` points to.
    grades = np.full((sum(map(len, columns.values())) + 1, len(rows)), scale, np.int32)
    line_of, line, pairs = np.full(len(rows.labels), NONE), 0, []
    for name, sets in columns.items():
        values = tables.numbers(table, name)
        degrees = memberships(values, sets)
        _note_strays(name, values[~degrees.any(axis=0) & ~np.isnan(values)], context)
        grades[line : line + len(sets)] = np.rint(degrees * scale)
        labels = [prefix_of(name) + tables.clean(one) for one in sets]
        ids = rows.labels.ids_of(pa.array(labels, pa.large_string()))
        used = np.flatnonzero(ids != NONE)  # `ignore` may have taken some.
        line_of[ids[used]] = line + used
        held = (grades[line + used] > 0).astype(np.float32)
        pairs += ids[used][np.argwhere(np.triu(held @ held.T, 1))].tolist()  # Sets that overlap.
        line += len(sets)
    owners = np.repeat(np.arange(len(rows)), rows.items.sizes)
    rows = replace(rows, exclusive_pairs=np.array(pairs, np.int32).reshape(-1, 2))
    return nested(rows, grades[line_of[rows.items.ids], owners], scale)


def _note_strays(name: str, strays: Floats, context: Context) -> None:
    if len(strays):
        context.note(
            f"{quoted(name)} gives no item in {counted(len(strays), 'row')}, where its number, "
            f"such as {strays[0]:.12g}, is in none of its `sets`."
        )
