"""Baskets as they were typed: with padding, blanks, repeats and several spellings of one item.

Every way in ends here, so that the rules for labels hold whatever the layout or the format.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from workbench.data.item_lists import ItemLists
from workbench.data.labels import Labels, clean_all, texts_of
from workbench.data.python_lists import coded
from workbench.data.spelling import Case, Spellings, settle_case
from workbench.errors import InputError
from workbench.kernels import (
    NONE,
    Counts,
    Ids,
    Offsets,
    Records,
    even_chunks,
    frozen,
    leaf_kernel,
    offsets_of,
    pooled,
    span,
    unsigned,
)
from workbench.workers import Workers

_MENTIONS_PER_CHUNK = 1 << 16
_TALLY = np.dtype([("count", np.int64), ("seen_until", np.int64)])


@leaf_kernel
def _tidy(
    offsets: Offsets,
    codes: Ids,
    item_of: Ids,
    weights: Counts,
    tallies: Records,
    ids: Ids,
    ends: Offsets,
) -> None:
    """Turn codes into items, once a basket. They start in `ids` where they did in `codes`."""
    end = offsets[0]
    for basket in range(len(weights)):
        weight = weights[basket]
        for entry in span(offsets, basket):
            item = item_of[unsigned(codes[entry] + 1)]
            if item >= 0 and tallies[item]["seen_until"] <= basket:
                tallies[item]["seen_until"] = basket + 1
                tallies[item]["count"] += weight
                ids[unsigned(end)] = item
                end += 1
        ends[basket] = end


@dataclass(frozen=True, eq=False)
class Mentions:
    """Basket `i` mentions `texts[code]` for each of `codes[offsets[i]:offsets[i + 1]]`.

    A code of `NONE`, like a null or blank text, mentions nothing.
    """

    offsets: Offsets
    codes: Ids
    texts: pa.Array

    @staticmethod
    def from_flat(sizes: ArrayLike, items: pa.Array) -> "Mentions":
        """From each basket's size and all their items, which are texts or whole numbers."""
        encoded = items.dictionary_encode()
        codes = encoded.indices.fill_null(NONE) if encoded.null_count else encoded.indices
        texts = encoded.dictionary.cast(pa.large_string())
        return Mentions(offsets_of(sizes), codes.to_numpy(), texts)

    @staticmethod
    def from_arrow(lists: pa.Array) -> "Mentions":
        """From an Arrow array of lists of texts or of whole numbers."""
        return Mentions.from_flat(lists.value_lengths().fill_null(0), lists.flatten())

    @staticmethod
    def from_lists(baskets: Iterable[Iterable[object]]) -> "Mentions":
        """From Python collections of anything that has a text."""
        return Mentions(*coded(baskets))

    @staticmethod
    def from_sparse(matrix: Any, labels: Iterable[object]) -> "Mentions":
        """From a SciPy matrix with a row a basket and a column a label. A zero is no item."""
        rows = matrix.tocsr()
        texts = texts_of(list(labels))
        if len(texts) != rows.shape[1]:
            raise InputError(f"the matrix has {rows.shape[1]} columns but {len(texts)} labels.")
        codes = rows.indices
        if not rows.data.min(initial=1) > 0:
            if (rows.data < 0).any():
                raise InputError("the matrix holds a negative number, which is not a quantity.")
            codes = np.where(rows.data > 0, codes, NONE)
        return Mentions(rows.indptr, codes, texts)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def renamed(self, new_names: Mapping[str, str | None]) -> "Mentions":
        """With some labels spelt another way, or, where the new name is None, left out."""
        if not new_names:
            return self
        texts = [new_names.get(text, text) for text in clean_all(self.texts).to_pylist()]
        return Mentions(self.offsets, self.codes, pa.array(texts, pa.large_string()))

    def tidy(self, weights: Counts) -> tuple[ItemLists, Counts]:
        """Clean lists of items, and the weight of the baskets that hold each item."""
        labels, item_of = Labels.collect(self.texts)
        if len(weights) != len(self):
            raise InputError(f"there are {len(self)} baskets but {len(weights)} weights.")
        offsets, codes = frozen(self.offsets, np.int64), frozen(self.codes, np.int32)
        item_of = frozen(np.append(NONE, item_of), np.int32)  # By code, from `NONE`.
        weights, workers = frozen(weights, np.int64), Workers()
        ids, new_offsets = pooled(len(codes), np.int32), np.zeros(len(offsets), np.int64)

        def tidy(rows: slice) -> Counts:
            tallies, own = np.zeros(len(labels), _TALLY), offsets[rows.start : rows.stop + 1]
            _tidy(own, codes, item_of, weights[rows], tallies, ids, new_offsets[1:][rows])
            return tallies["count"]

        pieces = min(len(codes) // max(_MENTIONS_PER_CHUNK, len(labels)), 2 * workers.threads)
        chunks = even_chunks(offsets, max(pieces, 1))
        counts = np.sum(workers.map(tidy, chunks, "reading baskets", brief=True), axis=0)
        for rows in chunks:  # Close the gaps that blanks and repeats have left.
            start, new_start = offsets[rows.start], new_offsets[rows.start]
            if start > new_start and rows.stop > rows.start:
                new_offsets[1:][rows] -= start - new_start
                size = new_offsets[rows.stop] - new_start
                ids[new_start : new_start + size] = ids[start : start + size]
        return ItemLists(new_offsets, ids[: new_offsets[-1]], labels), counts

    def settle(self, weights: Counts, case: Case) -> tuple[ItemLists, Counts, Spellings]:
        """As `tidy`, with case twins merged as `case` says."""
        items, counts = self.tidy(weights)
        spellings = settle_case(items.labels, counts, case)
        if spellings.merged:
            items, counts = self.renamed(spellings.merged).tidy(weights)
        return items, counts, spellings
