"""The baskets that the miners are timed on, and the thresholds."""

import csv
import gzip
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

from benchmarks import generators
from benchmarks.measuring import shared_folder


@dataclass
class Dataset:
    """The same baskets in each form that a contender takes. An item is its column's number."""

    name: str
    sparse: csr_matrix

    def __len__(self) -> int:
        return self.sparse.shape[0]

    @cached_property
    def labels(self) -> list[str]:
        return list(map(str, range(self.sparse.shape[1])))

    @cached_property
    def numbers(self) -> np.ndarray:
        """The objects that the lists share."""
        return np.arange(self.sparse.shape[1]).astype(object)

    @cached_property
    def lists(self) -> list[list[int]]:
        items = self.numbers[self.sparse.indices].tolist()
        return [items[start:end] for start, end in pairwise(self.sparse.indptr.tolist())]

    @cached_property
    def long(self) -> pd.DataFrame:
        baskets = np.repeat(np.arange(len(self)), np.diff(self.sparse.indptr))
        return pd.DataFrame({"basket": baskets, "item": self.sparse.indices.astype(np.int64)})


class Job(NamedTuple):
    data: Dataset
    target: str
    min_count: int
    min_confidence: float = 0.5
    expected: int | None = None
    """How many patterns there are, where that is published."""
    max_length: int | None = None
    non_redundant: bool = False
    highest_support: bool = False
    """Whether this is the first of a file's three rows."""

    @property
    def min_support(self) -> float:
        return (self.min_count - 0.5) / len(self.data)  # Safe from a peer's rounding.


class Recipe(NamedTuple):
    make: Callable[[], csr_matrix]
    min_count: int
    min_confidence: float = 0.5


sparse_series = partial(generators.shop, items=2000, length=3)
dense_series = partial(generators.survey, questions=12)
LARGEST = "10M"
MADE_UP = {
    "sparse": Recipe(partial(generators.shop, 200_000, 10_000, 8, skew=0.6), 20),
    "dense": Recipe(partial(generators.survey, 30_000, 20), 900, 0.9),
    "skewed": Recipe(partial(generators.shop, 150_000, 30_000, 9, skew=1.3), 100),
    "equal": Recipe(partial(generators.repeated, 400_000, 1500), 600),
    "long": Recipe(partial(generators.shop, 2000, 20_000, 600, skew=0.2), 16, 0.2),
    "1M-items": Recipe(partial(generators.long_tail, 250_000, 1_000_000), 25),
    "100": Recipe(partial(sparse_series, 100), 2),
    "10k": Recipe(partial(sparse_series, 10_000), 5),
    "1M": Recipe(partial(sparse_series, 1_000_000), 200),
    LARGEST: Recipe(partial(sparse_series, 10_000_000), 2000),
}


def _published() -> dict[str, dict[str, dict[str, str]]]:
    """The lines of expected/fimi_counts.csv, by data set and target."""
    lines: dict[str, dict[str, dict[str, str]]] = {}
    if folder := shared_folder():
        with (folder / "expected/fimi_counts.csv").open(encoding="utf-8") as file:
            for line in csv.DictReader(file):
                line["file"] = str(folder / "data" / line["file"])
                lines.setdefault(Path(line["file"]).name.split(".")[0], {})[line["target"]] = line
    return lines


def names() -> list[str]:
    return [*_published(), *MADE_UP]


@cache
def _read_fimi(path: str) -> csr_matrix:
    text = gzip.decompress(Path(path).read_bytes())
    sizes = [size for line in text.splitlines() if (size := len(line.split()))]
    columns, items = pd.factorize(np.fromstring(text, np.int64, sep=" "), sort=True)
    return generators.matrix(np.array(sizes), columns, len(items))


def _three_supports(data: Dataset, line: dict[str, str]) -> list[Job]:
    count, confidence = int(line["min_count"]), float(line["min_confidence"] or 0)
    published = Job(data, line["target"], count, confidence, int(line["patterns"]))
    highest, middle = (
        published._replace(min_count=round(count * (len(data) / count) ** (k / 5)), expected=None)
        for k in (2, 1)
    )
    return [highest._replace(highest_support=True), middle, published]


def ladders(target: str, chosen: Collection[str]) -> Iterator[list[Job]]:
    """The jobs on each chosen data set, from easy to hard."""
    for name, lines in _published().items():
        if name in chosen:
            yield _three_supports(Dataset(name, _read_fimi(lines[target]["file"])), lines[target])
    for name, (make, min_count, min_confidence) in MADE_UP.items():
        if name in chosen:
            yield [Job(Dataset(name, make()), target, min_count, min_confidence)]


def shop_baskets(size: int, items: int, mean_length: float, seed: int = 0) -> list[list[int]]:
    """Made-up baskets whose items' shares fall off as in a shop."""
    generator = np.random.default_rng(seed)
    shares = 1 / (np.arange(items) + 10)
    ends = np.cumsum(generator.poisson(mean_length - 1, size) + 1)
    picks = generator.choice(items, ends[-1], p=shares / shares.sum())
    return [list(set(basket.tolist())) for basket in np.split(picks, ends[:-1])]


def survey_baskets(size: int, questions: int, seed: int = 0) -> list[list[int]]:
    """Made-up rows of four-way answers, the first of which is the commonest."""
    answers = (np.random.default_rng(seed).random((size, questions)) ** 4 * 4).astype(int)
    return (answers + 4 * np.arange(questions)).tolist()
