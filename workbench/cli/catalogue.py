"""The command `plugins`."""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.cli import entries
from workbench.cli.supervisor import OnInterrupt
from workbench.discovery import SWITCH
from workbench.errors import PipelineError
from workbench.measures import Measure
from workbench.pipeline.plan import type_name
from workbench.registry import DISTRIBUTION, Registry
from workbench.steps import Step
from workbench.views import View
from workbench.wording import listed, printable, quoted, suggestion

_WIDTH = 100


def loaded_registry(plugin_files: list[Path]) -> Registry:
    """The registry, once the user has been told of the plugins that it lacks."""
    registry = Registry(plugin_files)
    for failure in registry.failures:
        print(printable(failure), file=sys.stderr)
    return registry


def show(_on_interrupt: OnInterrupt, name: str | None, plugin_files: list[Path]) -> None:
    """Print all that is installed, or all about whatever is called `name`."""
    registry = loaded_registry(plugin_files)
    print("\n".join(_overview(registry) if name is None else _details(registry, name)).strip())


def _groups(registry: Registry) -> dict[str, dict[str, Any]]:
    return {
        **registry.steps,
        "measures": registry.measures,
        "views": registry.views,
        "results": registry.results,
    }


def _overview(registry: Registry) -> Iterator[str]:
    for heading, offers in _groups(registry).items():
        if offers:
            yield f"\n{heading}"
        for name, offer in offers.items():
            package = registry.package_of(offer)
            about = offer.meaning if isinstance(offer, Measure) else entries.summary(offer)
            yield f"  {name:<16} {about}{f' [{package}]' * (package != DISTRIBUTION)}"
    if registry.switched_off:
        yield f"\nswitched off by {SWITCH}"
        yield from (f"  {one.point.name:<16} [{one.package}]" for one in registry.switched_off)
    yield "\n`workbench plugins NAME` shows the options and an example."


def _details(registry: Registry, name: str) -> Iterator[str]:
    groups = _groups(registry)
    found = {heading: offers[name] for heading, offers in groups.items() if name in offers}
    if not found:
        hint = suggestion(name, (one for offers in groups.values() for one in offers))
        raise PipelineError(f"no step, measure or view is called {quoted(name)}. {hint}")
    for heading, offer in found.items():
        yield f"\n{heading.removesuffix('s')}: {name} (from {registry.package_of(offer)})"
        if isinstance(offer, Measure):
            yield from _measure_details(offer)
            continue
        yield textwrap.indent(entries.about(offer), "  ")
        if issubclass(offer, Step):
            yield from _step_details(offer)
        elif issubclass(offer, View):
            yield from _view_details(offer)


def _example(*lines: str) -> str:
    return "\n  Example:\n" + textwrap.indent("\n".join(lines), " " * 4)


def _step_details(step: type[Step]) -> Iterator[str]:
    if options := entries.options(step):
        yield ""
    for option in options:
        default = f": {option.default}" if option.default else ""
        yield f"  {option.name}{default}  ({option.kind}{'; required' * option.required})"
        indent = " " * 6
        yield from textwrap.wrap(
            option.about, _WIDTH, initial_indent=indent, subsequent_indent=indent
        )
    yield _example(entries.example(step))


def _measure_details(measure: Measure) -> Iterator[str]:
    yield f"  {measure.meaning}"
    yield f"  For {type_name(measure.takes)}, from {measure.low:g} to {measure.high:g}."
    if measure.needs_whole_counts:
        yield "  Not for fuzzy patterns, since it needs whole counts."
    if measure.needs_values:
        yield "  It needs `value` on the encoder `long`."
    yield _example(
        *["validate: holdout"] * measure.held_out,
        entries.pipeline_line("filter", "sort", {"by": measure.name}),
        entries.pipeline_line("report", "console", {"measures": [measure.name]}),
    )


def _view_details(view: type[View]) -> Iterator[str]:
    yield f"  Drawn for {listed([type_name(kind) for kind in view.takes], 'or')}."
    settings = {"path": "report.html", "views": [view.name]}
    yield _example(entries.pipeline_line("report", "html", settings))
