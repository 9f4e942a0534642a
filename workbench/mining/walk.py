"""A depth-first walk over itemsets that also watches the items which it may not add.

Eclat extends an itemset only by commoner items, so as to meet each itemset once. Whether an
itemset is closed, and which rules it is the left side of, depends on the rarer items too. So here
each itemset on the path has a *family*: every item that is frequent beside it. Only the *open*
members may be added (Lucchese, Orlando and Perego, "DCI_Closed", 2004). A search *visits* each
family, to list what it wants and to choose which members stay.

As in the other searches, the first family or two are counted by projection, and deeper ones by
intersecting tidsets.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from workbench.instructions import intersect
from workbench.kernels import (
    NONE,
    Counts,
    Records,
    Words,
    allocator,
    copy_into,
    grown,
    helper,
    pasted,
    routine,
    signed,
    unsigned,
)
from workbench.mining.baskets import Database, indexed
from workbench.mining.pattern_tree import ROOT, PatternTree, add_step, halted
from workbench.mining.projection import (
    Projection,
    Projector,
    find_extensions,
    is_sparse,
    item_tidsets,
    narrowed,
    new_projector,
)
from workbench.mining.tidsets import empty_tidsets

_COST = 1.0  # Both ways of counting a family read twice as much as in the other searches.
_MEMBER = np.dtype(
    [
        ("count", np.int64),
        ("id", np.int32),
        ("row", np.uint32),  # Of its tidset; in a projected family, its rank in the database.
        ("open", np.bool_),
        ("wanted", np.bool_),  # Whether it is watched though not open. A member passes it on.
    ],
    align=True,
)
# The members are `first` up to `end`, and no row from `free` on is in use. `length` and `count`
# are those of the itemset that they extend.
_FAMILY = np.dtype(
    [(name, np.int64) for name in ("first", "next", "end", "free", "length", "count")]
)
_STEP = np.dtype([("count", np.int64), ("id", np.int32), ("node", np.int32)])


class Walk(NamedTuple):
    """The path to an itemset, and the family of each itemset on it."""

    members: Records
    tidsets: Words
    shifts: Counts
    """Empty while the families are projected, so that every intersection is empty."""
    families: Records
    depth: Counts
    """One number, which helpers can change: the place of the last family."""
    path: Records


Visit = Callable[[Walk, Any, PatternTree], bool]
"""Looks at the last family, with a search's own settings, and says whether to go below it."""


@helper
def last_family(walk: Walk) -> Any:
    return walk.families[walk.depth[0]]


@helper
def append_to_path(walk: Walk, place: int) -> None:
    """Add a member's item to the itemset of the last family."""
    family, member = last_family(walk), walk.members[place]
    step = walk.path[family["length"]]
    step["id"], step["count"], step["node"] = member["id"], member["count"], NONE
    family["length"] += 1


@helper
def keep_useful(walk: Walk) -> int:
    """Take out of the last family the members that are neither open nor wanted; count the open."""
    family = last_family(walk)
    end, opened = family["first"], 0
    for member in walk.members[family["first"] : family["end"]]:
        is_open, is_wanted = member["open"], member["wanted"]
        walk.members[end] = member
        end, opened = end + (is_open | is_wanted), opened + is_open
    family["end"] = end
    return opened


@helper
def write_path(walk: Walk, tree: PatternTree) -> int:
    """The node of the last family's itemset. Only the steps that have none yet are written."""
    node = signed(ROOT)
    for step in walk.path[: last_family(walk)["length"]]:
        if step["node"] == NONE:
            step["node"] = add_step(tree, node, step["id"], step["count"])
        node = signed(step["node"])
    return node


@helper
def _inherit(walk: Walk, sibling: int, chosen: int, place: int, row: int, count: int) -> bool:
    """Make a member at `place` for a sibling of `chosen`, and say whether it is of any use."""
    above, member = walk.members[unsigned(sibling)], walk.members[unsigned(place)]
    member["id"], member["row"], member["count"] = above["id"], row, count
    member["open"] = is_open = above["open"] & (sibling < chosen)
    member["wanted"] = is_wanted = above["wanted"] & (sibling != chosen)
    return bool(is_open | is_wanted)


@helper
def _push(walk: Walk, chosen: int, end: int) -> None:
    """Add `chosen` to the path. The members that were made up to `end` are its family."""
    above, family = last_family(walk), walk.families[walk.depth[0] + 1]
    family["first"] = family["next"] = above["free"]
    family["end"] = family["free"] = end
    family["length"], family["count"] = above["length"], walk.members[chosen]["count"]
    walk.depth[0] += 1
    append_to_path(walk, chosen)


