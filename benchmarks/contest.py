"""Running contenders on jobs: warming up, checking answers, and giving up on slow peers."""

import gc
import logging
import math
import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from benchmarks import generators
from benchmarks.answers import answer
from benchmarks.arules import Arules
from benchmarks.contenders import US, Call, Contender, call_of, input_objects, ours, touch
from benchmarks.datasets import Dataset, Job
from benchmarks.measuring import Measurement, attempt
from benchmarks.targets import Ratio

MANY_PATTERNS = 1_000_000
"""From here on, memory is compared."""
_PATIENCE_SCALE = float(os.environ.get("BENCH_PATIENCE_SCALE", 1))
_SECONDS_FOR_REPEATS = float(os.environ.get("BENCH_REPEAT_SECONDS", 0.25))
_OUR_PATIENCE = 60
_SMALL = Dataset("warm-up", generators.survey(40, 4))
_WARM_UPS = [
    (Dataset("warm-up", generators.shop(3000, 300, 5)), 5),
    (Dataset("warm-up", generators.survey(5000, 14)), 500),
]


@dataclass
class Row:
    name: str
    found: dict[Contender, Measurement] = field(default_factory=dict)

    @property
    def patterns(self) -> int:
        return next((one.answer.patterns for one in self.found.values() if not one.over), 0)

    def of(self, *who: str, algorithm: str | None = None) -> dict[Contender, Measurement]:
        return {
            one: found
            for one, found in self.found.items()
            if one.who in who and algorithm in (None, one.algorithm)
        }

    def fastest(self, peer: str) -> Measurement | None:
        return min(self.of(peer).values(), key=lambda found: found.seconds, default=None)

    def speed_up(
        self, peers: Sequence[str], algorithm: str | None = None, one_core: bool = False
    ) -> Ratio | None:
        """Of `auto` over the closest peer, or of an algorithm over its like, from equal forms."""
        ratios = []
        for peer, theirs in self.of(*peers, algorithm=algorithm).items():
            mine = self.found[ours(algorithm or "auto", peer.form, one_core)]
            ratios.append(Ratio(theirs.seconds / mine.seconds, "<" * mine.over + ">" * theirs.over))
        return min(ratios, default=None)

    def to_json(self) -> dict[str, Any]:
        return {str(contender): found._asdict() for contender, found in self.found.items()}


def _prepared(contender: Contender, job: Job) -> Call:
    gc.disable()  # As timeit does. Else a peer that makes tuples is mostly timed collecting.
    if contender.one_core:
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    touch(job.data, contender.form)
    call = call_of(contender, job)
    call_of(contender, job._replace(data=_SMALL, min_count=4))()
    return call


def _cold(seconds: float) -> float:
    """What a first call may take, when the best one takes `seconds`."""
    return 1.5 * seconds + 0.01


def _check(job: Job, row: Row) -> None:
    answers = {str(one): found.answer for one, found in row.found.items() if not found.over}
    if len(set(answers.values())) > 1 or job.expected not in (None, row.patterns):
        raise SystemExit(f"The answers for {row.name} disagree: {answers}, {job.expected=}")


@dataclass
class Contest:
    contenders: Sequence[Contender]
    """Ours first, as their times set the peers' limits."""
    seconds: float = 2
    times_ours: float = 10
    """A peer is given up after the longer of these two."""
    enters: Callable[[Contender, Job], bool] = lambda _contender, _job: True
    arules: Arules | None = None

    def _attempt(self, contender: Contender, job: Job, patience: float) -> Measurement:
        if contender.who == "arules":
            return self.arules.attempt(job, patience, _SECONDS_FOR_REPEATS)
        input_objects(job.data, contender.form)  # Made once, before the forks.
        prepare, digest = partial(_prepared, contender, job), partial(answer, job)
        found = attempt(prepare, digest, patience, _SECONDS_FOR_REPEATS)
        if found.compiled:  # The warm-up missed a kernel: load it here, for all later children.
            call_of(contender, job)()
            found = attempt(prepare, digest, patience, _SECONDS_FOR_REPEATS)
        return found

    def _patience(self, peer: Contender, row: Row) -> float:
        rivals = (ours(algorithm, peer.form) for algorithm in ("auto", peer.algorithm))
        our_seconds = max(row.found[one].seconds for one in rivals if one in row.found)
        return _PATIENCE_SCALE * max(self.seconds, self.times_ours * our_seconds)

    def _matters_until(self, peer: Contender, row: Row) -> float:
        """The seconds after which this algorithm of a peer can change no figure that is shown."""
        if not (best := row.fastest(peer.who)):
            return math.inf
        if not (like := row.found.get(ours(peer.algorithm, peer.form))):
            return _cold(best.seconds)
        others = [one.who for one in row.found if one.who not in (US, "mlxtend")]
        closest = row.speed_up(others, peer.algorithm)
        if not closest or row.patterns >= MANY_PATTERNS:
            return math.inf
        return _cold(max(best.seconds, closest.value * like.seconds))

    def _enter(self, one: Contender, job: Job, row: Row) -> bool:
        """Adds a contender's measurement to the row. False if it was given up for good."""
        if one.who == US:
            row.found[one] = self._attempt(one, job, _OUR_PATIENCE)
            return not row.found[one].over
        patience, matters = self._patience(one, row), self._matters_until(one, row)
        try:
            row.found[one] = self._attempt(one, job, min(patience, matters))
        except EOFError:
            print(f"{one} failed on {row.name}, and is left out there.\n")
            return True
        return matters < patience or not row.found[one].over

    def _climb(self, ladder: Sequence[Job]) -> Iterable[Row]:
        """What was given up on an easier job takes at least as much on a harder one."""
        given_up: dict[Contender, Measurement] = {}
        for job in ladder:
            started, row = time.perf_counter(), Row(f"{job.data.name} @ {job.min_count}")
            for one in filter(lambda one: self.enters(one, job), self.contenders):
                if one in given_up:
                    row.found[one] = given_up[one]
                elif not self._enter(one, job, row):
                    given_up[one] = row.found[one]
                _check(job, row)
            print(f"{row.name}: {time.perf_counter() - started:.1f} s", file=sys.stderr)
            yield row

    def _warm_up(self, job: Job) -> None:
        """Compiles our kernels, or loads them, once for all the children."""
        for one in self.contenders:
            if one.who == US and not one.one_core:
                for data, min_count in _WARM_UPS:
                    call_of(one, job._replace(data=data, min_count=min_count))()

    def run(self, ladders: Iterable[Sequence[Job]]) -> list[Row]:
        logging.getLogger("workbench").setLevel(logging.ERROR)
        rows: list[Row] = []
        for ladder in ladders:
            if not rows:
                self._warm_up(ladder[0])
            gc.disable()  # It would walk millions of lists again and again as they are made.
            rows += self._climb(ladder)
            gc.enable()
        return rows
