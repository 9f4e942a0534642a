"""A readable label for each item code."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench import Labels, Mentions, Transactions, tables
from workbench.kernels import NONE
from workbench_plugins.encoders.tallies import commonest


def name_tallies(items: tables.Column, names: tables.Column) -> pa.Table:
    """Each `item` and `name` that share a row, and on how many `rows`."""
    both = (items.codes != NONE) & (names.codes != NONE)
    span = max(len(names.texts), 1)
    places, pairs = pd.factorize(items.codes[both].astype(np.int64) * span + names.codes[both])
    item, name = np.divmod(pairs, span)
    rows = np.bincount(places)
    return pa.table({"item": items.texts.take(item), "name": names.texts.take(name), "rows": rows})


def commonest_names(tallies: pa.Table, transactions: Transactions) -> dict[str, str]:
    """For each code, the name on most of its rows; of equals, the first in order of text."""
    codes = transactions.labels
    typed = Mentions.from_flat([len(tallies)], tallies["item"].combine_chunks())
    items = codes.ids_of(tables.clean_all(typed.renamed(transactions.spellings.merged).texts))
    texts, names = Labels.collect(tallies["name"].combine_chunks())
    best = commonest(items[typed.codes], names, len(codes), tallies["rows"].to_numpy())
    found = codes.arrow.filter(best != NONE), texts.arrow.take(best[best != NONE])
    return dict(zip(*(side.to_pylist() for side in found), strict=True))


def told_apart(names: dict[str, str]) -> dict[str, str]:
    """With its code added to each name that another code has too, whatever the letter case."""
    uses = Counter(name.casefold() for name in names.values())
    taken, labels = set(names.values()), {}
    for code, name in names.items():
        label = name
        if uses[name.casefold()] > 1 and name != code:
            while label in taken:
                label = f"{label} ({code})"
            taken.add(label)
        labels[code] = label
    return labels
