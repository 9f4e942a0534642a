"""Running a checked plan."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numba.core.event
import pandas as pd

from workbench.constraints import Constraint
from workbench.context import Context
from workbench.data.patterns import Patterns
from workbench.data.result import Result
from workbench.data.rules import Rules
from workbench.data.spelling import Spellings
from workbench.data.transactions import Transactions
from workbench.discovery import CRASHES
from workbench.errors import InputError, LimitError, WorkbenchError
from workbench.events import Event
from workbench.pipeline.group_filters import keep_in_each_group
from workbench.pipeline.on_engine import engine_at_work
from workbench.pipeline.plan import Placed, Plan, Route, around_split, type_name
from workbench.pipeline.provenance import checksumming, versions
from workbench.pipeline.recipe import Recipe
from workbench.pipeline.recording import record_of, size_of
from workbench.pipeline.resuming import continued
from workbench.pipeline.validation import Validation
from workbench.record import Branch, Run, StepRecord, profile_of
from workbench.steps import Encoder, Filter, Step


def run_plan(plan: Plan, context: Context, data: Any = None) -> Run:
    """Run every step. `data` stands in for the loader. No output changes unless all succeed."""

    def announce(event: Event) -> None:
        context.listener(event)
        plan.registry.announce(event)

    context.outputs.inputs += plan.inputs()
    try:
        with compile_notice(announce):
            announce(Event("run_started", text=plan.title))
            run = _Runner(plan, replace(context, listener=announce)).run(data)
        context.progress("finishing", 1, 1)  # The last moment at which Ctrl-C can undo the run.
        for path in context.outputs.commit():
            announce(Event("wrote", text=str(path)))
    finally:
        context.outputs.discard()
    announce(Event("run_finished", text=plan.title))
    return run


def run_up_to_miner(plan: Plan, context: Context, data: Any = None) -> Any:
    """What the loader and the shared encoders give."""
    return _Runner(replace(plan, validator=None), context).prepare(data, [])


def replay_plan(plan: Plan, states: list[Any], context: Context, data: Any = None) -> Any:
    """New data, read by the loader and put through encoders that were fitted to `states`."""
    runner = _Runner(plan, context)
    if plan.loader:
        with runner.watching(plan.loader, replace(context, columns=plan.columns())) as own:
            data = plan.loader.step.load_new(own)
    elif isinstance(data, pd.DataFrame):
        data = data.copy(deep=False)
    for placed, state in zip(plan.encoders, states, strict=True):
        with runner.watching(placed, context) as own:
            data = placed.step.transform(data, state, own)
    return data


def compile_notice(announce: Callable[[Event], None]) -> AbstractContextManager[None]:
    """Within this, the first kernel that must be compiled is announced."""
    notice: AbstractContextManager[None]
    notice = numba.core.event.install_listener("numba:compile", _CompileNotice(announce))
    return notice


class _CompileNotice(numba.core.event.Listener):  # type: ignore[misc]
    """Explains the pause, the first time that a kernel is not found in the cache."""

    def __init__(self, announce: Callable[[Event], None]) -> None:
        self.announce, self.said = announce, False

    def on_start(self, _event: object) -> None:
        if not self.said:
            self.said = True
            text = "Compiling for this machine. Each step compiles once; later runs start at once."
            self.announce(Event("compiling", text=text))

    def on_end(self, _event: object) -> None:
        """Nothing more to say."""


class _Runner:
    def __init__(self, plan: Plan, context: Context) -> None:
        installed = replace(context, measures=plan.registry.measures, results=plan.registry.results)
        self.plan, self.context = plan, installed
        self.validation = plan.validator and Validation(
            plan, plan.validator, self.encode, self.watching
        )

    def prepare(self, data: Any, records: list[StepRecord]) -> Any:
        plan, context = self.plan, self.context
        if plan.loader:
            reading = replace(context, columns=plan.columns())
            data = self.perform(plan.loader, plan.loader.step.load, records, reading)
        else:
            _note_spellings(data, context)
            records.append(StepRecord("load", "data", {}, *size_of(data), seconds=0))
        shared = around_split(plan.encoders)[0] if self.validation else plan.encoders
        return self.encode(shared, data, records, context)

    def run(self, data: Any) -> Run:
        plan, context = self.plan, self.context
        for failure in plan.registry.failures:
            context.note(failure)
        records: list[StepRecord] = []
        recipe = Recipe(plan)
        with checksumming({} if plan.engine else recipe.inputs) as checksums:
            if plan.engine:
                branches = self.branches_on_engine()
            else:
                data = self.prepare(data, records)
                branches = tuple(self.branch(route, data, records.copy()) for route in plan.routes)
            inputs = [checksum.result() for checksum in checksums]
        provenance = recipe.pipeline(), inputs, versions(plan)
        run = Run(plan.title, plan.source.data, branches, context.notes, *provenance)
        if isinstance(data, Result):
            steps = (replace(records[0], stage="mine", name="an earlier search"),)
            data = replace(run, branches=(Branch(data.kind, data, steps, {}),), recipe={})
        if isinstance(data, Run):
            run = continued(data, self.refiltered(data), run)
        for placed in plan.reporters:
            with self.watching(placed, replace(context, views=plan.registry.views)) as own:
                branches = tuple(
                    replace(one, result=_as_taken(placed.step, one.result)) for one in run.branches
                )
                placed.step.write(replace(run, branches=branches), own)
        return run

    def context_of(self, route: Route) -> Context:
        return replace(self.context, branch=route.label if len(self.plan.routes) > 1 else "")

    def branches_on_engine(self) -> tuple[Branch, ...]:
        branches = []
        with engine_at_work(self.plan, self.context, self.watching, self.blaming) as encoded:
            for route in self.plan.routes:
                context = self.context_of(route)
                data, records = encoded(route, context if route.encoders else self.context)
                branches.append(self.mined(route, data, records.copy(), context))
        return tuple(branches)

    def branch(self, route: Route, data: Any, records: list[StepRecord]) -> Branch:
        context = self.context_of(route)
        if self.validation:
            data = self.validation.prepare(route, data, records, context)
        else:
            data = self.encode(route.encoders, data, records, context)
        return self.mined(route, data, records, context)

    def mined(self, route: Route, data: Any, records: list[StepRecord], context: Context) -> Branch:
        offers = self.constraints(route, data, context)
        mining = replace(context, constraints=tuple(offers.values()), honoured=set())
        result = self.perform(route.miner, route.miner.step.mine, records, mining, data)
        if self.validation:
            result = self.validation.judge(route, result, records, context)
        for place, placed in enumerate(route.filters):
            result = self.keep(placed, result, records, context)
            if offers.get(place) in mining.honoured:
                records[-1] = replace(records[-1], pruned_in_search=True)
        profile = profile_of(data) if self.plan.describes_data else {}
        return Branch(route.label, result, tuple(records), profile)

    def refiltered(self, saved: Run) -> tuple[Branch, ...]:
        for note in saved.notes:
            self.context.note(note)
        branches = []
        for branch in saved.branches:
            context = replace(self.context, branch=branch.label * (len(saved.branches) > 1))
            result, records = branch.result, list(branch.steps)
            for placed in self.plan.refilters:
                result = self.keep(placed, result, records, context)
            branches.append(replace(branch, result=result, steps=tuple(records)))
        return tuple(branches)

    def keep(
        self, placed: Placed[Filter], result: Any, records: list[StepRecord], context: Context
    ) -> Any:
        with self.blaming(placed):
            result = _as_taken(placed.step, result)
        size, unit = size_of(result)
        grouped = isinstance(result, Patterns) and result.groups
        keep = partial(keep_in_each_group, placed.step) if grouped else placed.step.keep
        result = self.perform(placed, keep, records, context, result)
        if size and records[-1].size == 0:
            context.note(f"{placed.title} kept none of the {size:,} {unit}.")
        return result

    def constraints(self, route: Route, data: Any, context: Context) -> dict[int, Constraint]:
        """By place, what the filters offer, as far as their order lets the miner do it first."""
        offers: dict[int, Constraint] = {}
        if not (isinstance(data, Transactions) and issubclass(route.miner.gives, Rules)):
            return offers
        simpler_rules_remain = True
        for place, placed in enumerate(route.filters):
            with self.blaming(placed):
                offer, alone = placed.step.constraint(data.labels), placed.step.judges_each_alone()
            if offer and (simpler_rules_remain or not offer.non_redundant):
                offers[place] = offer
            if not (offer or alone):
                break
            simpler_rules_remain &= offer is not None
        return offers

    def encode(
        self, chain: list[Placed[Encoder]], data: Any, records: list[StepRecord], context: Context
    ) -> Any:
        for placed in chain:
            data = self.perform(placed, placed.step.fit_transform, records, context, data)
        return data

    def perform(
        self,
        placed: Placed[Step],
        method: Callable[..., Any],
        records: list[StepRecord],
        context: Context,
        *taken: Any,
    ) -> Any:
        """Call a step's method, hold it to its declared type, and record what it gave."""
        step, started, earlier_notes = placed.step, time.perf_counter(), len(context.notes)
        # pandas copies on write, so a step that edits this table cannot spoil another branch.
        taken = tuple(
            one.copy(deep=False) if isinstance(one, pd.DataFrame) else one for one in taken
        )
        with self.watching(placed, context) as own:
            given = method(*taken, own)
            state, given = given if isinstance(step, Encoder) else (None, given)
            if not isinstance(given, placed.gives):
                raise TypeError(f"it gave {type(given).__name__}, not {type_name(placed.gives)}")
            _note_spellings(given, own)
            record = record_of(step, given, time.perf_counter() - started, own)
        records.append(replace(record, state=state, notes=context.notes[earlier_notes:]))
        return given

    @contextmanager
    def watching(self, placed: Placed[Step], context: Context) -> Iterator[Context]:
        """Give a step its own context, and announce its start and end."""
        context = replace(context, step=placed.title, dropped={}, details={})
        if context.stop[0]:
            raise KeyboardInterrupt
        context.listener(Event("step_started", placed.title, context.branch))
        with self.blaming(placed):
            yield context
        context.listener(Event("step_finished", placed.title))

    @contextmanager
    def blaming(self, placed: Placed[Step]) -> Iterator[None]:
        """Make whatever goes wrong name the step."""
        try:
            yield
        except WorkbenchError as error:
            error.where = error.where or placed.where
            raise
        except OSError as error:
            about = f"{error.filename}: " if error.filename else ""
            raise InputError(f"{about}{error.strerror or error}.", placed.where) from error
        except MemoryError as error:
            message = "out of memory. Raise the thresholds, or lower max_patterns."
            raise LimitError(message, placed.where) from error
        except CRASHES as error:
            raise self.plan.registry.crash(error, type(placed.step), placed.where) from error


def _as_taken(step: Step, result: Any) -> Any:
    return result.as_rules() if step.reads_as_rules(type(result)) else result


def _note_spellings(given: object, context: Context) -> None:
    if isinstance(given, Transactions):
        on_ids = (
            [] if given.basket_ids is None else Spellings.of_ids(given.basket_ids).notes_on_ids()
        )
        for note in given.spellings.notes() + on_ids:
            context.note(note)
