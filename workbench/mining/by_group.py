"""Mining each group of baskets, and counting all that was found in every group."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from workbench.context import Context
from workbench.data.groups import Groups, name_of, place_among
from workbench.data.patterns import Patterns
from workbench.data.transactions import Transactions
from workbench.errors import InputError, LimitError
from workbench.kernels import NONE, Counts, offsets_of
from workbench.mining.advice import explain_empty
from workbench.mining.grouping import Grouping, grouping_of
from workbench.wording import counted, listed, named, quoted

if TYPE_CHECKING:
    from workbench.mining.miner import ItemsetMiner

FLOOR = 20
"""The `min_count` of a search by group that states none."""
MOST_GROUPS = 1000


def mine_by_group(miner: "ItemsetMiner", transactions: Transactions, context: Context) -> Patterns:
    """Every group's patterns, each once, with their counts in all baskets and in each group."""
    if transactions.scale != 1:
        raise InputError("groups are compared by whole counts of baskets, which fuzzy data lacks.")
    alone = miner.model_copy(update={"by": [], "min_count": miner.min_count or FLOOR})
    grouping, too_small = _large_enough(
        grouping_of(transactions, miner.by, context), transactions, alone, context
    )
    names = list(map(name_of, grouping.values))
    against = NONE if miner.against is None else place_among(names, miner.against, too_small)
    *parts, remainder = _parts(transactions, grouping)
    if len(parts) == 1 and (against != NONE or not remainder.total):
        context.note(
            f"{quoted(names[0])} is the only group to judge by {named(grouping.by)}, "
            "so nothing is compared."
        )
    _note_floor(alone, dict(zip(names, parts, strict=True)), context)

    results = [_found_in(*group, alone, context) for group in zip(names, parts, strict=True)]
    if not any(map(len, results)):
        name, largest = max(zip(names, parts, strict=True), key=lambda group: group[1].total)
        context.note(
            f"In {quoted(name)}, the largest group. {explain_empty(alone, largest, context)}"
        )
    patterns, places = _united(results, len(transactions.labels), miner.max_patterns)

    counted_in = context.map(patterns.counter(), [*parts, remainder], "counting in every group")
    cells = {name: np.column_stack([own[name] for own in counted_in]) for name in counted_in[0]}
    groups = Groups(
        by=grouping.by,
        scales=grouping.scales,
        values=grouping.values,
        too_small=too_small,
        against=against,
        alpha=miner.alpha,
        totals=np.array([part.total for part in parts]),
        min_counts=np.array([alone.least_count(part) for part in parts]),
        item_counts=np.column_stack([part.item_counts for part in parts]),
        counts={name: own[:, :-1] for name, own in cells.items()},
        places=places,
    )
    overall = {name: own.sum(axis=1) for name, own in cells.items()}
    return patterns.recounted(overall, transactions.total, transactions.item_counts, groups)


def _large_enough(
    grouping: Grouping, transactions: Transactions, miner: "ItemsetMiner", context: Context
) -> tuple[Grouping, dict[str, int]]:
    """The groups in which a pattern could reach the floor, and the sizes of the others."""
    floor, by = miner.min_count or FLOOR, named(grouping.by)
    sizes = np.bincount(grouping.group_of + 1, transactions.weights).astype(np.int64)
    unplaced, sizes = int(sizes[:1].sum()), sizes[1:]
    large = sizes >= floor
    if not large.any():
        raise InputError(
            f"no group by {by} has {floor:,} baskets, the fewest in which a pattern can be found: "
            f"the largest has {sizes.max(initial=0):,}. Lower min_count, or make fewer groups."
        )
    if large.sum() > MOST_GROUPS:
        raise LimitError(
            f"{large.sum():,} groups by {by} have {floor:,} baskets or more, and at most "
            f"{MOST_GROUPS:,} can be compared. Choose some with `where`, or raise min_count."
        )
    if unplaced:
        lacking = named(grouping.by, "or")
        context.note(f"In no group, for lack of {lacking}: {counted(unplaced, 'basket')}.")
    small = np.flatnonzero(~large)[np.argsort(-sizes[~large], kind="stable")]
    too_small = {name_of(grouping.values[group]): int(sizes[group]) for group in small}
    if too_small:
        context.note(
            f"Too small to judge, with fewer than {floor:,} baskets: "
            f"{listed([f'{quoted(name)} ({size})' for name, size in too_small.items()], most=25)}."
        )
    renumbered = np.append(np.where(large, np.cumsum(large) - 1, NONE), NONE)
    values = [grouping.values[group] for group in np.flatnonzero(large)]
    return grouping._replace(values=values, group_of=renumbered[grouping.group_of]), too_small


def _parts(transactions: Transactions, grouping: Grouping) -> list[Transactions]:
    """The baskets of each group, and last those of none."""
    size = len(grouping.values)
    group_of = grouping.group_of % (size + 1)
    ends = np.cumsum(np.bincount(group_of, minlength=size + 1))
    bare = replace(transactions, basket_ids=None, attributes=None)
    return [bare[rows] for rows in np.split(np.argsort(group_of, kind="stable"), ends[:-1])]


def _note_floor(miner: "ItemsetMiner", parts: dict[str, Transactions], context: Context) -> None:
    if miner.min_support is None:
        return
    by_share = miner.model_copy(update={"min_count": None})
    raised = [
        n for n, part in parts.items() if by_share.least_count(part) < miner.least_count(part)
    ]
    if raised:
        context.note(
            f"In {named(raised)}, a pattern needs {miner.min_count:,} baskets (min_count), "
            f"which is more than min_support {miner.min_support:g} asks."
        )


def _found_in(name: str, part: Transactions, miner: "ItemsetMiner", context: Context) -> Patterns:
    try:
        return miner.find(part, context)
    except LimitError as error:
        raise LimitError(f"in the group {quoted(name)}, {error.args[0]}") from None


def _united(results: list[Patterns], items: int, most: int) -> tuple[Patterns, Counts]:
    """The patterns of all the results, each once, and their `Groups.places`."""
    everything = results[0].joined(*results[1:])
    rows = np.asarray(everything.keys().dictionary_encode().indices)
    _, firsts = np.unique(rows, return_index=True)
    if (cells := (len(firsts) + items) * len(results)) > most:
        raise LimitError(
            f"counting {len(firsts):,} {everything.kind} and {counted(items, 'item')} in "
            f"{counted(len(results), 'group')} takes {cells:,} counts, more than max_patterns. "
            "Raise min_support or min_count, set max_length, or choose fewer groups with `where`."
        )
    places = np.full((len(firsts), len(results)), NONE)
    sizes = list(map(len, results))
    groups = np.repeat(np.arange(len(results)), sizes)
    places[rows, groups] = np.arange(len(rows)) - offsets_of(sizes)[groups]
    return everything[firsts], places
