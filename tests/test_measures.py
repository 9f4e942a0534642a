"""Measures against arules, the formulas in the manual, and exact arithmetic."""

import json
import math
import re
from dataclasses import replace
from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

import reference
import workbench
from contingency import arules_columns, every_table, exact_tail, groceries, rules_with
from support import ROOT, B, baskets, rule_names
from workbench.measures import CORE_MEASURES
from workbench.registry import Registry
from workbench_plugins.measures import FAMILIES
from workbench_plugins.measures.hypergeometric import log_fisher

CONTEXT = workbench.Context(measures=Registry(()).measures)
measure = CONTEXT.measure
MEASURES = {
    one.name: one
    for one in [*CORE_MEASURES, *(one for family in FAMILIES for one in vars(family).values())]
    if isinstance(one, workbench.Measure)
}
OF_RULES = [
    name
    for name, one in MEASURES.items()
    if issubclass(workbench.Rules, one.takes) and not one.needs_values
]
PAGE = (ROOT / "docs/measures.md").read_text("utf-8")
ROWS = re.findall(r"^\| `(\w+)`( †)? \| (\S+) to (\S+) \| (.*?) \| (?:`(.*)` )?\|$", PAGE, re.M)
FORMULAS = {row[0]: row[-1] for row in ROWS if row[-1]}
DEPARTURES = re.findall(r"^\| `(\w+)`", PAGE.partition("## Differences from arules")[2], re.M)


def by_the_manual(name, both, left, right, total):
    with localcontext(prec=60):
        a, x, y, n = (Decimal(int(count)) for count in (both, left, right, total))
        names = {"a": a, "b": x - a, "c": y - a, "d": n - x - y + a, "x": x, "y": y, "n": n}
        names |= {"sqrt": Decimal.sqrt, "log": Decimal.ln, "log10": Decimal.log10}
        names["H"] = lambda *cells: -sum(cell / n * (cell / n).ln() for cell in cells if cell)
        return float(eval(FORMULAS[name], names))


def test_the_manual_lists_every_measure_as_it_is():
    listed = {row[0]: (bool(row[1]), float(row[2]), float(row[3]), row[4]) for row in ROWS}
    assert listed == {
        name: (one.needs_whole_counts, one.low, one.high, one.meaning)
        for name, one in MEASURES.items()
    }


def test_the_manuals_example_runs(tmp_path):
    text = re.search(r"```yaml\n(.*?)```", PAGE, re.S)[1]
    (tmp_path / "p.yaml").write_text(text.replace("data/", f"{ROOT}/pipelines/data/"), "utf-8")
    assert measure(workbench.run(tmp_path / "p.yaml").result, "lift_low").min() > 1


@pytest.mark.parametrize("total", [40, 10**9, 2**52])
def test_formulas_are_those_of_the_manual(total):
    shares = np.random.default_rng(0).dirichlet([0.5] * 4, 25)
    cells = (shares * (total - 4)).astype(np.int64) + 1
    tables = [(a, a + b, a + c) for a, b, c, _ in cells.tolist() if a * total != (a + b) * (a + c)]
    rules = rules_with(total, *tables)
    for name in FORMULAS:
        expected = [by_the_manual(name, *table, total) for table in tables]
        assert measure(rules, name) == pytest.approx(expected, rel=1e-9, abs=1e-14), name


def test_groceries_against_arules(shared):
    rules = groceries(shared)
    frame = arules_columns(shared, rules).drop(columns=["redundant", "significant_bonferroni"])
    tables = list(zip(rules.counts, rules.lhs_counts, rules.rhs_counts, strict=True))
    for column, values in frame.items():
        name = re.sub(r"(?<=[a-z])(?=[A-Z])|\.", "_", column).lower()
        expected = values.tolist()
        if name in DEPARTURES:
            assert measure(rules, name) != pytest.approx(expected, rel=1e-3), name
            expected = [by_the_manual(name, *table, rules.total) for table in tables]
        assert measure(rules, name) == pytest.approx(expected, rel=1e-9, abs=1e-14), name


def test_known_answers():
    rules = workbench.mine(baskets(B), min_count=2, min_confidence=0.6).best(1)
    assert rule_names(rules) == ["a=>b"]
    known = {"lift": 9 / 8, "conviction": 4 / 3, "kappa": 1 / 4, "zhangs_metric": 1 / 3}
    known |= {"collective_strength": 8 / 5, "casual_support": 2 / 3, "casual_confidence": 5 / 8}
    known |= {"least_contradiction": 1 / 2, "std_lift": 1 / 2}
    assert {name: measure(rules, name)[0] for name in known} == known


@pytest.mark.parametrize(
    ("table", "values"),
    [
        ((2, 2, 5), dict.fromkeys(["conviction", "sebag", "odds_ratio"], math.inf) | {"yule_q": 1}),
        ((2, 5, 2), {"relative_risk": math.inf, "odds_ratio": math.inf, "yule_y": 1}),
        ((2, 2, 2), {"collective_strength": math.inf, "mutual_information": 1, "rld": 1}),
        ((2, 2, 200), {"phi": math.nan, "fishers_exact_test": 1, "j_measure": 0}),
        ((2, 200, 2), {"chi_squared": math.nan, "odds_ratio": math.nan, "zhangs_metric": 0}),
        ((1, 1, 2), {"std_lift": math.nan, "hyper_lift": math.inf}),
    ],
)
def test_empty_cells(table, values):
    rules = rules_with(200, table)
    assert {name: measure(rules, name)[0] for name in values} == pytest.approx(values, nan_ok=True)


