"""The counts of patterns in each of several groups of baskets."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from workbench.data.labels import clean
from workbench.errors import InputError
from workbench.kernels import NONE, Counts, Flags
from workbench.wording import named, quoted, suggestion

_NUMBER = r"-?[\d.,]+(e[-+]?\d+)?"
# A number, or a bin as `discretize` names it.
_AMOUNT = re.compile(rf"(under |over |exactly )?{_NUMBER}( to (under )?{_NUMBER}| or more)?")
_SORTING_NUMBER = re.compile(r"^\d\d?-(?=[^\W\d]+$)")  # As `derive` writes: 2-morning.
_ANSWERS = {"yes": "", "true": "", "no": "not ", "false": "not "}
_FACTS = ("by", "scales", "values", "too_small", "against", "alpha", "in_order")


def name_of(values: Sequence[str]) -> str:
    """What the group with these values of its attributes is called."""
    if len(values) == 1:
        return values[0]
    # Without quotes, (a / b, c) and (a, b / c) would share a name.
    return " / ".join(f'"{value}"' if " / " in f" {value} " else value for value in values)


def place_among(names: Sequence[str], name: str, too_small: Mapping[str, int]) -> int:
    """The number of the group that a user named. Letter case matters only to break a tie."""
    name = clean(name)
    alike = [place for place, own in enumerate(names) if own.casefold() == name.casefold()]
    if name in names or len(alike) == 1:
        return names.index(name) if name in names else alike[0]
    if name.casefold() in map(str.casefold, too_small):
        raise InputError(
            f"the group {quoted(name)} is too small to judge. Name {named(names, 'or')}."
        )
    raise InputError(f"there is no group {quoted(name)}. {suggestion(name, names)}")


@dataclass(frozen=True, eq=False, kw_only=True)
class Groups:
    """What `by` adds to patterns. Each table has a column for each group."""

    by: Sequence[str]
    """The attributes whose values make the groups."""
    scales: Sequence[Sequence[str]]
    """For each attribute, all its values if they follow one another as hours do, or else none.

    An empty text stands for numbers or dates that no basket has.
    """
    values: Sequence[Sequence[str]]
    """For each group, its value of each attribute."""
    too_small: Mapping[str, int]
    """The baskets of each group that was left out for having too few."""
    against: int
    """The group that the others are compared with, or `NONE` for all other baskets."""
    alpha: float
    """The accepted chance of finding any difference between groups that do not differ."""
    totals: Counts
    min_counts: Counts
    """The count that a pattern needed to be found in each group."""
    item_counts: Counts
    """A row for each label."""
    counts: Mapping[str, Counts]
    """By the patterns' `count_names`; a row for each pattern."""
    places: Counts
    """A row for each pattern: its place in each group's own result, or `NONE`."""
    in_order: bool = False
    """Whether `places` is an order that a filter gave."""

    @cached_property
    def names(self) -> list[str]:
        """Each group's name: `France`, or `2-morning / yes` from two attributes."""
        return [name_of(values) for values in self.values]

    @cached_property
    def titles(self) -> list[str]:
        """The names for a reader: `morning / not weekend`, where a name is `2-morning / no`."""
        titles = [name_of(list(map(self.in_words, self.by, values))) for values in self.values]
        return titles if len(set(titles)) == len(titles) else self.names  # Both `yes` and `true`.

    def in_words(self, attribute: str, value: str) -> str:
        """A value of one attribute, put so that it reads alone."""
        if value.lower() in _ANSWERS:
            return _ANSWERS[value.lower()] + attribute
        if _AMOUNT.fullmatch(value):
            return f"{attribute} {value}"
        return _SORTING_NUMBER.sub("", value) if self.scales[self.by.index(attribute)] else value

    def are_halves(self, total: int) -> bool:
        """Whether each of two groups is the other's rest, among `total` baskets."""
        return len(self) == 2 and self.against == NONE and int(self.totals.sum()) == total

    @property
    def found(self) -> Flags:
        """A row for each pattern: the groups in which it met the thresholds and the filters."""
        return self.places > NONE

    def place_of(self, group: int | str) -> int:
        """The number of a group that is given by its name or its number."""
        if isinstance(group, str):
            return place_among(self.names, group, self.too_small)
        if not -len(self) <= group < len(self):
            raise InputError(
                f"a number is a place among the groups, from 0 to {len(self) - 1}. "
                f"Give a name as text, such as {quoted(self.names[0])}."
            )
        return group % len(self)

    def take(self, rows: Counts) -> "Groups":
        """The counts of the patterns at `rows`."""
        counts = {name: own[rows] for name, own in self.counts.items()}
        return replace(self, counts=counts, places=self.places[rows])

    def to_tables(self) -> dict[str, pa.Table]:
        """The tables that these counts add to those of their patterns."""
        cells = {**self.counts, "places": self.places}
        facts = json.dumps({name: getattr(self, name) for name in _FACTS})
        return {
            "groups": pa.table({"totals": self.totals, "min_counts": self.min_counts}),
            "group_facts": pa.table({"json": [facts]}),
            "group_items": pa.table({"count": self.item_counts.ravel()}),
            "group_patterns": pa.table({name: own.ravel() for name, own in cells.items()}),
        }

    @staticmethod
    def from_tables(tables: Mapping[str, pa.Table]) -> "Groups | None":
        """None if the patterns were not mined by group."""
        if "groups" not in tables:
            return None

        def by_group(table: str, column: str) -> Counts:
            return np.asarray(tables[table][column], np.int64).reshape(-1, len(tables["groups"]))

        cells = tables["group_patterns"].column_names
        return Groups(
            **json.loads(tables["group_facts"]["json"][0].as_py()),
            totals=by_group("groups", "totals")[0],
            min_counts=by_group("groups", "min_counts")[0],
            item_counts=by_group("group_items", "count"),
            counts={name: by_group("group_patterns", name) for name in cells if name != "places"},
            places=by_group("group_patterns", "places"),
        )

    def __len__(self) -> int:
        return len(self.totals)
