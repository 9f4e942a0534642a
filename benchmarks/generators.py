"""Made-up baskets as sparse matrices. The same arguments always give the same baskets."""

import numpy as np
from scipy.sparse import csr_matrix

_SEED = 60_221
_BUNDLES, _BUNDLE_SIZE = 300, 6
_KINDS_OF_PEOPLE, _ANSWERS = 5, 4


def matrix(sizes: np.ndarray, columns: np.ndarray, width: int) -> csr_matrix:
    """Baskets of the given sizes, filled from `columns`. A repeated item counts once."""
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    baskets = csr_matrix((np.ones(len(columns), np.bool_), columns, offsets), (len(sizes), width))
    baskets.sum_duplicates()
    return baskets


def _ranks(generator: np.random.Generator, draws: int, choices: int, skew: float) -> np.ndarray:
    """Numbers below `choices`, the r-th about as common as `r ** -skew`. `skew` is not 1."""
    power = 1 - skew
    ranks = (1 + generator.random(draws) * ((choices + 1) ** power - 1)) ** (1 / power)
    return np.minimum(ranks.astype(np.int32), choices) - 1


def shop(size: int, items: int, length: float, skew: float = 0.7) -> csr_matrix:
    """About `length` unrelated items a basket. One in three also holds most of some bundle."""
    generator = np.random.default_rng(_SEED)
    column_of = generator.permutation(items).astype(np.int32)  # Ids say nothing of shares.
    bundles = generator.integers(items, size=(_BUNDLES, _BUNDLE_SIZE), dtype=np.int32)
    sizes = 1 + generator.poisson(length - 1, size)
    unrelated = matrix(sizes, column_of[_ranks(generator, sizes.sum(), items, skew)], items)
    bought = generator.random((size, _BUNDLE_SIZE), np.float32) < 0.75
    bought &= generator.random((size, 1)) < 1 / 3
    bundled = bundles[_ranks(generator, size, _BUNDLES, 0.5)][bought]
    return unrelated + matrix(bought.sum(axis=1), bundled, items)


def survey(size: int, questions: int) -> csr_matrix:
    """One answer to each question, mostly the usual one for that kind of person."""
    generator = np.random.default_rng(_SEED)
    usual = _ranks(generator, _KINDS_OF_PEOPLE * questions, _ANSWERS, 2).astype(np.int8)
    loyalty = generator.uniform(0.45, 0.95, questions).astype(np.float32)
    answers = np.where(
        generator.random((size, questions), np.float32) < loyalty,
        usual.reshape(-1, questions)[generator.integers(_KINDS_OF_PEOPLE, size=size)],
        generator.integers(_ANSWERS, size=(size, questions), dtype=np.int8),
    )
    columns = answers + _ANSWERS * np.arange(questions, dtype=np.int32)
    return matrix(np.full(size, questions), columns.ravel(), _ANSWERS * questions)


def repeated(size: int, distinct: int) -> csr_matrix:
    """Copies of a few baskets, in no order."""
    return shop(distinct, 500, 5)[_ranks(np.random.default_rng(_SEED), size, distinct, 0.5)]


def long_tail(size: int, items: int) -> csr_matrix:
    """A shop that has sold each of its items at least once. `size` divides `items`."""
    everything = np.random.default_rng(_SEED).permutation(items)
    return shop(size, items, 6, skew=0.9) + matrix(np.full(size, items // size), everything, items)
