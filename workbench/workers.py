"""Threads for kernels, and the flag that stops them."""

import functools
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from workbench.kernels import Flags

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_MOST_THREADS = 4096  # Each is made when no other is idle, so a task may wait for tasks of its own.


def _available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@functools.lru_cache(maxsize=1)
def _pool(_process: int) -> ThreadPoolExecutor:
    """Starting threads takes longer than a small job, so they are kept. A fork needs its own."""
    return ThreadPoolExecutor(_MOST_THREADS, "workbench")


@dataclass(frozen=True, kw_only=True)
class Workers:
    """The part of a step's context that compiled work needs."""

    stop: Flags = field(default_factory=lambda: np.zeros(1, np.bool_))
    """`stop[0]` turns true on Ctrl-C. Kernels poll it and return early."""
    threads: int = field(default_factory=_available_cores)

    def progress(self, what: str, done: int, total: int) -> None:
        """Raise KeyboardInterrupt if the work has been stopped."""
        if self.stop[0]:
            raise KeyboardInterrupt

    def map(
        self, work: Callable[[Task], Outcome], tasks: Sequence[Task], what: str, brief: bool = False
    ) -> list[Outcome]:
        """`work` on every task, on all threads, with a progress bar. Keeps the tasks' order.

        Only a thread that is outside kernels sees Ctrl-C, so the caller just waits, unless every
        task is `brief`.
        """
        waiting = deque(enumerate(tasks))
        outcomes: dict[int, Outcome] = {}
        failures: dict[int, BaseException] = {}

        def work_through(is_caller: bool = False) -> None:  # A future a task would cost too much.
            for place, task in _taken_from(waiting):
                if is_caller:
                    self.progress(what, len(outcomes), len(tasks))
                try:
                    outcomes[place] = work(task)
                except BaseException as failure:
                    failures[place] = failure
                    waiting.clear()

        others = range(min(self.threads, len(tasks)) - brief)
        futures = [_pool(os.getpid()).submit(work_through) for _ in others]
        try:
            if brief:
                work_through(is_caller=True)
                futures = [one for one in futures if not one.cancel()]  # Some may not have woken.
            # With a timeout, which also lets a notebook's interrupt through.
            while futures and wait(futures, timeout=0.1).not_done:
                self.progress(what, len(outcomes), len(tasks))
        except BaseException as failure:
            self.stop[0] |= isinstance(failure, KeyboardInterrupt)
            waiting.clear()
            wait(futures)
            raise
        if failures:
            raise failures[min(failures)]  # The same one, whichever thread was quicker.
        self.progress(what, len(tasks), len(tasks))
        return [outcomes[place] for place in range(len(tasks))]


def _taken_from(waiting: deque[Task]) -> Iterator[Task]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft()
