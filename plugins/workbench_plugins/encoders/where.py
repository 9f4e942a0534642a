"""Choosing the rows to learn from."""

import math
import operator
from collections.abc import Collection, Iterator
from datetime import date, time
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from workbench import Context, Encoder, InputError, Labels, tables
from workbench.kernels import NONE, Flags, Floats
from workbench.options import OneOrMore
from workbench.wording import named, quoted
from workbench_plugins.encoders.matching import matching, offer_from_whole
from workbench_plugins.encoders.split import holds_lists

_DAY = 86_400
_COMPARISONS = {
    "above": operator.gt,
    "below": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
}

Condition = tuple[Flags, str]
"""The rows that pass, and the reason for leaving out the others."""


def _as_typed(value: Any) -> Any:
    return str(value) if isinstance(value, bool | date | time) else value


def _number(bound: str) -> float | None:
    try:
        return float(bound) if math.isfinite(float(bound)) else None
    except ValueError:
        return None


def _number_or_date(bound: str) -> str:
    if _number(bound) is None and not tables.is_date(bound):
        raise ValueError(
            f"{quoted(bound)} is not a number like 1200.5, a date like 2024-03-31 "
            "or a time like 14:30."
        )
    return bound


def _as_flag(value: Any) -> Any:
    return {"true": True, "false": False}.get(str(value).lower(), value)


Bound = Annotated[str, BeforeValidator(_as_typed), AfterValidator(_number_or_date)]
Values = Annotated[
    OneOrMore[Annotated[str, BeforeValidator(_as_typed)]],
    Field(min_length=1),
    BeforeValidator(_as_typed),
]


