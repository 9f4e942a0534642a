"""Applying a finished run to new data: its loader and its fitted encoders, then its result."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from workbench.context import Context
from workbench.data.offers import recognised
from workbench.data.patterns import Patterns
from workbench.data.result import Result
from workbench.data.rules import Rules
from workbench.data.transactions import Transactions
from workbench.discovery import CRASHES
from workbench.errors import InputError, PipelineError, WorkbenchError
from workbench.kernels import NONE, Counts
from workbench.pipeline.complaints import complaints
from workbench.pipeline.plan import Placed, Plan, type_name
from workbench.pipeline.runner import replay_plan
from workbench.pipeline.source import Source
from workbench.pipeline.suffixes import loaders_for
from workbench.record import Branch, Run, StepRecord
from workbench.registry import Registry
from workbench.saving.folder import plugin_needed
from workbench.steps import Encoder, Loader, Step, options_of, title_of
from workbench.tables import format_suffix
from workbench.wording import counted, named, quoted

# These say where things are in one kind of file, and nothing of a file of another kind.
_LAYOUT_OPTIONS = ("separator", "sheet", "skip")
# These name rows of one file. In another they would drop whatever happened to stand there.
_ROW_OPTIONS = ("footer", "drop_lines")


def apply_run(
    run: Run,
    branch: Branch,
    data: Any,
    load: Mapping[str, Any],
    options: Mapping[str, Any],
    registry: Registry,
    context: Context,
) -> pd.DataFrame:
    """`Run.apply`. The `load` options are for the loader, and `options` for `Result.apply`."""
    settings = _settings(branch, options, replace(context, measures=registry.measures))
    records = branch.encoding
    encoders = [_encoder(record, run, registry) for record in records]
    loader = None
    if isinstance(data, str | Path):
        loader = _loader(Path(data), branch, load, registry)
        taken, data = loader.gives, None
    elif load:
        raise PipelineError("`load` has options for reading a file, but no file was given.")
    else:
        if not isinstance(data, pd.DataFrame | Transactions):
            data = Transactions.from_lists(data, case="keep")
        taken = type(data)
    if issubclass(taken, Transactions):  # Baskets join the chain where the table became baskets.
        tables = sum(not issubclass(taken, one.step.takes()) for one in encoders)
        records, encoders = records[tables:], encoders[tables:]
    elif branch.steps[0].unit == "baskets":
        raise InputError("this run was given baskets, not a table. Apply it to baskets.")
    plan = Plan(
        title=run.title,
        loader=loader,
        encoders=encoders,
        routes=[],
        reporters=[],
        source=Source({}),
        registry=registry,
    )
    context.outputs.inputs += loader.step.paths() if loader else []
    data = replay_plan(plan, [record.state for record in records], context, data)
    if isinstance(branch.result, Patterns) and isinstance(data, pd.DataFrame):
        raise PipelineError(
            "a filter turned this run's result into rules, which cannot be applied to a table. "
            "Apply a run or a branch that has no `filter`."
        )
    _note_strangers(branch.result, data, settings, context)
    try:
        return branch.result.apply(data, **settings)
    except (WorkbenchError, MemoryError):
        raise
    except CRASHES as error:
        raise registry.crash(error, type(branch.result), "apply") from error


def _settings(branch: Branch, options: Mapping[str, Any], context: Context) -> dict[str, Any]:
    """The user's options, and what the result's `apply` asks for of the run."""
    result = branch.result
    if type(result).apply is Result.apply:
        result.apply(None)  # Refuses, before a file is read.
    accepted = list(inspect.signature(result.apply).parameters)[1:]
    if unknown := [name for name in options if name not in accepted]:
        raise PipelineError(f"`{unknown[0]}` is not an option for applying {result.kind}.")
    if isinstance(result, Rules) and isinstance(by := options.get("by"), str | list | tuple) and by:
        options = {**options, "by": _ranks(result, [by] if isinstance(by, str) else by, context)}
    cases = [step.options["case"] for step in branch.steps if "case" in step.options]
    offered = {"workers": context, "case": cases[-1] if cases else "auto"}
    return {name: value for name, value in offered.items() if name in accepted} | dict(options)


def _ranks(rules: Rules, names: Sequence[str], context: Context) -> Counts:
    """A score for each rule by any installed measures, of which later ones break ties."""
    order = rules.rank_order()
    keys = [-1.0 * context.measure(rules, name)[order] for name in reversed(names)]
    return -np.argsort(order[np.lexsort(keys)])


def _configured(kind: type[Step], options: Mapping[str, Any]) -> Placed[Any]:
    try:
        step = kind.model_validate(dict(options))
    except ValidationError as error:
        sentences = (sentence for _, sentence in complaints(kind, error, ()))
        raise PipelineError(" ".join(sentences), title_of(kind)) from error
    return Placed(step, "", step.gives(step.takes()[0]))


def _given(record: StepRecord) -> dict[str, Any]:
    return {name: record.options[name] for name in record.given if name in record.options}


def _encoder(record: StepRecord, run: Run, registry: Registry) -> Placed[Encoder]:
    if record.name not in registry.steps["encode"]:
        raise InputError(plugin_needed("encoder", record.name, run.versions))
    return _configured(registry.steps["encode"][record.name], _given(record))


def _loader(
    file: Path, branch: Branch, load: Mapping[str, Any], registry: Registry
) -> Placed[Loader]:
    """The run's own loader if the file is of its format, or else the loader for the suffix."""
    record, loaders = branch.steps[0], registry.steps["load"]
    fitting = loaders_for(file, registry)
    options, own = _given(record), loaders.get(record.name)
    alike = "path" in options and format_suffix(Path(options["path"])) == format_suffix(file)
    if "use" in load:
        fitting = [one for name, one in loaders.items() if name == load["use"]]  # type: ignore[misc]
    elif own and (alike or own in fitting):
        fitting = [own]  # type: ignore[list-item]
    elif alike:
        raise InputError(plugin_needed("loader", record.name, {}))
    else:
        wanted = Transactions if record.unit == "baskets" else pd.DataFrame
        fitting = [one for one in fitting if one.model_construct().gives(object) is wanted]
        if not fitting:
            raise InputError(f"this run needs a file that holds {type_name(wanted)}.", str(file))
    if not fitting or "path" not in options_of(fitting[0]):
        raise PipelineError(f"{quoted(load.get('use', record.name))} is not a loader of files.")
    kept = {
        name: value
        for name, value in options.items()
        if name in options_of(fitting[0])
        and name not in (_ROW_OPTIONS if alike else _ROW_OPTIONS + _LAYOUT_OPTIONS)
    }
    asked = {name: value for name, value in load.items() if name != "use"}
    return _configured(fitting[0], kept | asked | {"path": file})


def _note_strangers(result: Result, data: Any, settings: dict[str, Any], context: Context) -> None:
    if isinstance(result, Patterns) and isinstance(data, Transactions):
        ids = recognised(result.labels, data.labels, settings.get("case", "auto"))
        if strangers := data.labels.arrow.filter(ids == NONE).to_pylist():
            context.note(
                f"The run never saw {len(strangers):,} of the new data's "
                f"{counted(len(ids), 'item')}: {named(strangers, most=5)}."
            )
