"""The report of a result that was mined with `by`, in a browser."""

import csv
import gc
import re
import weakref

import numpy as np
import pandas as pd
import pytest

import workbench
from browser import ODD_LABELS, TITANIC, show
from test_groups import with_groups
from workbench.chance import wilson_interval
from workbench_plugins.report.views.groups import columns
from workbench_plugins.report.views.groups.layout import layout_of
from workbench_plugins.report.views.groups.study import study_of

VIEWS = ["groups", "differences", "table"]
TEA = {"ab": 80, "a": 20, "c": 100}
PLAIN = {"ab": 10, "a": 90, "c": 100}
SHOPS = {"North": PLAIN | {"cd": 200}, "South": TEA, "Kiosk": {"ab": 3}}


def lines(groups, by=("shop",), names=None):
    """Made-up order lines, from each group's number of each basket."""
    orders = [
        (values if isinstance(values, tuple) else (values,), basket)
        for values, baskets in groups.items()
        for basket, many in baskets.items()
        for _ in range(many)
    ]
    rows = [
        (str(order), (names or {}).get(item, item), 2.5, *values)
        for order, (values, basket) in enumerate(orders)
        for item in basket
    ]
    return pd.DataFrame(rows, columns=["order", "item", "price", *by])


def pipeline(by=("shop",), views=VIEWS, encode=None, **mine):
    long = {"use": "long", "transaction": "order", "item": "item", "keep": list(by)}
    return {
        "encode": long | (encode or {}),
        "mine": {"use": "eclat", "min_count": 20, "min_confidence": 0.6, "by": list(by)} | mine,
        "report": {"views": views},
    }


def mined(groups, by=("shop",)):
    steps = {stage: step for stage, step in pipeline(by).items() if stage != "report"}
    return workbench.run(steps, data=lines(groups, by)).result


def texts(locator):
    locator.first.wait_for()
    return [" ".join(text.split()) for text in locator.all_inner_texts()]


def card(page, title):
    return page.locator(".group-card", has=page.get_by_role("heading", name=title, exact=True))


def test_only_a_result_with_groups_has_their_views(open_report):
    def views(page):
        return set(page.eval_on_selector_all("[data-view]", "all => all.map(a => a.dataset.view)"))

    own = {"groups", "differences", "across_groups"}
    plain = views(open_report(TITANIC))
    assert "findings" in plain
    assert not own & plain
    grouped = views(open_report(pipeline(views=[]), data=lines(SHOPS)))
    assert own <= grouped
    assert "findings" not in grouped


def test_a_card_has_its_own_rules_and_its_differences(open_report):
    page = open_report(pipeline(against="North"), data=lines(SHOPS))
    assert texts(page.locator(".group-card h3")) == ["South", "North"]
    assert "▲ a → b 80% vs 10%" in texts(card(page, "South").locator(".unlike li"))
    assert "▼ d 0% vs 50%" in texts(card(page, "South").locator(".unlike li"))
    assert texts(card(page, "North").locator("li")) == ["d → c 100% vs 75%"]
    assert texts(page.locator("[data-part=too-small]")) == ["Too small to judge: Kiosk (3)."]
    assert re.search("needs 20 baskets.*alpha 0.05", texts(page.locator("[data-part=method]"))[0])


def test_a_rule_is_compared_in_every_group_with_wilson_intervals(open_report):
    page = open_report(pipeline(against="North"), data=lines(SHOPS))
    card(page, "South").locator(".unlike button", has_text="a → b").press("Enter")
    assert texts(page.locator("aside .by-group tbody tr")) == [
        "North the baseline 2.5%10 of 400 10.0%10 of 100",
        "South✓ 40.0%▲80 of 200 80.0%▲80 of 100",
    ]
    low, high = wilson_interval(np.array(0.8), np.array(100))
    said = page.locator("aside .by-group .track").last.get_attribute("aria-label")
    assert said == f"95% interval: {low:.1%} to {high:.1%}"
    # The mirrored rule has the same share, which was tested once, and a confidence of its own.
    page.get_by_label("Detail of b → a", exact=True).click()
    page.locator("aside .compared-name", has_text="b → a").wait_for()
    assert texts(page.locator("aside .by-group tbody tr"))[1].endswith("▲80 of 200 100%80 of 80")


def test_the_explorer_says_that_it_pools_the_groups_and_can_keep_one(open_report):
    page = open_report(pipeline(views=["table"]), data=lines(SHOPS))
    assert "all 603 baskets together" in page.locator(".explorer > .pooled").inner_text()
    page.get_by_label("Found in").select_option(label="South")
    page.get_by_label("Remove filter: Found in South").wait_for()
    assert texts(show(page, "table").locator("td.items")) == ["b", "a", "a", "b"]


def test_the_list_has_every_difference_and_any_item_can_be_compared(open_report):
    section = show(page := open_report(pipeline(), data=lines(SHOPS)), "differences")
    with page.expect_download() as download:
        section.get_by_text("Download CSV").click()
    _, *rows = csv.reader(download.value.path().read_text(encoding="utf-8").splitlines())
    expected = mined(SHOPS).differences().to_pandas()[["group", "count", "among", "other_rate"]]
    assert [[row[0], int(row[2]), int(row[3]), float(row[5])] for row in rows] == (
        expected.to_numpy().tolist()
    )
    section.get_by_label("Search the differences").fill("SOUTH →")
    assert texts(section.locator(".rows td:nth-child(2)")) == ["c → d", "a → b"]
    section.get_by_label("Item to compare").fill("D")
    section.get_by_label("Item to compare").press("Enter")
    section.locator(".compared-name", has_text="d").wait_for()
    assert texts(section.locator(".by-group td")) == ["50.0%▲200 of 400", "0%▼0 of 200"]


