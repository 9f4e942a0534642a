"""Encoders that see a table a part at a time give what they give for all of it. Data is made up."""

import random
from itertools import pairwise

import pandas as pd
import pytest

from in_parts import at_once, in_parts, settled
from workbench import InputError, tables
from workbench_plugins.encoders import (
    Categorical,
    Derive,
    Discretize,
    Fuzzy,
    Hierarchy,
    Long,
    OneHot,
    Select,
    Split,
    Where,
)

TRIALS = 40
LONG = {"transaction": "order", "item": "item"}
ITEMS = ["milk", "Milk", "MILK", " tea", "tea", "Aa", "aa", "bag", "jam", None]
NUMBERS = [
    ["1", "2", "30", None, "NA"],
    ["1", "1.5", "2.250", "1,234"],
    ["2", "1,5", "1.234", "2,250"],
    ["1", "7", "1,234", "2.250"],
    ["1.5", "2,5", "3", "two"],
]
DATES = [
    ["2024-03-04", "2024-03-30 14:10", None],
    ["03/04/2024", "05/06/2024 09:00", "25/04/2024", None],
    ["03/04/2024", "04/25/2024", "25/04/2024"],
    ["03-04-21", "25-04-21", "25-04-2021", None],
    ["09:30", "18:00", "2024-03-04", None],
    ["03/04/2024", "soon", "2024-03-04"],
]
LISTS = [
    ["a;b", "b", "Tea;tea;c", None],
    ["a;b", "a,c", "b,c", "c", "a|b"],
    ['["a", "b"]', "['c']", "[]", None],
    ['["a", "b"]', "c", None],
    ['["a"]', '["a" b "c"]', None],
]
FLAGS = [["0", "1", None], ["yes", "no", "2"], ["0", "1", "maybe"]]


def cells(draw, rows, values):
    """Some of the values, of which some are so rare that few parts have them."""
    shares = [draw.choice([0, 1, 1, 10, 10]) + 0.01 for _ in values]
    return draw.choices(values, shares, k=rows)


def one_kind(draw, rows, kinds):
    return cells(draw, rows, draw.choice(kinds))


def table_of(decimal="likely .", **columns):
    table = pd.DataFrame(columns, dtype="str")
    table.index += 2
    return tables.with_origin(table, tables.Origin(("made_up.csv",), decimal=decimal))


def lines(draw, rows, **columns):
    return table_of(
        draw.choice(["likely .", "likely .", "either", ","]),
        order=draw.choices("123456", k=rows),
        item=cells(draw, rows, ITEMS),
        **columns,
    )


def long_with_names(draw, rows):
    table = lines(draw, rows, name=cells(draw, rows, ["Bag", "bag", "Box", "Cup", None]))
    options = {"item_name": "name", "ignore": ["jam", "Cu*"], "max_size": 2, "case": "merge"}
    return table, [Long(**LONG, **dict(draw.sample(list(options.items()), draw.randint(0, 4))))]


