"""A checksum of patterns and their counts, whoever found them and in whatever order."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.util import hash_array

from benchmarks.datasets import Job


class Answer(NamedTuple):
    patterns: int
    checksum: int


def _hashes(items: pa.Array) -> np.ndarray:
    coded = items.dictionary_encode()
    return hash_array(coded.dictionary.cast(pa.int64()).to_numpy() + 1)[coded.indices.to_numpy()]


def _side_hashes(column: Any) -> np.ndarray:
    """One for each row, which is a list of items or a single item."""
    side = column if isinstance(column, pa.Array) else pa.array(column)
    if isinstance(side, pa.ChunkedArray):
        side = side.combine_chunks()
    if not hasattr(side, "offsets"):
        return _hashes(side)
    return np.add.reduceat(_hashes(side.flatten()), side.offsets.to_numpy()[:-1])


def checksum(sides: list[Any], counts: Any) -> Answer:
    if not len(counts):
        return Answer(0, 0)
    hashes = np.asarray(counts).astype(np.uint64)
    for side in sides:
        hashes = hash_array(hash_array(hashes) + _side_hashes(side))
    return Answer(len(hashes), int(hashes.sum()))


def answer(job: Job, result: list[tuple[Any, ...]] | pd.DataFrame) -> Answer:
    if isinstance(result, list):  # pyfim's rules start with the right side.
        places = (1, 0, 2) if job.target == "rules" else (0, 1)
        *sides, counts = ([row[place] for row in result] for place in places)
        return checksum(sides, counts)
    if "instances" in result:  # fastapriori
        return checksum([result["item_A"], result["item_B"]], result["instances"])
    if "itemsets" in result:  # rusket, and mlxtend with its frozen sets
        sets = result["itemsets"]
        counts = (result["support"].to_numpy(float) * len(job.data)).round()
        return checksum([list(map(list, sets)) if sets.dtype == object else sets], counts)
    sides = [result[side] for side in ("items", "lhs", "rhs") if side in result]
    return checksum(sides, result["count"])
