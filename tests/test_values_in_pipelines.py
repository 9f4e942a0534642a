"""What the checker and `apply` make of values."""

import pytest

import workbench
from commands import faults
from valued import pipeline, priced_orders

ORDERS = """load: {use: csv, path: made_up_orders.csv}
encode: {use: long, transaction: Order, item: Code}
mine: {use: auto, min_count: 5}
"""


@pytest.mark.parametrize(
    "line",
    ["filter: {use: top, by: excess_value}", "report: {use: console, measures: excess_value}"],
)
def test_it_is_refused_before_data_is_read(tmp_path, line):
    (fault,) = faults(tmp_path, ORDERS + line)
    assert fault.startswith("p.yaml:4:")
    assert "Set `value` on the encoder `long`" in fault


@pytest.mark.parametrize(("by", "item"), [(None, "d"), ("excess_value", "b")])
def test_apply_ranks_by_it(by, item):
    run = workbench.run(pipeline(), data=priced_orders())
    assert run.apply([["a", "c"]], top=1, by=by)["item"].tolist() == [item]
