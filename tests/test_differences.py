"""Which differences between groups are listed."""

import csv
import math
import shutil

import numpy as np
import pytest
from scipy.stats import hypergeom

import workbench
from support import EXAMPLES
from test_groups import grouped, with_groups


def drawn(random, sizes, shift=0.0):
    """Made-up baskets with habits. Only the last group differs, and only if `shift` says so."""
    names = np.repeat(list("xyz")[: len(sizes)], sizes)
    holds = random.random((len(names), 12)) < np.linspace(0.1, 0.6, 12)
    holds[:, 1] |= holds[:, 0] & (random.random(len(names)) < 0.7)
    holds[:, 2] |= holds[:, 11] & (names == names[-1]) & (random.random(len(names)) < shift)
    return with_groups([["abcdefghijkl"[i] for i in np.flatnonzero(row)] for row in holds], g=names)


@pytest.mark.parametrize(("sizes", "against"), [((300, 40), None), ((300, 60, 30), "x")])
def test_groups_from_one_distribution_differ_no_more_often_than_alpha_allows(sizes, against):
    random, alpha, trials = np.random.default_rng(0), 0.2, 100
    options = {"by": "g", "against": against, "min_count": 4, "alpha": alpha}
    results = [workbench.mine(drawn(random, sizes), **options) for _ in range(trials)]
    assert min(map(len, results)) > 0
    assert sum(len(result.differences()) > 0 for result in results) <= alpha * trials
    shifted = workbench.mine(drawn(random, [5 * size for size in sizes], 0.8), **options)
    widest = shifted.differences().to_pandas()
    assert (widest.lhs + widest.rhs).str.contains("c").all()
    assert {"item", "together", "confidence"} == set(widest.kind)


def by_hand(rules, baskets, against):
    """Every surviving `(group, lhs, rhs)` and its p-value, one table at a time."""
    rows = list(zip(map(set, baskets.to_lists()), baskets.attributes.g, strict=True))
    names, floor = rules.groups.names, rules.groups.min_counts.min()
    items = [one for one in baskets.labels if sum(one in row for row, _ in rows) >= floor]
    rates = {((), (item,)) for item in items} | {((), own) for own in rules.all_items()}
    found = {}
    for lhs, rhs in rates | set(zip(rules.lhs, rules.rhs, strict=True)):
        for name in set(names) - {against}:
            given = [(set(rhs) <= row, group) for row, group in rows if set(lhs) <= row]
            own = [holds for holds, group in given if group == name]
            others = [h for h, group in given if (group == against if against else group != name)]
            table = hypergeom(len(own + others), sum(own + others), len(own))
            p = 2 * min(table.cdf(sum(own)), table.sf(sum(own) - 1)) if own and others else 1
            size = len(lhs + rhs)
            tests = (
                2**size * math.comb(len(items), size) * (2**size - 1) * (len(names) - bool(against))
            )
            if p <= 0.05 / tests:
                found[name, f"{{{', '.join(lhs)}}}", f"{{{', '.join(rhs)}}}"] = p
    return found


@pytest.mark.parametrize("against", [None, "x"])
def test_the_differences_are_those_of_one_exact_test_at_a_time(against):
    baskets = drawn(np.random.default_rng(3), (400, 100, 200), 0.9)
    options = {"min_support": 0.1, "min_confidence": 0.6, "max_length": 2}
    rules = workbench.mine(baskets, by="g", against=against, **options)
    frame, expected = rules.differences().to_pandas(), by_hand(rules, baskets, against)
    assert len(frame) == len(expected) > 3
    found = dict(
        zip(zip(frame.group, frame.lhs, frame.rhs, strict=True), frame.p_value, strict=True)
    )
    assert found == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_difference_between_two_groups_is_told_once():
    rules = workbench.mine(
        grouped(x="ab " * 45 + "a " * 5, y="ab " * 5 + "a " * 45), by="g", min_count=5
    )
    differences = rules.differences()
    assert [differences.sentence(row) for row in range(len(differences))] == [
        "In x, of 50 baskets, 45 have b: 90%, against 10% in the rest",
        "In x, of 50 baskets, 45 have a and b together: 90%, against 10% in the rest",
        "In x, of 50 baskets with a, 45 have b: 90%, against 10% in the rest",
    ]
    first = differences.to_pandas().iloc[0]
    assert (first.low, first.high) == pytest.approx((0.7864, 0.9565), abs=1e-4)


def test_one_group_differs_from_nothing():
    assert len(workbench.mine(grouped(x="ab ab"), by="g", min_count=1).differences()) == 0


def test_what_was_planted_in_the_shops_is_listed(tmp_path, capsys):
    workbench.run(shutil.copytree(EXAMPLES, tmp_path / "pipelines") / "cafe_shops.yaml")
    rows = csv.DictReader((tmp_path / "reports/cafe_differences.csv").read_text().splitlines())
    assert {(row["group"], row["lhs"], row["rhs"]) for row in rows} >= {
        ("Park", "{}", "{Juice}"),
        ("Harbour", "{}", "{Cookie, Hot chocolate}"),
        ("Park", "{Sandwich}", "{Crisps}"),
    }
    printed = capsys.readouterr().out
    assert "Park: 24 rules from 424 baskets" in printed
    assert "of 55 baskets with Sandwich, 10 have Crisps: 18%, against 77% in Station" in printed
