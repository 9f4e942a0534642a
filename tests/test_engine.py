"""The Dask engine, on real worker processes, against a local run of the same pipeline."""

import _thread
import os
import socket
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import contextmanager
from types import ModuleType

import pandas as pd
import psutil
import pytest
from distributed import Client

import clustered
import workbench
from clustered import order_lines, write_parts
from support import EXAMPLES
from workbench import InputError, LimitError, PipelineError
from workbench.mining import miner
from workbench_plugins.engines import clusters, dask, tasks

LONG = {"use": "long", "transaction": "Order", "item": "Item"}
RULES = {"use": "auto", "min_support": 0.03, "min_confidence": 0.5}


@pytest.fixture(scope="module")
def client():
    with clusters.local(2, None, None) as client:
        yield client


@pytest.fixture
def engine(client):
    return {"use": "dask", "scheduler": client.scheduler.address, "partition_size": 9000}


@pytest.fixture
def lines(tmp_path):
    return write_parts(order_lines(), tmp_path)


def assert_as_local(pipeline, engine, local_miner=None):
    local_pipeline = pipeline | ({"mine": local_miner} if local_miner else {})
    local = workbench.run(local_pipeline, plugins=[clustered])
    spread = workbench.run(pipeline | {"engine": engine}, plugins=[clustered])
    assert sorted(spread.notes) == sorted(local.notes)
    for ours, theirs in zip(spread.branches, local.branches, strict=True):
        assert ours.result.ranked().to_tables().keys() == theirs.result.to_tables().keys()
        for name, table in ours.result.ranked().to_tables().items():
            assert table.equals(theirs.result.ranked().to_tables()[name]), name
        assert ours.profile == theirs.profile
        steps = [[(s.size, s.dropped, s.state) for s in one.steps] for one in (ours, theirs)]
        assert steps[0] == steps[1]
    return spread


@pytest.mark.parametrize(
    "options",
    [
        *({"target": one} for one in ("rules", "itemsets", "closed", "maximal", "generators")),
        {"use": "apriori", "max_rhs": "any", "min_lhs": 0},
        {"use": "fpgrowth", "max_length": 2, "rhs": "Jam"},
        {"use": "plain", "target": "itemsets"},
        {"top_k": 7, "min_support": None},
        {"sweep": {"min_support": [0.2, 0.1]}},
    ],
    ids=str,
)
def test_every_target_and_miner(engine, lines, options):
    run = assert_as_local({"load": lines, "encode": LONG, "mine": RULES | options}, engine)
    assert min(map(len, run.results.values())) > 0


def test_filters_that_are_pushed_into_the_search(engine, lines, monkeypatch):
    monkeypatch.setattr(miner, "_PATTERNS_WORTH_SPLITTING", 5)
    filters = [{"use": "rhs", "items": ["Jam", "Rice"]}, "drop_redundant", "significant"]
    run = assert_as_local({"load": lines, "encode": LONG, "mine": RULES, "filter": filters}, engine)
    assert run.branches[0].steps[-2].pruned_in_search
    assert len(run.result) > 1


def test_an_empty_result_is_explained(engine, lines):
    mine = RULES | {"min_support": 0.9}
    run = assert_as_local({"load": lines, "encode": LONG, "mine": mine}, engine)
    assert "No rules: min_support 0.9" in run.notes[-1]


def test_no_row_is_left(engine, lines):
    encode = [{"use": "where", "column": "Quantity", "above": 9}, LONG]
    run = workbench.run({"load": lines, "encode": encode, "mine": RULES, "engine": engine})
    assert (len(run.result), run.notes[-1]) == (0, "No rules: the data has no baskets.")


@pytest.mark.parametrize("order", ["Order", "Item", "Day"])
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_sorted_lines_through_every_row_step(engine, tmp_path, order, suffix):
    encode = [
        {"use": "where", "column": "Quantity", "above": 0},
        {"use": "derive", "column": "Day", "parts": "weekend"},
        {"use": "where", "column": "weekend", "equals": "no"},
        {"use": "select", "rename": {"Order": "Receipt"}},
        LONG | {"transaction": "Receipt", "item": "Code", "item_name": "Item", "max_size": 6},
    ]
    encode[-1]["ignore"] = "Salt"
    load = write_parts(order_lines().sort_values(order), tmp_path, suffix)
    assert len(assert_as_local({"load": load, "encode": encode, "mine": RULES}, engine).result) > 5


def test_many_pieces_travel_in_two_rounds(engine, lines, monkeypatch):
    monkeypatch.setattr(tasks, "_MOST_PIECES", 3)
    monkeypatch.setattr(tasks, "_FAN_IN", 2)
    assert_as_local(
        {"load": lines, "encode": LONG, "mine": RULES}, engine | {"partition_size": 2000}
    )


