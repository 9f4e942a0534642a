"""Mining by group: the counts, the floor, the filters and the outputs."""

import csv
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import workbench
from reference import as_itemset_dict, as_rule_dict, weighted_baskets
from support import EXAMPLES, rule_names
from workbench import InputError, LimitError, PipelineError, Transactions
from workbench.mining import by_group

CAFE = {"use": "csv", "path": EXAMPLES / "data/made_up_cafe.csv"}


def with_groups(lists, weights=None, **attributes):
    baskets = Transactions.from_lists(lists, weights=weights)
    return replace(baskets, attributes=pd.DataFrame(attributes))


def grouped(**groups):
    """`grouped(x="ab ac")` has the baskets {a, b} and {a, c} in the group x."""
    pairs = [(name, list(word)) for name, text in groups.items() for word in text.split()]
    return with_groups([basket for _, basket in pairs], g=[name for name, _ in pairs])


def weight_of(items, lists, weights):
    return sum(weight for one, weight in zip(lists, weights, strict=True) if set(items) <= set(one))


FILTERS = [[], [{"use": "top", "n": 2}], [{"use": "sort", "by": "count"}]]


@settings(max_examples=150)
@given(weighted_baskets(), st.sampled_from(["rules", "itemsets", "closed"]), st.data())
def test_each_group_is_as_a_separate_run_and_no_cell_is_empty(drawn, target, data):
    lists, weights = drawn
    names = [data.draw(st.sampled_from(["x", "y", "z", None])) for _ in lists]
    options = {
        "target": target,
        "min_count": data.draw(st.integers(1, 3)),
        "min_support": data.draw(st.sampled_from([None, 0.3])),
        "max_length": 4,
        "filters": data.draw(st.sampled_from(FILTERS + ["drop_redundant"] * (target == "rules"))),
    }
    rows = {name: [row for row, own in enumerate(names) if own == name] for name in "xyz"}
    parts = {n: ([lists[r] for r in own], [weights[r] for r in own]) for n, own in rows.items()}
    judged = {name for name, (_, own) in parts.items() if sum(own) >= options["min_count"]}
    assume(judged)
    found = workbench.mine(with_groups(lists, weights, g=names), by="g", **options)
    assert set(found.groups.names) == judged
    as_dict, everything = as_rule_dict if target == "rules" else as_itemset_dict, set()
    for name in judged:
        alone = workbench.mine(
            Transactions.from_lists(parts[name][0], weights=parts[name][1]), **options
        )
        assert as_dict(found.found_in(name)) == as_dict(alone)
        assert list(found.found_in(name).ranked().all_items()) == list(alone.ranked().all_items())
        everything |= set(as_dict(alone))
    assert (len(found), set(as_dict(found))) == (len(everything), everything)
    for counted, part in [(found, drawn), *((found.in_group(n), parts[n]) for n in judged)]:
        assert counted.total == sum(part[1])
        assert counted.counts.tolist() == [weight_of(one, *part) for one in found.all_items()]
        assert counted.item_counts.tolist() == [weight_of([one], *part) for one in found.labels]
        if target == "rules":
            assert counted.lhs_counts.tolist() == [weight_of(one, *part) for one in found.lhs]
            assert counted.rhs_counts.tolist() == [weight_of(one, *part) for one in found.rhs]


def notes_and_result(data, **options):
    run = workbench.run({"mine": {"use": "auto", "by": "g", **options}}, data=data)
    return " ".join(run.notes), run.result


def test_the_floor_keeps_a_small_group_from_flooding_the_result():
    data = grouped(large="ab " * 3000, small="cdefghij " * 4 + "k " * 96, tiny="ab " * 19)
    notes, rules = notes_and_result(data, min_support=0.01)
    assert sorted(rule_names(rules)) == ["a=>b", "b=>a"]
    assert (rules.groups.too_small, rules.groups.min_counts.tolist()) == ({"tiny": 19}, [30, 20])
    assert "fewer than 20 baskets: 'tiny' (19)" in notes
    assert "In 'small', a pattern needs 20 baskets" in notes
    assert rules.count.tolist() == [3019, 3019]
    assert len(notes_and_result(data, min_support=0.01, min_count=4)[1]) == 2 + 8 * 127


