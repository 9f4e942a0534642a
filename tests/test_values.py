"""`value` on `long`, and what rules are worth."""

import json
import math
import random
import statistics
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

import workbench
from commands import invoke
from reading import Reader
from support import rule_names
from valued import pipeline, priced_orders
from workbench import Context, InputError, PipelineError
from workbench.registry import Registry
from workbench.testing import checks
from workbench_plugins.encoders import Hierarchy, Long
from workbench_plugins.encoders.base import relabelled
from workbench_plugins.encoders.tallies import weighted_medians
from workbench_plugins.filters.diverse import Diverse
from workbench_plugins.measures.worth import excess_value

measure = Context(measures=Registry(()).measures).measure


def encode(table, context=None, **options):
    step = Long(transaction="order", item="item", **{"value": "price"} | options)
    return step.fit_transform(table, context or Context())[1]


def values_of(transactions):
    pairs = zip(transactions.labels, transactions.item_values.tolist(), strict=True)
    return {label: value for label, value in pairs if not math.isnan(value)}


def with_prices(folder, *prices):
    return Reader(folder).table("order,item,price\n" + "".join(f'1,a,"{p}"\n' for p in prices))


@pytest.mark.parametrize("seed", range(10))
def test_medians_agree_with_a_loop_over_the_lines(seed):
    pick = random.Random(seed).choice
    codes = ["tea", "TEA", "jam", "egg", "ham", "post", None]
    rows = [
        (pick([*"ABCDEFGHIJKLMNOP", None]), pick(codes), pick([-1, 0, 1, 2, 7]), price)
        for price in (pick([-1, 0.5, 2.5, 3, 40, None]) for _ in range(70))
    ]
    lines = [(o, i.lower(), q, p) for o, i, q, p in rows if o and i and i != "post"]
    baskets, expected = defaultdict(set), defaultdict(list)
    for order, item, _, _ in lines:
        baskets[order].add(item)
    for order, item, quantity, price in lines:
        if len(baskets[order]) <= 3 and price is not None and min(quantity, price) >= 0:
            expected[f"my {item}"].append(quantity * price)
    table = pd.DataFrame(rows, columns=["order", "item", "quantity", "price"])
    table["name"] = "my " + table["item"].str.lower()
    options = {"item_name": "name", "ignore": "post", "max_size": 3, "missing_id": "drop"}
    found = encode(table, value=["quantity", "price"], **options)
    assert values_of(found) == {item: statistics.median(own) for item, own in expected.items()}


@pytest.mark.parametrize("seed", range(5))
def test_weighted_medians_agree_with_repeating_the_values(seed):
    owners, values, weights = np.random.default_rng(seed).integers(1, 6, (3, 12))
    repeated = [np.repeat(values, weights * (owners == owner)) for owner in range(7)]
    expected = [np.median(own) if len(own) else np.nan for own in repeated]
    np.testing.assert_array_equal(weighted_medians(owners, values * 1.0, weights, 7), expected)


@pytest.mark.parametrize(
    "prices",
    [
        ("2.55", "1,200.00", "0.5"),
        ("£2.55", "£1,200.00", "0.5", "-£9", "£-9", "N/A", ""),
        ("2,55", "1.200,00", "0,5"),
        ("2,55\u00a0€", "1 200,00 €", "€ 0,5"),
    ],
)
def test_prices_as_people_save_them(tmp_path, prices):
    assert values_of(encode(with_prices(tmp_path, *prices))) == {"a": 2.55}


@pytest.mark.parametrize(
    ("prices", "complaint"),
    [
        (("2", "two"), "csv:3: column 'price' holds 'two', which is not a number"),
        (("£2", "£x"), "csv:3: column 'price' holds '£x', which is not a number"),
        (("£2", "$2"), r"csv:3: column 'price' holds '\$2', but earlier rows are in '£'"),
        (("2", "inf"), "csv:3: .* infinite"),
        (("-2", ""), "no line to use"),
        (("",), "no line to use"),
    ],
)
def test_values_that_cannot_be_used(tmp_path, prices, complaint):
    with pytest.raises(InputError, match=complaint):
        encode(with_prices(tmp_path, *prices))


def test_lines_and_items_without_a_value_are_named():
    table = pd.DataFrame({"order": 1, "item": list("aabb"), "price": [2, None, -1, -1]})
    context = Context()
    assert values_of(encode(table, context)) == {"a": 2}
    for words, note in zip(
        ["1 line with an e", "2 lines with a n", "'b'"], context.notes, strict=True
    ):
        assert words in note


