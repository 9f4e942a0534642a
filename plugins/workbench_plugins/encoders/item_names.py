"""A readable label for each item code."""

from collections import Counter

from workbench import Labels, tables
from workbench.kernels import NONE, Ids
from workbench_plugins.encoders.tallies import commonest


def commonest_names(codes: Labels, items: Ids, names: tables.Column) -> dict[str, str]:
    """For each code, the name on most of its rows; of equals, the first in order of text."""
    texts, name_ids = Labels.collect(names.texts)
    of_rows = names.spread(name_ids, NONE)
    both = (items != NONE) & (of_rows != NONE)
    best = commonest(items[both], of_rows[both], len(codes))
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
