"""Non-redundant rules from R's arules, which times itself in scripts/redundancy.R."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmarks.answers import checksum
from benchmarks.datasets import Job
from benchmarks.measuring import Measurement, best_time, seconds_until_given_up

_SCRIPT = Path(__file__).with_name("scripts") / "redundancy.R"


class Arules:
    """One R process, started again only after it has been given up."""

    def __init__(self, rscript: str) -> None:
        self.rscript = rscript
        self.process: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def _send(self, *words: object) -> None:
        if not self.process:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self.process = subprocess.Popen([self.rscript, _SCRIPT], bufsize=0, **pipes)
        self.process.stdin.write("\t".join(map(str, words)).encode() + b"\n")

    def _seconds(self) -> float:
        if not (line := self.process.stdout.readline()):
            self.close()
            raise EOFError
        return float(line)

    def _ask(self, *words: object) -> float:
        self._send(*words)
        return self._seconds()

    def attempt(self, job: Job, patience: float, seconds_for_repeats: float) -> Measurement:
        """Its memory is not measured."""
        request = ("mine", job.min_support, job.min_confidence)
        with tempfile.TemporaryDirectory() as folder:
            job.data.sparse.indptr.astype(np.int32).tofile(Path(folder, "offsets"))
            job.data.sparse.indices.astype(np.int32).tofile(Path(folder, "items"))
            self._ask("load", folder)
            self._send(*request)
            if waited := seconds_until_given_up(self.process.stdout, patience):
                self.close()
                return Measurement(waited, 0, None, over=True)
            seconds = best_time(self._seconds(), lambda: self._ask(*request), seconds_for_repeats)
            self._ask("save", folder)
            offsets, lhs, rhs, counts = (
                np.fromfile(Path(folder, name), np.int32)
                for name in ("offsets", "lhs", "rhs", "counts")
            )
        sides = [pa.ListArray.from_arrays(offsets, lhs), rhs]
        return Measurement(seconds, 0, checksum(sides, counts))
