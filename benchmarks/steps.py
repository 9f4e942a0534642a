"""Every step and call on made-up data, at one size and at ten times that size.

The steps come from the registry and run with their `example`, so a new one is timed unasked.
A ratio well above 10 means that something grows faster than its job.
"""

import contextlib
import io
import logging
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import workbench
from benchmarks.measuring import print_table
from workbench import Context, ItemsetMiner, Rules, Step, Transactions
from workbench.registry import Registry

ROWS = 20_000
"""The smaller size. There are a tenth as many rules, and as many rows in a workbook."""
_NAMED_ITEMS = ["bread", "butter", "milk"]  # The examples mention them.
_ITEMS = 2000
_LINES_PER_ORDER = 8
_SLOWEST_MEASURES = 4
_SECONDS_FOR_REPEATS = 0.2
_LONG = {"use": "long", "transaction": "order", "item": "item"}
_THRESHOLDS = {"min_support": 0.002, "min_confidence": 0.1}
_TREE = {"use": "c45", "predict": "member", "columns": ["region", "age", "price", "quantity"]}


class Job(NamedTuple):
    name: str
    size: int
    unit: str
    call: Callable[[], object]


def order_lines(rows: int) -> pd.DataFrame:
    """The columns that the steps' examples name. Members tend to be old or in the north."""
    draw = np.random.default_rng(0)
    labels = np.array([*_NAMED_ITEMS, *(f"item {n}" for n in range(_ITEMS))])
    shares = 1 / (np.arange(len(labels)) + 5)
    order = np.arange(rows) // _LINES_PER_ORDER
    region, age = order % 3, draw.integers(18, 80, rows)
    minutes = (order * 7).astype("timedelta64[m]")
    return pd.DataFrame(
        {
            "order": np.char.add("A", order.astype(str)),
            "item": draw.choice(labels, rows, p=shares / shares.sum()),
            "quantity": draw.integers(0, 4, rows),
            "price": draw.lognormal(1, 1, rows).round(2),
            "date": (np.datetime64("2024-03-01") + minutes).astype(str),
            "region": np.array(["north", "south", "west"])[region],
            "age": age,
            "member": np.where(draw.normal(age + 20 * (region == 0), 15) > 55, "yes", "no"),
            "tags": draw.choice(["fresh;local", "local;offer", "offer;fresh;new"], rows),
        }
    )


