"""The commands `run` and `check`."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from workbench.cli.display import Display
from workbench.cli.supervisor import OnInterrupt
from workbench.context import Context
from workbench.options import Null
from workbench.pipeline.checking import check_source
from workbench.pipeline.overrides import apply_override
from workbench.pipeline.plan import Plan, type_name
from workbench.pipeline.plugin_files import plugin_files
from workbench.pipeline.runner import run_plan
from workbench.pipeline.source import read_source
from workbench.registry import Registry
from workbench.wording import printable

_SECONDS_FOR_AN_ENGINE = 10


def _plan(path: Path, settings: list[str], allow_files: bool) -> Plan:
    source = read_source(path)
    if isinstance(source.data, dict) and isinstance(source.data.get("report", Null()), Null):
        source.data["report"] = "console"
    for setting in settings:
        apply_override(source, setting)
    return check_source(source, Registry(plugin_files(source, allowed=allow_files)))


@contextmanager
def watched_context(on_interrupt: OnInterrupt) -> Iterator[Context]:
    """A context whose notes and progress are shown, and which Ctrl-C stops and cleans up."""
    with closing(Display()) as display:
        context = Context(listener=display)
        # In reverse order. Drafts go last, so that a reporter has no time to reopen one.
        on_interrupt(context.outputs.discard)
        on_interrupt(lambda: context.engine_lock.acquire(timeout=_SECONDS_FOR_AN_ENGINE))
        on_interrupt(display.close)
        on_interrupt(lambda: context.stop.fill(True))
        yield context


def run(on_interrupt: OnInterrupt, path: Path, settings: list[str], allow_files: bool) -> None:
    """Run the pipeline at `path`."""
    plan = _plan(path, settings, allow_files)
    with watched_context(on_interrupt) as context:
        run_plan(plan, context)


def check(_on_interrupt: OnInterrupt, path: Path, settings: list[str], allow_files: bool) -> None:
    """Check the pipeline at `path`, and show what each branch does."""
    plan = _plan(path, settings, allow_files)
    lines = [f"{path} is a valid pipeline."]
    for route in plan.routes:
        chain = [plan.loader, *plan.up_to_miner(route), *route.filters]
        steps = [placed for placed in chain if placed]
        flow = " > ".join(placed.step.name for placed in steps)
        lines.append(f"  {route.label}: {flow} gives {type_name(steps[-1].gives)}")
    if plan.engine:
        lines.append(f"  The data is loaded, encoded and mined on {plan.engine.step.name}.")
    if plan.loader and not plan.routes:
        lines.append("  " + " > ".join(one.step.name for one in [plan.loader, *plan.refilters]))
    print("\n".join(map(printable, lines)))
    absent = [f"{one} does not exist yet." for one in plan.inputs() if not one.exists()]
    for warning in plan.registry.failures + absent:
        print(printable(warning), file=sys.stderr)
