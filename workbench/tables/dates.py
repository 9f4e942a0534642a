"""Reading a column as dates and times of day, however they are written.

Arrow cuts each distinct text into a day, a clock and a zone. Few of each are distinct, and those
are read in Python. Times stay as the clock showed them; an offset from UTC is kept beside them.
"""

import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.kernels import Flags, Floats
from workbench.tables.columns import Column, column, find_columns
from workbench.tables.numbers import MISSING_NUMBERS
from workbench.tables.parts import decided, everywhere

_WRONG = np.inf  # NaN stands for a part that is not written.
_EPOCH = date(1970, 1, 1).toordinal()
_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTHS = {
    name[:length]: number for number, name in enumerate(_MONTH_NAMES, 1) for length in (3, 4, 9)
}
_PARTS = (
    r"(?s)^(?P<day>.*?)(?:(?:^|t|,? +(?:at )?)"
    r"(?P<clock>\d\d?(?::\d\d(?::\d\d)?| ?[ap]\.?m\.?))(?P<fraction>[.,]\d+)?"
    r"(?P<half> ?[ap]\.?m\.?)? ?(?P<zone>z|utc|gmt|(?:utc|gmt)?[-+]\d\d?(?::?\d\d)?)?)?$"
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")


class Dates(NamedTuple):
    """A value for each row, with NaN where the row does not say."""

    cells: Column
    days: Floats
    """Since 1 January 1970."""
    seconds: Floats
    """Since midnight, by the clock as it is written."""
    utc_offsets: Floats
    """In seconds."""
    written: Flags
    """Whether the row has a date or a time at all."""
    day_first: bool | None
    """The order of day and month, if it was given or the column settles it."""


def _day(text: str, day_first: bool) -> float:
    if not text:
        return np.nan
    plain = re.sub(r"(?<=\d)(st|nd|rd|th)\b( of)?", "", _WEEKDAY.sub("", text))
    plain = re.sub(r"^([12]\d{3})(\d\d)(\d\d)$", r"\1-\2-\3", plain)
    words = re.findall(r"[0-9]+|[a-z]+|[^-/., ]", plain)
    if len(words) != 3:
        return _WRONG
    if words[0] in _MONTHS:
        month, day, year = words
    elif len(words[0]) == 4:
        year, month, day = words
    elif day_first or words[1] in _MONTHS:
        day, month, year = words
    else:
        month, day, year = words
    try:
        century = {2: 2000 if int(year) < 69 else 1900, 4: 0}[len(year)]  # As POSIX has it.
        found = date(century + int(year), _MONTHS.get(month) or int(month), int(day))
    except (KeyError, ValueError, OverflowError):
        return _WRONG
    return found.toordinal() - _EPOCH


def _clock(text: str) -> float:
    if not text:
        return np.nan
    hour, minute, second = [*map(int, re.findall(r"\d+", text)), 0, 0][:3]
    if "m" in text:
        if hour > 12:
            return _WRONG
        hour = hour % 12 + 12 * ("p" in text)
    return hour * 3600 + minute * 60 + second if hour < 24 and max(minute, second) < 60 else _WRONG


def _zone(text: str) -> float:
    if not (offset := re.search(r"([-+])(\d\d??):?(\d\d)?$", text)):
        return 0 if text else np.nan
    seconds = int(offset[2]) * 3600 + int(offset[3] or 0) * 60
    return _WRONG if seconds > 14 * 3600 else -seconds if offset[1] == "-" else seconds


def _each(read: Callable[[str], float], texts: pa.Array) -> Floats:
    encoded = texts.dictionary_encode()
    values = np.array([read(text) for text in encoded.dictionary.to_pylist()], np.float64)
    return np.asarray(values[encoded.indices.to_numpy()])


class _Readings(NamedTuple):
    """What each text may mean."""

    days: dict[bool, Floats]
    """With the day first, and with the month first."""
    seconds: Floats
    utc_offsets: Floats

    @staticmethod
    def of(texts: pa.Array) -> "_Readings":
        texts = pc.utf8_lower(texts).cast(pa.string())
        texts = pc.if_else(pc.is_in(texts, pa.array([*MISSING_NUMBERS, "nat"])), "", texts)
        texts = pc.replace_substring_regex(texts, "[\u00a0\u202f]", " ")
        day, clock, fraction, half, zone = pc.extract_regex(texts, _PARTS).flatten()
        seconds = _each(_clock, pc.binary_join_element_wise(clock, half, ""))
        fraction = pc.binary_join_element_wise("0", pc.replace_substring(fraction, ",", "."), "")
        days = {True: _each(lambda text: _day(text, True), day)}
        days[False] = _each(lambda text: _day(text, False), day)
        return _Readings(days, seconds + fraction.cast(pa.float64()).to_numpy(), _each(_zone, zone))

    @property
    def wrong(self) -> Flags:
        no_day = np.isinf(self.days[True]) & np.isinf(self.days[False])
        return np.asarray(no_day | np.isinf(self.seconds) | np.isinf(self.utc_offsets))


def is_date(text: str) -> bool:
    """Whether `text` can be read as a date, a time of day, or both."""
    found = _Readings.of(pa.array([text]))
    return not (found.wrong[0] or (np.isnan(found.days[True][0]) and np.isnan(found.seconds[0])))


def _settle_order(cells: Column, days: dict[bool, Floats]) -> bool | None:
    """Whether the day comes first, by most of the rows that can be read only one way."""
    against = {order: int(cells.spread(np.isinf(days[order]), False).sum()) for order in days}
    return decided(cells.table, ("day first", cells.name), against, _order_with_fewest_against)


def _order_with_fewest_against(parts: list[dict[bool, int]]) -> bool | None:
    day_first, month_first = (sum(part[order] for part in parts) for order in (True, False))
    return None if day_first == month_first == 0 else day_first <= month_first


def _refuse_doubt(cells: Column, days: dict[bool, Floats], order: bool | None) -> None:
    if order is None:
        cells.refuse(
            np.abs(days[True] - days[False]) > 0,
            "and no row shows whether the day or the month comes first. "
            "Set `day_first` to true or false.",
        )
    if not order:
        return
    short = np.asarray(pc.match_substring_regex(cells.texts, r"^\d\d-\d\d-([0-2]\d|3[01])\b"))
    only_short = bool((short | np.isnan(days[True])).all())
    if everywhere(cells.table, ("short years", cells.name), only_short):
        cells.refuse(
            short,
            "in which the day or the year may come first. Set `day_first: true` if it is the day; "
            "if it is the year, write it with four digits.",
        )


def dates(
    table: pd.DataFrame, name: str, day_first: bool | None = None, *, clock_only: bool = False
) -> Dates:
    """The named column as dates. With `clock_only` the days are checked but not given."""
    cells = column(table, name)
    found = _Readings.of(cells.texts)
    cells.refuse(
        found.wrong,
        "which is not a date or a time of day. Correct it, or set the loader's `missing` "
        "if it stands for no value.",
    )
    seconds, offsets = cells.spread(found.seconds, np.nan), cells.spread(found.utc_offsets, np.nan)
    if pd.api.types.is_datetime64_any_dtype(table[find_columns(table, [name])[0]]):
        seconds[np.isnan(seconds) & (cells.codes >= 0)] = 0  # Midnight's text has no clock.
    written = ~(np.isnan(cells.spread(found.days[True], np.nan)) & np.isnan(seconds))
    if clock_only:
        return Dates(cells, np.full(len(table), np.nan), seconds, offsets, written, day_first)
    order = _settle_order(cells, found.days) if day_first is None else day_first
    days = found.days[bool(order)]
    reason = "as in other rows" if day_first is None else "as `day_first` or training settled"
    cells.refuse(
        np.isinf(days),
        f"which is not a date with the {'day' if order else 'month'} first, {reason}.",
    )
    if day_first is None:
        _refuse_doubt(cells, found.days, order)
    return Dates(cells, cells.spread(days, np.nan), seconds, offsets, written, order)
