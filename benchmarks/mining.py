"""Itemsets and rules, beside pyfim, rusket, mlxtend, fastapriori and arules.

Each ratio compares a peer with our call from the same input form, through `to_pandas()`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from benchmarks.arules import Arules
from benchmarks.contenders import US, Contender, ours, peer
from benchmarks.contest import MANY_PATTERNS, Contest, Row
from benchmarks.datasets import LARGEST, Job, ladders
from benchmarks.measuring import Measurement, print_table, rscript_with
from benchmarks.targets import Findings, Ratio, Target

ALGORITHMS = ("apriori", "eclat", "fpgrowth")
RIVALS = ("pyfim", "rusket")

Columns = dict[str, Contender | str]
"""By heading: one of ours, or the name of a peer."""


def milliseconds(found: Measurement | None) -> str:
    if not found:
        return "-"
    decimals = (found.seconds < 0.1) + (found.seconds < 0.001)
    return f"{'over ' * found.over}{found.seconds * 1000:,.{decimals}f}"


def _ratios(rows: Iterable[Row], ratio: Callable[[Row], Ratio | None]) -> dict[str, Ratio]:
    return {row.name: found for row in rows if (found := ratio(row))}


def _speed_ups(rows: Iterable[Row], *peers: str, **options: Any) -> dict[str, Ratio]:
    return _ratios(rows, lambda row: row.speed_up(peers, **options))


def _print_rows(rows: Sequence[Row], times: Columns, targets: dict[str, Target]) -> None:
    def cells(row: Row) -> Iterator[str]:
        yield from (row.name, f"{row.patterns:,}")
        for one in times.values():
            yield milliseconds(row.fastest(one) if isinstance(one, str) else row.found[one])
        for target in targets.values():
            yield str(target.ratios.get(row.name, "-"))

    print_table(["Data @ count", "patterns", *times, *targets], [list(cells(row)) for row in rows])


def _findings(rows: Sequence[Row], targets: Iterable[Target]) -> Findings:
    unconfirmed = [
        row.name
        for row in rows
        if all(found.over for one, found in row.found.items() if one.who != US)
    ]
    if unconfirmed:
        print(f"No peer finished, to confirm the checksum, on: {', '.join(unconfirmed)}.\n")
    return Findings({row.name: row.to_json() for row in rows}, list(targets))


def _auto_over_best(row: Row) -> Ratio:
    best = min(row.found[ours(algorithm, "sparse")].seconds for algorithm in ALGORITHMS)
    return Ratio(row.found[ours("auto", "sparse")].seconds / best)


def _memory(rows: Iterable[Row]) -> Target:
    """A peer that was given up needs at least what it had taken by then."""
    ratios, lines = {}, []
    for row in rows:
        if row.patterns < MANY_PATTERNS or not (rivals := row.of(*RIVALS)):
            continue
        mine = {form: row.found[ours("auto", form)].megabytes for form in ("lists", "sparse")}
        each = {
            one: Ratio(found.megabytes / mine[one.form], ">" * found.over)
            for one, found in rivals.items()
        }
        leanest = min(each, key=each.__getitem__)
        ratios[row.name] = each[leanest]
        finished = min((ratio for ratio in each.values() if not ratio.bound), default="-")
        theirs = f"{each[leanest].bound}{rivals[leanest].megabytes:,.0f}"
        lines.append([row.name, *(f"{one:,.0f}" for one in mine.values())])
        lines[-1] += [f"{theirs} ({leanest.who} {leanest.algorithm})", str(each[leanest])]
        lines[-1].append(str(finished))
    if lines:
        print("Peak memory added, in MB, on rows of a million patterns or more.\n")
        heading = ["auto, lists", "auto, sparse", "leanest peer", "× less", "× less, if finished"]
        print_table(["Data @ count", *heading], lines)
    return Target("Less memory than the leanest peer", ratios, each=2)


def itemsets(chosen: Collection[str]) -> Findings:
    one_core = ours("auto", "lists", one_core=True)
    contenders = [ours(one, form) for form in ("sparse", "lists") for one in ("auto", *ALGORITHMS)]
    contenders += [one_core, *peer("pyfim", "fpgrowth", "eclat", "apriori")]
    contenders += [*peer("rusket", "fpgrowth", "eclat"), *peer("mlxtend", "fpgrowth")]
    contest = Contest(
        contenders, enters=lambda one, job: one.who != "mlxtend" or job.highest_support
    )
    rows = contest.run(ladders("itemsets", chosen))

    fastest, alone = _speed_ups(rows, *RIVALS), _speed_ups(rows, "pyfim", one_core=True)
    overall = {
        "× fastest": Target("Itemsets against the fastest peer", fastest, 2, 5, charted=True),
        "× pyfim, 1 core": Target("Itemsets against pyfim, 1 core", alone, charted=True),
    }
    times: Columns = {"auto, lists": ours("auto", "lists"), "1 core": one_core, "pyfim": "pyfim"}
    times |= {"auto, sparse": ours("auto", "sparse"), "rusket": "rusket", "mlxtend": "mlxtend"}
    print("Milliseconds, and times faster. A peer's time is that of its fastest algorithm.\n")
    _print_rows(rows, times, overall)

    likes = {
        f"{one} ×": Target(
            f"{one} against its like", _speed_ups(rows, *RIVALS, algorithm=one), 1, 2
        )
        for one in ALGORITHMS
    }
    likes["auto / best"] = Target(
        "auto's time over our best miner's", _ratios(rows, _auto_over_best), 1.2, at_most=True
    )
    print("Milliseconds from a sparse matrix, and times faster than the peers' same algorithm.\n")
    _print_rows(rows, {one: ours(one, "sparse") for one in ALGORITHMS}, likes)
    return _findings(rows, [*overall.values(), *likes.values(), _memory(rows)])


def _ladders(target: str, chosen: Collection[str], **changes: Any) -> Iterator[list[Job]]:
    """Without the largest data set. A changed job has no published count."""
    changes |= {"expected": None} if changes else {}
    for ladder in ladders(target, set(chosen) - {LARGEST}):
        yield [job._replace(**changes) for job in ladder]


def _duel(
    work: str,
    jobs: Iterable[list[Job]],
    rival: Sequence[Contender],
    each: float | None = 1,
    mean: float = 2,
    **rules: Any,
) -> Findings:
    """`auto`, on all cores and on one, against the fastest of one peer's algorithms."""
    if not rival:
        return Findings({}, [])
    who, form = rival[0].who, rival[0].form
    us = {"auto": ours("auto", form), "1 core": ours("auto", form, one_core=True)}
    rows = Contest([*us.values(), *rival], **rules).run(jobs)
    name, alone = f"{work} against {who}", _speed_ups(rows, who, one_core=True)
    targets = {
        "×": Target(name, _speed_ups(rows, who), each, mean, charted=True),
        "×, 1 core": Target(f"{name}, 1 core", alone),
    }
    print(f"{work}: milliseconds, and times faster.\n")
    _print_rows(rows, {**us, who: who}, targets)
    return _findings(rows, targets.values())


