"""Labels that differ only in letter case: which of them are one item, and what to call it."""

import string
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.labels import Labels
from workbench.kernels import Counts
from workbench.wording import listed, quoted

Case = Literal["auto", "merge", "keep"]

# Shorter labels are codes, where case carries meaning: the genotypes Aa and aa, the units mA, MA.
_SHORTEST_WORD = 3


@dataclass(frozen=True)
class Spellings:
    """What was decided about case twins."""

    merged: dict[str, str] = field(default_factory=dict)
    """Each rarer spelling, and the label that it is counted under."""
    apart: list[list[str]] = field(default_factory=list)
    """The groups of twins that stay separate items."""

    @staticmethod
    def towards(known: Iterable[str], texts: pa.Array, case: Case) -> "Spellings":
        """For new data: count each of `texts` under the `known` label that is its twin."""
        old = pa.array(known, pa.large_string())
        labels, ids = Labels.collect(pa.concat_arrays([old, texts.cast(old.type)]))
        return settle_case(labels, np.bincount(ids[: len(old)], minlength=len(labels)), case)

    @staticmethod
    def of_ids(ids: pa.Array) -> "Spellings":
        """Basket ids are never merged, but their case twins are named."""
        distinct = ids[:0] if _folded(ids).equals(ids) else pc.unique(ids).drop_null()
        return Spellings(apart=[distinct.take(one).to_pylist() for one in _case_twins(distinct)])

    def notes_on_ids(self) -> list[str]:
        """The sentence that names those twins, if there are any."""
        note = f"Ids that differ only in letter case were kept apart: {_twins(self.apart)}."
        return [note] * bool(self.apart)

    def add(self, other: "Spellings", prefix: str) -> None:
        """Take on `other`'s decisions, for items whose labels are `prefix` and then its own."""
        self.merged.update({prefix + rare: prefix + usual for rare, usual in other.merged.items()})
        self.apart.extend([prefix + twin for twin in group] for group in other.apart)

    def notes(self) -> list[str]:
        """Sentences that name the twins and the option that would treat them otherwise."""
        notes = []
        if self.merged:
            pairs = [f"{quoted(rare)} as {quoted(usual)}" for rare, usual in self.merged.items()]
            notes.append(
                f"Labels that differ only in {_difference(self.merged)} were merged, "
                f"counting {listed(pairs)}. "
                "`case: keep` keeps them apart."
            )
        if self.apart:
            notes.append(
                f"Labels that differ only in letter case were kept apart: {_twins(self.apart)}. "
                "`case: merge` merges them."
            )
        return notes


def _difference(merged: dict[str, str]) -> str:
    spaces = any("\u00a0" in rare + usual for rare, usual in merged.items())
    return "letter case" + " or in a no-break space" * spaces


def _twins(groups: list[list[str]]) -> str:
    return listed([" / ".join(map(quoted, group)) for group in groups])


def _folded(texts: pa.Array) -> pa.Array:
    if not pc.string_is_ascii(texts).false_count:
        return pc.ascii_lower(texts)
    # A no-break space, as in pasted text, looks like any other. Through upper case, both forms of
    # the Greek sigma fold to one.
    return pc.utf8_lower(pc.utf8_upper(pc.replace_substring(texts, "\u00a0", " ")))


def _case_twins(texts: pa.Array) -> list[list[int]]:
    """The groups of places whose texts differ only in letter case."""
    if (lower := _folded(texts)).equals(texts):
        return []
    folded = lower.dictionary_encode().indices.to_numpy()
    groups = defaultdict(list)
    for item in np.flatnonzero(np.bincount(folded)[folded] > 1).tolist():
        groups[folded[item]].append(item)
    return list(groups.values())


def _is_ordinary_word(label: str) -> bool:
    forms = (str.lower, str.upper, str.title, str.capitalize, string.capwords)
    return len(label) >= _SHORTEST_WORD and any(form(label) == label for form in forms)


def settle_case(labels: Labels, counts: Counts, case: Case) -> Spellings:
    """Decide which twins merge. Each group takes its commonest spelling, by `counts`."""
    spellings = Spellings()
    for group in _case_twins(labels.arrow):
        twins = [labels[item] for item in sorted(group, key=lambda item: -counts[item])]
        alike = [
            twin
            for twin in twins
            if case == "merge" or (case == "auto" and _is_ordinary_word(twin))
        ]
        spellings.merged.update(dict.fromkeys(alike[1:], alike[0]) if alike else {})
        if len(left := [twin for twin in twins if twin not in alike[1:]]) > 1:
            spellings.apart.append(left)
    return spellings
