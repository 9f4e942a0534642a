"""What a step may use of the run around it."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.constraints import Constraint
from workbench.data.patterns import Patterns
from workbench.errors import PipelineError
from workbench.events import Event
from workbench.measures import CORE_MEASURES, Measure
from workbench.outputs import Outputs
from workbench.wording import counted, quoted, suggestion
from workbench.workers import Workers


@dataclass(frozen=True)
class Context(Workers):
    """Notes, progress, threads, the stop flag, output files and measures.

    `Context()` is a complete one, for calling a step by hand or in a test.
    """

    step: str = ""
    """The step that this context was given to, as `mine (eclat)`."""
    branch: str = ""
    """The label of the branch at work, when the pipeline has several."""
    notes: list[str] = field(default_factory=list)
    dropped: dict[str, int] = field(default_factory=dict)
    """How many rows this step has left out, by reason."""
    details: dict[str, Any] = field(default_factory=dict)
    """Plain JSON that this step may fill for views and reporters: its `StepRecord.details`.

    `console` prints the texts under the key `lines`.
    """
    measures: Mapping[str, Measure] = field(
        default_factory=lambda: {measure.name: measure for measure in CORE_MEASURES}
    )
    views: Mapping[str, Any] = field(default_factory=dict)
    """For a reporter: the installed `View` classes, by name."""
    results: Mapping[str, Any] = field(default_factory=dict)
    """The installed `Result` classes, by kind."""
    columns: frozenset[str] | None = None
    """For a loader: the only columns that later steps use, or None if they may use any."""
    constraints: tuple[Constraint, ...] = ()
    """For a miner: what the filters after it will drop anyway."""
    honoured: set[Constraint] = field(default_factory=set)
    """The miner adds those of `constraints` by which it has cut its search short."""
    outputs: Outputs = field(default_factory=Outputs)
    engine_lock: threading.Lock = field(default_factory=threading.Lock)
    """Held while an engine runs, so that Ctrl-C can wait for it to stop its workers."""
    listener: Callable[[Event], None] = lambda event: None

    def note(self, text: str) -> None:
        """Tell the user something about this run, on standard error and in the report."""
        text = f"{self.branch}: {text}" if self.branch else text
        if text not in self.notes:
            self.notes.append(text)
            self.listener(Event("note", self.step, text))

    def note_rows(self, rows: int, before: str, after: str) -> None:
        """A note around a number of rows, which an engine adds up over the parts of the input."""
        self.note(f"{before}{counted(rows, 'row')}{after}")

    def drop(self, rows: int, reason: str) -> None:
        """Account for rows that were left out. The `reason` follows "Left out 3 rows: "."""
        if rows:
            self.dropped[reason] = self.dropped.get(reason, 0) + int(rows)
            self.note_rows(int(rows), "Left out ", f": {reason}.")

    def progress(self, what: str, done: int, total: int) -> None:
        """Move the progress bar. Raises KeyboardInterrupt if the run has been stopped."""
        super().progress(what, done, total)
        self.listener(Event("progress", self.step, what, done, total))

    def output(self, target: Path) -> Path:
        """The path to write in place of `target`, to which it is renamed if the run succeeds."""
        return self.outputs.draft(target)

    def measures_of(self, kind: type) -> dict[str, Measure]:
        """The measures that patterns of this type have."""
        return {name: one for name, one in self.measures.items() if issubclass(kind, one.takes)}

    def value_measure(self, patterns: Patterns) -> str | None:
        """The measure that says what `patterns` are worth, if their items have values."""
        known = self.measures_of(type(patterns)).values()
        return next((m.name for m in known if m.needs_values and not m.obstacle(patterns)), None)

    def measure(self, patterns: Patterns, name: str) -> NDArray[Any]:
        """The named measure of each pattern."""
        known = self.measures_of(type(patterns))
        if name not in known:
            raise PipelineError(
                f"{patterns.kind} have no measure {quoted(name)}. {suggestion(name, known)}"
            )
        if obstacle := known[name].obstacle(patterns):
            raise PipelineError(f"the measure {quoted(name)} {obstacle}")
        with np.errstate(divide="ignore", invalid="ignore"):  # Infinity is a right answer.
            return known[name].formula(patterns)