class Inputs:
    """What the steps take, at one size."""

    def __init__(self, rows: int, folder: Path) -> None:
        self.typed, self.folder = order_lines(rows), folder
        self.table = self.typed.astype(str)  # As a text file gives it.

    @cached_property
    def baskets(self) -> Transactions:
        long = Registry().steps["encode"]["long"]
        return long(transaction="order", item="item").fit_transform(self.table, Context())[1]

    @cached_property
    def _rules(self) -> Rules:
        found = workbench.mine(self.baskets[:2500], min_count=2, min_confidence=0.3)
        return found[np.linspace(0, len(found) - 1, len(self.table) // 10, dtype=int)]

    def rules(self) -> Rules:
        """A copy, which has worked nothing out yet."""
        return self._rules[np.arange(len(self._rules))]

    def file_for(self, loader: type[Step]) -> tuple[dict[str, Any], int, str]:
        """Write what `loader` reads. Gives its options, and how much there is of what."""
        table, path = self.typed, self.folder / loader.example.get("path", "shop.db")
        match loader.name:
            case "arff":
                kinds = table.dtypes.map(lambda kind: "string" if kind == "str" else "numeric")
                header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
                rows = table.to_csv(index=False, header=False, quoting=2)
                path.write_text(f"@relation orders\n{header}@data\n{rows}")
            case "baskets":
                path.write_text("\n".join(map(",".join, self.baskets.to_lists())))
            case "csv":
                table.to_csv(path, index=False)
            case "excel":
                (table := table[: len(table) // 10]).to_excel(path, index=False)
            case "json":
                table.to_json(path, orient="records")
            case "parquet":
                table.to_parquet(path)
            case "saved":
                workbench.run({"report": {"use": "save", "path": path}}, data=self.rules())
                return {"path": path}, len(self._rules), "rules"
            case "sql":
                with contextlib.closing(sqlite3.connect(path)) as database:
                    table.to_sql("orders", database, index=False)
                return {"url": f"sqlite:///{path}", "table": "orders"}, len(table), "rows"
            case _:
                raise SystemExit(f"Teach `file_for` to write a file for the loader {loader.name}.")
        return {"path": path}, len(table), "rows"


def _step_jobs(inputs: Inputs, registry: Registry) -> Iterator[Job]:
    steps, table, rules = registry.steps, inputs.table, len(inputs.rules())
    context = partial(Context, measures=registry.measures, results=registry.results)

    def job(step: Step, data: Callable[[], Any], size: int, unit: str) -> Job:
        method = getattr(step, "fit_transform" if step.stage == "encode" else step.main_method)
        return Job(f"{step.stage} {step.name}", size, unit, lambda: method(data(), context()))

    for name, loader in steps["load"].items():
        options, size, unit = inputs.file_for(loader)
        yield Job(f"load {name}", size, unit, partial(loader(**options).load, context()))
    for step in [*steps["encode"].values(), *steps["mine"].values()]:
        if not issubclass(step, ItemsetMiner):  # They have a suite of their own.
            data = table if issubclass(pd.DataFrame, step.takes()) else inputs.baskets
            yield job(step(**step.example), lambda data=data: data, len(table), "rows")
    for name, validator in steps["validate"].items():
        some = table if name != "loo" else table[: len(table) // 1000]  # A tree for each row.
        pipeline = {"mine": _TREE, "validate": {"use": name, **validator.example}}
        call = partial(workbench.run, pipeline, data=some)
        yield Job(f"validate {name}, c45", len(some), "rows", call)
    for step in steps["filter"].values():
        yield job(step(**step.example), inputs.rules, rules, "rules")
    for name, reporter in steps["report"].items():
        paths = {"path": inputs.folder / f"out-{reporter.example.get('path')}"}
        report = {"use": name, **reporter.example, **(paths if "path" in reporter.example else {})}
        yield Job(f"report {name}", rules, "rules", partial(_report, report, inputs))


def _report(report: dict[str, Any], inputs: Inputs) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        workbench.run({"report": report}, data=inputs.rules())


def _call_jobs(inputs: Inputs) -> Iterator[Job]:
    table, folder, rules = inputs.table, inputs.folder, len(inputs.rules())
    auto = {"use": "auto", **_THRESHOLDS}
    page = {"use": "html", "path": folder / "page.html"}
    by_region = {"encode": _LONG | {"keep": "region"}, "mine": auto | {"by": "region"}}
    kmeans = {"use": "kmeans", "columns": ["price", "age"], "k": 4}
    pipelines = {
        "top_k": {"encode": _LONG, "mine": {"use": "auto", "top_k": 1000, "min_confidence": 0.1}},
        "fuzzy": {"encode": {"use": "fuzzy", "columns": ["region", "price", "age"]}, "mine": auto},
        "by": by_region,
        "by, with a report": by_region | {"report": page},
        "validate holdout, rules": {"encode": _LONG, "mine": auto, "validate": "holdout"},
        "c45, with a report": {"mine": _TREE, "report": page},
        "kmeans, with a report": {"mine": kmeans, "report": page},
    }
    for name, pipeline in pipelines.items():
        yield Job(name, len(table), "rows", partial(workbench.run, pipeline, data=table))
    models = {"rules": {"encode": _LONG, "mine": auto}, "c45": {"mine": _TREE}}
    for name, pipeline in (models | {"kmeans": {"mine": kmeans}}).items():
        saved = folder / f"saved-{name}"
        run = workbench.run(pipeline | {"report": {"use": "save", "path": saved}}, data=table)
        yield Job(f"apply {name}", len(table), "rows", partial(run.apply, table))
        yield Job(f"workbench.load, {name}", len(table), "rows", partial(workbench.load, saved))
    yield Job("to_pandas", rules, "rules", lambda: inputs.rules().to_pandas())


def _awkward_jobs(inputs: Inputs, registry: Registry) -> Iterator[Job]:
    table, folder, csv = inputs.table, inputs.folder, registry.steps["load"]["csv"]
    flags = np.random.default_rng(0).integers(0, 2, (200, len(table) // 200))
    wide = pd.DataFrame(flags).add_prefix("c").astype(str)
    for name, options in {"where": {"complete": True}, "onehot": {}, "categorical": {}}.items():
        call = partial(registry.steps["encode"][name](**options).fit_transform, wide, Context())
        yield Job(f"encode {name}, wide", wide.shape[1], "columns", call)
    table.assign(note="two\nlines").to_csv(folder / "notes.csv", index=False)
    call = partial(csv(path=folder / "notes.csv").load, Context())
    yield Job("load csv, line breaks in cells", len(table), "rows", call)
    for part in range(files := len(table) // 1000):
        table[:20].to_csv(folder / f"part-{part}.csv", index=False)
    call = partial(csv(path=folder / "part-*.csv").load, Context())
    yield Job("load csv, many files", files, "files", call)


def _measure_jobs(inputs: Inputs, registry: Registry) -> Iterator[Job]:
    context, rules = Context(measures=registry.measures), inputs.rules()
    for name, measure in context.measures_of(Rules).items():
        if not measure.held_out and not measure.obstacle(rules):
            call = partial(lambda name: context.measure(inputs.rules(), name), name)
            yield Job(f"measure {name}", len(rules), "rules", call)


def _best_seconds(call: Callable[[], object]) -> float:
    times: list[float] = []
    while not times or (len(times) < 3 and sum(times) < _SECONDS_FOR_REPEATS):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


class Timing(NamedTuple):
    name: str
    amount: str
    small: float
    large: float


def _timings(small: Iterator[Job], large: Iterator[Job]) -> Iterator[Timing]:
    for one, tenfold in zip(small, large, strict=True):
        one.call()  # Imports and compiles.
        seconds = _best_seconds(one.call), _best_seconds(tenfold.call)
        yield Timing(one.name, f"{one.size:,} {one.unit}", *seconds)


def _all_timings(small: Inputs, large: Inputs) -> Iterator[Timing]:
    registry = Registry()
    yield from _timings(_step_jobs(small, registry), _step_jobs(large, registry))
    yield from _timings(_call_jobs(small), _call_jobs(large))
    yield from _timings(_awkward_jobs(small, registry), _awkward_jobs(large, registry))
    measures = list(_timings(_measure_jobs(small, registry), _measure_jobs(large, registry)))
    yield from sorted(measures, key=lambda one: -one.large)[:_SLOWEST_MEASURES]
    totals = sum(one.small for one in measures), sum(one.large for one in measures)
    yield Timing(f"all {len(measures)} measures", measures[0].amount, *totals)


def run() -> None:
    logging.getLogger("workbench").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        timings = _all_timings(Inputs(ROWS, Path(first)), Inputs(10 * ROWS, Path(second)))
        print_table(
            ["Work", "Size", "ms", "ms at ten times the size", "Ratio"],
            [
                [name, amount, f"{small * 1e3:,.1f}", f"{large * 1e3:,.1f}", f"{large / small:.1f}"]
                for name, amount, small, large in timings
            ],
        )
