"""Timing one contender in a process of its own, and printing tables. Needs Linux."""

import ctypes
import gc
import math
import multiprocessing
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple

import numba.core.event
import pyarrow as pa

PATIENCE = float(os.environ.get("BENCH_PATIENCE", 6))
"""The seconds after which a contender's first call is given up."""
_SPARE_MEGABYTES = 1500


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    """The most memory that the first call added to the process."""
    answer: Any
    over: bool = False
    """Whether it was given up. Then the figures are those reached by that time."""
    compiled: bool = False
    """Whether the first call compiled or loaded a kernel."""


def shared_folder() -> Path | None:
    """The folder that holds data/ and expected/, if WORKBENCH_DATA names it."""
    if not (named := os.environ.get("WORKBENCH_DATA")):
        return None
    folder = Path(named).resolve()
    return folder.parent if folder.name == "data" else folder


def rscript_with(package: str) -> str | None:
    """An Rscript that has `package`. If there is none, says so."""
    program = os.environ.get("WORKBENCH_RSCRIPT") or shutil.which("Rscript")
    probe = [str(program), "-e", f"find.package('{package}')"]
    if program and not subprocess.run(probe, capture_output=True).returncode:
        return program
    print(f"{package} is skipped: it needs an Rscript with it, on PATH or in WORKBENCH_RSCRIPT.\n")
    return None


def _megabytes(field: str, file: str = "self/status") -> float:
    found = re.search(rf"{field}:\s+(\d+)", Path("/proc", file).read_text())
    return int(found[1]) / 1024 if found else 0  # A process that has ended lists none.


def _timed(call: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = call()
    return time.perf_counter() - started, result


def best_time(first: float, again: Callable[[], float], seconds_for_repeats: float) -> float:
    """The best of up to 9 calls, and of at least 3 if they take under half a second each."""
    times = [first]
    while len(times) < 9 and (
        sum(times[1:]) + min(times) < seconds_for_repeats or (len(times) < 3 and min(times) < 0.5)
    ):
        times.append(again())
    return min(times)


def seconds_until_given_up(source: Any, patience: float) -> float | None:
    """None once `source` can be read. Gives up early if the machine's memory is running out."""
    started = time.perf_counter()
    while (waited := time.perf_counter() - started) < patience:
        if wait([source], min(0.1, patience - waited)):
            return None
        if _megabytes("MemAvailable", "meminfo") < _SPARE_MEGABYTES:
            return waited
    return patience


def _reset_peak() -> float:
    """The memory in use, after giving back what a call could reuse unseen."""
    pa.default_memory_pool().release_unused()
    with suppress(AttributeError):  # Only glibc has it.
        ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return _megabytes("VmRSS")


def _in_child(
    prepare: Callable[[], Any],
    digest: Callable[[Any], Any],
    seconds_for_repeats: float,
    pipe: Connection,
) -> None:
    call = prepare()
    gc.freeze()  # So that no contender pays for the collector's walks over the input.
    pipe.send(before := _reset_peak())
    with numba.core.event.install_recorder("numba:compiler_lock") as compiler:
        seconds, result = _timed(call)
    added = _megabytes("VmHWM") - before
    pipe.send("finished")
    answer = digest(result)
    del result
    best = best_time(seconds, lambda: _timed(call)[0], seconds_for_repeats)
    pipe.send(Measurement(best, added, answer, compiled=bool(compiler.buffer)))


def attempt(
    prepare: Callable[[], Any],
    digest: Callable[[Any], Any],
    patience: float,
    seconds_for_repeats: float = 4,
) -> Measurement:
    """The best time of the call that `prepare` gives. Raises EOFError if the call fails."""
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(
        target=_in_child, args=(prepare, digest, seconds_for_repeats, theirs)
    )
    child.start()
    theirs.close()
    try:
        before = ours.recv()
        if waited := seconds_until_given_up(ours, patience):
            added = _megabytes("VmHWM", f"{child.pid}/status") - before
            return Measurement(waited, max(added, 0), None, over=True)
        ours.recv()
        return ours.recv()
    finally:
        child.kill()
        child.join()


def measure(
    prepare: Callable[[], Any], digest: Callable[[Any], Any], patience: float = PATIENCE
) -> Measurement | None:
    """As `attempt`, but None if the call runs past `patience`."""
    found = attempt(prepare, digest, patience)
    return None if found.over else found


def geometric_mean(ratios: Sequence[float]) -> float:
    return math.prod(ratios) ** (1 / len(ratios))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in [header, ["---", *["--:"] * (len(header) - 1)], *rows]:
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
