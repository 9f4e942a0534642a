"""What workers do to turn the parts that were read into whole baskets with their final labels."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench import ItemLists, Labels, Mentions, Spellings, tables
from workbench.kernels import (
    NONE,
    Counts,
    Ids,
    Offsets,
    frozen,
    item_hash,
    leaf_kernel,
    offsets_of,
    span,
)
from workbench_plugins.encoders.base import grouped
from workbench_plugins.engines.reading import Part


class Bucket(NamedTuple):
    """Whole baskets, with their items as places in a list of labels that all buckets share."""

    offsets: Offsets
    codes: Ids
    weights: Counts


class Piece(NamedTuple):
    """What one part holds of the baskets of one bucket."""

    ids: pa.Array
    sizes: Ids
    codes: Ids


class Census(NamedTuple):
    """What the client learns of some buckets."""

    item_counts: Counts
    by_size: Counts
    large_baskets: int = 0
    large_rows: int = 0
    id_twins: tuple[list[str], ...] = ()


def distinct(texts: list[pa.Array]) -> pa.Array:
    """The labels that `texts` spell, in order."""
    return Labels.collect(pa.concat_arrays([one.cast(pa.large_string()) for one in texts]))[0].arrow


def added(censuses: list[Census]) -> Census:
    item_counts, by_size, large_baskets, large_rows, id_twins = zip(*censuses, strict=True)
    longest = max(map(len, by_size))
    return Census(
        np.sum(item_counts, axis=0),
        np.sum([np.pad(one, (0, longest - len(one))) for one in by_size], axis=0),
        sum(large_baskets),
        sum(large_rows),
        sum(id_twins, ()),
    )


def _recoded(codes: Ids, new_codes: Ids) -> Ids:
    return np.append(new_codes, np.int32(NONE))[codes]


def as_bucket(part: Part, texts: pa.Array) -> Bucket:
    """A part whose baskets are whole as they are."""
    codes = _recoded(part.codes, Labels(texts).ids_of(tables.clean_all(part.texts)))
    size = len(part.offsets) - 1
    return Bucket(
        part.offsets, codes, np.ones(size, np.int64) if part.weights is None else part.weights
    )


@leaf_kernel
def _hash_texts(offsets: Offsets, data: NDArray[np.uint8], hashes: Counts) -> None:
    for text in range(len(hashes)):
        hashed = 0
        for place in span(offsets, text):
            hashed = hashed * 257 + data[place]
        hashes[text] = item_hash(hashed)


def _buckets_of(ids: pa.Array, buckets: int) -> Counts:
    """The same for an id on any worker, and for its case twins, so that those can be named."""
    lower, hashes = pc.utf8_lower(ids), np.empty(len(ids), np.int64)
    offsets, data = lower.buffers()[1:]
    starts = np.frombuffer(offsets, np.int64)[lower.offset :]
    _hash_texts(
        frozen(starts, np.int64), frozen(np.frombuffer(data or b"", np.uint8), np.uint8), hashes
    )
    return hashes % buckets


def dealt_by_id(buckets: int, part: Part, texts: pa.Array) -> list[Piece]:
    """A part's baskets, each for the bucket in which any other rows with its id will be."""
    ids = texts[:0] if part.ids is None else part.ids
    bucket_of = _buckets_of(ids, buckets) if len(ids) else np.empty(0, np.int64)
    order = np.argsort(bucket_of.astype(np.min_scalar_type(buckets)), kind="stable")
    baskets = ItemLists(*as_bucket(part, texts)[:2], Labels(texts))
    pieces = []
    for rows in np.split(order, np.cumsum(np.bincount(bucket_of, minlength=buckets))[:-1]):
        own = baskets.take(rows)
        pieces.append(Piece(ids.take(rows), own.sizes.astype(np.int32), own.ids))
    return pieces


def assembled(pieces: list[Piece], texts: pa.Array) -> tuple[Bucket, tuple[list[str], ...]]:
    """A basket for each id, and the ids that differ only in letter case."""
    ids = pa.concat_arrays([piece.ids for piece in pieces]).dictionary_encode()
    sizes = np.concatenate([piece.sizes for piece in pieces])
    baskets = Mentions(offsets_of(sizes), np.concatenate([piece.codes for piece in pieces]), texts)
    if len(ids.dictionary) < len(ids):
        of_codes = np.repeat(ids.indices.to_numpy(), sizes)
        baskets = grouped(of_codes, baskets.codes, len(ids.dictionary), texts)
    bucket = Bucket(baskets.offsets, baskets.codes, np.ones(len(baskets), np.int64))
    return bucket, tuple(Spellings.of_ids(ids.dictionary).apart)


def labelled(
    most_items: int | None, bucket: Bucket, new_codes: Ids, labels: pa.Array
) -> tuple[Bucket, Census]:
    """With each of the `labels` once in a basket, and without the baskets that are too large."""
    mentions = Mentions(bucket.offsets, _recoded(bucket.codes, new_codes), labels)
    (items, counts), weights, left_out = mentions.tidy(bucket.weights), bucket.weights, (0, 0)
    if most_items is not None and (large := items.sizes > most_items).any():
        left_out = int(large.sum()), int(np.diff(bucket.offsets)[large].sum())
        items, weights = items.take(np.flatnonzero(~large)), weights[~large]
        counts = Mentions(items.offsets, items.ids, labels).tidy(weights)[1]
    by_size = np.bincount(items.sizes, weights, 1).astype(np.int64)
    return Bucket(items.offsets, items.ids, weights), Census(counts, by_size, *left_out)


def typed_census(bucket: Bucket, id_twins: tuple[list[str], ...], texts: pa.Array) -> Census:
    """How many baskets hold each spelling."""
    counts = Mentions(bucket.offsets, bucket.codes, texts).tidy(bucket.weights)[1]
    return Census(counts, np.zeros(1, np.int64), id_twins=id_twins)
