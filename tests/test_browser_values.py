"""The report of rules whose items have values."""

import pandas as pd

from browser import part, show
from valued import pipeline, priced_orders
from workbench_plugins.report import columns


def worths(page):
    return [" ".join(text.split()) for text in page.locator(".worth").all_inner_texts()]


def table_values(page):
    return show(page, "table").locator("tbody td:nth-child(7)").all_inner_texts()


def test_value_leads_the_findings_the_table_and_the_controls(open_report):
    page = open_report(pipeline(), data=priced_orders())
    assert worths(page) == [
        "Worth 280 2.8 baskets above chance × 100.00",
        "Worth 5.40 1.8 baskets above chance × 3.00",
    ]
    assert "not what a promotion would cause" in page.locator(".caveat").inner_text()
    assert table_values(page) == ["280", "28.00", "5.40", "1.80"]
    assert page.locator("th[aria-sort=descending]").inner_text() == "Excess value"
    page.locator(".findings button").nth(1).click()
    assert "with c, 2 have d" in page.locator("aside .sentence").inner_text()
    part(page, "low").fill("20")
    assert table_values(page) == ["280", "28.00"]
    assert show(page, "scatter").get_by_label("Shade").input_value() == "excess_value"


def test_a_filters_order_is_kept(open_report):
    step = {"use": "sort", "by": "excess_value", "ascending": True}
    page = open_report(pipeline(filter=step), data=priced_orders())
    assert [text.split()[1] for text in worths(page)] == ["1.80", "5.40", "28.00", "280"]
    assert table_values(page) == ["1.80", "5.40", "28.00", "280"]


def test_a_page_that_is_cut_holds_the_most_valuable(open_report, monkeypatch):
    monkeypatch.setattr(columns, "MOST_ROWS", 2)
    assert table_values(open_report(pipeline(), data=priced_orders())) == ["280", "28.00"]


def test_a_right_side_without_a_value_is_said_so(open_report):
    table = priced_orders().replace({"price": {100: None}})
    page = open_report(pipeline(filter={"use": "sort", "by": "excess_value"}), data=table)
    assert worths(page)[-1] == "No line gives its value"


def test_ten_findings_fit_the_first_screen(open_report):
    names = [(n, f"A PRODUCT WITH A LONG NAME, NO. {n}{side}") for n in range(12) for side in "AB"]
    lines = [(f"{n}-{time}", name, n + 1) for n, name in names for time in range(20)]
    table = pd.DataFrame(lines, columns=["order", "item", "price"])
    findings = open_report(pipeline(), data=table, width=1440).locator(".findings li")
    last = findings.last.bounding_box()
    assert findings.count() == 10
    assert last["y"] + last["height"] <= 900
