"""Many lists of items in two flat arrays. Baskets, itemsets and the sides of rules are all this."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.data.labels import Labels
from workbench.kernels import (
    NONE,
    Counts,
    Flags,
    Ids,
    Offsets,
    copy_into,
    frozen,
    kernel,
    offsets_of,
)


@kernel
def _gather(offsets: Offsets, ids: Ids, rows: Counts) -> tuple[Offsets, Ids]:
    new_offsets = np.empty(len(rows) + 1, np.int64)
    new_offsets[0] = 0
    for place in range(len(rows)):
        row = rows[place]
        size = 0 if row == NONE else offsets[row + 1] - offsets[row]
        new_offsets[place + 1] = new_offsets[place] + size
    new_ids = np.empty(new_offsets[-1], np.int32)
    for place in range(len(rows)):
        start, new_start = offsets[rows[place]], new_offsets[place]
        size = new_offsets[place + 1] - new_start
        copy_into(ids[start : start + size], new_ids[new_start:])
    return new_offsets, new_ids


@kernel
def _count_marked(offsets: Offsets, ids: Ids, marked: Flags) -> Counts:
    counts = np.empty(len(offsets) - 1, np.int64)
    for row in range(len(counts)):
        count = 0
        for entry in range(offsets[row], offsets[row + 1]):
            count += marked[ids[entry]]
        counts[row] = count
    return counts


@dataclass(frozen=True, eq=False, repr=False)
class ItemLists:
    """List `i` holds the items `ids[offsets[i]:offsets[i + 1]]`, each of them once."""

    offsets: Offsets
    ids: Ids
    labels: Labels

    def __post_init__(self) -> None:
        object.__setattr__(self, "offsets", frozen(self.offsets, np.int64))
        object.__setattr__(self, "ids", frozen(self.ids, np.int32))

    @cached_property
    def sizes(self) -> Counts:
        """The number of items in each list."""
        return frozen(np.diff(self.offsets), np.int64)

    def take(self, rows: NDArray[Any]) -> "ItemLists":
        """The lists at `rows`. A row of `NONE` gives an empty list."""
        if len(rows) and not NONE <= rows.min() <= rows.max() < len(self):
            raise IndexError(f"a row is outside 0 to {len(self) - 1}")
        return ItemLists(*_gather(self.offsets, self.ids, frozen(rows, np.int64)), self.labels)

    def count_marked(self, marked: Flags) -> Counts:
        """How many items of each list are `marked`, a flag for each label."""
        if len(marked) != len(self.labels):
            raise ValueError(f"{len(marked)} flags were given for {len(self.labels)} labels")
        return _count_marked(self.offsets, self.ids, frozen(marked, np.bool_))

    def only(self, marked: Flags) -> "ItemLists":
        """The same lists without the items that are not `marked`."""
        kept = self.ids[marked[self.ids]]
        return ItemLists(offsets_of(self.count_marked(marked)), kept, self.labels)

    def union(self, other: "ItemLists") -> "ItemLists":
        """Each list together with `other`'s of the same row, which shares no item with it."""
        rows = np.arange(len(self)) << 32
        keys = [np.repeat(rows, part.sizes) | part.ids for part in (self, other)]
        ids = np.sort(np.concatenate(keys)).astype(np.int32)
        return ItemLists(self.offsets + other.offsets, ids, self.labels)

    def joined(self, *others: "ItemLists") -> "ItemLists":
        """These lists and then those of `others`, which have the same labels."""
        sizes = np.concatenate([part.sizes for part in (self, *others)])
        ids = np.concatenate([part.ids for part in (self, *others)])
        return ItemLists(offsets_of(sizes), ids, self.labels)

    def to_arrow(self) -> pa.LargeListArray:
        """Lists of labels that share this object's memory."""
        items = pa.DictionaryArray.from_arrays(self.ids, self.labels.arrow, safe=False)
        return pa.LargeListArray.from_arrays(self.offsets, items)

    def join(self, spellings: pa.Array, separator: str) -> pa.Array:
        """Each list as one text, made of its items' `spellings`."""
        words = pa.LargeListArray.from_arrays(self.offsets, spellings.take(self.ids))
        return pc.binary_join(words, pa.scalar(separator, spellings.type))

    def to_text(self) -> pa.Array:
        """Each list as `{a, b}`. A label that holds a comma, a brace or a quote is quoted."""
        labels = self.labels.arrow
        escaped = _between('"', pc.replace_substring(labels, '"', '""'), '"')
        spellings = pc.if_else(pc.match_substring_regex(labels, '[,{}"]'), escaped, labels)
        return _between("{", self.join(spellings, ", "), "}")

    def sort_keys(self) -> pa.Array:
        """Byte strings that compare as the lists' labels do."""
        buffers = [None, pa.py_buffer(self.offsets * 4), pa.py_buffer(self.ids.astype(">u4"))]
        return pa.Array.from_buffers(pa.large_binary(), len(self), buffers)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> tuple[str, ...]:
        row = range(len(self))[row]
        ids = self.ids[self.offsets[row] : self.offsets[row + 1]]
        return tuple(self.labels[item] for item in ids.tolist())

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        return f"<{len(self):,} lists of {len(self.labels):,} items>"


def _between(opening: str, texts: pa.Array, closing: str) -> pa.Array:
    before, after, nothing = (pa.scalar(text, texts.type) for text in (opening, closing, ""))
    return pc.binary_join_element_wise(before, texts, after, nothing)
