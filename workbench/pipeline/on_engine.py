"""Loading and encoding on an engine, with the same records as a local run keeps."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from workbench.context import Context
from workbench.data.transactions import Transactions
from workbench.pipeline.plan import Placed, Plan, Route
from workbench.pipeline.recording import record_of
from workbench.record import StepRecord
from workbench.steps import Link, Step

Watching = Callable[[Placed[Step], Context], AbstractContextManager[Context]]
Blaming = Callable[[Placed[Step]], AbstractContextManager[None]]
Encoded = tuple[Transactions, list[StepRecord]]


@contextmanager
def engine_at_work(
    plan: Plan, context: Context, watching: Watching, blaming: Blaming
) -> Iterator[Callable[[Route, Context], Encoded]]:
    """Gives a function that has the plan's engine make a branch's transactions."""
    assert plan.engine
    assert plan.loader
    loader = plan.loader
    latest: dict[tuple[int, ...], Encoded] = {}

    def encoded(route: Route, context: Context) -> Encoded:
        key = tuple(map(id, route.encoders))  # The branches of a sweep share their transactions.
        if key not in latest:
            latest.clear()
            latest[key] = encode([loader, *plan.encoders, *route.encoders], context)
        return latest[key]

    def encode(chain: list[Placed[Step]], context: Context) -> Encoded:
        started, records = time.perf_counter(), []
        with watching(loader, replace(context, columns=plan.columns())) as reading:
            own = (replace(reading, step=one.title, notes=[], dropped={}) for one in chain)
            links = [Link(one.step, next(own), partial(blaming, one)) for one in chain]
            transactions, outcomes = read(links)
            for note in transactions.spellings.notes():
                links[-1].context.note(note)
        for link, (rows, state) in zip(links, outcomes, strict=True):
            seconds = time.perf_counter() - started if link is links[0] else 0  # They ran as one.
            given = transactions if link is links[-1] else range(rows)
            record = record_of(link.step, given, seconds, link.context)
            records.append(replace(record, state=state, notes=link.context.notes))
            context.notes.extend(note for note in link.context.notes if note not in context.notes)
        return transactions, records

    with context.engine_lock, ExitStack() as running:
        with watching(plan.engine, context) as own:
            steps = [
                one.step for one in plan.steps() if one.step.stage in ("load", "encode", "mine")
            ]
            read = running.enter_context(plan.engine.step.started(steps, own))
        yield encoded
