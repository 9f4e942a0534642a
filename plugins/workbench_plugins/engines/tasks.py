"""Work on a cluster, with a run's progress bar, its Ctrl-C and its kind of errors.

Dask schedules, moves, spills and retries. This only draws the graphs, and waits for them.
"""

import math
import time
import uuid
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from dataclasses import dataclass, field, fields
from functools import partial
from operator import itemgetter
from typing import Any, TypeVar

import dask
import numpy as np
from distributed import Client, KilledWorker

from workbench import Context, LimitError, PipelineError
from workbench.kernels import Flags
from workbench_plugins.engines.clusters import PATIENCE

Lazy = Any
"""A value that is, or will be, on the workers."""
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_FAN_IN = 32
_MOST_PIECES = 4096  # Each is a task. More are sent in two rounds.
_POLL_SECONDS = 0.01

_stop_flags: "weakref.WeakValueDictionary[str, Flags]" = weakref.WeakValueDictionary()
"""In a worker, by job. Dask cannot interrupt a task, so the kernels poll these."""


def lazily(function: Callable[..., Any], *arguments: Lazy) -> Lazy:
    """A call on some worker. Bind plain arguments with `partial`, or Dask looks through them."""
    return dask.delayed(function, pure=False, traverse=False)(*arguments)


def shared(value: object) -> Lazy:
    """A value that many tasks need, sent once."""
    return dask.delayed(value, pure=False, traverse=False)


def folded(combine: Callable[[list[Any]], Any], values: Sequence[Lazy]) -> Lazy:
    """`combine` on all `values`, a few at a time."""
    while len(values) > _FAN_IN:
        values = [lazily(combine, some) for some in _batches(values, _FAN_IN)]
    return lazily(combine, list(values))


def exchanged(dealt: Sequence[Lazy], targets: int) -> list[Lazy]:
    """From lists with a piece for each target to a list of pieces for each target."""
    if len(dealt) * targets <= _MOST_PIECES:
        return [_collected(dealt, target) for target in range(targets)]
    width, lists = math.isqrt(targets) + 1, []
    for first in range(0, targets, width):
        some = slice(first, first + width)
        bundles = [lazily(_by_target, _collected(batch, some)) for batch in _batches(dealt, width)]
        for target in range(len(range(targets)[some])):
            lists.append(lazily(_flattened, _collected(bundles, target)))
    return lists


def _collected(lists: Sequence[Lazy], place: int | slice) -> list[Lazy]:
    return [lazily(itemgetter(place), one) for one in lists]


def _batches(values: Sequence[Lazy], size: int) -> Iterator[list[Lazy]]:
    return (list(values[start : start + size]) for start in range(0, len(values), size))


def _by_target(lists: list[list[Any]]) -> list[list[Any]]:
    return list(map(list, zip(*lists, strict=True)))


def _flattened(lists: list[list[Any]]) -> list[Any]:
    return [piece for pieces in lists for piece in pieces]


def _stoppable(job: str, function: Callable[..., Any], *arguments: Any) -> Any:
    stop = _stop_flags.setdefault(job, np.zeros(1, np.bool_))
    with suppress(KeyboardInterrupt):  # Nobody waits for it, and Dask would close the worker.
        return function(*arguments, Context(stop=stop, threads=1))


def _stop(job: str) -> None:
    _stop_flags.get(job, np.zeros(1, np.bool_))[0] = True


@dataclass(frozen=True)
class Job:
    """Tasks that are waited for, or stopped, together."""

    client: Client
    context: Context
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    def task(self, function: Callable[..., Any], *arguments: Lazy) -> Lazy:
        """`lazily`, for a function that takes a context last."""
        return lazily(partial(_stoppable, self.name, function), *arguments)

    def kept(self, values: Sequence[Lazy]) -> list[Lazy]:
        """The same values, which start now and stay on the workers while they are referred to."""
        return list(self.client.persist(list(values)))

    def results(self, values: Sequence[Lazy], what: str) -> list[Any]:
        """The values themselves."""
        with closing(self.as_they_come(values, what)) as coming:
            return [value for _, value in sorted(coming, key=itemgetter(0))]

    def as_they_come(
        self, values: Sequence[Lazy], what: str
    ) -> Generator[tuple[int, Any], None, None]:
        """Each value with its place. What is still running when this is closed is stopped."""
        waiting = dict(enumerate(self.client.compute(list(values))))
        staffed = time.monotonic()
        try:
            while waiting:
                self.context.progress(what, len(values) - len(waiting), len(values))
                ready = [
                    place for place, one in waiting.items() if one.status not in ("pending", "lost")
                ]
                results = self.client.gather([waiting[place] for place in ready]) if ready else []
                for place, result in zip(ready, results, strict=True):
                    del waiting[place]
                    yield place, result
                if not ready:
                    time.sleep(_POLL_SECONDS)
                    staffed = self._last_staffed(staffed)
        except KilledWorker as error:
            raise LimitError(
                "one task ended several workers, most likely by needing more memory than they "
                "have. Lower `partition_size`, raise the thresholds, or give the workers more."
            ) from error
        except CancelledError as error:
            raise PipelineError("the scheduler went away, or cancelled the work.") from error
        finally:
            if waiting:
                self._abandon(waiting.values())

    def _last_staffed(self, staffed: float) -> float:
        """When the cluster was last seen to have a worker. Dask would wait for one for ever."""
        if time.monotonic() < staffed + 1:
            return staffed
        if self.client.nthreads():
            return time.monotonic()
        if time.monotonic() > staffed + 2 * PATIENCE:
            raise PipelineError("all the workers have left the cluster.")
        return staffed

    def _abandon(self, futures: Iterable[Any]) -> None:
        with suppress(Exception):  # The cause may be that the cluster is gone.
            self.client.cancel(list(futures), force=True)
            self.client.run(_stop, self.name, on_error="ignore")


@dataclass(frozen=True)
class _Remote(Context):
    job: Job | None = None

    def map(
        self, work: Callable[[Task], Outcome], tasks: Sequence[Task], what: str, brief: bool = False
    ) -> list[Outcome]:
        assert self.job
        return self.job.results([lazily(partial(work, task)) for task in tasks], what)


def on_workers(job: Job) -> Context:
    """The job's context, with a `map` that runs on the cluster."""
    return _Remote(**{one.name: getattr(job.context, one.name) for one in fields(Context)}, job=job)
