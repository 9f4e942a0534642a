"""The checks that hold for every kind of subject."""

import re
from functools import partial
from typing import Any

from workbench.measures import Measure
from workbench.pipeline.plan import type_name
from workbench.record import Run
from workbench.steps import Loader, Step, option_help
from workbench.testing import samples
from workbench.testing.comparing import require, require_same, snapshot, texts_in
from workbench.testing.trials import Trial, refusal_allowed
from workbench.wording import named


def documented(trial: Trial) -> None:
    subject = trial.subject
    if isinstance(subject, Measure):
        require(subject.meaning.strip(), "its `meaning` is empty. Say in a sentence what it is.")
    else:
        require(subject.__doc__, "the class has no docstring, which is its help. Write one.")
    name = getattr(subject, "name", "")
    require(re.fullmatch(r"[\w.-]+", name), "set `name` to one word, for pipelines to use.")
    if isinstance(subject, type) and issubclass(subject, Step):
        bare = [name for name, text in option_help(subject).items() if not text]
        require(not bare, f"there is no help for {named(bare)}. Put a docstring under each option.")
        if subject.example:
            trial.configured(subject.example, trial.folder)


def declared_types(trial: Trial) -> None:
    for given in trial.inputs():
        taken = given.result if isinstance(given, Run) else given
        step = given if isinstance(given, Loader) else trial.step
        declared, gave = step.gives(type(taken)), trial.call(given)
        require(
            isinstance(gave, declared),
            f"it gave {type(gave).__name__}, not {type_name(declared)}. "
            f"Mend `{step.main_method}`, or the annotation of what it returns.",
        )


def empty_input(trial: Trial) -> None:
    for source, given in zip(trial.sources, trial.inputs(), strict=True):
        with refusal_allowed():
            trial.call(source(samples.emptied))
        if isinstance(given, Run):  # There were baskets, but no pattern was found.
            with refusal_allowed():
                trial.call(samples.emptied(given))


def input_unchanged(trial: Trial) -> None:
    for given in trial.inputs():
        before = snapshot(given)
        trial.call(given)
        complaint = "it changed its input, which other steps share. Work on a copy."
        require_same(before, snapshot(given), complaint)


def same_result_twice(trial: Trial) -> None:
    for given in trial.inputs():
        first, second = (snapshot(trial.call(given)) for _ in range(2))
        complaint = (
            "one input gave two results. Seed what is random from an option, leave the clock "
            "out, and keep nothing between calls."
        )
        require_same(first, second, complaint)


def outputs_for(labels: tuple[str, ...], trial: Trial) -> list[Any]:
    """What the subject makes of its inputs when they hold `labels` too."""
    change = partial(samples.with_labels, labels)
    if trial.data is None:
        return [trial.call(given) for given in trial.inputs(change)]
    with refusal_allowed():  # In the author's own data, a column may admit only certain words.
        return [trial.call(given) for given in trial.inputs(change)]
    return []


def lost_labels(labels: tuple[str, ...], output: Any) -> list[str]:
    """Those of `labels` that are nowhere in `output`."""
    text = "\n".join(set(texts_in(snapshot(output))))
    return [label for label in labels if label not in text]


def odd_labels(trial: Trial) -> None:
    """Where plain labels all come through, odd ones must too, letter for letter."""
    plain, odd = (outputs_for(one, trial) for one in (samples.PLAIN_LABELS, samples.ODD_LABELS))
    for with_plain, with_odd in zip(plain, odd, strict=False):
        if not lost_labels(samples.PLAIN_LABELS, with_plain):
            lost = lost_labels(samples.ODD_LABELS, with_odd)
            require(not lost, f"it lost or changed the labels {lost}. Keep labels as text.")
