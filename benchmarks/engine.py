"""The Dask engine from files to a CSV of itemsets, beside the local engine and Spark.

Each is a whole process, its start included, on the same cores and made-up order lines.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import yaml

import workbench
from benchmarks import generators
from benchmarks.measuring import print_table
from benchmarks.processes import COMMAND, SCRIPTS

WORKERS = len(os.sched_getaffinity(0))
MEMORY_LIMIT = 1_500_000_000
_FILES = 8
_SPARK_PATIENCE = 15  # Times the engine's own seconds.


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of all the run's processes together."""
    finished: bool


def write_order_lines(baskets: int, folder: Path) -> int:
    """Files that are cut by size, so that some orders lie in two. Gives the number of lines."""
    matrix = generators.shop(baskets, 20_000, 8.7)
    orders = np.repeat(np.arange(baskets, dtype=np.int32), np.diff(matrix.indptr))
    plain = pyarrow.csv.WriteOptions(quoting_style="none")
    for file, rows in enumerate(np.array_split(np.arange(matrix.nnz, dtype=np.int32), _FILES)):
        columns = {"order": orders[rows] + 10**8, "item": matrix.indices[rows] + 10**5}
        texts = {name: pa.array(one).cast(pa.string()) for name, one in columns.items()}
        texts["item"] = pc.binary_join_element_wise("SKU", texts["item"], "")
        table = pa.table(texts | {"quantity": 1 + rows % 3})
        pyarrow.csv.write_csv(table, folder / f"lines{file}.csv", plain)
    return matrix.nnz


def _watched(command: list[Any], patience: float = float("inf")) -> Usage:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while time.perf_counter() < started + patience:
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.2):
                raise SystemExit(f"A command failed: {command}")
            return Usage(time.perf_counter() - started, peak / 1e6, True)
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
    for one in [*process.children(recursive=True), process]:
        one.kill()
    process.wait()
    return Usage(patience, peak / 1e6, False)


def _pipeline(folder: Path, min_support: float) -> dict[str, Any]:
    return {
        "load": {"use": "csv", "path": str(folder / "lines*.csv")},
        "encode": {"use": "long", "transaction": "order", "item": "item"},
        "mine": {"use": "auto", "target": "itemsets", "min_support": min_support},
    }


def _ours(folder: Path, min_support: float, engine: dict[str, Any] | None) -> tuple[Usage, bytes]:
    report = {"use": "csv", "path": "itemsets.csv"}
    pipeline = _pipeline(folder, min_support) | {"engine": engine, "report": report}
    (folder / "pipeline.yaml").write_text(yaml.safe_dump(pipeline), encoding="utf-8")
    return _watched([COMMAND, "run", folder / "pipeline.yaml"]), (
        folder / "itemsets.csv"
    ).read_bytes()


def _spark(folder: Path, min_support: float, patience: float) -> Usage:
    written = folder / f"spark{min_support}"
    script = [sys.executable, SCRIPTS / "spark.py", folder / "lines*.csv", min_support, written]
    usage = _watched(script, patience)
    if usage.finished:
        counts = pd.concat(map(pd.read_csv, written.glob("*.csv")))["count"]
        if sorted(counts) != sorted(pd.read_csv(folder / "itemsets.csv")["count"]):
            raise SystemExit("Spark's counts disagree with ours.")
    return usage


def _row(folder: Path, baskets: int, lines: int, min_support: float, with_spark: bool) -> list[str]:
    local, answer = _ours(folder, min_support, None)
    engine = {"use": "dask", "workers": WORKERS, "memory_limit": MEMORY_LIMIT}
    spread, same = _ours(folder, min_support, engine)
    if same != answer:
        raise SystemExit(f"The engines disagree on {baskets:,} baskets at {min_support}.")
    cells = [
        f"{baskets:,}",
        f"{lines:,}",
        f"{min_support:.3%}",
        f"{len(answer.splitlines()) - 1:,}",
    ]
    cells += [f"{one.seconds:.1f} s, {one.megabytes:,.0f} MB" for one in (local, spread)]
    cells.append(f"{spread.seconds / local.seconds:.1f}")
    if not with_spark:
        return [*cells, "-", "-"]
    spark = _spark(folder, min_support, _SPARK_PATIENCE * spread.seconds)
    over = "" if spark.finished else "over "
    return [*cells, f"{over}{spark.seconds:.0f} s", f"{over}{spark.seconds / spread.seconds:.1f}"]


def _bytes_moved(folder: Path, min_support: float) -> int:
    from workbench_plugins.engines import clusters

    with clusters.local(WORKERS, MEMORY_LIMIT, None) as client:
        engine = {"use": "dask", "scheduler": client.scheduler.address}
        workbench.run(_pipeline(folder, min_support) | {"engine": engine})
        return sum(
            client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total).values()
        )


def run() -> None:
    if not (has_spark := bool(find_spec("pyspark"))):
        print("Spark is skipped: pyspark is not installed. The extra `bench` has it.\n")
    rows = []
    for baskets, supports in ((1000, [0.01]), (10**6, [2e-4, 2e-5]), (10**7, [2e-4])):
        with tempfile.TemporaryDirectory() as name:
            lines = write_order_lines(baskets, folder := Path(name))
            for support in supports:  # The first row also compiles the kernels.
                rows.append(_row(folder, baskets, lines, support, has_spark and baskets == 10**6))
                print(*rows[-1], sep=" | ", file=sys.stderr)
            if baskets == 10**7:
                moved = _bytes_moved(folder, supports[0])
    headings = ["Baskets", "lines", "support", "itemsets", "local", "dask", "dask / local"]
    print_table([*headings, "Spark", "Spark / dask"], rows[1:])
    print(
        f"{WORKERS} workers of {MEMORY_LIMIT / 1e9:g} GB each. On the last row they sent each "
        f"other {moved / 1e6:,.0f} MB, which is {moved / lines:.1f} bytes a line."
    )
