"""Count any itemsets in any baskets.

The baskets are taken a block at a time. Each item that is asked about gets a bit for each basket
of the block, and an itemset's count is the weight of the bits that all of its items share.
"""

import numpy as np

from workbench.data.item_lists import ItemLists
from workbench.data.labels import Labels
from workbench.instructions import popcount
from workbench.kernels import NONE, Counts, Ids, Offsets, Words, frozen, kernel

_BLOCK_WORDS = 256
_BITSET_WORDS = 1 << 22  # 32 MB for all the items of a block.
_ITEMSETS_PER_CALL = 1 << 18  # Short calls let Ctrl-C through.


@kernel
def mark_baskets(offsets: Offsets, ids: Ids, bitset_of: Ids, bitsets: Words) -> None:
    """Set each basket's bit in the bitsets of its items."""
    for basket in range(len(offsets) - 1):
        bit = np.uint64(1) << np.uint64(basket % 64)
        for entry in range(offsets[basket], offsets[basket + 1]):
            if bitset_of[ids[entry]] != NONE:
                bitsets[bitset_of[ids[entry]], basket // 64] |= bit


@kernel
def _add_counts(
    offsets: Offsets, members: Ids, bitsets: Words, weights: Counts, weighted: bool, counts: Counts
) -> None:
    shared = np.empty(bitsets.shape[1], np.uint64)
    for itemset in range(len(counts)):
        for word in range(len(shared)):
            shared[word] = ~np.uint64(0)
        for entry in range(offsets[itemset], offsets[itemset + 1]):
            bitset = bitsets[members[entry]]
            for word in range(len(shared)):
                shared[word] &= bitset[word]
        count = 0
        if weighted:
            for word in range(len(shared)):
                bits = shared[word]
                while bits:
                    below = bits - np.uint64(1)
                    count += weights[64 * word + popcount(below & ~bits)]
                    bits &= below
        else:
            for word in range(len(shared)):
                count += popcount(shared[word])
        counts[itemset] += count


def count_subsets(baskets: ItemLists, weights: Counts, itemsets: ItemLists) -> Counts:
    """The weight of the baskets that hold each itemset. The two may have different labels."""
    counts = np.zeros(len(itemsets), np.int64)
    filled = itemsets.sizes > 0
    counts[~filled] = weights.sum()
    asked = itemsets.take(np.flatnonzero(filled))
    items, inverse = np.unique(asked.ids, return_inverse=True)
    members = frozen(inverse, np.int32)
    bitset_of = Labels(asked.labels.arrow.take(items)).ids_of(baskets.labels.arrow)
    bitset_of = frozen(bitset_of, np.int32)
    weighted = bool((weights != 1).any())
    block = 64 * int(np.clip(_BITSET_WORDS // max(len(items), 1), 1, _BLOCK_WORDS))

    found = np.zeros(len(asked), np.int64)
    for start in range(0, len(baskets), block):
        block_weights = weights[start : start + block]
        bitsets = np.zeros((len(items), -(-len(block_weights) // 64)), np.uint64)
        mark_baskets(baskets.offsets[start : start + block + 1], baskets.ids, bitset_of, bitsets)
        for first in range(0, len(asked), _ITEMSETS_PER_CALL):
            some = found[first : first + _ITEMSETS_PER_CALL]
            _add_counts(asked.offsets[first:], members, bitsets, block_weights, weighted, some)
    counts[filled] = found
    return counts
