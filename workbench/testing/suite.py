"""Which checks each kind of subject gets."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.data.result import Result
from workbench.data.transactions import Transactions
from workbench.measures import Measure
from workbench.mining import ItemsetMiner
from workbench.steps import Encoder, Engine, Filter, Loader, Miner, Reporter, Step, Validator
from workbench.testing import common, judging, learning, loading, trials, writing
from workbench.views import View

Test = Callable[[Any], None]

_COMMON: dict[str, Test] = {
    "documented": common.documented,
    "declared_types": common.declared_types,
    "empty_input": common.empty_input,
    "input_unchanged": common.input_unchanged,
    "same_result_twice": common.same_result_twice,
    "odd_labels": common.odd_labels,
}


def _suite(*own: Test, **replaced: Test) -> dict[str, Test]:
    """The common checks, less those of the same name as one of the kind's own."""
    return _COMMON | replaced | {test.__name__: test for test in own}


_MINING = (learning.summary_is_json, learning.survives_saving)
_KINDS: dict[type, tuple[Callable[..., trials.Trial], dict[str, Test]]] = {
    Loader: (
        trials.LoaderTrial,
        _suite(loading.empty_input, loading.input_unchanged, loading.odd_labels),
    ),
    Encoder: (trials.EncoderTrial, _suite(learning.state_is_json, learning.state_replays)),
    ItemsetMiner: (trials.MinerTrial, _suite(*_MINING, learning.agrees_with_brute_force)),
    Miner: (trials.MinerTrial, _suite(*_MINING)),
    Validator: (trials.ValidatorTrial, _suite(declared_types=learning.folds_fit_the_cases)),
    Filter: (
        trials.FilterTrial,
        _suite(judging.constraint_changes_nothing, judging.judges_each_alone),
    ),
    Reporter: (
        trials.ReporterTrial,
        _suite(
            writing.writes_through_output,
            declared_types=writing.writes_its_types,
            odd_labels=writing.labels_stay_text,
        ),
    ),
    Measure: (
        trials.MeasureTrial,
        _suite(judging.within_range, declared_types=judging.one_number_a_pattern),
    ),
    View: (trials.ViewTrial, _suite(writing.declared_types, odd_labels=writing.labels_stay_text)),
}
_CRASH_ADVICE = {
    "empty_input": "On empty input, give an empty result or raise `workbench.InputError`.",
    "odd_labels": "A label may be any text: markup, quotes, commas, digits or another script.",
    "declared_types": "It must work on every type that it declares; narrow them if it cannot.",
}


@dataclass(frozen=True)
class Check:
    """One part of the contract, for one subject. Its `str` is its name."""

    name: str
    subject: str
    _test: Test = field(repr=False)
    _trial: Callable[[Path], trials.Trial] = field(repr=False)

    def __str__(self) -> str:
        return self.name

    def __call__(self) -> None:
        """Raise AssertionError, saying what is wrong and how to mend it, if the subject fails."""
        heading = f"{self.subject} fails {self.name}"
        with tempfile.TemporaryDirectory() as folder:
            try:
                self._test(self._trial(Path(folder)))
            except AssertionError as error:
                raise AssertionError(f"{heading}: {error}") from error
            except Exception as error:
                advice = _CRASH_ADVICE.get(self.name, "The traceback shows where.")
                raise AssertionError(f"{heading}: it raised {error!r}.\n{advice}") from error


def checks(
    subject: type[Step] | Measure | type[View],
    *,
    options: Mapping[str, Any] | None = None,
    data: Any = None,
    plugins: Iterable[object] = (),
) -> list[Check]:
    """The checks for a step class, a measure or a view class. None has run yet.

    `options` are the step's, by default its `example`; for a view, a `mine` step to draw. `data`
    is the input to try, by default made-up data of each type that the subject takes; for a loader,
    the text or bytes of a sample file. `plugins` are used beside the installed ones.
    """
    own = subject if isinstance(subject, type) else type(subject)
    kind = next((kind for kind in _KINDS if issubclass(own, kind)), None)
    if issubclass(own, Engine):
        raise TypeError("there are no checks for an engine: compare its results with a local run's")
    if kind is None or isinstance(subject, type) == (kind is Measure):
        raise TypeError(f"checks takes a step class, a Measure or a View class, not {subject!r}")
    if isinstance(data, str | bytes) != (kind is Loader) and data is not None:
        raise TypeError("`data` is a sample file's text or bytes for a loader, and for no other")
    if not isinstance(data, str | bytes | pd.DataFrame | Transactions | Result | None):
        data = Transactions.from_lists(data)
    trial, tests = _KINDS[kind]
    title = subject.name if isinstance(subject, Measure) else subject.__name__
    prepare = partial(trial, subject, options, data, tuple(plugins), {})
    return [Check(name, title, test, prepare) for name, test in tests.items()]
