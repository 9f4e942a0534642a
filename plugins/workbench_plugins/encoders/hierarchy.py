"""Mining groups of items, alone or together with the items (Srikant and Agrawal, 1995)."""

from collections.abc import Collection
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
import pyarrow as pa
from pydantic import Field, model_validator

from workbench import Context, Encoder, InputError, Labels, Mentions, Spellings, Transactions
from workbench.kernels import Ids, offsets_of
from workbench.options import OneOrMore, Positive
from workbench.wording import counted, named, quoted
from workbench_plugins.encoders.base import State
from workbench_plugins.encoders.matching import matching, offer
from workbench_plugins.encoders.taxonomy import Chain, Taxonomy, from_file, from_groups
from workbench_plugins.encoders.values import pooled_values
from workbench_plugins.loaders.text import Encoding


class Hierarchy(Encoder):
    """Put groups in place of their items, or beside them."""

    name: ClassVar[str] = "hierarchy"
    example: ClassVar = {"groups": {"dairy": ["milk", "butter"]}}
    groups: dict[str, OneOrMore[str]] | None = None
    """Each group's items or smaller groups, like `{Dairy: [milk, "*cheese"], Fresh: [Dairy]}`."""
    path: Path | None = None
    """In place of `groups`: a CSV file with an item and its ever wider groups on each row."""
    columns: Annotated[list[str], Field(min_length=2)] | None = None
    """The file's columns to use, from the item to the widest group. All, if not given."""
    encoding: Encoding = "utf-8"
    """The file's text encoding."""
    level: Positive | Literal["all"] = 1
    """1 mines the items' groups, 2 their parents, and `all` the items and every group together."""
    ungrouped: Literal["keep", "drop", "error"] = "keep"
    """What becomes of an item that is in no group."""

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if bool(self.groups) == (self.path is not None):
            raise ValueError("give either `groups` or `path`.")
        if self.columns and self.path is None:
            raise ValueError("`columns` are those of the file in `path`.")
        return self

    def gives_attributes(self, taken: Collection[str] | None) -> Collection[str] | None:
        return taken

    def fit(self, transactions: Transactions, context: Context) -> State:
        taxonomy = self._taxonomy(transactions, context)
        chains, unmatched = self._chains(transactions, taxonomy)
        self._check(chains, context)
        groups = {group for some in taxonomy.values() for chain in some for group in chain}
        for member in unmatched if self.groups else []:
            if member not in groups:
                near = offer(member, transactions.labels)
                context.note(f"`groups` names {quoted(member)}, which no item matches. {near}")
        shown = {item for item, own in chains.items() if self._stays(own)}
        labels = {group: _group_label(group, shown, groups) for group in sorted(groups & shown)}
        if labels:
            context.note(f"Groups named like an item are shown as {named(labels.values())}.")
        if transactions.item_values is not None:
            context.note(
                "A group's value is that of one typical line: the median of its items' values, "
                "counting each item once for each basket that holds it."
            )
        return {"taxonomy": taxonomy, "labels": labels}

    def transform(self, transactions: Transactions, state: State, context: Context) -> Transactions:
        chains, _ = self._chains(transactions, state["taxonomy"])
        becomes: list[list[str]] = []
        nested: set[tuple[str, str]] = set()
        for item, own in chains.items():
            lines = [[state["labels"].get(group, group) for group in chain] for chain in own]
            if self.level == "all":
                nested.update(pair for line in lines for pair in combinations([item, *line], 2))
                groups = [group for line in lines for group in line]
            else:
                groups = [line[: self.level][-1] for line in lines]
            becomes.append([item] * self._stays(own) + groups)
        for first, second in transactions.exclusive_pairs.tolist():
            nested.update(product(becomes[first], becomes[second]))
        new = Mentions.from_lists(becomes)
        items, counts = _expanded(transactions, new).tidy(transactions.weights)
        return replace(
            transactions,
            items=items,
            item_counts=counts,
            item_values=pooled_values(transactions, new, items.labels),
            exclusive_pairs=_id_pairs(nested, items.labels),
        )

    def _stays(self, own: list[Chain]) -> bool:
        return self.level == "all" if own else self.ungrouped != "drop"

    def _taxonomy(self, transactions: Transactions, context: Context) -> Taxonomy:
        if self.path is None:
            return from_groups(self.groups or {})
        items = [*transactions.labels, *transactions.aliases]
        return from_file(self.path, self.columns, self.encoding, items, context)

    def _chains(self, transactions: Transactions, taxonomy: Taxonomy) -> tuple[Taxonomy, list[str]]:
        """The chains of each item, in order of id, and the members that match no item."""
        chains: Taxonomy = {label: [] for label in transactions.labels}
        label_of = {label: label for label in chains}
        label_of |= {code: name for code, name in transactions.aliases.items() if name in chains}
        names, _ = Labels.collect(pa.array(label_of.keys(), pa.large_string()))
        members = pa.array(taxonomy.keys(), pa.large_string())
        twins = Spellings.towards(names, members, "auto").merged | transactions.spellings.merged
        unmatched = []
        for member, own in taxonomy.items():
            if self.groups and "*" in member:
                found = names.arrow.filter(matching(names, [member])[0]).to_pylist()
            else:
                found = [name for name in (member, twins.get(member)) if name in label_of][:1]
            for name in found:
                chains[label_of[name]] += own
            unmatched += [] if found else [member]
        return chains, unmatched

    def _check(self, chains: Taxonomy, context: Context) -> None:
        loose = [item for item, own in chains.items() if not own]
        if loose and len(loose) == len(chains):
            raise InputError(f"no item is in any group. The items include {named(loose[:5])}.")
        depth = max((len(chain) for own in chains.values() for chain in own), default=None)
        if self.level != "all" and depth and self.level > depth:
            raise InputError(f"`level` is {self.level}, but there is no level above {depth}.")
        if loose:
            which = f"No group holds {counted(len(loose), 'item')}: {named(loose, most=5)}."
            if self.ungrouped == "error":
                raise InputError(f"{which} Add them, or set `ungrouped` to `keep` or `drop`.")
            fate = "mined as they are" if self.ungrouped == "keep" else "left out"
            context.note(f"{which} Such items are {fate} (`ungrouped: {self.ungrouped}`).")


def _group_label(group: str, items: set[str], groups: set[str]) -> str:
    while group in items or group in groups:
        group += " (group)"
    return group


def _expanded(transactions: Transactions, new: Mentions) -> Mentions:
    """The baskets, with each item replaced by its `new` labels."""
    entries = pa.LargeListArray.from_arrays(new.offsets, new.codes).take(transactions.items.ids)
    offsets = offsets_of(entries.value_lengths())[transactions.items.offsets]
    return Mentions(offsets, entries.flatten().to_numpy(), new.texts)


def _id_pairs(pairs: set[tuple[str, str]], labels: Labels) -> Ids:
    texts = [label for pair in pairs if pair[0] != pair[1] for label in pair]
    ids = labels.ids_of(pa.array(texts, pa.large_string()))
    return np.unique(ids.reshape(-1, 2), axis=0)
