"""The record of a finished run, which is what reporters and Python callers get."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from workbench.data import notebook
from workbench.data.result import Result
from workbench.data.sentences import Phrase
from workbench.data.transactions import Transactions
from workbench.errors import PipelineError
from workbench.wording import named, quoted, suggestion

_COMMONEST_ITEMS = 30


@dataclass(frozen=True)
class StepRecord:
    """One step that ran, and how much came out of it."""

    stage: str
    name: str
    options: dict[str, Any]
    """Every option with its value, as plain JSON."""
    size: int | None
    unit: str
    """What `size` counts: rows, baskets, or a kind of result."""
    seconds: float
    dropped: dict[str, int] = field(default_factory=dict)
    """How many rows the step left out, by reason."""
    state: Any = None
    """What an encoder learnt from the data, as plain JSON."""
    given: list[str] = field(default_factory=list)
    """The names of the options that the pipeline set. The others have their defaults."""
    notes: list[str] = field(default_factory=list)
    """Those of the run's notes that this step made."""
    pruned_in_search: bool = False
    """Whether the miner applied this filter as it searched, so that its own size is after it."""
    details: dict[str, Any] = field(default_factory=dict)
    """What the step put in `context.details`, as plain JSON."""


@dataclass(frozen=True)
class Branch:
    """One way from the input to a result."""

    label: str
    result: Result
    steps: tuple[StepRecord, ...]
    """From the loader to the last filter, shared steps included."""
    profile: dict[str, Any]
    """Figures about what the miner was given."""

    @property
    def encoding(self) -> list[StepRecord]:
        """The fitted encoders, in order."""
        return [step for step in self.steps if step.stage == "encode"]


@dataclass(frozen=True, repr=False)
class Run:
    """A pipeline, what it found, and what it had to say."""

    title: str
    pipeline: Mapping[str, Any]
    """The pipeline as it was written, with any overrides."""
    branches: tuple[Branch, ...]
    notes: list[str] = field(default_factory=list)
    recipe: dict[str, Any] = field(default_factory=dict)
    """The pipeline without folders or passwords, as plain JSON. It runs beside the `inputs`."""
    inputs: list[dict[str, Any]] = field(default_factory=list)
    """For each file that was read: its `name` in the recipe, its `size` in bytes, its `sha256`."""
    versions: dict[str, str] = field(default_factory=dict)
    """Of Python, workbench, its main libraries, and the plugins that were used."""
    replay: Callable[..., pd.DataFrame] | None = field(default=None, compare=False)
    """Does the work of `apply`, with the plugins that the run was made or loaded with."""

    def apply(
        self,
        data: Any,
        *,
        branch: str | None = None,
        load: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """Read and encode new data as this run did its own, and apply the result to it.

        `data` is a file, a DataFrame, `Transactions` or lists of items. `load` overrides the
        loader's options. Other `options`, such as `top`, are those of the result's `apply`.
        """
        chosen = [one for one in self.branches if branch in (None, one.label)]
        if not chosen:
            hint = suggestion(str(branch), self.results)
            raise PipelineError(f"there is no branch {quoted(branch)}. {hint}")
        if len(chosen) > 1:
            raise PipelineError(f"this run has the branches {named(self.results)}. Set `branch`.")
        if self.replay is None:
            raise PipelineError("only a run from `workbench.run` or `workbench.load` can apply.")
        return self.replay(self, chosen[0], data, load or {}, options)

    @property
    def results(self) -> dict[str, Result]:
        """Each branch's result, by label."""
        return {branch.label: branch.result for branch in self.branches}

    @property
    def result(self) -> Any:
        """The result of a pipeline that has one branch."""
        if len(self.branches) > 1:
            raise PipelineError(
                f"this run has a result for each of {named(self.results)}. Use run.results[label]."
            )
        return self.branches[0].result

    @property
    def summary(self) -> dict[str, Any]:
        """For each branch: what each step gave and left out, and the result's own summary."""
        return {
            branch.label: {
                "steps": [
                    {"step": step.name, step.unit: step.size, "dropped": step.dropped}
                    for step in branch.steps
                ],
                "result": branch.result.summary,
            }
            for branch in self.branches
        }

    def __repr__(self) -> str:
        ends = [(branch.label, branch.steps[-1]) for branch in self.branches]
        found = "; ".join(f"{label}: {last.size} {last.unit}" for label, last in ends)
        return f"<Run {self.title!r}: {found}>"

    def _repr_html_(self) -> str:
        parts = [branch.result._repr_html_() for branch in self.branches]
        if len(parts) > 1:
            parts = list(map(notebook.block, self.results, parts))
        if self.notes:
            parts.append(notebook.block("Notes", notebook.bullets([Phrase(n)] for n in self.notes)))
        return notebook.block(self.title, *parts)


def profile_of(data: object) -> dict[str, Any]:
    """Plain figures that describe a miner's input."""
    if isinstance(data, pd.DataFrame):
        return {"rows": len(data), "columns": [str(name) for name in data.columns]}
    if not isinstance(data, Transactions):
        return {}
    counts = data.item_counts if data.scale == 1 else data.item_counts / data.scale
    least = np.sort(counts)[-_COMMONEST_ITEMS:][:1]
    commonest = np.flatnonzero(counts >= least)
    commonest = commonest[np.argsort(-counts[commonest], kind="stable")[:_COMMONEST_ITEMS]]
    labels = data.labels.arrow.take(commonest).to_pylist()
    # A fuzzy row holds its items by degrees, so it has no one size.
    by_size = data.by_size() * (data.scale == 1)
    return {
        "baskets": data.total // data.scale,
        "items": len(data.labels),
        "commonest_items": dict(zip(labels, counts[commonest].tolist(), strict=True)),
        "basket_sizes": {str(size): int(by_size[size]) for size in np.flatnonzero(by_size)},
    }
