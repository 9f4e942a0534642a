"""Every mining kernel against brute force."""

import random
from typing import ClassVar

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import reference
import workbench
from reference import ITEMS, as_itemset_dict, as_rule_dict, weighted_baskets
from support import MINERS
from workbench import Context, Transactions
from workbench.data import redundancy
from workbench.mining import database, lookup, tasks
from workbench.mining.request import least_count
from workbench.registry import Registry

STEPS = Registry().steps
item_sets = st.lists(st.sampled_from(ITEMS), min_size=1, unique=True)


class Plain(workbench.ItemsetMiner):
    """Counts every subset, and leaves the request to the framework."""

    name: ClassVar[str] = "plain"

    def search(self, transactions, request, context):
        counts = reference.all_counts(transactions.to_lists(), transactions.weights.tolist())
        return workbench.Itemsets.from_counts(counts, transactions)


def find(miner, baskets, weights, **options):
    """Small data is dense, so it is searched a second time as if it were not."""
    step = (Plain if miner == "plain" else STEPS["mine"][miner])(**options)
    transactions = Transactions.from_lists(baskets, weights=weights)
    found = step.find(transactions, Context())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "_DENSE", 2)
        again = step.find(transactions, Context())
    assert again.ranked().to_arrow().equals(found.ranked().to_arrow())
    return found