def test_the_other_layouts(engine, tmp_path):
    lists = order_lines().groupby("Order").Item.agg(list)
    (tmp_path / "baskets.txt").write_text("\n".join(map(",".join, sorted(lists, key=len))))
    cells = pd.DataFrame({"Tags": lists.map(";".join), "Times": 1 + lists.map(len) % 3})
    cells.sort_values("Tags", key=lambda tags: tags.str.len()).to_csv(tmp_path / "split.csv")
    cells.Tags.str.get_dummies(";").to_csv(tmp_path / "onehot.csv")
    ages = {"use": "discretize", "columns": "Age", "breaks": [30, 50]}
    people = pd.DataFrame({"Age": range(len(lists)), "Likes": lists.str[0]})
    people.to_csv(tmp_path / "ages.csv", index=False)
    for path, encode in [
        (tmp_path / "baskets.txt", None),
        (tmp_path / "split.csv", {"use": "split", "column": "Tags", "weight": "Times"}),
        (tmp_path / "onehot.csv", "onehot"),
        (tmp_path / "ages.csv", [ages, "categorical"]),
        (EXAMPLES / "data/titanic_counts.csv", {"use": "categorical", "weight": "Freq"}),
    ]:
        load = {"use": "csv" if encode else "baskets", "path": path}
        small = engine | {"partition_size": path.stat().st_size // 5}
        assert len(assert_as_local({"load": load, "encode": encode, "mine": RULES}, small).result)


def test_files_behind_a_url(engine, lines, tmp_path):
    with zipfile.ZipFile(tmp_path / "year.zip", "w") as archive:
        for path in tmp_path.glob("part*.csv"):
            archive.write(path, path.name)
    load = lines | {"path": f"zip://part*.csv::file://{tmp_path}/year.zip"}
    assert len(assert_as_local({"load": load, "encode": LONG, "mine": RULES}, engine).result) > 5


def test_a_fault_in_the_data_names_its_line(engine, tmp_path):
    table = order_lines()
    table.loc[1000, "Quantity"] = "two"
    table.to_csv(tmp_path / "orders.csv", index=False)
    pipeline = {
        "load": {"use": "csv", "path": tmp_path / "orders.csv"},
        "encode": [{"use": "where", "column": "Quantity", "above": 0}, LONG],
        "mine": RULES,
    }
    with pytest.raises(InputError, match=r"orders.csv:1002: column 'Quantity' holds 'two'"):
        workbench.run(pipeline | {"engine": engine})


def test_a_saved_run_applies_without_the_engine(engine, lines, tmp_path):
    pipeline = {"load": lines, "encode": LONG, "mine": RULES}
    report = [
        {"use": "save", "path": tmp_path / "saved"},
        {"use": "html", "path": tmp_path / "r.html"},
    ]
    workbench.run(pipeline | {"engine": engine, "report": report})
    offers = workbench.load(tmp_path / "saved").apply(tmp_path / "part2.csv")
    pd.testing.assert_frame_equal(offers, workbench.run(pipeline).apply(tmp_path / "part2.csv"))


def test_the_limit_holds_over_all_the_shares(engine, lines):
    pipeline = {"load": lines, "encode": LONG, "mine": RULES | {"target": "itemsets"}}
    size = len(workbench.run(pipeline).result)
    pipeline["mine"]["max_patterns"] = size
    assert len(workbench.run(pipeline | {"engine": engine}).result) == size
    pipeline["mine"]["max_patterns"] = size - 1
    with pytest.raises(LimitError, match=f"more than {size - 1} itemsets"):
        workbench.run(pipeline | {"engine": engine})


def wait_for(path):
    for _ in range(3000):
        if path.exists():
            return True
        time.sleep(0.01)
    return False


def test_ctrl_c_stops_the_workers_searches_and_leaves_the_cluster(engine, lines, tmp_path, client):
    presser = threading.Thread(
        target=lambda: wait_for(tmp_path / "started") and _thread.interrupt_main()
    )
    presser.start()
    mine = {"use": "endless", "min_count": 1, "folder": str(tmp_path)}
    with pytest.raises(KeyboardInterrupt):
        workbench.run(
            {"load": lines, "encode": LONG, "mine": mine, "engine": engine}, plugins=[clustered]
        )
    presser.join()
    assert wait_for(tmp_path / "stopped")
    assert len(client.nthreads()) == 2


def test_progress_is_reported(engine, lines):
    watcher, seen = ModuleType("watcher"), set()
    watcher.workbench_event = workbench.hookimpl(lambda event: seen.add((event.kind, event.text)))
    workbench.run(
        {"load": lines, "encode": LONG, "mine": RULES, "engine": engine}, plugins=[watcher]
    )
    assert {("progress", "reading"), ("progress", "searching")} <= seen


def test_a_worker_with_another_version(engine, lines, monkeypatch):
    monkeypatch.setattr(clusters, "_our_version", lambda package: "0.0.1")
    with pytest.raises(PipelineError, match=r"has mining-workbench \S+, and this run has 0.0.1"):
        workbench.run({"load": lines, "encode": LONG, "mine": RULES, "engine": engine})


def test_a_worker_without_a_plugin(engine, lines, tmp_path):
    (tmp_path / "own.py").write_text((EXAMPLES.parent / "tests/clustered.py").read_text())
    pipeline = {"load": lines, "encode": LONG, "mine": RULES | {"use": "plain"}, "engine": engine}
    with pytest.raises(PipelineError, match="cannot import the plugin"):
        workbench.run(pipeline, plugins=[tmp_path / "own.py"])


def test_a_local_cluster_listens_on_loopback_only(client):
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [one for process in family for one in process.net_connections()]
    listening = [one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN]
    assert len(listening) > 2
    assert set(listening) == {"127.0.0.1"}


def test_a_worker_that_is_killed_in_mid_search(engine, lines, tmp_path):
    mine = RULES | {"use": "fatal", "flag": str(tmp_path / "killed")}
    assert_as_local({"load": lines, "encode": LONG, "mine": mine}, engine, local_miner=RULES)
    assert (tmp_path / "killed").exists()


def test_a_script_starts_its_own_cluster_which_is_gone_afterwards(lines, tmp_path):
    own = {"use": "dask", "workers": 1, "spill_to": str(tmp_path / "spill")}
    pipeline = {"load": lines, "encode": LONG, "mine": RULES}
    (tmp_path / "script.py").write_text(
        "import psutil, workbench\n"
        f"rules = workbench.run({pipeline | {'engine': own}!r}).result\n"
        "left = [p for p in psutil.Process().children() if 'spawn_main' in str(p.cmdline())]\n"
        "print(len(rules), len(left))\n"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert done.stdout == f"{len(workbench.run(pipeline).result)} 0\n", done.stderr
    assert "distributed" not in done.stderr
    assert list((tmp_path / "spill").iterdir()) == []


@contextmanager
def dask_command(*arguments):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    pages = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "dask", *map(str, arguments), *pages]
    with subprocess.Popen(command, env=environment, **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(("victim", "words"), [(0, "went away"), (1, "workers have left")])
def test_a_cluster_from_dasks_commands_that_ends(lines, tmp_path, monkeypatch, victim, words):
    monkeypatch.setattr(tasks, "PATIENCE", 0.1)
    facts, mine = (
        tmp_path / "facts.json",
        {"use": "endless", "min_count": 1, "folder": str(tmp_path)},
    )
    with (
        dask_command("scheduler", "--port", 0, "--scheduler-file", facts) as scheduler,
        dask_command(
            "worker", "--no-nanny", "--scheduler-file", facts, "--local-directory", tmp_path
        ) as worker,
    ):
        assert wait_for(facts)
        with Client(scheduler_file=facts, set_as_default=False) as own:
            own.wait_for_workers(1, timeout=60)
            engine = {"use": "dask", "scheduler": own.scheduler.address}
        pipeline = {"load": lines, "encode": LONG, "mine": mine, "engine": engine}
        kill = [scheduler, worker][victim].kill
        killer = threading.Thread(target=lambda: wait_for(tmp_path / "started") and kill())
        killer.start()
        with pytest.raises(PipelineError, match=words):
            workbench.run(pipeline, plugins=[clustered])
        killer.join()


def test_a_scheduler_that_cannot_be_reached(lines, monkeypatch):
    monkeypatch.setattr(clusters, "PATIENCE", 0.3)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        engine = {"use": "dask", "scheduler": f"tcp://127.0.0.1:{own.getsockname()[1]}"}
        with pytest.raises(PipelineError, match="no scheduler answers at 'tcp://127"):
            workbench.run({"load": lines, "encode": LONG, "mine": RULES, "engine": engine})


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"load": {"use": "excel", "path": "a.xlsx"}}, r"load \(excel\): this cannot run on dask"),
        ({"encode": LONG | {"value": "Price"}}, r"encode \(long\): this cannot .*`value`"),
        ({"encode": ["discretize", "categorical"]}, r"encode \(discretize\): .*`breaks`"),
        ({"encode": "fuzzy"}, r"encode \(fuzzy\): this cannot"),
        ({"encode": [], "mine": {"use": "c45", "predict": "y"}}, r"mine \(c45\): this cannot"),
        ({"mine": RULES | {"use": "apriori", "explain": True}}, r"mine \(apriori\): .*`explain`"),
        ({"validate": "holdout"}, r"validate \(holdout\): this cannot"),
        ({"engine": {"use": "dask", "scheduler": "a:1", "workers": 2}}, "give it to `dask worker`"),
    ],
)
def test_check_refuses_a_step_by_name(changes, words):
    pipeline = {"load": {"use": "csv", "path": "a.csv"}, "encode": LONG, "mine": RULES}
    with pytest.raises(PipelineError, match=words):
        workbench.check(pipeline | {"engine": "dask"} | changes)


def test_data_in_memory_needs_no_engine():
    with pytest.raises(PipelineError, match="an engine reads files"):
        workbench.check({"mine": RULES, "engine": "dask"}, data=[["a"]])


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(dask, "find_spec", lambda name: None)
    with pytest.raises(PipelineError, match=r'pip install "\.\[dask\]"'):
        workbench.check({"load": {"use": "baskets", "path": "a"}, "mine": RULES, "engine": "dask"})
