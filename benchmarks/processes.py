"""The command as a whole process: beside its peers, starting up, and giving up."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from benchmarks.contenders import installed
from benchmarks.datasets import shop_baskets, survey_baskets
from benchmarks.measuring import print_table, rscript_with, shared_folder
from benchmarks.targets import Findings, Ratio, Target

TITANIC = Path(__file__).parent.parent / "pipelines/titanic.yaml"
COMMAND = Path(sys.executable).with_name("workbench")
SCRIPTS = Path(__file__).with_name("scripts")
NAMES = ("online_retail", "titanic")
_RETAIL_RULES = {"workbench": 17_134, "arules": 17_134, "pandas and pyfim": 17_958}
_RETAIL_TARGETS = {"arules": 4, "pandas and pyfim": 1}


class Ending(NamedTuple):
    seconds: float
    """From the start, or from Ctrl-C if that was sent."""
    megabytes: float
    code: int


def run_command(
    *arguments: object, program: str | Path = COMMAND, ctrl_c_after: float = 0, **environment: str
) -> Ending:
    """Run `workbench`, or another program, and wait for it."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [program, *map(str, arguments)],
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment,  # As an install has it.
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # A background job inherits a Ctrl-C that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    if ctrl_c_after:
        time.sleep(ctrl_c_after)
        started = time.perf_counter()
        process.send_signal(signal.SIGINT)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Ending(time.perf_counter() - started, usage.ru_maxrss / 1024, process.returncode)


def _print_endings(endings: dict[str, Ending]) -> None:
    print_table(
        ["Run", "seconds", "peak MB", "exit code"],
        [
            [name, f"{end.seconds:.2f}", f"{end.megabytes:,.0f}", str(end.code)]
            for name, end in endings.items()
        ],
    )


def _best_of(runs: int, *arguments: object, **options: Any) -> float:
    endings = [run_command(*arguments, **options) for _ in range(runs)]
    if any(ending.code for ending in endings):
        raise SystemExit(f"A command failed: {arguments}, {options}, {endings}")
    return min(endings).seconds


def _startup_seconds() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as cache:
        return {
            "--help": _best_of(5, "--help"),
            "Titanic, first ever": _best_of(1, "run", TITANIC, NUMBA_CACHE_DIR=cache),
            "Titanic, warm": _best_of(5, "run", TITANIC, NUMBA_CACHE_DIR=cache),
        }


def _retail_seconds(packed: Path, folder: Path) -> dict[str, float]:
    orders, written = folder / "online_retail.csv", folder / "rules.csv"
    orders.write_bytes(gzip.decompress(packed.read_bytes()))
    commands = {"workbench": [COMMAND, "run", shutil.copy(SCRIPTS / "retail.yaml", folder)]}
    if rscript := rscript_with("arules"):
        commands["arules"] = [rscript, SCRIPTS / "retail.R", orders, written]
    if installed("pyfim"):
        commands["pandas and pyfim"] = [sys.executable, SCRIPTS / "retail.py", orders, written]
    seconds, counts = {}, {}
    for who, (program, *arguments) in commands.items():
        seconds[who] = _best_of(3, *arguments, program=program)
        counts[who] = sorted(pd.read_csv(written)["count"])
        written.unlink()
        if len(counts[who]) != _RETAIL_RULES[who]:
            raise SystemExit(f"{who} wrote {len(counts[who]):,} rules, not {_RETAIL_RULES[who]:,}.")
    if "arules" in counts and counts["arules"] != counts["workbench"]:
        raise SystemExit("The counts of the rules in online_retail.csv disagree with arules'.")
    return seconds


def run(chosen: Collection[str]) -> Findings:
    """From online_retail.csv to a CSV of rules, and the Titanic example with its report."""
    seconds, targets = {}, []
    if "online_retail" in chosen and (shared := shared_folder()):
        with tempfile.TemporaryDirectory() as folder:
            retail = _retail_seconds(shared / "data/real/online_retail.csv.gz", Path(folder))
        seconds |= {f"online_retail.csv, {who}": took for who, took in retail.items()}
        for peer, wanted in _RETAIL_TARGETS.items():
            if peer in retail:
                ratios = {"online_retail.csv": Ratio(retail[peer] / retail["workbench"])}
                targets.append(Target(f"Whole process against {peer}", ratios, each=wanted))
    if "titanic" in chosen:
        seconds |= _startup_seconds()
        for name, limit in {"Titanic, warm": 1.3, "Titanic, first ever": 12}.items():
            took = {name: Ratio(seconds[name])}
            targets.append(Target(name, took, each=limit, at_most=True, unit=" s"))
    print_table(["Run", "seconds"], [[name, f"{took:.2f}"] for name, took in seconds.items()])
    return Findings(seconds, targets)


def _write_pipeline(folder: Path, baskets: list[list[int]], options: str) -> Path:
    (folder / "baskets.dat").write_text("\n".join(" ".join(map(str, one)) for one in baskets))
    pipeline = folder / "pipeline.yaml"
    pipeline.write_text(
        f"load: {{use: baskets, path: baskets.dat}}\nmine: {{use: auto, {options}}}"
    )
    return pipeline


def limits() -> None:
    blow_ups = {
        "a basket of 30": ([list(range(30))], "min_count: 1"),
        "a basket of 24, too many rules": ([list(range(24))], "min_count: 1"),
        "a basket of 10,000, pairs": ([list(range(10_000))], "min_count: 1, max_length: 2"),
        "a survey of 20,000": (survey_baskets(20_000, 30), "min_count: 200"),
        "a survey of 300,000": (survey_baskets(300_000, 30), "min_count: 3000"),
        "a shop of 200,000": (shop_baskets(200_000, 5000, 20), "min_count: 2"),
    }
    endings = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, (baskets, options) in blow_ups.items():
            pipeline = _write_pipeline(Path(folder), baskets, options)
            for miner in ("apriori", "eclat", "fpgrowth"):
                endings[f"{name}, {miner}"] = run_command(
                    "run", pipeline, f"--set=mine.use={miner}"
                )
        pipeline = _write_pipeline(Path(folder), *blow_ups["a survey of 300,000"])
        for miner in ("apriori", "eclat", "fpgrowth"):
            settings = [f"--set=mine.use={miner}", "--set=mine.max_patterns=2e8"]
            endings[f"Ctrl-C, {miner}"] = run_command("run", pipeline, *settings, ctrl_c_after=4)
    _print_endings(endings)