@helper
def _descend(walk: Walk, chosen: int, min_count: int) -> None:
    above, own_row = last_family(walk), walk.members[chosen]["row"]
    end = above["free"]
    for sibling in range(above["first"], above["end"]):
        row = walk.members[unsigned(sibling)]["row"]
        count = intersect(walk.tidsets, own_row, row, end, walk.shifts)
        end += _inherit(walk, sibling, chosen, end, end, count) & (count >= min_count)
    _push(walk, chosen, end)


@routine
def _walk_on(visit: Visit, settings: Any, walk: Walk, top: int, tree: PatternTree) -> bool:
    """Visit all below the family at the depth `top`. False if that must wait for more rows."""
    while walk.depth[0] >= top and not halted(tree):
        family = last_family(walk)
        if family["free"] + family["end"] - family["first"] >= len(walk.members):
            return False
        chosen = family["next"]
        family["next"] += 1
        if chosen == family["end"]:
            walk.depth[0] -= 1
        elif walk.members[chosen]["open"]:
            _descend(walk, chosen, tree.min_count)
            walk.depth[0] -= not visit(walk, settings, tree)
    return True


@allocator
def _walk_below(
    visit: Visit, settings: Any, above: Walk, projection: Projection, tree: PatternTree
) -> None:
    """Go on from the last family, whose members are the projection's items, with their tidsets."""
    family, top, size = last_family(above), above.depth[0], len(projection.others)
    tidsets, shifts = item_tidsets(projection, 4 * size + 1)
    members = np.empty(len(tidsets), _MEMBER)
    for row in range(size):
        members[row] = above.members[family["first"] + row]
        members[row]["row"] = row
    family["first"], family["next"], family["end"], family["free"] = 0, 0, size, size
    while not _walk_on(
        visit,
        settings,
        Walk(members, tidsets, shifts, above.families, above.depth, above.path),
        top,
        tree,
    ):
        cramped, members = tidsets, grown(members, len(members), len(members))
        tidsets = empty_tidsets(len(members), len(shifts))
        for row in range(len(cramped)):
            copy_into(cramped[row], tidsets[row])


@routine
def _project(
    visit: Visit,
    settings: Any,
    walk: Walk,
    database: Database,
    item: int,
    room: Projector,
    tree: PatternTree,
) -> int:
    """Visit the family of one of the last family's members, which are the items of `database`.

    If there is more to find below it, leaves its members in `room` and says how many they are.
    """
    above = last_family(walk)
    first, end = above["first"], above["free"]
    if halted(tree) or not walk.members[first + item]["open"]:
        return 0
    for place in range(find_extensions(database, item, tree.min_count, room)):
        rank = room.items[place]
        end += _inherit(walk, first + rank, first + item, end, rank, room.counts[place])
    _push(walk, first + item, end)
    if not visit(walk, settings, tree):
        return 0
    members = walk.members[last_family(walk)["first"] : last_family(walk)["end"]]
    for place in range(len(members)):
        room.items[place], room.counts[place] = members[place]["row"], members[place]["count"]
    return len(members)


@pasted
def walk_from(
    visit: Visit,
    settings: Any,
    database: Database,
    first_items: Counts,
    tree: PatternTree,
) -> None:
    """Visit the itemsets that start with `first_items`.

    `settings` says by id which items are `open` and `wanted`.
    """
    ids, counts = database.baskets.ids, database.baskets.counts
    members, families = np.empty(3 * len(ids) + 1, _MEMBER), np.empty(len(ids) + 2, _FAMILY)
    for rank in range(len(ids)):
        member = members[rank]
        member["id"], member["count"] = ids[rank], counts[rank]
        member["open"], member["wanted"] = settings.open[ids[rank]], settings.wanted[ids[rank]]
    families[0]["first"], families[0]["free"], families[0]["length"] = 0, len(ids), 0
    path, depth = np.empty(len(ids) + 1, _STEP), np.empty(1, np.int64)
    walk = Walk(members, empty_tidsets(0, 0), counts[:0], families, depth, path)
    outer, inner = new_projector(database), new_projector(database)
    for item in first_items:
        depth[0] = 0
        size = _project(visit, settings, walk, database, item, outer, tree)
        if not size:
            continue
        projection = narrowed(database, item, size, outer)
        if not is_sparse(projection.baskets, _COST):
            _walk_below(visit, settings, walk, projection, tree)
            continue
        index = indexed(projection.baskets, database.whole)
        for second in range(size):
            depth[0] = 1
            inner_size = _project(visit, settings, walk, index, second, inner, tree)
            if inner_size:
                _walk_below(visit, settings, walk, narrowed(index, second, inner_size, inner), tree)