class Where(Encoder):
    """Keep the rows that meet every condition. New data keeps all its rows."""

    name: ClassVar[str] = "where"
    example: ClassVar = {"column": "quantity", "above": 0}
    learns: ClassVar[bool] = False
    column: str | None = None
    """The column to compare. A row in which it is empty is left out."""
    equals: Values | None = None
    """The texts to keep, in which `*` stands for any text."""
    not_equals: Values | None = None
    """The texts to leave out, in which `*` stands for any text."""
    above: Bound | None = None
    """A number, date or time of day. A date without a time stands for its whole day."""
    below: Bound | None = None
    """The same, from the other side."""
    at_least: Bound | None = None
    """As `above`, but the bound itself is kept."""
    at_most: Bound | None = None
    """As `below`, but the bound itself is kept."""
    day_first: bool | None = None
    """Whether 03/04/2020 is in April. Needed only if no row of the column shows it."""
    complete: Annotated[StrictBool | OneOrMore[str], BeforeValidator(_as_flag)] = False
    """Leave out rows with an empty cell: in any column if `true`, or in those listed."""

    @property
    def bounds(self) -> dict[str, str]:
        return {one: bound for one in _COMPARISONS if (bound := getattr(self, one)) is not None}

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        compares = bool(self.equals or self.not_equals or self.bounds)
        if compares and self.column is None:
            raise ValueError("say which `column` to compare.")
        if not compares and (self.column is not None or not self.complete):
            raise ValueError(
                "give a `column` with `equals`, `not_equals`, `above`, `below`, `at_least` or "
                "`at_most`, or set `complete` to true or to a list of columns."
            )
        if len({_number(bound) is None for bound in self.bounds.values()}) > 1:
            raise ValueError("the bounds must be all numbers or all dates.")
        return self

    def columns_read(self, read_later: frozenset[str] | None) -> Collection[str] | None:
        if read_later is None or self.complete is True:
            return None
        return read_later.union(self.complete or [], [] if self.column is None else [self.column])

    def transform(self, table: pd.DataFrame, state: None, context: Context) -> pd.DataFrame:
        return table

    def fit_transform(self, table: pd.DataFrame, context: Context) -> tuple[None, pd.DataFrame]:
        return None, self._kept(table, context, training=True)

    def transform_held_out(
        self, table: pd.DataFrame, state: None, context: Context
    ) -> pd.DataFrame:
        return self._kept(table, context, training=False)

    def _kept(self, table: pd.DataFrame, context: Context, training: bool) -> pd.DataFrame:
        kept = np.ones(len(table), np.bool_)
        for passes, reason in self._conditions(table, context, training):
            context.drop(int(np.count_nonzero(kept & ~passes)), reason)
            kept &= passes
        return table if kept.all() else table[kept]

    def _conditions(
        self, table: pd.DataFrame, context: Context, training: bool
    ) -> Iterator[Condition]:
        if self.column is not None:
            if self.equals or self.not_equals:
                yield from self._on_text(tables.column(table, self.column), context, training)
            if any(_number(bound) is None for bound in self.bounds.values()):
                yield from self._on_dates(tables.dates(table, self.column, self.day_first))
            elif self.bounds:
                yield from self._on_numbers(tables.numbers(table, self.column))
        for name in map(str, table.columns) if self.complete is True else self.complete or []:
            yield _filled(table, name), f"{quoted(name)} is empty"

    def _on_text(
        self, cells: tables.Column, context: Context, training: bool
    ) -> Iterator[Condition]:
        name, (texts, ids) = quoted(cells.name), Labels.collect(cells.texts)
        yield cells.codes != NONE, f"{name} is empty"
        for values, wanted in ((self.equals, True), (self.not_equals, False)):
            if not values:
                continue
            found, unmatched = matching(texts, values)
            for value in values if training else []:
                if not tables.everywhere(cells.table, ("no row", value), value in unmatched):
                    continue
                near = offer_from_whole(cells.table, value, texts)
                absent = f"{quoted(value)} is in no row of column {name}. {near}"
                if wanted:
                    raise InputError(absent)
                context.note(absent)
            reason = f"{name} is {'not ' * wanted}{named(values, 'or')}"
            yield cells.spread(found[ids] == wanted, False), reason

    def _on_numbers(self, numbers: Floats) -> Iterator[Condition]:
        yield ~np.isnan(numbers), f"{quoted(self.column)} is empty"
        for option in self.bounds:
            yield self._compared(option, numbers, float(self.bounds[option]))

    def _on_dates(self, dates: tables.Dates) -> Iterator[Condition]:
        yield dates.written, f"{quoted(self.column)} is empty"
        for option, text in self.bounds.items():
            try:
                bound = tables.dates(pd.DataFrame({option: [text]}), option, dates.day_first)
            except InputError:
                raise InputError(
                    f"`{option}` is {quoted(text)}, whose order of day and month the column "
                    "does not confirm. Write it like 2024-03-31."
                ) from None
            _check_comparable(dates, bound, option)
            yield self._compared(option, _on_scale(dates, bound), _on_scale(bound, bound)[0])

    def _compared(self, option: str, values: Floats, bound: float) -> Condition:
        reason = f"{quoted(self.column)} is not {option.replace('_', ' ')} {self.bounds[option]}"
        return _COMPARISONS[option](values, bound), reason


def _filled(table: pd.DataFrame, name: str) -> Flags:
    (own,) = tables.find_columns(table, [name])
    if holds_lists(table[own]):
        return np.asarray(table[own].notna())
    return np.asarray(tables.column(table, name).codes != NONE)


def _check_comparable(dates: tables.Dates, bound: tables.Dates, option: str) -> None:
    by_day = not np.isnan(bound.days[0])
    needed = {"date": dates.days} if by_day else {"time of day": dates.seconds}
    if not np.isnan(bound.utc_offsets[0]):
        needed["offset from UTC"] = dates.utc_offsets
    for part, values in needed.items():
        if (lacking := dates.written & np.isnan(values)).any():
            raise dates.cells.error(lacking, f"which has no {part} to compare with `{option}`.")
        tables.check_passed(dates.cells.table)


def _on_scale(dates: tables.Dates, bound: tables.Dates) -> Floats:
    """`dates` as numbers, made of only the parts that `bound` has."""
    if np.isnan(bound.seconds[0]):
        return dates.days
    seconds = np.nan_to_num(dates.seconds)
    if not np.isnan(bound.utc_offsets[0]):
        seconds -= dates.utc_offsets
    return seconds % _DAY if np.isnan(bound.days[0]) else dates.days * _DAY + seconds