def long_with_gaps(draw, rows):
    ids = [str(row // draw.choice([1, 1, 1, 1, 1, 1, 2])) for row in range(rows)]
    ids = ids if draw.random() < 0.7 else sorted(draw.choices(ids, k=rows))
    share = draw.choice([0.1, 0.5])
    ids = [None if draw.random() < share else one for one in ids]
    return table_of(order=ids, item=cells(draw, rows, ITEMS)), [Long(**LONG)]


def long_with_two_ids(draw, rows):
    table = table_of(
        shop=cells(draw, rows, ["a", "a / b", "a /", None]),
        till=cells(draw, rows, ["c", "b / c", "/ c", None]),
        item=cells(draw, rows, ITEMS),
    )
    missing_id = draw.choice(["drop", None])
    return table, [Long(transaction=["shop", "till"], item="{item}_{till}", missing_id=missing_id)]


def where_text(draw, rows):
    table = lines(draw, rows, land=cells(draw, rows, ["France", "Spain", "Chile", None]))
    asked = {draw.choice(["equals", "not_equals"]): draw.sample(["France", "Sp*", "Chili"], 2)}
    return table, [Where(column="land", **asked), Select(exclude="land"), Long(**LONG)]


def where_numbers(draw, rows):
    table = lines(draw, rows, price=one_kind(draw, rows, NUMBERS))
    return table, [Where(column="price", above=1.3, complete=True), Long(**LONG)]


def where_dates(draw, rows):
    table = lines(draw, rows, day=one_kind(draw, rows, DATES))
    bound = draw.choice(["2024-03-20", "2024-03-20", "02/04/2024", "02/04/2024", "10:00"])
    return table, [Where(column="day", at_least=bound), Long(**LONG)]


def derived(draw, rows):
    table = lines(draw, rows, day=one_kind(draw, rows, DATES))
    parts = draw.sample(["hour", "weekday", "month"], draw.randint(1, 2))
    return table, [Derive(column="day", parts=parts), Categorical(columns=["item", *parts])]


def discretized(draw, rows):
    table = lines(draw, rows, a=one_kind(draw, rows, NUMBERS), b=one_kind(draw, rows, NUMBERS))
    names = draw.choice([None, None, ["low", "fair", "high"]])
    return table, [
        Discretize(columns=["a", "b"], breaks=[2, 10], names=names),
        Categorical(columns=["a", "b"]),
    ]


def split(draw, rows):
    weights = one_kind(draw, rows, [["0", "1", "3"], ["1", "2", "0.5", "x"], ["1", "4e15"]])
    table = table_of(tags=one_kind(draw, rows, LISTS), n=weights)
    return table, [Split(column="tags", weight=draw.choice([None, None, "n"]))]


def split_real_lists(draw, rows):
    table = pd.DataFrame({"tags": cells(draw, rows, [["a", "b"], [], "a;c", " ", None])})
    return table.astype(object), [Where(complete=True), Split()]


def row_names(draw, rows):
    numbers = draw.choice([range(1, rows + 1), range(5, 3 * rows + 5, 3)])
    names = [f"{draw.choice(['', 'r'])}{number}" for number in numbers]
    names = draw.choice([names, list(map(str, numbers))])
    names[-1] = draw.choice([names[-1], names[-1], names[0], None])
    return {draw.choice(["id", "customer", "zip", "size"]): names}


def onehot(draw, rows):
    flags = {name: one_kind(draw, rows, FLAGS) for name in ("milk", "Milk", "has_id")}
    return table_of(**row_names(draw, rows), **flags), [OneHot()]


def categorical(draw, rows):
    table = table_of(
        **row_names(draw, rows),
        item=cells(draw, rows, ITEMS),
        stars=one_kind(draw, rows, [[*"1234567", "NA"], ["1", "2", "NA", "many"]]),
        tags=one_kind(draw, rows, LISTS),
        n=cells(draw, rows, ["0", "1", "1", "5"]),
    )
    return table, [Categorical(lists={"tags": ";"}, weight=draw.choice([None, "n"]))]


def cut(table, *places):
    return [table.iloc[start:end] for start, end in pairwise([0, *places, len(table)])]


def as_loaded(part):
    """A loader may type a column of whole numbers in one part, and not in the next."""
    whole = [name for name in part if part[name].astype("str").str.fullmatch(r"[1-9]\d*|0").all()]
    typed = part.astype(dict.fromkeys((name for name in whole if part[name].notna().all()), int))
    return tables.with_origin(typed, tables.origin_of(part))


def outcome_of(encode, data, encoders):
    try:
        return encode(data, encoders)
    except InputError as error:
        return str(error)


@pytest.mark.parametrize(
    "case",
    [
        *(long_with_names, long_with_gaps, long_with_two_ids, where_text, where_numbers),
        *(where_dates, derived, discretized, split, split_real_lists, onehot, categorical),
    ],
)
def test_any_cut_gives_the_answer_of_the_whole(case):
    answers = 0
    for seed in range(TRIALS):
        draw = random.Random(seed)
        rows = draw.choice([4, 9, 24])
        table, encoders = case(draw, rows)
        if case is not split_real_lists and seed % 3 == 0:
            table = table.sort_values(table.columns[-1])
        places = range(1, rows) if rows == 4 else draw.sample(range(1, rows), draw.randint(0, 3))
        parts = cut(table, *sorted(places))
        parts = list(map(as_loaded, parts)) if seed % 2 else parts
        expected, found = (
            outcome_of(at_once, table, encoders),
            outcome_of(in_parts, parts, encoders),
        )
        if "would be put in bins" in str(found):
            assert isinstance(expected, str) or expected["states"][-1]["bins"], seed
        else:
            assert found == expected, seed
            answers += isinstance(found, dict)
    assert answers >= TRIALS // 8


def test_the_usual_cases_are_read_once():
    table = table_of(
        order=[*"112233", None, "4"],
        item=[*"abacabca"],
        land=["Chile"] * 2 + ["France"] * 3 + ["Spain"] * 3,
        quantity=[*"12131121"],
        price=["1", "2", "1,5", "2", "3", "4", "2,25", "1"],
        day=["2024-03-04 10:00"] * 6 + [None] * 2,
    )
    encoders = [
        Derive(column="day", parts=["hour", "month"]),
        Where(column="quantity", above=0),
        Where(column="price", above=0),
        Discretize(columns="quantity", breaks=[2]),
        Where(column="land", equals="France"),
        Long(**LONG),
    ]
    assert settled(cut(table, 2, 4, 6), encoders)[1] == 0


def test_one_row_settles_the_order_of_day_and_month_for_every_part():
    table = table_of(day=["03/04/2024", None, "25/04/2024"])
    encoders = [Derive(column="day", parts="month"), Categorical(columns="month")]
    found = in_parts(cut(table, 1, 2), encoders)
    assert found["baskets"] == [([], 1), (["month=04-Apr"], 1), (["month=04-Apr"], 1)]


def test_a_part_that_fails_early_does_not_make_another_blame_a_sound_column():
    table = table_of(a=["1", "two"], b=["1,234", "1,5"])
    encoders = [Discretize(columns=["a", "b"], breaks=[2]), Categorical()]
    with pytest.raises(InputError, match=r"made_up\.csv:3: column 'a' holds 'two'"):
        in_parts(cut(table, 1), encoders)


@pytest.mark.parametrize(
    ("encoder", "stated"),
    [(Categorical(), Categorical(as_text="code")), (OneHot(), OneHot(id="code"))],
)
def test_a_column_of_very_many_values_needs_its_role_stated(encoder, stated):
    table = table_of(code=[f"c{row}" for row in range(1001)], milk=["1"] * 1001)
    with pytest.raises(InputError, match=r"'code' has more than 1,000 different.*`exclude`"):
        in_parts(cut(table, 500), [encoder])
    assert in_parts(cut(table, 500), [stated]) == at_once(table, [stated])
    fewer = table[:1000]
    assert outcome_of(in_parts, cut(fewer, 500), [encoder]) == outcome_of(at_once, fewer, [encoder])


def test_a_quantity_is_refused_though_no_part_alone_shows_one():
    table = table_of(age=[str(20 + row // 3) for row in range(45)])
    with pytest.raises(InputError, match=r"'age'.*`discretize` and `breaks`.*`as_text`"):
        in_parts(cut(table, 15, 30), [Categorical()])


def test_the_limit_on_weights_is_for_the_baskets_of_all_parts_and_not_for_their_items():
    table, encoders = table_of(tags=["a;b"] * 3, n=["4e15"] * 3), [Split(weight="n")]
    assert in_parts(cut(table[:2], 1), encoders) == at_once(table[:2], encoders)
    with pytest.raises(InputError, match="the weights add up"):
        in_parts(cut(table, 1, 2), encoders)


def test_numbers_in_a_pandas_categorical_stay_labels():
    table = pd.DataFrame({"size": pd.Categorical([*range(20)] * 2)})
    assert len(in_parts(cut(table, 7), [Categorical()])["labels"]) == 20


@pytest.mark.parametrize(
    "encoder",
    [
        Select(columns="a"),
        Where(complete=True),
        Derive(column="a", parts="hour"),
        Discretize(columns="a", breaks=[1]),
        Long(**LONG, item_name="name", max_size=3, missing_id="drop"),
        OneHot(),
        Split(),
        Categorical(),
    ],
)
def test_these_work_in_parts(encoder):
    assert encoder.needs_whole() is None


@pytest.mark.parametrize(
    ("encoder", "named"),
    [
        (Long(**LONG, value="price"), "`value`"),
        (Long(**LONG, keep="land"), "`keep`"),
        (Long(**LONG, missing_id="fill"), "`missing_id: fill`"),
        (OneHot(keep="land"), "`keep`"),
        (Split(keep="land"), "`keep`"),
        (Categorical(keep="land"), "`keep`"),
        (Discretize(), "`breaks`"),
        (Fuzzy(), "all the data"),
        (Hierarchy(groups={"dairy": ["milk"]}), "all the data"),
    ],
)
def test_the_others_say_why_not(encoder, named):
    assert named in encoder.needs_whole()
