"""`python -m benchmarks [SUITE ...]` prints each suite's results as Markdown."""

import argparse
import json
import os
import platform
import sys
import time
from importlib.metadata import distributions
from pathlib import Path

from benchmarks import (
    applying,
    clustering,
    datasets,
    engine,
    loading,
    mining,
    processes,
    report,
    scaling,
    steps,
    trees,
)
from benchmarks.measuring import shared_folder

OTHER_SUITES = {
    "loading": loading.run,
    "applying": applying.run,
    "clustering": clustering.run,
    "trees": trees.run,
    "limits": processes.limits,
    "report": report.run,
    "steps": steps.run,
    "engine": engine.run,
}
MINING_SUITES = {
    "itemsets": mining.itemsets,
    "condensed": mining.condensed,
    "rules": mining.rules,
    "pairs": mining.pairs,
    "redundancy": mining.redundancy,
    "scaling": scaling.run,
    "processes": processes.run,
}
SUITES = [*OTHER_SUITES, *MINING_SUITES]
PACKAGES = ("numba", "numpy", "pandas", "pyarrow", "pyfim", "rusket", "mlxtend", "fastapriori")


def _arguments() -> argparse.Namespace:
    known = {"suites": [*SUITES, "mining"], "data": [*datasets.names(), *processes.NAMES]}
    parser = argparse.ArgumentParser(description=__doc__)
    suites_help = f"{', '.join(SUITES)}; `mining` is all from itemsets on"
    parser.add_argument("suites", nargs="*", metavar="SUITE", default=SUITES, help=suites_help)
    data_help = f"the mining suites' data sets, of {', '.join(known['data'])}"
    parser.add_argument("--data", nargs="+", metavar="NAME", default=known["data"], help=data_help)
    parser.add_argument("--save", type=Path, metavar="FILE", help="the mining suites, as JSON")
    arguments = parser.parse_args()
    for kind, names in known.items():
        if unknown := set(getattr(arguments, kind)) - set(names):
            parser.error(f"{unknown.pop()} is not among the {kind}: {', '.join(names)}")
    if arguments.save and not arguments.save.parent.is_dir():
        parser.error(f"there is no folder {arguments.save.parent} to save in")
    return arguments


def _machine() -> str:
    versions = {one.name.lower(): one.version for one in distributions()}
    packages = ", ".join(f"{name} {versions[name]}" for name in PACKAGES if name in versions)
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores, {platform.machine()}, Python {platform.python_version()}, {packages}"


def main() -> None:
    arguments = _arguments()
    saved = {"machine": _machine(), "suites": {}}
    print(saved["machine"])
    if not shared_folder():
        print("\nReal data is skipped: set WORKBENCH_DATA to the folder with data/ and expected/.")
    groups = (MINING_SUITES if name == "mining" else [name] for name in arguments.suites)
    for suite in (suite for group in groups for suite in group):
        print(f"\n## {suite}\n", flush=True)
        started = time.perf_counter()
        if suite in OTHER_SUITES:
            OTHER_SUITES[suite]()
        else:
            findings = MINING_SUITES[suite](arguments.data)
            findings.print_targets()
            saved["suites"][suite] = findings.to_json()
            if arguments.save:  # After each suite, so that a run that stops keeps the earlier ones.
                arguments.save.write_text(json.dumps(saved), encoding="utf-8")
        print(f"{suite} took {time.perf_counter() - started:.0f} s", file=sys.stderr)


main()
