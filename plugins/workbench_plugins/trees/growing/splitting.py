"""Choosing a node's test (Quinlan, "C4.5: Programs for Machine Learning", 1993).

Impurities are kept multiplied by their weight, so that those of the branches simply add up. The
thresholds and tolerances are those of Weka's J48, whose trees this reproduces.
"""

from typing import NamedTuple

import numpy as np

from workbench.kernels import NONE, Counts, Floats, Ids, Records, allocator, helper, sort_into
from workbench_plugins.trees.growing.cases import TINY, Training, clear, weigh

GAIN, GINI, GAIN_RATIO = range(3)

_MOST_NEEDED_ON_A_SIDE = 25.0
_MANY_VALUES = 0.3  # Of the rows. An attribute with more is left out of the mean gain.
_RADIX_BITS = 9
_SHORT_RUN = 96
_BINS_A_CASE = 4  # With more, to sort the cases is quicker than to go through a histogram.

_CANDIDATE = np.dtype([("gain", np.float64), ("ratio", np.float64), ("cut", np.int64)])
_TALLY = np.dtype([("weight", np.float64), ("code", np.int32), ("label", np.int32)])


class Settings(NamedTuple):
    criterion: int
    min_leaf: float
    """A test needs two branches of at least this weight."""
    max_depth: int


class Scratch(NamedTuple):
    """Working space for `best_test`."""

    candidates: Records
    tallies: Records
    """What `_tally` finds."""
    histogram: Floats
    branch: Floats
    known: Floats
    """These two hold a weight for each class."""
    keys: Counts
    other_keys: Counts
    buckets: Counts


@allocator
def new_scratch(training: Training) -> Scratch:
    size = len(training.cases)
    return Scratch(
        np.empty(len(training.codes), _CANDIDATE),
        np.empty(size, _TALLY),
        np.empty(_BINS_A_CASE * size),
        np.empty(training.classes),
        np.empty(training.classes),
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        np.empty(1 << _RADIX_BITS, np.int64),
    )


@helper
def values_of(training: Training, attribute: int) -> int:
    """How many categories or different numbers an attribute has."""
    size: int = training.value_offsets[attribute + 1] - training.value_offsets[attribute]
    return size


@helper
def _x_log_x(training: Training, weight: float) -> float:
    whole = int(weight)
    if whole == weight and 0 <= whole < len(training.x_log_x):
        return float(training.x_log_x[whole])
    return float(weight * np.log2(weight)) if weight > TINY else 0.0


@helper
def _impurity(training: Training, criterion: int, by_class: Floats) -> tuple[float, float]:
    """Some classes' total weight, and their entropy or Gini index times that."""
    total = terms = 0.0
    for weight in by_class:
        total += weight
        terms += weight * weight if criterion == GINI else _x_log_x(training, weight)
    if criterion == GINI:
        return total, total - terms / total if total > TINY else 0.0
    return total, _x_log_x(training, total) - terms


@helper
def _ratio(
    training: Training, gain: float, branch_terms: float, known: float, total: float
) -> float:
    """The gain over the entropy of the branches' weights, with the unknown as one more branch."""
    spread = _x_log_x(training, total) - branch_terms - _x_log_x(training, total - known)
    return gain * total / spread if abs(spread) > TINY else 0.0


@helper
def _sort_keys(size: int, codes: int, scratch: Scratch) -> bool:
    """Sort `scratch.keys` by their high halves. True if the result is in `other_keys`."""
    if size <= _SHORT_RUN:
        sort_into(scratch.keys[:size], scratch.other_keys)  # type: ignore[arg-type]
        return True
    source, target, buckets = scratch.keys[:size], scratch.other_keys[:size], scratch.buckets
    shift, swapped = 0, False
    while codes >> shift:  # A radix sort, from the lowest digit.
        used = min(len(buckets), (codes >> shift) + 1)
        for digit in range(used):
            buckets[digit] = 0
        for key in source:
            buckets[(key >> (32 + shift)) & (len(buckets) - 1)] += 1
        start = 0
        for digit in range(used):
            buckets[digit], start = start, start + buckets[digit]
        for key in source:
            digit = (key >> (32 + shift)) & (len(buckets) - 1)
            target[buckets[digit]] = key
            buckets[digit] += 1
        source, target, shift, swapped = target, source, shift + _RADIX_BITS, not swapped
    return swapped


@helper
def _tally_in_bins(codes: Ids, values: int, classes: int, cases: Records, scratch: Scratch) -> int:
    histogram, size = scratch.histogram[: values * classes], 0
    clear(histogram)
    for case in cases:
        if codes[case["row"]] != NONE:
            histogram[codes[case["row"]] * classes + case["label"]] += case["weight"]
    for code in range(values):
        for label in range(classes):
            weight = histogram[code * classes + label]
            if weight > 0:
                tally = scratch.tallies[size]
                tally["weight"], tally["code"], tally["label"] = weight, code, label
                size += 1
    return size


@helper
def _tally_by_sorting(codes: Ids, values: int, cases: Records, scratch: Scratch) -> int:
    size = 0
    for place in range(len(cases)):
        code = codes[cases[place]["row"]]
        if code != NONE:
            scratch.keys[size] = np.int64(code) << 32 | place
            size += 1
    keys = scratch.other_keys if _sort_keys(size, values, scratch) else scratch.keys
    for place in range(size):
        tally, case = scratch.tallies[place], cases[keys[place] & 0xFFFFFFFF]
        tally["weight"], tally["label"] = case["weight"], case["label"]
        tally["code"] = keys[place] >> 32
    return size