def written(data, path, measures):
    mine = {"use": "eclat", "min_count": 1, "min_confidence": 0.5}
    report = {"use": "jsonl", "path": path, "measures": measures}
    workbench.run({"mine": mine, "report": report}, data=data)
    lines = path.read_text("utf-8").splitlines()
    return [json.loads(line, parse_constant=pytest.fail) for line in lines]


def test_an_infinite_odds_ratio_is_valid_json(tmp_path):
    records = written(baskets("ab a z"), tmp_path / "r.jsonl", "all")
    assert [record["odds_ratio"] for record in records] == [None, None]


def test_fuzzy_counts_get_only_the_measures_that_suit_them(tmp_path):
    crisp, path = baskets(B), tmp_path / "r.jsonl"
    fuzzy = replace(crisp, weights=crisp.weights * 8, item_counts=crisp.item_counts * 8, scale=8)
    whole, scaled = (written(data, path, "all")[0] for data in (crisp, fuzzy))
    refused = {name for name in OF_RULES if MEASURES[name].needs_whole_counts}
    assert scaled == {name: value for name, value in whole.items() if name not in refused}
    with pytest.raises(workbench.PipelineError, match="'laplace' needs whole counts"):
        written(fuzzy, path, ["laplace"])


def test_values_keep_to_their_ranges_and_no_rules_give_no_values():
    rules = rules_with(12, *every_table(12))
    for name in OF_RULES:
        values, one = measure(rules, name), MEASURES[name]
        assert one.low <= np.nanmin(values) <= np.nanmax(values) <= one.high, name
        assert len(measure(rules[:0], name)) == 0


@pytest.mark.parametrize(("total", "stride"), [(1, 1), (13, 1), (100, 331)])
def test_hypergeometric_measures_against_exact_arithmetic(total, stride):
    tables = every_table(total)[::stride] * 2
    rules, tails = rules_with(total, *tables), [exact_tail(*table, total) for table in tables]
    for name, exact in ("fishers_exact_test", tails), ("hyper_confidence", [1 - p for p in tails]):
        assert measure(rules, name) == pytest.approx(list(map(float, exact)), rel=1e-11, abs=0)
    percentiles = [
        next(count for count in range(total + 1) if exact_tail(count + 1, *sides, total) * 100 <= 1)
        for _, *sides in tables
    ]
    assert (rules.counts / measure(rules, "hyper_lift")).round().tolist() == percentiles


@pytest.mark.parametrize(
    "table", [(900, 1000, 2000), (1, 30, 10**6), (110, 1000, 10**8), (95, 1000, 10**8)]
)
def test_fisher_keeps_its_digits_at_a_billion_baskets(table):
    exact = exact_tail(*table, 10**9)
    expected = math.log(exact.numerator) - math.log(exact.denominator)
    assert log_fisher(rules_with(10**9, table), CONTEXT)[0] == pytest.approx(expected, rel=1e-10)


def test_fisher_nears_the_normal_tail_when_every_cell_is_huge():
    rules = rules_with(10**9, (250_020_000, 500_000_000, 500_000_000))
    normal = stats.norm.sf((20_000 - 0.5) / math.sqrt(10**9 / 16))
    assert measure(rules, "fishers_exact_test")[0] == pytest.approx(normal, rel=1e-6)


def test_the_interval_for_confidence_is_wilsons():
    rules = rules_with(50, (7, 20, 30), (5, 5, 9))
    for row, (both, left) in enumerate([(7, 20), (5, 5)]):
        found = [measure(rules, f"confidence_{end}")[row] for end in ("low", "high")]
        assert found == pytest.approx(stats.binomtest(both, left).proportion_ci(method="wilson"))


@pytest.mark.parametrize(
    "cells", [(45, 5, 5, 945), (20, 60, 200, 720), (9, 1, 300, 690), (650, 300, 25, 25)]
)
def test_the_interval_for_lift_covers_the_true_lift(cells):
    samples = np.random.default_rng(0).multinomial(1000, np.divide(cells, 1000), 4000)
    rules = rules_with(1000, *((a, a + b, a + c) for a, b, c, _ in samples if a))
    a, b, c, _ = cells
    lift = a * 1000 / ((a + b) * (a + c))
    covered = (measure(rules, "lift_low") <= lift) & (lift <= measure(rules, "lift_high"))
    assert 0.935 < covered.mean() < 0.985


@given(reference.weighted_baskets())
def test_gain_over_simpler_rules(drawn):
    lists, weights = drawn
    data = workbench.Transactions.from_lists([["z"], *lists], weights=[1, *weights])
    rules = workbench.mine(data, min_count=1, min_confidence=0.3, min_lhs=0, max_rhs=2)[::2]
    scores = dict(zip(zip(rules.lhs, rules.rhs, strict=True), rules.confidence, strict=True))
    best = [
        max([0, *(scores.get((part, right), 0) for part in reference.subsets(left)[:-1])])
        for left, right in scores
    ]
    assert measure(rules, "improvement").tolist() == (rules.confidence - best).tolist()
    assert rules.confidence / measure(rules, "boost") == pytest.approx(best)


def test_itemset_measures_survive_filtering_and_saving():
    mined = workbench.mine(baskets(B), min_count=1, target="itemsets", min_length=2).ranked()
    itemsets = workbench.Itemsets.from_tables(mined[1:].to_tables())
    assert list(map("".join, itemsets.items)) == ["ac", "bc", "abc"]
    assert measure(itemsets, "all_confidence").tolist() == [2 / 4, 2 / 4, 1 / 4]
    assert measure(itemsets, "cross_support_ratio").tolist() == [3 / 4] * 3
    assert len(measure(itemsets[:0], "all_confidence")) == 0
    with pytest.raises(workbench.InputError, match="item_counts"):
        measure(replace(itemsets, item_counts=None), "all_confidence")
