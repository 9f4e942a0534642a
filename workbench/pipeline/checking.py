"""Checking a pipeline whole, before any data is read. Every fault is reported, not the first."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from workbench.data.result import Result
from workbench.data.rules import Rules
from workbench.discovery import CRASHES
from workbench.errors import InputError, PipelineError
from workbench.mining import ItemsetMiner
from workbench.mining.grouping import unkept
from workbench.options import Null
from workbench.pipeline.complaints import complaints
from workbench.pipeline.plan import Placed, Plan, Route, type_name
from workbench.pipeline.source import TOP_KEYS, Key, Source
from workbench.record import Run
from workbench.registry import Registry
from workbench.steps import STAGES, Engine, Loader, Miner, RunLoader, Step, Validator, title_of
from workbench.wording import listed, named, quoted, suggestion

MOST_BRANCHES = 200

_BRANCH_KEYS = ("label", "sweep", "encode", "filter")

Written = tuple[Key, Any]
"""A part of the pipeline and its key."""


def check_source(source: Source, registry: Registry, given: type | None = None) -> Plan:
    """The plan for `source`. `given` is the type of the data that stands in for `load`."""
    checker = _Checker(source, registry)
    plan = checker.plan(given)
    if plan is None or checker.faults:
        raise PipelineError("\n".join(dict.fromkeys([*checker.faults, *registry.failures])))
    return plan


def _steps_in(holder: dict[str, Any], stage: str, key: Key = ()) -> list[Written]:
    part = holder.get(stage)
    if isinstance(part, list):
        return [((*key, stage, number), step) for number, step in enumerate(part)]
    return [((*key, stage), part)] if part and not isinstance(part, Null) else []


def _as_written(value: Any) -> str:
    return f"[{', '.join(map(str, value))}]" if isinstance(value, list) else str(value)


class _Checker:
    """Follows the type of the data along the chain. After a fault the type is None: unknown."""

    def __init__(self, source: Source, registry: Registry) -> None:
        self.source, self.registry = source, registry
        self.faults = list(source.faults)
        self.held_out = False
        self.valued = True
        """Whether the items may have values at this point of the chain."""

    def fault(self, key: Key, message: str) -> None:
        place = self.source.place_of(key)
        self.faults.append(f"{place}: {message}" if place else message)

    def plan(self, given: type | None) -> Plan | None:
        top = self.source.data
        if not isinstance(top, dict):
            self.fault((), f"a pipeline is a YAML mapping with the keys {named(TOP_KEYS)}.")
            return None
        for name in (name for name in top if name not in TOP_KEYS):
            self.fault((name,), f"unknown key {quoted(name)}. {suggestion(str(name), TOP_KEYS)}")
        title = top.get("title") or (self.source.path.stem if self.source.path else "")
        if isinstance(title, dict | list):
            self.fault(("title",), "the title should be text. Put quotes around it.")

        loads = _steps_in(top, "load") if given is None else []
        if given is None and len(loads) != 1:
            self.fault(("load",), "a pipeline needs one step under `load`.")
        loaders, loaded = self.chain("load", loads[:1], given)
        if resumed := loaded is Run or bool(given and issubclass(given, Result)):
            top = self.without_mining(top)
        encoders, encoded = self.chain("encode", _steps_in(top, "encode"), loaded)
        # A result that was loaded may have been validated when it was mined.
        self.held_out = bool(_steps_in(top, "validate")) or bool(
            loaded and not issubclass(loaded, Validator.takes())
        )
        # Values may come with loaded baskets, or from a step whose options are at fault.
        self.valued = loaded is not pd.DataFrame or self.gives_values(encoders)
        routes, results = ([], []) if resumed else self.routes(top, encoders, encoded)
        refilters, results = self.refilters(top, loaders, given) if resumed else ([], results)
        reporters = [self.step("report", *written, results) for written in _steps_in(top, "report")]
        plan = Plan(
            title=str(title),
            loader=loaders[0] if loaders else None,
            encoders=encoders,
            routes=routes,
            reporters=[placed for placed, _ in reporters if placed],
            source=replace(self.source, data=self.redacted(top)),
            registry=self.registry,
            refilters=refilters,
            validator=self.validator(top, loaded, routes),
        )
        self.check_outputs(plan)
        return replace(plan, engine=self.engine(top, plan, given))

    def engine(self, top: dict[str, Any], plan: Plan, given: type | None) -> Placed[Engine] | None:
        written = _steps_in(top, "engine")
        if len(written) > 1:
            self.fault(("engine",), "a pipeline has one step under `engine`, or none.")
        if not written or not (engine := self.step("engine", *written[0], [None])[0]):
            return None
        if given:
            self.fault(written[0][0], f"{engine.title}: an engine reads files, so it needs `load`.")
        for placed in plan.steps():
            on_client = placed.step.stage in ("filter", "report")
            if not on_client and (reason := engine.step.refusal(placed.step)):
                self.faults.append(
                    f"{placed.where}: this cannot run on {engine.step.name}: {reason}"
                )
        return engine

    def gives_values(self, encoders: list[Placed[Any]]) -> bool:
        return bool(self.faults) or any(one.step.gives_values() for one in encoders)

    def without_mining(self, top: dict[str, Any]) -> dict[str, Any]:
        """A pipeline that loads an earlier run, less the stages that have no data to work on."""
        idle = [stage for stage in STAGES if stage not in ("load", "filter", "report")]
        for stage in (stage for stage in idle if _steps_in(top, stage)):
            self.fault((stage,), f"a saved run or a result is already mined. Remove `{stage}`.")
        return {name: part for name, part in top.items() if name not in idle}

    def refilters(
        self, top: dict[str, Any], loaders: list[Placed[Any]], given: type | None
    ) -> tuple[list[Placed[Any]], list[Any]]:
        """The filters of an earlier run, and the types that they give for its branches."""
        kinds: dict[str, type] | None = {"data": given} if given else None
        try:
            if loaders and isinstance(loader := loaders[0].step, RunLoader):
                kinds = loader.result_types(self.registry.results)
        except InputError as error:
            self.faults.append(f"{loaders[0].where}: {error}")
        written = _steps_in(top, "filter")
        distinct: list[type | None] = [*dict.fromkeys(kinds.values())] if kinds else [None]
        chains = [self.chain("filter", written, kind) for kind in distinct]
        filters = [replace(placed, gives=Result) for placed in chains[0][0]]
        return filters, [result for _, result in chains]

    def validator(
        self, top: dict[str, Any], data: type | None, routes: list[Route]
    ) -> Placed[Validator] | None:
        written = _steps_in(top, "validate")
        if len(written) > 1:
            self.fault(("validate",), "a pipeline has one step under `validate`, or none.")
        if not written or not (placed := self.step("validate", *written[0], [data])[0]):
            return None
        for miner in (route.miner for route in routes):
            if not issubclass(kind := miner.gives, Result):
                continue
            gives = f"{placed.title}: {miner.step.name} gives {type_name(kind)}"
            if isinstance(miner.step, ItemsetMiner) and miner.step.by:
                self.fault(
                    written[0][0], f"{gives} by group, which has tests of its own. Remove one."
                )
            elif kind.evaluate is Result.evaluate:
                self.fault(written[0][0], f"{gives}, which held-out data cannot judge.")
            elif not (kind.refitted or placed.step.splits_once):
                self.fault(written[0][0], f"{gives}, and each fold finds others. Use `holdout`.")
        return placed

    def redacted(self, part: Any, stage: str = "") -> Any:
        """A part of the pipeline without the secrets in its steps' options."""
        if isinstance(part, list):
            return [self.redacted(step, stage) for step in part]
        if not isinstance(part, dict):
            return part
        kinds = self.registry.steps.get(stage, {})
        # When data stands in for it, `load` is not checked, and its name may be misspelt.
        own = kinds.get(str(part.get("use")))
        for kind in [own] if own else kinds.values():
            part = kind.redacted(part)
        return {
            name: self.redacted(one, name) if name in STAGES else one for name, one in part.items()
        }

    def check_groups(self, key: Key, miner: Placed[Any], encoders: list[Placed[Any]]) -> None:
        # After a fault, the step that keeps the column may be missing from `encoders`.
        if self.faults or not isinstance(miner.step, ItemsetMiner):
            return
        kept = None
        for encoder in encoders:
            kept = encoder.step.gives_attributes(kept)
        if kept is not None and (fault := unkept(miner.step.by, kept)):
            self.fault((*key, "by"), f"{miner.title}: {fault}")

    def routes(
        self, top: dict[str, Any], shared: list[Placed[Any]], data: type | None
    ) -> tuple[list[Route], list[Any]]:
        """The branches, and the type of each one's result."""
        if not (mines := _steps_in(top, "mine")) and not self.source.unfinished:
            self.fault(("mine",), "a pipeline needs a step under `mine`.")
        routes: list[Route] = []
        results = []
        branches = (branch for written in mines for branch in self.swept(*written, len(mines)))
        for number, (key, step, label) in enumerate(branches):
            if number == MOST_BRANCHES:
                self.fault(key, f"mine: a pipeline may have at most {MOST_BRANCHES} branches.")
                break
            encoders, encoded = self.chain("encode", _steps_in(step, "encode", key), data)
            options = {name: value for name, value in step.items() if name not in _BRANCH_KEYS}
            miners, mined = self.chain("mine", [(key, options)], encoded)
            written = _steps_in(top, "filter") + _steps_in(step, "filter", key)
            for miner in miners:
                self.check_groups(key, miner, shared + encoders)
            self.valued |= self.gives_values(encoders)
            filters, result = self.chain("filter", written, mined)
            results.append(result)
            if label in (route.label for route in routes):
                self.fault(
                    key, f"mine: two branches are called {quoted(label)}. Give each a label."
                )
            routes += [Route(label, encoders, miner, filters) for miner in miners]
        return routes, results

    def swept(self, key: Key, part: Any, miners: int) -> Iterator[tuple[Key, dict[str, Any], str]]:
        """A miner as written, or one for each combination of its `sweep`, with its label."""
        step = part if isinstance(part, dict) else {"use": part}
        sweep, label = step.get("sweep", {}), step.get("label")
        if not isinstance(sweep, dict) or not all(
            isinstance(values, list) and values for values in sweep.values()
        ):
            self.fault((*key, "sweep"), "mine: write a sweep like {min_support: [0.3, 0.2]}.")
            return
        if isinstance(label, dict | list):
            self.fault((*key, "label"), "mine: a label should be text. Put quotes around it.")
        if label in (None, ""):
            label = step.get("use") if miners > 1 or not sweep else None
        for name in sweep:  # A fault in a swept option is at the sweep's line.
            self.source.places[(*key, name)] = self.source.place_of((*key, "sweep", name))
        for values in itertools.product(*sweep.values()):
            settings = dict(zip(sweep, values, strict=True))
            words = [] if label is None else [str(label)]
            words += [f"{name}={_as_written(value)}" for name, value in settings.items()]
            yield key, step | settings, ", ".join(words)

    def chain(
        self, stage: str, steps: list[Written], data: type | None
    ) -> tuple[list[Placed[Any]], type | None]:
        """Steps that follow one another, and the type that the last gives."""
        chain = []
        for key, part in steps:
            placed, data = self.step(stage, key, part, [data])
            chain += [placed] if placed else []
        return chain, data

    def step(
        self, stage: str, key: Key, part: Any, inputs: Sequence[type | None]
    ) -> tuple[Placed[Any] | None, type | None]:
        """The step unless it is wrong, and the type that it gives if that can be known."""
        options = dict(part) if isinstance(part, dict) else {"use": part}
        kind = self.step_class(stage, key, options.pop("use", None), options)
        if kind is None:
            return None, None
        try:
            return self.configured(kind, key, options, inputs)
        except CRASHES as error:
            where = ": ".join(filter(None, [self.source.place_of(key), title_of(kind)]))
            raise self.registry.crash(error, kind, where) from error

    def configured(
        self, kind: type[Step], key: Key, options: dict[str, Any], inputs: Sequence[type | None]
    ) -> tuple[Placed[Any] | None, type | None]:
        known = [Rules if kind.reads_as_rules(taken) else taken for taken in inputs if taken]
        unfit = [taken for taken in known if not issubclass(taken, kind.takes())]
        if unfit:
            self.fault(key, f"{title_of(kind)}: {self.misfit(kind, unfit[0])}")
        sure = bool(known) and not unfit and len(known) == len(inputs)
        taken = known[0] if sure else object
        try:
            step = kind.model_validate(options, context=self.surroundings(kind.stage, known, sure))
        except ValidationError as error:
            other_keys = _BRANCH_KEYS if kind.stage == "mine" else ()
            for within, sentence in complaints(kind, error, other_keys):
                self.fault((*key, *within), f"{title_of(kind)}: {sentence}")
            # The rest of the chain can still be checked, unless options decide the type.
            fixed = kind.gives in (Step.gives, Loader.gives, Miner.gives)
            placed, gives = None, kind.model_construct().gives(taken) if fixed else object
        else:
            gives = step.gives(taken)
            placed = Placed(step, self.source.place_of(key), gives)
        # A filter passes on the type that it takes, which may be narrower than it declares.
        return placed, None if gives is object or (kind.stage == "filter" and not sure) else gives

    def step_class(
        self, stage: str, key: Key, name: Any, options: dict[str, Any]
    ) -> type[Step] | None:
        steps = self.registry.steps
        if not isinstance(name, str) or not name:
            example = next((word for word in options if word in steps[stage]), "NAME")
            self.fault(key, f"{stage}: write a step as {{use: {example}, ...}} or as a bare name.")
        elif name not in steps[stage]:
            homes = [f"`{other}`" for other in STAGES if name in steps[other]]
            hint = f"It belongs under {listed(homes, 'or')}." if homes else ""
            hint = hint or suggestion(name, steps[stage])
            self.fault((*key, "use"), f"{stage}: unknown step {quoted(name)}. {hint}")
        else:
            return steps[stage][name]
        return None

    def surroundings(self, stage: str, inputs: list[type], sure: bool) -> dict[str, Any]:
        """What the types of `workbench.options` check a value against."""
        installed = self.registry.measures.values()
        measures = [one for one in installed if self.held_out or not one.held_out]
        return {
            "folder": self.source.folder,
            "kind": type_name(inputs[0]) if sure else "patterns",
            "measures": [
                measure.name
                for measure in measures
                if not sure or any(issubclass(taken, measure.takes) for taken in inputs)
            ],
            "need_validation": [
                one.name for one in installed if one.held_out and not self.held_out
            ],
            "need_values": [one.name for one in installed if one.needs_values and not self.valued],
            "views": self.registry.views if stage == "report" else None,
        }

    def misfit(self, kind: type[Step], taken: type) -> str:
        wanted = listed([type_name(one) for one in kind.takes()], "or")
        message = f"takes {wanted}, but the step before gives {type_name(taken)}."
        bridges = [
            name
            for name, encoder in self.registry.steps["encode"].items()
            if issubclass(taken, encoder.takes())
            and issubclass(encoder.model_construct().gives(taken), kind.takes())
        ]
        if bridges:
            return f"{message} Add one of {named(bridges, 'or')} under `encode`."
        if wanted == "rules" and type_name(taken) == "itemsets":
            return f"{message} Remove this step, or set `target: rules` on the miner."
        return message

    def check_outputs(self, plan: Plan) -> None:
        inputs = plan.inputs()
        outputs: list[Path] = []
        for placed in plan.reporters:
            for path in placed.step.paths():
                if sentence := placed.step.obstacle(path, inputs, outputs):
                    self.faults.append(f"{placed.where}: {sentence}")
                outputs.append(path)
