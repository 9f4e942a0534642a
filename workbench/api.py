"""Running pipelines from Python."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.context import Context
from workbench.data.result import Result
from workbench.data.transactions import Transactions
from workbench.errors import InputError
from workbench.events import Event
from workbench.pipeline.checking import check_source
from workbench.pipeline.plan import Plan
from workbench.pipeline.plugin_files import plugin_files
from workbench.pipeline.replay import apply_run
from workbench.pipeline.runner import run_plan
from workbench.pipeline.source import read_source
from workbench.record import Branch, Run
from workbench.registry import Registry, registry_with
from workbench.saving.folder import RunFolder

Pipeline = str | Path | Mapping[str, Any]
Data = pd.DataFrame | Transactions | Result | Iterable[Iterable[object]]
Steps = str | Mapping[str, Any] | Iterable[str | Mapping[str, Any]]


def _log(event: Event) -> None:
    if event.kind in ("note", "compiling"):
        logging.getLogger("workbench").warning(event.text)


def _apply(
    plugins: tuple[object, ...],
    run: Run,
    branch: Branch,
    data: Any,
    load: Mapping[str, Any],
    options: Mapping[str, Any],
) -> pd.DataFrame:
    return apply_run(
        run, branch, data, load, options, registry_with(plugins), Context(listener=_log)
    )


def _replay(plugins: Iterable[object], registry: Registry) -> partial[pd.DataFrame]:
    """Files are named in full, since the working folder may change before `Run.apply`."""
    objects = [plugin for plugin in plugins if not isinstance(plugin, str | Path)]
    return partial(_apply, (*objects, *(file.resolve() for file in registry.files)))


def _checked(
    pipeline: Pipeline, data: Data | None, plugins: Iterable[object], allow_files: bool
) -> Plan:
    if isinstance(data, str | bytes | Path):
        raise InputError("data is a DataFrame or baskets. To read a file, name it under `load`.")
    given: type = pd.DataFrame if isinstance(data, pd.DataFrame) else Transactions
    given = type(data) if isinstance(data, Result) else given
    source = read_source(pipeline)
    registry = registry_with([*plugins, *plugin_files(source, allowed=allow_files)])
    return check_source(source, registry, None if data is None else given)


def _as_data(data: Data | None) -> object:
    ready = data is None or isinstance(data, pd.DataFrame | Transactions | Result)
    return data if ready else Transactions.from_lists(data)  # type: ignore[arg-type]


def check(
    pipeline: Pipeline,
    *,
    data: Data | None = None,
    plugins: Iterable[object] = (),
    allow_plugin_files: bool = False,
) -> None:
    """Raise a `PipelineError` that lists all that `run` would refuse. Reads no data."""
    _checked(pipeline, data, plugins, allow_plugin_files)


def run(
    pipeline: Pipeline,
    *,
    data: Data | None = None,
    plugins: Iterable[object] = (),
    allow_plugin_files: bool = False,
) -> Run:
    """Run a pipeline: a YAML file, or a dict of the same shape.

    `data` stands in for `load`: a DataFrame, `Transactions`, lists of items, or a result to
    filter and report without `mine`. `plugins` are modules, objects with hooks or paths of Python
    files, to use beside the installed ones. The pipeline's own `plugin_files` run only with
    `allow_plugin_files`. Notes go to the logger `workbench`, and are kept in `Run.notes`.
    """
    plugins = tuple(plugins)
    plan = _checked(pipeline, data, plugins, allow_plugin_files)
    replay = _replay(plugins, plan.registry)
    return replace(run_plan(plan, Context(listener=_log), _as_data(data)), replay=replay)


def load(folder: str | Path, *, plugins: Iterable[object] = ()) -> Run:
    """The run that the reporter `save` wrote to `folder`. It runs no code but `plugins`."""
    plugins = tuple(plugins)
    registry = registry_with(plugins)
    saved = RunFolder(Path(folder).expanduser()).read(registry.results)
    return replace(saved, replay=_replay(plugins, registry))


def mine(
    data: Data,
    miner: str = "auto",
    *,
    encode: Steps = (),
    filters: Steps = (),
    plugins: Iterable[object] = (),
    **options: Any,
) -> Any:
    """The result of one miner with the given `options`, after `encode` and before `filters`."""
    pipeline = {"encode": encode, "mine": {"use": miner, **options}, "filter": filters}
    plan = replace(_checked(pipeline, data, plugins, False), describes_data=False)
    return run_plan(plan, Context(listener=_log), _as_data(data)).result
