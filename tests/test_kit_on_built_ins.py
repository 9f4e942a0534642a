"""Every installed step, measure and view passes the conformance kit."""

import io
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import workbench
from workbench.registry import DISTRIBUTION, Registry
from workbench.testing import checks

INSTALLED = Registry()
SUBJECTS = {
    **{
        f"{stage}-{name}": one
        for stage, of in INSTALLED.steps.items()
        for name, one in of.items()
        if stage not in ("load", "engine")
    },
    **{f"measure-{name}": one for name, one in INSTALLED.measures.items()},
    **{f"view-{name}": one for name, one in INSTALLED.views.items()},
}
ORDERS = pd.DataFrame({"order": ["A1", "A1", "A2"], "item": ["bread", "milk", "tea"]})


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        ORDERS.to_sql("orders", connection, index=False)
        return connection.serialize()


def saved_run(folder):
    mine = {"use": "auto", "min_count": 1}
    workbench.run({"mine": mine, "report": {"use": "save", "path": folder}}, data=[["a", "b"]])
    return {"options": {"path": folder}}


def sample_for(loader, folder):
    """A sample of the file that the loader's own example names."""
    example = str(loader.example.get("path") or loader.example["url"])
    makers = {
        "csv": lambda: ORDERS.to_csv(index=False),
        "json": lambda: ORDERS.to_json(orient="records"),
        "txt": lambda: "bread,milk\nbread,tea,jam\nmilk\n",
        "arff": lambda: "@relation r\n@attribute item {milk,tea}\n@data\nmilk\ntea\n",
        "xlsx": lambda: written(lambda file: ORDERS.to_excel(file, index=False)),
        "parquet": lambda: written(ORDERS.to_parquet),
        "db": database,
    }
    _, dot, suffix = example.rpartition(".")
    return {"data": makers[suffix]()} if dot else saved_run(folder / example)


def built_in(subjects):
    return [name for name, one in subjects.items() if INSTALLED.package_of(one) == DISTRIBUTION]


def pass_all(subject, **given):
    for check in checks(subject, **given):
        check()


@pytest.mark.parametrize("name", built_in(SUBJECTS))
def test_on_the_kits_own_data(name):
    pass_all(SUBJECTS[name])


@pytest.mark.parametrize("name", built_in(INSTALLED.steps["load"]))
def test_loaders(name, tmp_path):
    loader = INSTALLED.steps["load"][name]
    pass_all(loader, **sample_for(loader, tmp_path))


def test_a_view_that_only_some_runs_have():
    explained = {"use": "apriori", "min_support": 0.1, "explain": True}
    pass_all(INSTALLED.views["levels"], options=explained)
