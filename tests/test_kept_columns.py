"""`keep` on the encoders, and the part of the day."""

import random
from collections import Counter, defaultdict

import pandas as pd
import pytest

import workbench
from reading import Reader
from workbench import Context, InputError
from workbench_plugins.encoders import Categorical, Derive, Fuzzy, Hierarchy, Long, OneHot, Split

ORDERS = "order,item,Country\n1,a,France\n2,a,\n1,b, FRANCE\n3,b,Spain\n1,c,\n3,c,{}\n4,a,France\n"
CHOICES = {
    "first": lambda values: values[0],
    "last": lambda values: values[-1],
    "commonest": lambda values: Counter(values).most_common(1)[0][0],
}


def encode(encoder, table, context=None):
    return encoder.fit_transform(table, context or Context())[1]


def long(**options):
    return Long(transaction="order", item="item", **{"keep": "country"} | options)


def kept(transactions, name="Country"):
    return [None if pd.isna(cell) else cell for cell in transactions.attributes[name]]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rule", CHOICES)
def test_attributes_agree_with_a_loop_over_the_rows(rule, seed):
    pick = random.Random(seed).choice
    rows = [(pick([*"ABCDEFGHIJKL", None]), pick("abcde"), pick([*"xyz", None])) for _ in range(50)]
    values, items = defaultdict(list), defaultdict(set)
    for order, item, country in (row for row in rows if row[0]):
        values[order] += [country] if country else []
        items[order] |= {item} - {"e"}
    step = long(on_conflict=rule, max_size=3, ignore="e", missing_id="drop")
    found = encode(step, pd.DataFrame(rows, columns=["order", "item", "Country"]))
    found = encode(Hierarchy(groups={"g": ["a", "b"]}), found)
    assert dict(zip(found.ids.to_pylist(), kept(found), strict=True)) == {
        order: CHOICES[rule](own) if own else None
        for order, own in values.items()
        if len(items[order]) <= 3
    }


def test_gaps_padding_and_case_twins_are_no_conflict(tmp_path):
    table = Reader(tmp_path).table(ORDERS.format("Spain"))
    assert kept(encode(long(), table, context := Context())) == ["France", None, "Spain", "France"]
    assert "counting 'FRANCE' as 'France'" in context.notes[0]
    with pytest.raises(InputError, match="basket '1' has 'FRANCE'"):
        encode(long(case="keep"), table)


def test_a_conflict_names_both_lines_and_the_ways_out(tmp_path):
    table = Reader(tmp_path).table(ORDERS.format("Italy"))
    wanted = r"csv:7: basket '3' has 'Italy' in column 'Country', but 'Spain' at \S+csv:5.*on_conf"
    with pytest.raises(InputError, match=wanted):
        encode(long(), table)
    split = encode(
        Long(transaction=["order", "Country"], item="item", keep="Country"), table.dropna()[2:]
    )
    assert kept(split) == ["Spain", "Italy", "France"]


@pytest.mark.parametrize(
    ("step", "cells", "items"),
    [
        (Categorical(keep="g"), ["x", "y"], [["a=x"], ["a=y"]]),
        (Categorical(keep="g", columns=["a", "g"]), ["x", "y"], [["a=x", "g=7"], ["a=y", "g=8"]]),
        (OneHot(keep="g"), ["yes", "no"], [["a"], []]),
        (Split(keep="g"), ["x;y", "x"], [["x", "y"], ["x"]]),
    ],
)
def test_a_kept_column_gives_items_only_if_listed(step, cells, items):
    table = pd.DataFrame({"a": cells, "g": [7, 8]})
    state, found = step.fit_transform(table, Context())
    assert found.to_lists() == items
    assert found.attributes.equals(table[["g"]])
    assert step.transform(table, state, Context()).attributes.equals(table[["g"]])
    assert len(step.transform(table[["a"]], state, Context())) == 2


def test_each_nested_fuzzy_basket_has_its_rows_attributes():
    table = pd.DataFrame({"size": [0, 3, 10], "g": list("xyz")})
    found = encode(Fuzzy(sets={"size": {"low": [0, 0, 10], "high": [0, 10, 10]}}, keep="g"), table)
    assert len(found) > 3
    assert kept(found, "g") == ["xyz"[int(row) - 1] for row in found.ids.to_pylist()]


def test_dayparts_start_on_the_hour_and_stay_ordered():
    times = ["00:00", "05:59", "06:00", "10:59", "11:00", "13:59", "14:00", "17:59", "18:00", None]
    table = pd.DataFrame({"order": range(10), "item": "a", "at": times})
    found = encode(long(keep="daypart"), encode(Derive(column="at", parts="daypart"), table))
    dayparts = found.attributes["daypart"].cat
    assert dayparts.codes.tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, -1]
    assert dayparts.ordered
    assert " ".join(dayparts.categories) == "1-night 2-morning 3-midday 4-afternoon 5-evening"


@pytest.mark.parametrize("new", ["order,item\n9,a\n", "order,item,at\n9,a,05:00\n9,c,19:00\n"])
def test_new_data_needs_no_kept_columns_and_may_disagree(tmp_path, new):
    files = Reader(tmp_path)
    old = files.write("order,item,at,shop,price\n1,a,09:00,x,2\n1,b,09:00,x,3\n")
    step = {"use": "long", "transaction": "order", "item": "item", "keep": ["shop", "daypart"]}
    encoders = [{"use": "derive", "column": "at", "parts": "daypart"}, step | {"value": "price"}]
    mine = {"use": "auto", "min_count": 1}
    run = workbench.run({"load": {"use": "csv", "path": old}, "encode": encoders, "mine": mine})
    assert run.apply(files.write(new, "new.csv"))["item"].tolist() == ["b"]