def test_values_follow_their_labels():
    items = encode(priced_orders())
    assert values_of(relabelled(items, {"a": "z", "b": None})) == {"c": 1, "d": 3, "e": 1, "z": 100}
    step = Hierarchy(groups={"abc": ["a", "b", "c"], "cd": ["c", "d"]}, level="all")
    grouped = step.fit_transform(items, context := Context())[1]
    assert values_of(grouped) == values_of(items) | {"abc": 10, "cd": 2}
    assert "one typical line" in context.notes[-1]


def worth(rules):
    return dict(zip(rule_names(rules), measure(rules, "excess_value").tolist(), strict=True))


def test_known_answers():
    # 6 of 20 baskets hold a and b, and chance gives 8 * 8 / 20.
    rules = workbench.run(pipeline(), data=priced_orders()).result
    assert worth(rules) == pytest.approx({"a=>b": 28, "b=>a": 280, "c=>d": 5.4, "d=>c": 1.8})


def test_a_right_side_of_several_items_is_worth_their_sum():
    table = pd.DataFrame({"order": [1, 1, 1, 2], "item": list("abcd"), "price": [1, 2, 4, 8]})
    rules = workbench.mine(encode(table), min_count=1, max_rhs="any")
    assert worth(rules)["a=>bc"] == 0.5 * 6
    assert not worth(rules[:0])


@pytest.mark.parametrize(
    ("step", "names"),
    [
        ({"use": "sort", "by": "excess_value"}, ["b=>a", "a=>b", "c=>d", "d=>c"]),
        ({"use": "top", "n": 1, "by": "excess_value"}, ["b=>a"]),
        ({"use": "threshold", "measure": "excess_value", "min": 20}, ["a=>b", "b=>a"]),
        ({"use": "diverse", "by": "excess_value"}, ["b=>a", "c=>d"]),
    ],
)
def test_filters_use_it_in_a_saved_run_too(tmp_path, step, names):
    report = {"use": "save", "path": tmp_path / "run"}
    workbench.run(pipeline(report=report), data=priced_orders())
    again = workbench.run({"load": {"use": "saved", "path": tmp_path / "run"}, "filter": step})
    fresh = workbench.run(pipeline(filter=step), data=priced_orders())
    assert rule_names(again.result.ranked()) == rule_names(fresh.result.ranked()) == names


def test_held_out_counts_are_valued_as_in_training():
    rules = workbench.run(pipeline(validate="holdout"), data=priced_orders(times=5)).result
    held, row = rules.on_held_out, rule_names(rules).index("b=>a")
    beyond = held.counts[row] - held.lhs_counts[row] * held.rhs_counts[row] / held.total
    assert worth(held)["b=>a"] == pytest.approx(beyond * 100)


@pytest.mark.parametrize("value", [[], "price"])
def test_all_measures_include_it_only_with_values(tmp_path, value):
    report = {"use": "jsonl", "path": tmp_path / "r.jsonl", "measures": "all"}
    workbench.run(pipeline(value, report=report), data=priced_orders())
    record = json.loads(report["path"].read_text().splitlines()[0])
    assert ("excess_value" in record) == bool(value)


def test_it_is_refused_without_values():
    with pytest.raises(PipelineError, match=r"'excess_value' needs the value.*`value`.*`long`"):
        workbench.run(
            pipeline([], filter={"use": "top", "by": "excess_value"}), data=priced_orders()
        )


@pytest.mark.parametrize(
    ("subject", "options"), [(excess_value, None), (Diverse, {"by": "excess_value"})]
)
def test_the_kit_gives_values_to_what_needs_them(subject, options):
    for check in checks(subject, options=options):
        check()


def test_init_offers_a_value(tmp_path):
    path = tmp_path / "orders.csv"
    priced_orders(times=5).assign(Qty=2).rename(columns={"price": "Unit Price"}).to_csv(
        path, index=False
    )
    assert invoke("init", str(path), "-o", str(tmp_path / "p.yaml")).exit_code == 0
    assert "`value: [Qty, Unit Price]`" in (tmp_path / "p.yaml").read_text("utf-8")


def test_online_retail(shared):
    load = {"use": "csv", "path": shared / "data/real/online_retail.csv.gz"}
    long = {"use": "long", "transaction": "InvoiceNo", "item": "StockCode", "ignore": "DOT"}
    bought = {"use": "where", "column": "Quantity", "above": 0}
    encoders = [bought, long | {"value": ["Quantity", "UnitPrice"]}]
    mine = {"use": "auto", "min_count": 104, "min_confidence": 0.5}
    rules = workbench.run({"load": load, "encode": encoders, "mine": mine}).result
    chosen = rules.distinct(10, measure(rules, "excess_value"))
    assert measure(rules.best(10), "excess_value").sum() == pytest.approx(7_000, rel=0.1)
    assert measure(chosen, "excess_value").sum() == pytest.approx(90_000, rel=0.1)
