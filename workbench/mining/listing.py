"""From the trees that searches wrote to flat lists of items."""

from typing import NamedTuple

import numpy as np

from workbench.context import Context
from workbench.data.item_lists import ItemLists
from workbench.data.itemsets import Itemsets
from workbench.data.labels import Labels
from workbench.data.transactions import Transactions
from workbench.kernels import (
    Counts,
    Ids,
    Offsets,
    Records,
    kernel,
    offsets_of,
    pooled,
    signed,
    sort_into,
)
from workbench.mining.pattern_tree import NODE, ROOT

_PATHS_PER_TASK = 1 << 16
_BRIEF_ENTRIES = 1 << 24


@kernel
def _write_out(nodes: Records, first_row: int, offsets: Offsets, ids: Ids, counts: Counts) -> None:
    """Write each node's itemsets as its parent's, which are one block of rows, plus its item."""
    block_starts = np.empty(len(nodes), np.int64)
    block_starts[ROOT] = row = first_row
    end = offsets[row]
    for index in range(1, len(nodes)):
        node = nodes[index]
        parent, item = nodes[node["parent"]], node["item"]
        source = block_starts[node["parent"]]
        # A perfect extension directly follows its parent, so the two blocks join.
        block_starts[index] = source if node["optional"] > parent["optional"] else row
        for copied in range(source, source + (1 << signed(parent["optional"]))):
            size = offsets[copied + 1] - offsets[copied] if parent["length"] else 0
            old, new = ids[offsets[copied] :], ids[end:]
            carried = item  # An insertion that keeps the ids sorted, without a branch.
            for position in range(size):
                new[position] = min(old[position], carried)
                carried = max(old[position], item)
            new[size] = carried
            counts[row] = node["count"]
            end += size + 1
            row += 1
            offsets[row] = end


class Findings(NamedTuple):
    """A finished tree, cut to size."""

    nodes: Records
    itemsets: int
    entries: int


def to_itemsets(findings: list[Findings], source: Transactions, context: Context) -> Itemsets:
    """All the itemsets that some trees stand for. Empties the list, to free their memory."""
    first_rows = offsets_of([found.itemsets for found in findings])
    first_entries = offsets_of([found.entries for found in findings])
    offsets = pooled(first_rows[-1] + 1, np.int64)
    offsets[first_rows] = first_entries
    ids = pooled(first_entries[-1], np.int32)
    counts = pooled(first_rows[-1], np.int64)
    waiting = {batch: found.nodes for batch, found in enumerate(findings)}
    findings.clear()

    def write_out(batch: int) -> None:
        _write_out(waiting.pop(batch), first_rows[batch], offsets, ids, counts)

    context.map(write_out, list(waiting), "listing itemsets", brief=len(ids) < _BRIEF_ENTRIES)
    items = ItemLists(offsets, ids, source.labels)
    return Itemsets(items=items, counts=counts, total=source.total, scale=source.scale)


def listed_nodes(findings: list[Findings]) -> tuple[Records, Counts]:
    """Some trees as one array of nodes, and the places of those that were listed."""
    starts = offsets_of([len(found.nodes) for found in findings])
    for found, start in zip(findings, starts, strict=False):
        found.nodes["parent"] += start
    as_bytes = [found.nodes.view(np.uint8) for found in findings]
    nodes = np.concatenate([np.empty(0, np.uint8), *as_bytes]).view(NODE)
    return nodes, np.flatnonzero(nodes["listed"])


@kernel
def _write_paths(nodes: Records, ends: Counts, offsets: Offsets, ids: Ids, longest: int) -> None:
    path = np.empty(longest, np.int32)
    for row in range(len(ends)):
        index, length = ends[row], offsets[row + 1] - offsets[row]
        for position in range(length):
            path[position], index = nodes[index]["item"], nodes[index]["parent"]
        sort_into(path[:length], ids[offsets[row] :])


def paths_to(nodes: Records, ends: Counts, labels: Labels, context: Context) -> ItemLists:
    """The items on the way from the root to each of `ends`."""
    ends, lengths = ends.astype(np.int64), nodes["length"][ends]
    offsets, longest = offsets_of(lengths), int(lengths.max(initial=0))
    ids = pooled(offsets[-1], np.int32)

    def write(start: int) -> None:
        _write_paths(nodes, ends[start : start + _PATHS_PER_TASK], offsets[start:], ids, longest)

    context.map(write, range(0, len(ends), _PATHS_PER_TASK), "listing itemsets")
    return ItemLists(offsets, ids, labels)
