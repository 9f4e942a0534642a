"""What ten times the baskets cost, at the same support.

Each step is judged alone, and net of what a call costs on ten baskets, since a fixed cost makes
any growth look gentle.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise

from benchmarks.contenders import ours, peer
from benchmarks.contest import Contest
from benchmarks.datasets import Dataset, Job, dense_series, sparse_series
from benchmarks.measuring import print_table
from benchmarks.mining import milliseconds
from benchmarks.targets import Findings, Ratio, Target

SIZES = (10_000, 100_000, 1_000_000, 10_000_000)
_SERIES = {"sparse": (sparse_series, 0.0005), "dense": (dense_series, 0.02)}
_FLOORS = {"seconds": 0.0005, "megabytes": 1}  # Less than this cannot be told from noise.
_AUTO = ours("auto", "sparse")


def _jobs(name: str) -> Iterator[list[Job]]:
    make, support = _SERIES[name]
    yield [Job(Dataset(f"{name} 10", make(10)), "itemsets", 10)]
    for size in SIZES:
        yield [Job(Dataset(f"{name} {size:,}", make(size)), "itemsets", round(support * size))]


def run(chosen: Collection[str]) -> Findings:
    contest = Contest([_AUTO, *peer("rusket", "fpgrowth")])  # The peer checks the answers.
    growth: dict[str, dict[str, Ratio]] = {figure: {} for figure in _FLOORS}
    measurements, lines = {}, []
    for name in filter(chosen.__contains__, _SERIES):
        rows = contest.run(_jobs(name))
        measurements |= {row.name: row.to_json() for row in rows}
        for place, (smaller, row) in enumerate(pairwise([None, *rows])):
            found = row.found[_AUTO]
            line = [row.name, f"{row.patterns:,}", milliseconds(row.fastest("rusket"))]
            line += [milliseconds(found), f"{found.megabytes:,.1f}"]
            for figure, floor in _FLOORS.items():
                if place < 2:
                    line.append("-")
                    continue
                fixed, few, many = (
                    getattr(one.found[_AUTO], figure) for one in (rows[0], smaller, row)
                )
                plain = many / max(few, floor)
                # Never below the plain ratio, which noise in the fixed cost could bring about.
                net = Ratio(max(plain, (many - fixed) / max(few - fixed, floor)))
                growth[figure][row.name] = net
                line.append(f"{net} ({plain:.1f})")
            lines.append(line)
    print("Growth from the row above, net of the cost of ten baskets (and with it).\n")
    print_table(
        ["Baskets @ count", "patterns", "rusket", "auto, ms", "MB", "time", "memory"], lines
    )
    targets = [
        Target(f"Ten times the baskets: {what}", growth[figure], each=12, at_most=True)
        for figure, what in {"seconds": "time", "megabytes": "memory"}.items()
    ]
    return Findings(measurements, targets)
