"""Closed, maximal and generator itemsets, the top k, and filters pushed into the search."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import workbench
from reference import ITEMS, as_itemset_dict, as_rule_dict, weighted_baskets
from support import MINERS, baskets, itemset_counts, rule_names
from test_mining_properties import a_count, find, item_sets, rule_options, shop
from workbench import Transactions
from workbench.mining import miner, tasks, top

CONDENSED = ["closed", "maximal", "generators"]


@pytest.mark.parametrize("target", CONDENSED)
@settings(max_examples=200)
@given(weighted_baskets(), st.integers(1, 2), st.none() | st.integers(2, 5), st.data())
def test_condensed_itemsets_are_those_of_brute_force(target, drawn, min_length, max_length, data):
    options = {
        "min_count": a_count(data, drawn[1]),
        "min_length": min_length,
        "max_length": max_length,
    }
    found = find("plain", *drawn, target=target, **options)
    assert as_itemset_dict(found) == reference.condensed_itemsets(target, *drawn, **options)


@pytest.mark.parametrize("target", CONDENSED)
@pytest.mark.parametrize(("size", "items", "longest"), [(5000, 200, 6), (300, 13, 40)])
def test_condensed_itemsets_of_larger_data(monkeypatch, target, size, items, longest):
    monkeypatch.setattr(tasks, "_FIRST_NODES", 5)
    drawn = shop(5, size, items, longest), [1] * size
    found = find("auto", *drawn, target=target, min_count=2)
    assert as_itemset_dict(found) == reference.condensed_itemsets(target, *drawn, 2)


@pytest.mark.parametrize("name", MINERS)
def test_maximal_itemsets(name):
    found = workbench.mine(baskets("xy xz z z"), name, target="maximal", min_count=1)
    assert itemset_counts(found) == {"xy": 1, "xz": 1}


@pytest.mark.parametrize("target", ["closed", "maximal"])
def test_two_equal_long_baskets_are_one_itemset(target):
    found = workbench.mine([list(range(50))] * 2, target=target, min_count=1)
    assert (found.length.tolist(), found.count.tolist()) == ([50], [2])


def test_one_maximal_itemset_among_countless_closed_ones():
    data = [[item for item in range(60) if item != gap] for gap in range(61)]
    assert workbench.mine(data, target="maximal", min_count=1).length.tolist() == [60]
    with pytest.raises(workbench.LimitError):
        workbench.mine(data, target="closed", min_count=1, max_patterns=100_000)


def test_a_long_chain_of_closed_itemsets():
    data = [list(range(size)) for size in range(1, 301)]
    found = workbench.mine(data, target="closed", min_count=1).ranked()
    assert found.length.tolist() == list(range(1, 301))


def test_the_generators_of_a_long_basket():
    found = workbench.mine([list(range(50)), ["z"]], target="generators", min_count=1)
    assert found.length.tolist() == [1] * 51


@pytest.mark.parametrize("target", ["itemsets", "closed", "generators", "rules"])
@given(
    weighted_baskets(), st.integers(1, 40), st.none() | st.integers(1, 3), st.sampled_from([1, 999])
)
def test_the_top_k_are_the_first_of_all(target, drawn, k, min_count, first_limit):
    options = {"target": target, "min_confidence": 0.6}
    everything = find("eclat", *drawn, min_count=min_count or 1, **options).ranked()
    order = sorted(
        range(len(everything)), key=lambda n: (-everything.count[n], everything.length[n])
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(top, "_FIRST_LIMIT", first_limit)
        found = find("eclat", *drawn, top_k=k, min_count=min_count, **options)
    assert found.ranked().to_arrow().equals(everything[sorted(order[:k])].to_arrow())


def test_the_top_k_among_countless_ties():
    data = [[f"{item:02}" for item in range(40)], ["00", "01"]]
    found = workbench.mine(data, target="itemsets", top_k=5).ranked()
    assert list(found.items) == [("00",), ("00", "01"), ("01",), ("02",), ("03",)]
    assert len(workbench.mine(data, top_k=100)) == 100


def test_filters_come_after_the_top_k():
    only_c = {"use": "rhs", "items": "c"}
    assert len(workbench.mine(baskets("ab ab ab cd"), top_k=2, filters=[only_c])) == 0


def test_maximal_itemsets_need_a_threshold():
    with pytest.raises(workbench.PipelineError, match="min_support or min_count"):
        workbench.mine(baskets("ab"), target="maximal", top_k=1)


filters = st.lists(
    st.one_of(
        st.just("drop_redundant"),
        st.builds(dict, use=st.sampled_from(["lhs", "rhs", "contains"]), items=item_sets),
        st.sampled_from(
            [
                {"use": "drop_redundant", "measure": "lift", "margin": 0.2},
                {"use": "drop_redundant", "measure": "conviction"},
                {"use": "threshold", "measure": "length", "min": 3},
                {"use": "top", "n": 7},
            ]
        ),
    ),
    max_size=3,
)


@settings(max_examples=400)
@given(weighted_baskets(), rule_options, filters, st.booleans(), st.data())
def test_pushing_filters_into_the_search_changes_nothing(drawn, options, steps, exclusive, data):
    weights = [*drawn[1], 0]
    source = Transactions.from_lists([*drawn[0], list(ITEMS)], weights=weights)
    source = replace(source, exclusive_pairs=np.array([[0, 1], [2, 5]], np.int32)[: 2 * exclusive])
    options = options | {"min_count": a_count(data, weights)}
    barrier = {"use": "top", "n": 10**6}  # No filter may go ahead of this one.
    plain = workbench.mine(source, filters=[barrier, *steps], **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(miner, "_PATTERNS_WORTH_SPLITTING", 1)
        pushed = workbench.mine(source, filters=steps, **options)
    assert as_rule_dict(pushed) == as_rule_dict(plain)


def test_the_direct_search_on_larger_data(monkeypatch):
    monkeypatch.setattr(miner, "_PATTERNS_WORTH_SPLITTING", 1)
    monkeypatch.setattr(tasks, "_FIRST_NODES", 5)
    drawn, options = (shop(6, 1500, 60, 6), [1] * 1500), {"min_count": 2, "min_confidence": 0.4}
    options["rhs"] = ["i0", "i7", "i30"]
    assert as_rule_dict(find("auto", *drawn, **options)) == reference.rules(*drawn, **options)


LONG = [f"x{number}" for number in range(40)]


@pytest.mark.parametrize("name", MINERS)
@pytest.mark.parametrize(
    ("step", "size"),
    [
        ("drop_redundant", 40 * 39 + 2),
        ({"use": "rhs", "items": "b"}, 1),
        ({"use": "lhs", "items": ["x1", "x2"]}, 39 + 39 + 38),
    ],
)
def test_a_constrained_run_works_where_the_whole_would_not(name, step, size):
    data, mine = [LONG, ["a", "b"]], {"use": name, "min_count": 1}
    with pytest.raises(workbench.LimitError):
        workbench.run({"mine": mine}, data=data)
    run = workbench.run({"mine": mine, "filter": step}, data=data)
    assert len(run.result) == size
    assert [record.pruned_in_search for record in run.branches[0].steps] == [False, False, True]


def test_a_constrained_run_has_the_limit_too():
    with pytest.raises(workbench.LimitError, match="1,000 rules"):
        workbench.mine([LONG], min_count=1, rhs="x1", max_patterns=1000)


def test_a_pushed_filter_is_still_named_in_its_errors():
    with pytest.raises(workbench.InputError, match=r"filter \(rhs\): no item matches 'q'"):
        workbench.mine([LONG], min_count=1, filters=[{"use": "rhs", "items": "q"}])


def test_a_filter_after_top_is_not_pushed():
    steps = [{"use": "top", "n": 1}, {"use": "rhs", "items": "a"}]
    assert rule_names(workbench.mine(baskets("ab ab c"), min_count=1, filters=steps)) == []