def test_nothing_found_is_explained():
    notes, rules = notes_and_result(grouped(x="ab a b " * 30, y="a " * 30), min_support=0.1)
    assert list(rules.to_pandas()) == [
        *("lhs", "rhs", "group", "count", "support", "confidence", "lift", "found")
    ]
    assert "In 'x', the largest group. No rules: min_confidence is 0.8" in notes


@pytest.mark.parametrize(
    ("values", "names", "ordered"),
    [
        (["b", "a", "b", "c", "c", "c"], ["c", "b", "a"], False),
        (["10", "9", "9", "9.5"], ["9", "9.5", "10"], True),
        ([10, 9, 9], ["9", "10"], True),
        (["2024-02", "2023-12", "2024-02"], ["2023-12", "2024-02"], True),
        (pd.to_datetime(["2024-02-01", "2023-12-31"]), ["2023-12-31", "2024-02-01"], True),
        (pd.Categorical(["hi", "lo"], ["lo", "mid", "hi"], ordered=True), ["lo", "hi"], True),
        (["1,500", "2,500", "2,500"], ["2,500", "1,500"], False),
        (["1,5", "2.5", "2.5"], ["2.5", "1,5"], False),
        (["France", " France", "FRANCE", "Spain", None, ""], ["France", "Spain"], False),
    ],
)
def test_the_order_of_groups(values, names, ordered):
    data = with_groups([["a", "b"]] * len(values), g=values)
    groups = workbench.mine(data, by="G", min_count=1).groups
    assert (groups.names, bool(groups.scales[0])) == (names, ordered)


def test_groups_of_two_attributes():
    data = with_groups([["a", "b"]] * 4, late=["yes", "no", "no", "yes"], hour=[9, 10, 9, 9])
    groups = workbench.mine(data, by=["hour", "late"], min_count=1).groups
    assert groups.names == ["9 / no", "9 / yes", "10 / no"]
    assert (groups.titles[0], groups.totals.tolist()) == ("hour 9 / not late", [1, 2, 1])


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"by": "Shop"}, InputError, "'Shop', which is no attribute.*They have 'g'.*`keep`"),
        ({"by": "g", "against": "norht"}, InputError, "no group 'norht'. Did you mean 'north'"),
        ({"by": "g", "against": "west"}, InputError, "'west' is too small to judge"),
        ({"by": "g", "min_count": 9}, InputError, "no group by 'g' has 9 baskets.*largest has 3"),
        ({"against": "north"}, PipelineError, "say with `by`"),
        ({"by": "g", "max_patterns": 6}, LimitError, "in the group 'north', more than 6"),
        ({"by": "g", "max_patterns": 20}, LimitError, "9 rules and 3 items in 2 groups takes 24"),
    ],
)
def test_refusals(options, error, words):
    data = grouped(north="abc abc abc", south="ab ab", west="a")
    with pytest.raises(error, match=words):
        workbench.mine(data, **{"min_count": 2} | options)


@pytest.mark.parametrize(
    ("attributes", "titles"),
    [
        ({"x": ["a / b", "a"], "y": ["c", "b / c"]}, ['a / "b / c"', '"a / b" / c']),
        ({"x": ["a / b", "a"]}, ["a", "a / b"]),
        ({"x": ["true", "yes"]}, ["true", "yes"]),
        ({"Age": ["30 to 44", "under 30"]}, ["Age 30 to 44", "Age under 30"]),
        ({"Age": ["2.5 to under 3", "3 or more"]}, ["Age 2.5 to under 3", "Age 3 or more"]),
    ],
)
def test_titles_tell_groups_apart_and_read_alone(attributes, titles):
    data = with_groups([["a", "b"]] * 2, **attributes)
    groups = workbench.mine(data, by=list(attributes), min_count=1).groups
    assert groups.titles == titles
    assert list(map(groups.place_of, groups.names)) == [0, 1]


