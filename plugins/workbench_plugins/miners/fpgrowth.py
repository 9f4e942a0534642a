"""FP-Growth (Han, Pei and Yin, "Mining frequent patterns without candidate generation", 2000).

The baskets are stored in an *FP-tree*, where those that begin alike share a path. The paths that
lead to one item's nodes, cut down to the items that are frequent on them, make a smaller tree:
that item's *conditional tree*. It holds all that is needed to extend the item, and is mined in
the same way. No candidate is ever made.

The trees along the search's path are stacked in one array. Each item's nodes are neighbours in
it, so a tree is built an item at a time and a node's only possible twin is its parent's latest
child.
"""

from typing import ClassVar

import numpy as np

from workbench.kernels import NONE, Counts, Records, allocator, grown, helper, kernel
from workbench.mining import (
    Baskets,
    Database,
    PatternTree,
    Projection,
    SearchKernel,
    add_itemset,
    add_perfect_extension,
    can_grow,
    halted,
    has_room,
    indexed,
    search_projections,
)
from workbench_plugins.miners.compiled import CompiledMiner

_COST = 8.0  # Sparse baskets share few nodes, and each is a wait for memory.
_FP_NODE = np.dtype(
    [
        ("count", np.int64),
        ("reached", np.int64),  # The part of the count that leads to the chosen item.
        ("parent", np.int32),
        ("header", np.int32),
        ("latest_child", np.int32),
        ("next_reached", np.int32),  # Links the reached nodes of one header.
        ("image", np.int32),  # Where this node's path ends in the conditional tree.
    ],
    align=True,
)
# One item of one tree. Its nodes are `first` up to `end`.
_HEADER = np.dtype(
    [
        ("count", np.int64),
        ("reached", np.int64),
        ("id", np.int32),
        ("first", np.int32),
        ("end", np.int32),
        ("first_reached", np.int32),
    ]
)
# One tree. Its headers are `root`, which has the root node alone, up to `end`.
_FRAME = np.dtype([("root", np.int64), ("next", np.int64), ("end", np.int64), ("node", np.int64)])


@helper
def _open_header(headers: Records, index: int, item_id: int, count: int) -> None:
    header = headers[index]
    header["id"], header["count"], header["first_reached"] = item_id, count, NONE
    header["first"] = header["end"] = headers[index - 1]["end"] if index else 0


@helper
def _new_node(nodes: Records, headers: Records, header: int, parent: int) -> int:
    index: int = headers[header]["end"]
    headers[header]["end"] += 1
    node = nodes[index]
    node["parent"], node["header"], node["latest_child"] = parent, header, NONE
    node["count"] = node["reached"] = 0
    return index


@helper
def _descend(nodes: Records, headers: Records, header: int, parent: int, count: int) -> int:
    """Add `count` to the child of `parent` that has the newest header's item, and give it."""
    child: int = nodes[parent]["latest_child"]
    if child < headers[header]["first"]:
        child = nodes[parent]["latest_child"] = _new_node(nodes, headers, header, parent)
    nodes[child]["count"] += count
    return child


@helper
def _reach(nodes: Records, headers: Records, index: int, count: int) -> None:
    node = nodes[index]
    if node["reached"] == 0:
        header = headers[node["header"]]
        node["next_reached"], header["first_reached"] = header["first_reached"], index
    node["reached"] += count


@helper
def _climb(nodes: Records, headers: Records, root: int, chosen: int) -> None:
    """Carry the chosen item's counts up to the root, visiting each ancestor once."""
    for node in nodes[headers[chosen]["first"] : headers[chosen]["end"]]:
        _reach(nodes, headers, node["parent"], node["count"])
    for header in range(chosen - 1, root, -1):
        index, reached = headers[header]["first_reached"], 0
        while index != NONE:
            node = nodes[index]
            _reach(nodes, headers, node["parent"], node["reached"])
            index, reached = node["next_reached"], reached + node["reached"]
        headers[header]["reached"] = reached


