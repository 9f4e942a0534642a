"""Columns made from a date."""

from collections.abc import Collection
from typing import Annotated, ClassVar, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from workbench import Context, Encoder, InputError, tables
from workbench.kernels import NONE, Counts
from workbench.options import OneOrMore
from workbench.wording import quoted
from workbench_plugins.encoders.absent import present_columns
from workbench_plugins.encoders.base import State

Part = Literal["hour", "daypart", "weekday", "weekend", "month"]

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DAYPARTS = {"night": 0, "morning": 6, "midday": 11, "afternoon": 14, "evening": 18}
"""The hour at which each starts."""
_OF_THE_CLOCK = {"hour", "daypart"}
# Labels are sorted as text, and a bare number would be binned, so each value has both.
_VALUES: dict[Part, list[str]] = {
    "hour": [f"{hour:02}:00" for hour in range(24)],
    "daypart": [f"{number}-{name}" for number, name in enumerate(_DAYPARTS, 1)],
    "weekday": [f"{number}-{name}" for number, name in enumerate(_WEEKDAYS, 1)],
    "weekend": ["no", "yes"],
    "month": [f"{number:02}-{name}" for number, name in enumerate(_MONTHS, 1)],
}


def _places(part: Part, whole: Counts) -> Counts:
    """Each row's place among the part's values, from its seconds or its days."""
    if part == "hour":
        return whole // 3600
    if part == "daypart":
        return np.searchsorted(list(_DAYPARTS.values()), whole // 3600, side="right") - 1
    if part == "month":
        return whole.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12
    weekday = (whole + _WEEKDAYS.index("Thu")) % 7  # Day 0 was a Thursday.
    return weekday if part == "weekday" else weekday // _WEEKDAYS.index("Sat")


class Derive(Encoder):
    """Add columns for the hour, part of the day, weekday, weekend or month of a date."""

    name: ClassVar[str] = "derive"
    example: ClassVar = {"column": "date", "parts": ["weekday"]}
    learns: ClassVar[bool] = False
    column: str
    """The column of dates, of times of day, or of both."""
    parts: Annotated[OneOrMore[Part], Field(min_length=1)]
    """The columns to add: `hour` (09:00), `daypart` (2-morning), `weekday` (1-Mon),
    `weekend` (yes), `month` (01-Jan)."""
    prefix: str = ""
    """Text to put before the new columns' names."""
    day_first: bool | None = None
    """Whether 03/04/2020 is in April. Needed only if no row of the column shows it."""

    def columns_read(self, read_later: frozenset[str] | None) -> Collection[str] | None:
        if read_later is None:
            return None
        made = tables.matching_names(list(read_later), [self.prefix + one for one in self.parts])
        return read_later.difference(made) | {self.column}

    def fit(self, table: pd.DataFrame, context: Context) -> State:
        return self.fit_transform(table, context)[0]

    def fit_transform(self, table: pd.DataFrame, context: Context) -> tuple[State, pd.DataFrame]:
        if taken := tables.matching_names(
            list(map(str, table.columns)), [self.prefix + part for part in self.parts]
        ):
            raise InputError(
                f"the table already has a column {quoted(taken[0])}. "
                "Set `prefix` to give the new columns other names."
            )
        return self._derived(table, self.day_first, context)

    def transform(self, table: pd.DataFrame, state: State, context: Context) -> pd.DataFrame:
        if not present_columns(table, [self.column]):
            # The parts may only have been kept. A step that needs one will say so.
            context.note(f"The new data lacks {quoted(self.column)}, so it gives no parts.")
            return table
        return self._derived(table, state["day_first"], context)[1]

    def _derived(
        self, table: pd.DataFrame, day_first: bool | None, context: Context
    ) -> tuple[State, pd.DataFrame]:
        clock_only = _OF_THE_CLOCK.issuperset(self.parts)
        dates = tables.dates(table, self.column, day_first, clock_only=clock_only)
        table = table.copy(deep=False)
        for part in self.parts:
            source, what = (
                (dates.seconds, "time of day") if part in _OF_THE_CLOCK else (dates.days, "date")
            )
            known = ~np.isnan(source)
            nowhere = tables.everywhere(table, ("no row has a", what), not known.any())
            if (lacking := dates.written & ~known).any():
                if nowhere:
                    complaint = f"which has no {what}. Take {quoted(part)} out of `parts`."
                    raise dates.cells.error(lacking, complaint)
                before = f"{quoted(self.column)} has no {what} in "
                context.note_rows(int(lacking.sum()), before, f", so no {part}.")
            tables.check_passed(table)
            places = np.where(known, _places(part, np.nan_to_num(source).astype(np.int64)), NONE)
            values = pd.CategoricalDtype(_VALUES[part], ordered=True)
            table[self.prefix + part] = pd.Categorical.from_codes(places, dtype=values)
        return {"day_first": dates.day_first}, table
