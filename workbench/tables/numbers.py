"""Reading a column as numbers, whichever way its decimals and thousands are written."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.kernels import Flags, Floats
from workbench.tables.columns import Column, column, find_columns
from workbench.tables.origin import origin_of
from workbench.tables.parts import check_passed, decided, is_part

MISSING_NUMBERS = ("na", "n/a", "#n/a", "nan", "null", "none", "?", "-")
"""In a column of numbers these, in any letter case, can only mean a missing cell."""

_SPACES = " \u00a0\u202f'"  # What stands between thousands, besides the other mark.


def _pattern(mark: str) -> str:
    between = f"[{_SPACES}{',' if mark == '.' else '.'}]"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{between}[0-9]{{3}})+)"
    digits = f"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    return f"(?i)^[-+\u2212]?(?:{digits}(?:e[-+]?[0-9]+)?|inf|infinity)$"


_PATTERNS = {mark: _pattern(mark) for mark in ".,"}


def is_number(text: str) -> bool:
    """Whether `text` is a number with either decimal mark."""
    return any(re.match(pattern, text) for pattern in _PATTERNS.values())


def are_missing_numbers(texts: pa.Array) -> Flags:
    """Which of `texts` would stand for no value in a column of numbers."""
    return np.asarray(pc.is_in(pc.utf8_lower(texts), pa.array(MISSING_NUMBERS, texts.type)))


def _fits(texts: pa.Array, mark: str) -> Flags:
    return np.asarray(pc.match_substring_regex(texts, _PATTERNS[mark]))


def are_numbers(texts: pa.Array) -> Flags:
    """`is_number` for an Arrow array."""
    return np.asarray(pc.match_substring_regex(texts, "|".join(_PATTERNS.values())))


def _read(texts: pa.Array, fits: Flags, mark: str) -> Floats:
    plain = pc.if_else(fits, texts, None)
    plain = pc.replace_substring_regex(plain, f"[{_SPACES}{',' if mark == '.' else '.'}]", "")
    plain = pc.replace_substring(pc.replace_substring(plain, ",", "."), "\u2212", "-")
    return np.asarray(plain.cast(pa.float64()).fill_null(np.nan))


def number_share(cells: Column) -> float:
    """Of the rows that are not missing, the share that hold a number; 0 if there are none."""
    present = cells.spread(~are_missing_numbers(cells.texts), False).sum()
    return float(cells.spread(are_numbers(cells.texts), False).sum() / max(present, 1))


def numbers(table: pd.DataFrame, name: str) -> Floats:
    """The named column as floats, with NaN for a missing cell. Any other word is an error."""
    (own,) = find_columns(table, [name])
    if pd.api.types.is_numeric_dtype(table[own]):
        check_passed(table)
        return np.asarray(table[own].to_numpy(np.float64, na_value=np.nan))
    return numbers_in(column(table, name))


def numbers_in(cells: Column, advice: str = "") -> Floats:
    """`numbers` for a column that is read as text already. `advice` ends the error for a word."""
    decimal = origin_of(cells.table).decimal
    present = ~are_missing_numbers(cells.texts)
    marks = [decimal] if decimal in (".", ",") else [".", ","]
    misfits = {mark: present & ~_fits(cells.texts, mark) for mark in marks}
    best, *as_good = _likeliest_marks(cells, misfits)
    if misfits[best].any():
        raise cells.error(
            cells.spread(misfits[best], False),
            f"which is not a number{' with a decimal comma' * (best == ',')}. Correct it, or set "
            "the loader's `missing` if it stands for no value, or `drop_lines` to skip the row."
            f" {advice}".rstrip(),
        )
    if as_good and (doubtful := _holding(cells, "," if decimal == "likely ." else ".,")).any():
        raise cells.error(
            cells.spread(doubtful, False),
            "in which the mark may be for decimals or for thousands. "
            "Set the loader's `decimal` to '.' or ','.",
        )
    check_passed(cells.table)
    return cells.spread(_read(cells.texts, present, best), np.nan)


def _holding(cells: Column, marks: str) -> Flags:
    return np.asarray(pc.match_substring_regex(cells.texts, f"[{marks}]"))


def _likeliest_marks(cells: Column, misfits: dict[str, Flags]) -> list[str]:
    """The decimal marks that fit every row or, if none does, the one that fits most."""
    fitting = [mark for mark, texts in misfits.items() if not texts.any()]
    if fitting and not is_part(cells.table):
        return fitting
    if len(fitting) == 2 and not _holding(cells, ".,").any():
        return fitting  # Whole numbers read the same whatever the other parts show.
    rows = {mark: int(cells.spread(texts, False).sum()) for mark, texts in misfits.items()}
    return decided(cells.table, ("decimal mark", cells.name), rows, _with_fewest_misfits)


def _with_fewest_misfits(parts: list[dict[str, int]]) -> list[str]:
    rows: Counter[str] = Counter()
    for part in parts:
        rows.update(part)
    return [mark for mark in rows if not rows[mark]] or [min(rows, key=rows.__getitem__)]