def a_count(data, weights):
    return data.draw(st.integers(1, 3) | st.integers(1, sum(weights) // 2 + 1))


@pytest.mark.parametrize("miner", [*MINERS, "plain"])
@given(weighted_baskets(), st.integers(1, 3), st.none() | st.integers(3, 6), st.data())
def test_itemsets_are_those_of_brute_force(miner, drawn, min_length, max_length, data):
    options = {"min_length": min_length, "max_length": max_length}
    options["min_count"] = a_count(data, drawn[1])
    found = find(miner, *drawn, target="itemsets", **options)
    assert as_itemset_dict(found) == reference.frequent_itemsets(*drawn, **options)


def shop(seed, baskets, items, longest):
    """Made-up baskets in which a few items are common and many are rare."""
    generator = random.Random(seed)
    labels = [f"i{number}" for number in range(items)]
    shares = [1 / (rank + 3) for rank in range(items)]
    return [
        generator.choices(labels, shares, k=generator.randint(0, longest)) for _ in range(baskets)
    ]


@pytest.mark.parametrize("miner", MINERS)
@pytest.mark.parametrize(
    ("size", "items", "longest", "min_count", "max_length"),
    [
        (12_000, 250, 6, 2, None),  # Projections so sparse that they are projected again.
        (3000, 150, 7, 2, 3),
        (1500, 12, 12, 5, None),  # Dense ones, with tidsets of many words.
        (1500, 12, 12, 5, 4),
        (4, 400, 600, 2, 2),  # Baskets of many blocks.
        (50, 9, 9, 1, 1),
    ],
)
def test_larger_data_in_small_pieces(
    monkeypatch, miner, size, items, longest, min_count, max_length
):
    monkeypatch.setattr(database, "_ENTRIES_PER_CHUNK", 700)
    monkeypatch.setattr(tasks, "_FIRST_NODES", 5)
    baskets = shop(size, size, items, longest)
    weights = [1 + number % 3 // 2 for number in range(size)]
    options = {"min_count": min_count, "max_length": max_length}
    found = find(miner, baskets, weights, target="itemsets", **options)
    assert as_itemset_dict(found) == reference.frequent_itemsets(baskets, weights, **options)


def test_baskets_too_long_for_the_short_sort():
    long = random.Random(0).sample(range(1500), 1500)
    found = find("eclat", [long, long[:1200], long[::2]], None, target="closed", min_count=1)
    assert sorted(zip(found.length.tolist(), found.counts.tolist(), strict=True)) == [
        *((600, 3), (750, 2), (1200, 2), (1500, 1))
    ]


def test_weights_of_more_than_32_bits():
    baskets = shop(6, 200, 10, 6)
    weights = [2**33 + number for number in range(200)]
    found = find("eclat", baskets, weights, target="itemsets", min_count=2**35)
    assert as_itemset_dict(found) == reference.frequent_itemsets(baskets, weights, 2**35)


def test_equal_baskets_merge_across_chunks(monkeypatch):
    monkeypatch.setattr(database, "_ENTRIES_PER_CHUNK", 200)
    baskets = Transactions.from_lists([["a", "b"], ["c", "b", "a"], ["b", "a"], ["c"]] * 500)
    merged = database.frequent_database(baskets, 1, Context()).baskets
    assert merged.entries[merged.offsets[0] :].tolist() == [-1000, 0, 1, -500, 0, 1, 2]


rule_options = st.fixed_dictionaries(
    {"min_confidence": st.sampled_from([0, 0.3, 0.5, 2 / 3, 0.75, 1])},
    optional={
        "min_lhs": st.integers(0, 2),
        "max_rhs": st.sampled_from([1, 2, "any"]),
        "min_length": st.integers(1, 3),
        "max_length": st.integers(3, 5),
        "lhs": item_sets,
        "rhs": item_sets,
    },
)


@settings(max_examples=300)
@given(weighted_baskets(), rule_options, st.sampled_from([*MINERS, "plain"]), st.data())
def test_rules_are_those_of_brute_force(drawn, options, miner, data):
    baskets, weights = [*drawn[0], list(ITEMS)], [*drawn[1], 0]  # So that each item is known.
    options = options | {"min_count": a_count(data, weights)}
    found = find(miner, baskets, weights, **options)
    assert as_rule_dict(found) == reference.rules(baskets, weights, **options)


def test_rules_made_by_many_tasks(monkeypatch):
    monkeypatch.setattr(lookup, "_ITEMSETS_PER_TASK", 7)
    monkeypatch.setattr(lookup, "_ITEMSETS_PER_INSERTION", 11)
    baskets, options = shop(1, 60, 8, 12), {"min_count": 2, "min_confidence": 0.1, "max_rhs": "any"}
    found = find("eclat", baskets, [1] * 60, **options)
    assert as_rule_dict(found) == reference.rules(baskets, [1] * 60, **options)


@settings(max_examples=200)
@given(weighted_baskets(), st.sampled_from([1, "any"]), st.integers(0, 2**32), st.booleans())
def test_redundancy_in_any_part_of_the_rules(drawn, max_rhs, seed, by_confidence):
    rules = find("eclat", *drawn, min_count=1, min_confidence=0, min_lhs=0, max_rhs=max_rhs)
    generator = np.random.default_rng(seed)
    rules = rules[generator.permutation(len(rules))[:150]]  # So with gaps between the levels.
    odd_scores = generator.choice([-np.inf, -3, -2, 0, 1, 2, 3, np.inf, np.nan], len(rules))
    margin = generator.choice([0, 0.5])
    scores = rules.confidence if by_confidence else odd_scores
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(redundancy, "_RULES_PER_TASK", 20)
        kept = rules[~rules.redundant(scores, margin)]
    scored = dict(zip(as_rule_dict(rules), scores, strict=True))
    assert set(as_rule_dict(kept)) == reference.non_redundant(scored, margin)


@pytest.mark.parametrize("miner", [*MINERS, "plain"])
@settings(max_examples=40)
@given(weighted_baskets(), st.none() | st.integers(2, 5))
def test_the_limit_on_itemsets_is_exact(miner, drawn, max_length):
    options = {"target": "itemsets", "min_count": 1, "max_length": max_length}
    size = len(reference.frequent_itemsets(*drawn, 1, max_length=max_length))
    assume(size > 1)
    assert len(find(miner, *drawn, max_patterns=size, **options)) == size
    with pytest.raises(workbench.LimitError):
        find(miner, *drawn, max_patterns=size - 1, **options)


@pytest.mark.parametrize("miner", MINERS)
def test_the_limit_is_exact_when_threads_share_it(miner):
    baskets, options = shop(2, 300, 16, 25), {"target": "itemsets", "min_count": 1}
    size = len(find(miner, baskets, None, **options))
    assert size > 20_000
    assert len(find(miner, baskets, None, max_patterns=size, **options)) == size
    with pytest.raises(workbench.LimitError):
        find(miner, baskets, None, max_patterns=size - 1, **options)


@pytest.mark.parametrize("miner", MINERS)
def test_the_order_of_a_result_does_not_depend_on_threads(miner):
    baskets, options = shop(3, 2000, 60, 10), {"min_count": 3, "min_confidence": 0.4}
    one, many = (find(miner, baskets, None, threads=threads, **options) for threads in (1, 5))
    assert len(one) > 1000
    assert one.to_arrow().equals(many.to_arrow())


@given(st.integers(1, 10**7), st.integers(1, 1000), st.sampled_from([100, 1000, 10**5, 997]))
def test_a_share_becomes_the_least_count_that_meets_it(total, numerator, denominator):
    share = min(numerator / denominator, 1)
    count = least_count(share, total)
    assert count / total >= share > (count - 1) / total


def test_auto_follows_the_data():
    def choice(baskets):
        frequent = database.frequent_database(Transactions.from_lists(baskets), 5, Context())
        return STEPS["mine"]["auto"](min_count=5).kernel_for(frequent.baskets).__name__

    alike = [
        np.flatnonzero(row).tolist() for row in np.random.default_rng(0).random((60_000, 60)) < 0.9
    ]
    assert (choice(alike), choice(alike[:5000])) == ("fpgrowth", "eclat")
    assert choice(shop(4, 5000, 300, 10)) == "eclat"
