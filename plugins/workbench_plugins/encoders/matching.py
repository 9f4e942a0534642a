"""Matching what a user typed against labels, where a miss need not be an error."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench import InputError, Labels, tables
from workbench.kernels import Flags
from workbench.wording import suggestion

_MOST_SEARCHED = 50_000


def matching(labels: Labels, patterns: Iterable[str]) -> tuple[Flags, list[str]]:
    """Which labels match any of `patterns`, and the patterns that match none."""
    found, unmatched = np.zeros(len(labels), np.bool_), []
    for pattern in patterns:
        try:
            found |= labels.matching([pattern])
        except InputError:
            unmatched.append(pattern)
    return found, unmatched


def offer(pattern: str, labels: Labels) -> str:
    """A sentence with the label that `pattern` may have meant."""
    return suggestion(pattern.replace("*", ""), labels.arrow[:_MOST_SEARCHED].to_pylist())


def offer_from_whole(table: pd.DataFrame, pattern: str, labels: Labels) -> str:
    """`offer`, where `labels` are those of `table`, which may be a part."""
    searched = labels.arrow[:_MOST_SEARCHED].to_pylist()
    return tables.decided(table, ("offer", pattern), searched, partial(_offer_from_all, pattern))


def _offer_from_all(pattern: str, parts: list[list[str]]) -> str:
    texts = pa.array({text for part in parts for text in part}, pa.large_string())
    return offer(pattern, Labels.collect(texts)[0])
