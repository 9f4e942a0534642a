"""Reading and encoding each part of the input, until all agree on what the whole means."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench import Context, Encoder, Link, Loader, Mentions, Step, tables
from workbench.kernels import Counts, Ids, Offsets
from workbench_plugins.encoders.base import BasketEncoder
from workbench_plugins.encoders.parts import TypedPart
from workbench_plugins.engines.tasks import Job, Lazy, lazily, on_workers

Answers = list[dict[Any, Any]]
"""For each step, what is known of the whole input."""


@dataclass(frozen=True)
class _PartContext(Context):
    """Keeps the rows that notes count apart from their words, so that they can be added up."""

    rows: Counter[tuple[str, str]] = field(default_factory=Counter)

    def note_rows(self, rows: int, before: str, after: str) -> None:
        self.rows[before, after] += rows


@dataclass
class Account:
    """What one step did with one part."""

    notes: list[str]
    rows_noted: Counter[tuple[str, str]]
    dropped: dict[str, int]
    rows: int = 0
    state: Any = None
    names: pa.Table | None = None
    entries: int = 0
    failure: Exception | None = None
    checks_passed: int = 0


class Part(NamedTuple):
    """One part's baskets as they were typed. A tuple of arrays, whose size Dask can tell."""

    accounts: list[Account]
    ledgers: list[tables.Ledger]
    offsets: Offsets = np.zeros(1, np.int64)
    codes: Ids = np.empty(0, np.int32)
    texts: pa.Array = pa.array([], pa.large_string())
    ids: pa.Array | None = None
    weights: Counts | None = None


def _perform(step: Step, data: Any, account: Account, context: Context) -> Any:
    if isinstance(step, Loader):
        data = data(context)
        return TypedPart(data, None, None, {}, None) if isinstance(data, Mentions) else data
    if isinstance(step, BasketEncoder):
        data = step.typed_part(data, context)
        account.state, account.names = data.state, data.names
        return data
    assert isinstance(step, Encoder)
    account.state, data = step.fit_transform(data, context)
    return data


def _read(
    partition: Callable[[Context], Any],
    steps: Sequence[Step],
    columns: frozenset[str] | None,
    answers: Answers,
    context: Context,
) -> Part:
    data: Any = partition
    part = Part([], [])
    for step, known in zip(steps, answers, strict=True):
        own = _PartContext(stop=context.stop, threads=context.threads, columns=columns)
        part.accounts.append(account := Account(own.notes, own.rows, own.dropped))
        part.ledgers.append(ledger := tables.Ledger(known))
        if isinstance(data, pd.DataFrame):
            data = tables.as_part(data.copy(deep=False), ledger)
        try:
            data = _perform(step, data, account, own)
        except Exception as failure:  # It may be gone once the other parts have been heard.
            account.failure, account.checks_passed = failure, ledger.checks_passed
            return part
        if isinstance(data, pd.DataFrame):
            account.rows = len(data)
            if not len(data):
                return part
    mentions = data.mentions
    account.entries = len(mentions.codes)
    return Part(*part[:2], mentions.offsets, mentions.codes, mentions.texts, data.ids, data.weights)


def _verdict(steps: int, ledgers: list[list[tables.Ledger]]) -> tuple[Answers, list[int]]:
    """What the whole input shows, and the parts that took it otherwise."""
    by_step = ([own[step] for own in ledgers if step < len(own)] for step in range(steps))
    answers = [dict(tables.answers_of(some)) for some in by_step]
    agreed = (all(map(tables.Ledger.agrees_with, own, answers)) for own in ledgers)
    return answers, [place for place, agrees in enumerate(agreed) if not agrees]


def read_parts(
    job: Job, size: int, links: Sequence[Link]
) -> tuple[list[Lazy], list[list[Account]]]:
    """Each `Part`, on the workers, and for each step its accounts of the parts that reached it."""
    steps, columns = [link.step for link in links], job.context.columns
    assert isinstance(steps[0], Loader)
    partitions = steps[0].partitions(size, on_workers(job))
    parts: list[Lazy] = [None] * len(partitions)
    accounts: list[list[Account]] = [[] for _ in partitions]
    answers: Answers = [{} for _ in steps]
    stale = list(range(len(partitions)))
    while stale:
        reading = (partial(_read, partitions[place], steps, columns, answers) for place in stale)
        for place, part in zip(stale, job.kept(list(map(job.task, reading))), strict=True):
            parts[place] = part
        asked = [lazily(attrgetter("accounts"), parts[place]) for place in stale]
        ledgers = [lazily(attrgetter("ledgers"), part) for part in parts]
        *heard, verdict = job.results(
            [*asked, lazily(partial(_verdict, len(steps)), ledgers)], "reading"
        )
        for place, account in zip(stale, heard, strict=True):
            accounts[place] = account
        answers, stale = verdict
    by_step = [[own[step] for own in accounts if step < len(own)] for step in range(len(steps))]
    for link, some in zip(links, by_step, strict=True):
        with link.blame():
            _tell(some, link.context)
    return parts, by_step


def _tell(accounts: list[Account], context: Context) -> None:
    """Raise a step's first failure, or else make its notes as if it had seen all the parts."""
    if failures := [(one.checks_passed, one.failure) for one in accounts if one.failure]:
        raise min(failures, key=itemgetter(0))[1]
    for note in (note for account in accounts for note in account.notes):
        context.note(note)
    for words, rows in sum((account.rows_noted for account in accounts), Counter()).items():
        context.note_rows(rows, *words)
    context.dropped.update(sum((Counter(account.dropped) for account in accounts), Counter()))