def test_groups_that_are_alike_are_said_to_be(open_report):
    page = open_report(pipeline(), data=lines({"North": TEA, "South": TEA}))
    assert "No difference between the groups survives" in page.locator(".lead").inner_text()
    assert page.locator(".own").count() == 2
    assert texts(page.locator(".compared td")) == ["50.0%100 of 200"] * 2


def test_items_differ_even_when_no_rule_is_found(open_report):
    page = open_report(pipeline(), data=lines({"North": {"a": 90}, "South": {"b": 80}}))
    card(page, "South").get_by_role("button").click()
    page.locator(".compared:focus").wait_for()
    assert texts(page.locator(".compared td")) == ["0%▼0 of 90", "100%▲80 of 80"]


def test_values_choose_the_rules_of_a_card(open_report):
    page = open_report(pipeline(encode={"value": "price"}), data=lines(SHOPS))
    # 80 baskets hold both, where chance would give 40.
    assert "worth 100" in texts(card(page, "South").locator(".own li"))[0]


def test_two_attributes_make_a_grid_and_lines_that_break(open_report):
    by = ("hour", "day")
    groups = {(hour, "work"): TEA if hour == "9" else PLAIN for hour in ("8", "9", "10", "12")}
    groups |= {("8", "rest"): PLAIN, ("9", "rest"): {"a": 2}, ("10", "rest"): PLAIN}
    page = open_report(pipeline(by), data=lines(groups, by))
    early, rest, later = (
        card(page, f"hour {title}").bounding_box() for title in ("8 / work", "8 / rest", "9 / work")
    )
    assert (rest["y"], later["x"]) == (early["y"], early["x"])
    assert texts(page.locator(".vacant")) == [
        "hour 9 / rest: too small to judge, with 2 baskets.",
        "hour 12 / rest: no baskets.",
    ]
    lanes = page.locator(".group-trends .trend").first.locator("g")
    points = "lane => [...lane.querySelectorAll('polyline')].map(line => line.points.length)"
    assert [lane.evaluate(points) for lane in lanes.all()] == [[3, 1], [1, 1]]


@pytest.mark.parametrize(
    ("judged", "small", "scale", "breaks"),
    [
        (["1", "2", "3", "10"], [], None, [3]),
        (["0.5", "1", "1.5"], ["1.2", "7"], None, [1, 2]),
        (["2020-11", "2020-12", "2021-01", "2021-03"], [], None, [3]),
        (["2020-02-28", "2020-03-01", "2020-03-02"], [], None, [1]),
        (["low", "mid", "high"], [], ["low", "mid", "high"], []),
        (["low", "mid", "high"], [], ["low", "mid", "unused", "high"], [2]),
        (["low", "mid", "high"], ["odd"], ["low", "odd", "mid", "high"], [1]),
    ],
)
def test_a_line_never_bridges_a_value_that_was_not_judged(judged, small, scale, breaks):
    values = judged * 2 + small
    baskets = with_groups([["a"]] * len(values), g=pd.Categorical(values, scale, bool(scale)))
    layout = layout_of(workbench.mine(baskets, by="g", min_count=2).groups)
    assert (layout.steps, layout.breaks) == (judged, breaks)


def test_many_groups_lead_with_those_that_differ(open_report):
    groups = {f"shop {number}": {"ab": 20, "c": 20} for number in range(60)} | {"Odd": {"cd": 30}}
    page = open_report(pipeline(), data=lines(groups))
    assert texts(page.locator(".group-card h3"))[0] == "Odd"
    assert [page.locator(f".group-card{state}").count() for state in ("", "[open]")] == [12, 4]
    assert texts(page.locator("[data-part=without]"))[0].startswith("49 more groups")


def test_what_is_cut_is_said(open_report, monkeypatch):
    monkeypatch.setattr(columns, "MOST_DIFFERENCES", 2)
    monkeypatch.setattr(columns, "MOST_CELLS", 2)
    page = open_report(pipeline(), data=lines(SHOPS))
    assert "Listing the 2 widest of" in show(page, "differences").inner_text()
    show(page, "table").locator("tbody tr").last.click()
    page.locator("aside").get_by_text("does not hold its counts by group").wait_for()


def test_names_stay_text_and_fit_a_phone(open_report):
    names = dict(zip("abcd", ODD_LABELS, strict=False))
    data = lines({ODD_LABELS[0]: TEA, ODD_LABELS[1]: SHOPS["North"]}, names=names)
    page = open_report(pipeline(), data=data, width=390, scheme="dark")
    page.locator("[data-row]").first.click()
    assert sorted(texts(page.locator("aside .by-group bdi"))) == sorted(ODD_LABELS[:2])
    assert not page.locator("main :is(img, a[href])").count()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_study_is_shared_and_does_not_outlive_its_result():
    patterns, context = mined(SHOPS), workbench.Context()
    study = weakref.ref(study_of(patterns, context))
    assert study() is study_of(patterns, context)
    del patterns
    gc.collect()
    assert study() is None