@helper
def _tally(training: Training, attribute: int, cases: Records, scratch: Scratch) -> int:
    """Put the weights of the cases that have a value in `scratch.tallies`, in order of code.

    Gives their number. The time follows the cases, however many values other nodes' cases have.
    """
    codes, values = training.codes[attribute], values_of(training, attribute)
    if values * training.classes <= _BINS_A_CASE * len(cases):
        return _tally_in_bins(codes, values, training.classes, cases, scratch)
    return _tally_by_sorting(codes, values, cases, scratch)


@helper
def _try_categories(
    training: Training,
    settings: Settings,
    attribute: int,
    tallies: Records,
    total: float,
    scratch: Scratch,
) -> bool:
    clear(scratch.branch)
    clear(scratch.known)
    large_branches, impurity_after, branch_terms = 0, 0.0, 0.0
    for place in range(len(tallies)):
        tally = tallies[place]
        scratch.branch[tally["label"]] += tally["weight"]
        scratch.known[tally["label"]] += tally["weight"]
        if place + 1 == len(tallies) or tallies[place + 1]["code"] != tally["code"]:
            weight, impurity = _impurity(training, settings.criterion, scratch.branch)
            large_branches += weight > settings.min_leaf - TINY
            impurity_after += impurity
            branch_terms += _x_log_x(training, weight)
            clear(scratch.branch)
    known, impurity_before = _impurity(training, settings.criterion, scratch.known)
    candidate = scratch.candidates[attribute]
    gain = (impurity_before - impurity_after) / total
    candidate["gain"], candidate["cut"] = gain, NONE
    candidate["ratio"] = _ratio(training, gain, branch_terms, known, total)
    return large_branches >= 2


@helper
def _last_code_below_middle(training: Training, attribute: int, low: int, high: int) -> int:
    """The threshold moves down from halfway between two codes' values to a training value."""
    values = training.values[training.value_offsets[attribute] :]
    middle = values[low] / 2 + values[high] / 2
    middle += (values[high] - values[low]) * 1e-9  # A value just halfway may be a hair above it.
    while high - low > 1:
        probe = (low + high) // 2
        low, high = (probe, high) if values[probe] <= middle else (low, probe)
    return low


@helper
def _try_numbers(
    training: Training,
    settings: Settings,
    attribute: int,
    tallies: Records,
    total: float,
    scratch: Scratch,
) -> bool:
    left, right = scratch.branch, scratch.known
    clear(left)
    weigh(tallies, right)
    known, impurity_before = _impurity(training, GAIN, right)
    needed = 0.1 * known / training.classes
    needed = max(settings.min_leaf, min(needed, _MOST_NEEDED_ON_A_SIDE)) - TINY

    cuts, best_place, best_gain, best_left, left_weight = 0, NONE, 0.0, 0.0, 0.0
    for place in range(len(tallies) - 1):
        tally = tallies[place]
        left[tally["label"]] += tally["weight"]
        right[tally["label"]] -= tally["weight"]
        left_weight += tally["weight"]
        if tally["code"] != tallies[place + 1]["code"] and needed < left_weight < known - needed:
            cuts += 1
            after = _impurity(training, GAIN, left)[1] + _impurity(training, GAIN, right)[1]
            if impurity_before - after > best_gain + TINY * total:
                best_place, best_gain, best_left = place, impurity_before - after, left_weight
    if best_place == NONE:
        return False

    # Naming one cut among so many costs bits too (Quinlan, 1996).
    candidate, gain = scratch.candidates[attribute], (best_gain - np.log2(float(cuts))) / total
    branch_terms = _x_log_x(training, best_left) + _x_log_x(training, known - best_left)
    candidate["gain"], candidate["ratio"] = gain, _ratio(training, gain, branch_terms, known, total)
    low, high = tallies[best_place]["code"], tallies[best_place + 1]["code"]
    candidate["cut"] = _last_code_below_middle(training, attribute, low, high)
    return bool(gain >= TINY)


@helper
def best_test(
    training: Training,
    settings: Settings,
    cases: Records,
    total: float,
    all_rows: float,
    scratch: Scratch,
) -> int:
    """The attribute to test, whose cut is in `scratch.candidates`; `NONE` for a leaf."""
    gains, counted, any_is_ordinary = 0.0, 0, False
    for attribute in range(len(training.codes)):
        any_is_ordinary |= _is_ordinary(training, attribute, all_rows)
    for attribute in range(len(training.codes)):
        tallies = scratch.tallies[: _tally(training, attribute, cases, scratch)]
        if training.is_numeric[attribute]:
            possible = _try_numbers(training, settings, attribute, tallies, total, scratch)
        else:
            possible = _try_categories(training, settings, attribute, tallies, total, scratch)
        if not possible:
            scratch.candidates[attribute]["gain"] = -np.inf
        elif _is_ordinary(training, attribute, all_rows) or not any_is_ordinary:
            gains, counted = gains + scratch.candidates[attribute]["gain"], counted + 1

    by_ratio = settings.criterion == GAIN_RATIO
    # A test that sends nearly all one way has a high ratio for little gain, so that is required.
    least_gain = -1.0 if not by_ratio else gains / counted - 1e-3 if counted else np.inf
    best, best_score = NONE, 0.0 if by_ratio else -1.0
    for attribute in range(len(training.codes)):
        candidate = scratch.candidates[attribute]
        score = candidate["ratio"] if by_ratio else candidate["gain"]
        if candidate["gain"] >= least_gain and score > best_score + TINY:
            best, best_score = attribute, score
    return best


@helper
def _is_ordinary(training: Training, attribute: int, all_rows: float) -> bool:
    few_values = values_of(training, attribute) < _MANY_VALUES * all_rows - TINY
    return bool(training.is_numeric[attribute]) or few_values