def test_a_column_named_twice_counts_once():
    assert workbench.mine(grouped(x="ab"), by=["g", "G"], min_count=1).groups.names == ["x"]


def test_a_group_that_is_asked_for_wrongly():
    rules = workbench.mine(grouped(**{"2024": "ab ab", "Tiny": "a"}), by="g", min_count=2)
    with pytest.raises(InputError, match="as text, such as '2024'"):
        rules.in_group(2024)
    with pytest.raises(InputError, match="too small"):
        rules.in_group("tiny")


@pytest.mark.parametrize(
    ("attributes", "words"),
    [
        ({"g": ["x", "y"]}, "should be a DataFrame"),
        (pd.DataFrame({"g": ["x"]}), "1 row for 2 baskets"),
        (pd.DataFrame({"g": [None, " "]}), "empty in every basket"),
    ],
)
def test_attributes_that_make_no_groups(attributes, words):
    data = replace(Transactions.from_lists([["a"], ["b"]]), attributes=attributes)
    with pytest.raises(InputError, match=words):
        workbench.mine(data, by="g", min_count=1)


def test_a_lone_group_is_said_to_have_no_comparison():
    alone, beside_small = grouped(x="ab ab"), grouped(x="ab ab", y="a")
    assert "nothing is compared" in notes_and_result(alone, min_count=2)[0]
    assert "nothing is compared" in notes_and_result(beside_small, min_count=2, against="x")[0]
    assert "nothing is compared" not in notes_and_result(beside_small, min_count=2)[0]


@pytest.mark.parametrize("columns", [["g", "h"], ["h"]])
def test_a_column_that_gives_both_groups_and_items_is_noted(columns):
    encode = {"use": "categorical", "columns": columns, "keep": "g"}
    pipeline = {"encode": encode, "mine": {"use": "auto", "by": "g", "min_count": 1}}
    run = workbench.run(pipeline, data=pd.DataFrame({"g": ["x", "y"], "h": ["a", "b"]}))
    assert ("by definition" in " ".join(run.notes)) == ("g" in columns)


@pytest.mark.parametrize("after", [[], [{"use": "hierarchy", "groups": {"Hot": "Tea"}}]])
def test_a_column_that_is_not_kept_is_refused_before_data_is_read(after):
    def check(keep):
        encode = [{"use": "long", "transaction": "Order", "item": "Item", "keep": keep}, *after]
        mine = {"use": "auto", "by": "Shop", "min_count": 1}
        workbench.check({"load": CAFE, "encode": encode, "mine": mine})

    check("shop")
    with pytest.raises(PipelineError, match=r"'Shop', which is no attribute.*They have 'Time'"):
        check("Time")


def test_the_console_names_the_groups_without_patterns(capsys):
    pipeline = {"mine": {"use": "auto", "by": "g", "min_count": 2}, "report": "console"}
    workbench.run(pipeline, data=grouped(x="ab ab", y="a b"))
    assert "No rules in y" in capsys.readouterr().out


def test_an_offer_shows_its_own_rule_counted_in_all_baskets():
    rules = workbench.mine(grouped(x="ab ab ab cd cd", y="ab ab cd cd"), by="g", min_count=2)
    offers = rules.apply([["a"], ["c"]])
    assert offers[["item", "lhs", "rhs", "count"]].to_numpy().tolist() == [
        ["b", "{a}", "{b}", 5],
        ["d", "{c}", "{d}", 4],
    ]
    assert "group" not in offers


def test_too_many_groups(monkeypatch):
    monkeypatch.setattr(by_group, "MOST_GROUPS", 2)
    with pytest.raises(LimitError, match="3 groups by 'g'"):
        workbench.mine(grouped(x="a", y="a", z="a"), by="g", min_count=1)