def condensed(chosen: Collection[str]) -> Findings:
    pyfim = peer("pyfim", "fpgrowth", "eclat")
    closed = _duel("Closed itemsets", _ladders("closed", chosen), pyfim)
    maximal = _duel("Maximal itemsets", _ladders("maximal", chosen), pyfim)
    measurements = {"closed": closed.measurements, "maximal": maximal.measurements}
    return Findings(measurements, closed.targets + maximal.targets)


def rules(chosen: Collection[str]) -> Findings:
    return _duel("Rules", _ladders("rules", chosen), peer("pyfim", "fpgrowth", "eclat", "apriori"))


def pairs(chosen: Collection[str]) -> Findings:
    jobs = _ladders("rules", chosen, max_length=2)
    return _duel("Pair rules", jobs, peer("fastapriori", "fast", "classic"))


def redundancy(chosen: Collection[str]) -> Findings:
    if not (rscript := rscript_with("arules")):
        return Findings({}, [])
    jobs = _ladders("rules", chosen, non_redundant=True)
    with closing(Arules(rscript)) as arules:
        rival = [Contender("arules", "apriori", "sparse")]
        patience = {"seconds": 5, "times_ours": 30}
        return _duel("Non-redundant rules", jobs, rival, None, 20, arules=arules, **patience)