@helper
def _carry_over(nodes: Records, headers: Records, header: int, new_header: int) -> None:
    """Copy a header's reached nodes to `new_header`, or pass over them if that is `NONE`."""
    index, headers[header]["first_reached"] = headers[header]["first_reached"], NONE
    while index != NONE:
        node = nodes[index]
        image = nodes[node["parent"]]["image"]
        if new_header != NONE:
            image = _descend(nodes, headers, new_header, image, node["reached"])
        index, node["image"], node["reached"] = node["next_reached"], image, 0


@allocator
def _first_tree(baskets: Baskets, headers: Records) -> Records:
    first = baskets.offsets[0]
    entries, database = (
        baskets.entries[first : baskets.offsets[-1]],
        indexed(baskets, False),
    )
    nodes = np.empty(2 * len(entries) + 2, _FP_NODE)
    _open_header(headers, 0, NONE, 0)
    root = _new_node(nodes, headers, 0, NONE)
    node_at, weight_at, weight = np.empty(len(entries), np.int32), np.empty_like(entries), 0
    for place, entry in enumerate(entries):
        weight = -entry if entry < 0 else weight
        node_at[place], weight_at[place] = root, weight
    for item in range(len(baskets.ids)):
        _open_header(headers, item + 1, baskets.ids[item], baskets.counts[item])
        start, end = database.holder_offsets[item], database.holder_offsets[item + 1]
        for holder in database.holders[start:end]:
            place = holder - first  # The entry before it is the basket's last item, or its mark.
            node_at[place] = _descend(
                nodes, headers, item + 1, node_at[place - 1], weight_at[place]
            )
    return nodes


@allocator
def _search(projection: Projection, top_node: int, tree: PatternTree) -> None:
    baskets = projection.baskets
    size = len(baskets.ids) + 1
    headers = np.empty(size * (min(size, tree.max_depth) + 1), _HEADER)
    nodes = _first_tree(baskets, headers)
    frames = np.empty(tree.max_depth + 1, _FRAME)
    frame = frames[0]
    frame["root"], frame["next"], frame["end"], frame["node"] = 0, 1, size, top_node
    depth = 0
    while depth >= 0 and not halted(tree):
        frame = frames[depth]
        root, chosen, new_root = frame["root"], frame["next"], frame["end"]
        if chosen == new_root:
            depth -= 1
            continue
        frame["next"] += 1
        count = headers[chosen]["count"]
        node = add_itemset(tree, frame["node"], headers[chosen]["id"], count)
        if chosen == root + 1 or not can_grow(tree, node):
            continue

        used, root_node = headers[new_root - 1]["end"], headers[root]["first"]
        needed = used + headers[chosen]["first"] - root_node
        if needed > len(nodes):
            nodes = grown(nodes, used, needed)
        _climb(nodes, headers, root, chosen)
        _open_header(headers, new_root, NONE, 0)
        nodes[root_node]["image"] = _new_node(nodes, headers, new_root, NONE)
        perfect_count = count if has_room(tree, node, chosen - root - 1) else NONE
        end = new_root + 1
        for header in range(root + 1, chosen):
            reached, new_header = headers[header]["reached"], NONE
            if reached == perfect_count:
                node = add_perfect_extension(tree, node, headers[header]["id"])
            elif reached >= tree.min_count:
                _open_header(headers, end, headers[header]["id"], reached)
                new_header, end = end, end + 1
            _carry_over(nodes, headers, header, new_header)
        if end > new_root + 1:
            depth += 1
            frame = frames[depth]
            frame["root"], frame["next"] = new_root, new_root + 1
            frame["end"], frame["node"] = end, node


@kernel
def fpgrowth(database: Database, first_items: Counts, tree: PatternTree) -> None:
    search_projections(_search, _COST, database, first_items, tree)


class FPGrowth(CompiledMiner):
    """Find itemsets or rules in a prefix tree of the baskets, without making candidates."""

    name: ClassVar[str] = "fpgrowth"

    def kernel_for(self, baskets: Baskets) -> SearchKernel:
        return fpgrowth

    def reads_baskets(self, baskets: Baskets) -> bool:
        return True