def test_groups_are_not_validated():
    pipeline = {"mine": {"use": "auto", "by": "g", "min_count": 1}, "validate": "holdout"}
    with pytest.raises(PipelineError, match="by group"):
        workbench.check(pipeline, data=[["a"]])


def test_an_ordering_filter_puts_each_groups_first_first():
    data = grouped(x="ab ab ab cd cd", y="ef ef ef cd cd")
    top = {"use": "top", "n": 3, "by": "count"}
    rules = workbench.mine(data, by="g", min_count=2, filters=top)
    assert rule_names(rules) == ["a=>b", "e=>f", "b=>a", "f=>e", "c=>d"]


def test_the_tables_have_a_row_for_each_pattern_and_group(tmp_path):
    data = grouped(**{"=x": "ab ab a", 'y"': "b b c"})
    paths = {name: tmp_path / f"out.{name}" for name in ("csv", "jsonl", "excel", "text")}
    report = [{"use": name, "path": path} for name, path in paths.items()]
    report.append({"use": "csv", "path": tmp_path / "all.csv", "measures": "all"})
    pipeline = {"mine": {"use": "auto", "by": "g", "min_count": 2}, "report": report}
    frame = workbench.run(pipeline, data=data).result.to_pandas(text=True)
    first = {"group": "=x", "count": 2, "support": 2 / 3, "confidence": 1, "lift": 1, "found": True}
    second = {
        "group": 'y"',
        "count": 0,
        "support": 0,
        "confidence": 0,
        "lift": None,
        "found": False,
    }
    records = list(map(json.loads, paths["jsonl"].read_text().splitlines()))
    assert records == [{"lhs": ["b"], "rhs": ["a"], **row} for row in (first, second)]
    assert frame.iloc[0].to_dict() == {"lhs": "{b}", "rhs": "{a}", **first}
    for path in (paths["csv"], tmp_path / "all.csv"):
        rows = csv.DictReader(path.read_text().splitlines())
        assert [(row["group"], row["found"]) for row in rows] == [("'=x", "true"), ('y"', "false")]
    with paths["excel"].open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    assert book.sheet_names[:2] == ["auto", "auto differences"]
    assert [row[2] for row in book.get_sheet_by_index(0, load_merged_cells=False).to_python()] == [
        "group",
        "=x",
        'y"',
    ]
    texts = {path.name: path.read_text() for path in tmp_path.glob("*.text")}
    assert texts == {"out-=x.text": "1\n1.00 b ==> a\n", "out-y_.text": ""}


def test_a_saved_run_keeps_its_groups_and_is_filtered_by_them(tmp_path):
    pipeline = {
        "load": CAFE,
        "encode": {"use": "long", "transaction": "Order", "item": "Item", "keep": "Shop"},
        "mine": {"use": "auto", "by": "Shop", "min_support": 0.02, "min_confidence": 0.4},
    }
    fresh = workbench.run(pipeline | {"report": {"use": "save", "path": tmp_path / "s"}}).result
    loaded = workbench.load(tmp_path / "s").result
    pd.testing.assert_frame_equal(loaded.to_pandas(text=True), fresh.to_pandas(text=True))
    pd.testing.assert_frame_equal(*(one.differences().to_pandas() for one in (loaded, fresh)))
    assert loaded.groups.too_small == {"Pop-up": 12}
    top = {"filter": {"use": "top", "n": 2}}
    again = workbench.run({"load": {"use": "saved", "path": tmp_path / "s"}} | top).result
    at_once = workbench.run(pipeline | top).result
    pd.testing.assert_frame_equal(again.to_pandas(text=True), at_once.to_pandas(text=True))
    impossible = replace(loaded.groups, totals=np.zeros(3, np.int64))
    with pytest.raises(ValueError, match="impossible"):
        replace(loaded, groups=impossible).verify()
