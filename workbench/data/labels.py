"""Item labels: how they are cleaned, ordered and matched."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any, overload

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.errors import InputError
from workbench.kernels import NONE, Flags, Ids
from workbench.wording import named, nearest, quoted

# Besides white space: the NUL of fixed-width exports, and the marks that pasted text leaves.
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\0\u200b\ufeff"
_MOST_LABELS_SEARCHED = 50_000
_NOTHING = pa.scalar("", pa.large_string())


def clean(text: str) -> str:
    """`text` trimmed, and with each accented letter in its composed (NFC) form."""
    return unicodedata.normalize("NFC", text.strip(PADDING))


def trim_all(texts: pa.Array) -> pa.Array:
    """`texts` without their padding."""
    return pc.utf8_trim(texts, PADDING)


def clean_all(texts: pa.Array) -> pa.Array:
    """`clean` for an Arrow array. A text left empty becomes null."""
    texts = trim_all(texts.cast(pa.large_string()))
    if (plain := pc.string_is_ascii(texts)).false_count:
        accented = pc.invert(plain).fill_null(False)
        composed = [clean(text) for text in texts.filter(accented).to_pylist()]
        texts = pc.replace_with_mask(texts, accented, pa.array(composed, texts.type))
    blank = pc.equal(texts, _NOTHING)
    return pc.if_else(blank, None, texts) if blank.true_count else texts


def text_of(value: object) -> str | None:
    """The label of a Python value: 7, 7.0 and "7" are one item, and None and NaN are none."""
    if isinstance(value, float | np.floating):
        return None if np.isnan(value) else str(int(value) if value.is_integer() else value)
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    # A date is held as its midnight, and should read as it does in a file.
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


def texts_of(values: list[object]) -> pa.Array:
    """`text_of` each value. All texts and all integers, the usual cases, need no Python loop."""
    kinds = set(map(type, values))
    with suppress(OverflowError):
        if kinds == {int}:
            return pa.array(values, pa.int64()).cast(pa.large_string())
    return pa.array(values if kinds == {str} else list(map(text_of, values)), pa.large_string())


class Labels(Sequence[str]):
    """Distinct labels in code-point order. An item's id is its place here.

    So ids do not depend on the order of the input, and sorting by id sorts by label.
    """

    def __init__(self, ordered: pa.Array) -> None:
        self.arrow = ordered

    @staticmethod
    def collect(texts: pa.Array) -> tuple["Labels", Ids]:
        """The labels that `texts` spell, and each text's id (`NONE` for a blank)."""
        cleaned = clean_all(texts)
        order = pc.sort_indices(cleaned)[: len(cleaned) - cleaned.null_count]  # Nulls go last.
        ordered, is_new = cleaned.take(order), np.ones(len(order), np.bool_)
        is_new[1:] = pc.not_equal(ordered[1:], ordered[:-1])
        ids = np.full(len(cleaned), NONE, np.int32)
        ids[order.to_numpy()] = np.cumsum(is_new) - 1
        return Labels(ordered if is_new.all() else ordered.filter(is_new)), ids

    def ids_of(self, texts: pa.Array) -> Ids:
        """The id of each text, or `NONE` where it is not a label."""
        ids: Ids = pc.index_in(texts, self.arrow).fill_null(NONE).to_numpy()
        return ids

    def matching(self, patterns: Iterable[str]) -> Flags:
        """Which items match any of `patterns`, in which `*` stands for any text."""
        matches = np.zeros(len(self), np.bool_)
        for pattern in patterns:
            like = re.sub(r"[%_\\]", r"\\\g<0>", clean(pattern)).replace("*", "%")
            found = pc.match_like(self.arrow, like)
            if not found.true_count:
                raise InputError(f"no item matches {quoted(pattern)}. {self._offer(pattern)}")
            matches |= found.to_numpy(zero_copy_only=False)
        return matches

    def _offer(self, pattern: str) -> str:
        word = pattern.replace("*", "")
        searched = self.arrow[:_MOST_LABELS_SEARCHED].to_pylist()
        holding = self.arrow.filter(pc.match_substring(self.arrow, word, ignore_case=True))
        if near := holding[:3].to_pylist() or nearest(word, searched, most=3):
            return f"Did you mean {named(near, 'or')}?"
        return f"The items include {named(searched[:5])}." if searched else "There are no items."

    @cached_property
    def _texts(self) -> list[str]:
        return list(self.arrow.to_numpy(zero_copy_only=False))

    def __len__(self) -> int:
        return len(self.arrow)

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: Any) -> Any:
        return self._texts[index]

    def __repr__(self) -> str:
        return f"Labels({self.arrow[:8].to_pylist()}{', ...' if len(self) > 8 else ''})"
