"""Sets of baskets as bits, so that counting is an AND and a population count.

Weights are written in binary. A basket of weight 5 has one bit among the words that count once,
and one among the words that count four times; `shifts` says which words are which.
"""

import numpy as np

from workbench.instructions import WORDS, popcount
from workbench.kernels import (
    Counts,
    Ids,
    Words,
    allocator,
    filled,
    helper,
    lowest_bit,
    signed,
    unsigned,
)
from workbench.mining.baskets import Baskets

_POWERS = 64
_ROUNDS = 6  # A bit moves by less than 2 to this power.


@allocator
def empty_tidsets(rows: int, width: int) -> Words:
    """A table in which each block of words is one line of the processor's cache."""
    words = np.empty(rows * width + WORDS, np.uint64)
    skipped = -signed(words.ctypes.data) // 8 % WORDS
    return words[skipped : skipped + rows * width].reshape(rows, width)


@allocator
def _laid_out(next_bit: Counts, items: int, rows: int) -> tuple[Words, Counts]:
    """A table whose first `items` rows are clear, and its shifts.

    `next_bit` comes with the number of bits for each power of two, and leaves with their start.
    """
    width = 0
    for bits in next_bit:
        width += (bits + 63) >> 6
    shifts, word = filled((width + WORDS - 1) // WORDS * WORDS, signed(0)), 0
    for power in range(_POWERS):
        if word < width:
            bits, next_bit[power] = next_bit[power], 64 * word
            for _ in range((bits + 63) >> 6):
                shifts[word], word = power, word + 1
    tidsets = empty_tidsets(rows, len(shifts))
    for item in range(items):
        for word in range(len(shifts)):
            tidsets[item, word] = 0
    return tidsets, shifts


@allocator
def tidsets_of_baskets(baskets: Baskets, rows: int) -> tuple[Words, Counts]:
    """A table of `rows` tidsets, more than the items, that starts with theirs; and its shifts."""
    next_bit = filled(_POWERS, signed(0))
    _count_bits(baskets, next_bit)
    tidsets, shifts = _laid_out(next_bit, len(baskets.ids), rows)
    _set_bits(baskets, next_bit, tidsets)
    return tidsets, shifts


@helper
def _count_bits(baskets: Baskets, bits: Counts) -> None:
    ones = 0  # Most baskets weigh one, and a register counts them sooner than memory does.
    for mark in baskets.offsets[:-1]:
        weight = -signed(baskets.entries[unsigned(mark)])
        ones, weight = ones + (weight & 1), weight & ~1
        while weight:
            bits[lowest_bit(weight)] += 1
            weight &= weight - 1
    bits[0] = ones


@helper
def _set_bits(baskets: Baskets, next_bit: Counts, tidsets: Words) -> None:
    """The bits that count once are set in one loop, in which marks write to a spare row."""
    entries, spare_row = baskets.entries, unsigned(len(baskets.ids))
    taken = odd = unsigned(0)
    for entry in entries[baskets.offsets[0] : baskets.offsets[-1]]:
        is_mark = unsigned(signed(entry) >> 63)  # All ones or all zeros.
        taken += odd & is_mark
        odd = unsigned(entry & 1) & is_mark | odd & ~is_mark
        word = min(taken >> unsigned(6), unsigned(tidsets.shape[1] - 1))
        tidsets[min(unsigned(entry), spare_row), word] |= odd << (taken & unsigned(63))
    for basket in range(len(baskets.offsets) - 1):
        mark, end = unsigned(baskets.offsets[basket]), unsigned(baskets.offsets[basket + 1])
        weight = -signed(entries[mark]) & ~1
        while weight:
            place = next_bit[lowest_bit(weight)]
            next_bit[lowest_bit(weight)] += 1
            word, bit = unsigned(place >> 6), unsigned(1 << (place & 63))
            for entry in range(mark + unsigned(1), end):
                tidsets[unsigned(entries[entry]), word] |= bit
            weight &= weight - 1


@allocator
def tidsets_within(
    source: Words, source_shifts: Counts, item: int, others: Ids, rows: int
) -> tuple[Words, Counts]:
    """As `tidsets_of_baskets`, for `others` in the baskets of `item`, from `source`'s rows.

    In each word the bits of those baskets are slid together, and then the words are joined.
    """
    wanted, width = source[item], len(source_shifts)
    next_bit = filled(_POWERS, signed(0))
    for word in range(width):
        next_bit[source_shifts[word]] += popcount(wanted[word])
    tidsets, shifts = _laid_out(next_bit, len(others), rows)
    moves, places = np.empty((_ROUNDS + 1, width), np.uint64), np.empty(width, np.uint64)
    for word in range(width):
        places[word] = next_bit[source_shifts[word]]
        next_bit[source_shifts[word]] += popcount(wanted[word])
    _plan_moves(wanted, moves)
    for row in range(len(others)):
        _slide(source[others[row]], wanted, moves)
        _join(moves[_ROUNDS], places, tidsets[row])
    return tidsets, shifts


@helper
def _plan_moves(wanted: Words, moves: Words) -> None:
    """Which bits move by 1, then by 2, by 4 and so on (Warren, "Hacker's Delight", 7-4).

    A bit moves by the number of gaps below it, one binary digit of that number in each round.
    """
    for word in range(len(wanted)):
        bits = wanted[word]
        gaps = ~bits << unsigned(1)
        for digit in range(_ROUNDS):
            odd = gaps
            for doubling in range(_ROUNDS):
                odd ^= odd << unsigned(1 << doubling)
            moves[digit, word] = moving = bits & odd
            bits, gaps = bits ^ moving | moving >> unsigned(1 << digit), gaps & ~odd


@helper
def _slide(tidset: Words, wanted: Words, moves: Words) -> None:
    """Write each word's `wanted` bits, side by side, to the last row of `moves`."""
    for word in range(len(wanted)):
        bits = tidset[word] & wanted[word]
        for digit in range(_ROUNDS):
            moving = bits & moves[digit, word]
            bits = bits ^ moving | moving >> unsigned(1 << digit)
        moves[_ROUNDS, word] = bits


@helper
def _join(words: Words, places: Words, tidset: Words) -> None:
    for word in range(len(words)):
        bits = words[word]
        if bits:
            target, shift = places[word] >> unsigned(6), places[word] & unsigned(63)
            tidset[target] |= bits << shift
            spilt = bits >> unsigned(1) >> unsigned(63) - shift
            tidset[target + unsigned(spilt != 0)] |= spilt
