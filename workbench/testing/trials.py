"""How each kind of subject is given an input and called."""

import contextlib
import copy
import io
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from workbench.api import run
from workbench.context import Context
from workbench.data.itemsets import Itemsets
from workbench.data.patterns import Patterns
from workbench.data.result import Result
from workbench.data.rules import Rules
from workbench.data.transactions import Transactions
from workbench.errors import PluginError, WorkbenchError
from workbench.pipeline.complaints import complaints
from workbench.pipeline.plan import type_name
from workbench.record import Run
from workbench.registry import Registry
from workbench.steps import Step
from workbench.testing import samples
from workbench.testing.comparing import require

Change = Callable[[Any], Any]
Source = Callable[[Change], Any]
"""Makes a fresh input, from a table or baskets that have been put through a change."""

_RULES = {"use": "auto", "min_support": 0.05, "min_confidence": 0.1}
_ITEMSETS = {"use": "auto", "min_support": 0.05, "target": "itemsets"}


def unchanged(data: Any) -> Any:
    """The change that makes none."""
    return data


@contextlib.contextmanager
def refusal_allowed() -> Iterator[None]:
    """An error that is written for users is a fair answer. A crash is not."""
    try:
        yield
    except PluginError:
        raise
    except WorkbenchError:
        pass


@dataclass
class Trial(ABC):
    """What one check has to work with."""

    subject: Any
    options: Mapping[str, Any] | None
    data: Any
    plugins: tuple[object, ...]
    memo: dict[object, Any]
    """What the checks of one subject share, since mining again for each would be slow."""
    folder: Path
    """Empty, and removed after the check."""

    @abstractmethod
    def call(self, given: Any) -> Any:
        """What the subject makes of one input."""

    @abstractmethod
    def candidates(self) -> list[Source]:
        """An input of each type that the subject says it takes."""

    @cached_property
    def sources(self) -> list[Source]:
        """The candidates that the options suit: itemsets have no lift to sort by."""
        candidates = self.candidates()
        if "suited" not in self.memo:
            self.memo["suited"] = self._suited(candidates)
        return [candidates[place] for place in self.memo["suited"]]

    def _suited(self, candidates: list[Source]) -> list[int]:
        suited, refusal = [], "the kit has no input of the type that it takes."
        for place, source in enumerate(candidates):
            try:
                self.call(source(unchanged))
            except PluginError:
                raise
            except WorkbenchError as error:
                refusal = f"it refused the input: {error}"
            else:
                suited.append(place)
        require(suited, f"{refusal}\nGive `checks` the `options`, `data` or `plugins` it needs.")
        return suited

    def inputs(self, change: Change = unchanged) -> list[Any]:
        """A fresh input from each source."""
        return [source(change) for source in self.sources]

    @property
    def registry(self) -> Registry:
        if "registry" not in self.memo:
            self.memo["registry"] = Registry(self.plugins)
        registry: Registry = self.memo["registry"]
        return registry

    def context(self) -> Context:
        """A fresh context, with all that is installed."""
        found = self.registry
        return Context(measures=found.measures, views=found.views, results=found.results)

    @property
    def settings(self) -> Mapping[str, Any]:
        """The step's options, as a pipeline would write them."""
        return self.subject.example if self.options is None else self.options

    def configured(self, options: Mapping[str, Any], folder: Path) -> Any:
        """The step, with paths that are relative to `folder`."""
        try:
            return self.subject.model_validate(dict(options), context={"folder": folder})
        except ValidationError as error:
            faults = " ".join(sentence for _, sentence in complaints(self.subject, error, ()))
            advice = "Set `example` on the class to options with which it runs, or pass `options`."
            raise AssertionError(f"{faults}\n{advice}") from error

    @cached_property
    def step(self) -> Any:
        return self.configured(self.settings, Path.cwd())


def _fresh(data: Any, change: Change) -> Any:
    frozen = isinstance(data, Transactions | Patterns)
    return change(data if frozen else copy.deepcopy(data))


class DataTrial(Trial):
    """Of a step that takes a table or transactions."""

    def candidates(self) -> list[Source]:
        return [partial(_fresh, data) for data in _raw_inputs(self.subject, self.data)]


def _raw_inputs(step: type[Step], data: Any) -> list[Any]:
    offered = [samples.table(), samples.baskets()] if data is None else [data]
    return [one for one in offered if isinstance(one, step.takes())]


class EncoderTrial(DataTrial):
    def call(self, given: Any) -> Any:
        return self.step.fit_transform(given, self.context())[1]


class MinerTrial(DataTrial):
    def call(self, given: Any) -> Any:
        return self.step.mine(given, self.context())


class ValidatorTrial(DataTrial):
    def candidates(self) -> list[Source]:
        return [partial(_then, samples.cases_of, source) for source in super().candidates()]

    def call(self, given: Any) -> Any:
        return list(self.step.folds(given, self.context()))


def _then(finish: Change, source: Source, change: Change) -> Any:
    return finish(source(change))


class RunTrial(Trial):
    """Of a subject that comes after the miner. Its inputs are real runs of installed miners."""

    def takes(self) -> tuple[type, ...]:
        """The types of result that suit the subject."""
        return tuple(self.subject.takes())

    def needs_values(self) -> bool:
        """Whether the items of its inputs must have values."""
        return False

    def pipelines(self) -> list[tuple[dict[str, Any], Any]]:
        """A pipeline and its data for each type of result that the subject takes."""
        data = self.data if isinstance(self.data, pd.DataFrame | Transactions) else None
        baskets = data if isinstance(data, Transactions) else samples.baskets()
        core = {Rules: _RULES, Itemsets: _ITEMSETS}
        found = {
            kind: ({"mine": mine}, baskets)
            for kind, mine in core.items()
            if issubclass(kind, self.takes()) and not isinstance(data, pd.DataFrame)
        }
        for miner in () if found else self.registry.steps["mine"].values():
            for raw in _raw_inputs(miner, data):
                gives = miner.model_construct().gives(type(raw))
                if issubclass(gives, self.takes()):
                    found.setdefault(gives, ({"mine": {"use": miner.name, **miner.example}}, raw))
        return list(found.values())

    def candidates(self) -> list[Source]:
        if isinstance(self.data, Result):
            taken = isinstance(self.data, self.takes())
            require(taken, f"it does not take {type_name(type(self.data))}. Pass other `data`.")
            return [partial(self._run, {}, self.data)]
        return [partial(self._run, *pipeline) for pipeline in self.pipelines()]

    def _run(self, pipeline: dict[str, Any], data: Any, change: Change) -> Run:
        if (key := (repr(pipeline), type(data), change)) not in self.memo:
            data = _fresh(data, change)
            data = samples.with_values(data) if self.needs_values() else data
            self.memo[key] = run(pipeline, data=data, plugins=self.plugins)
        done: Run = self.memo[key]
        branches = (replace(one, result=_fresh(one.result, unchanged)) for one in done.branches)
        return replace(done, branches=tuple(branches), notes=list(done.notes))


class FilterTrial(RunTrial):
    def needs_values(self) -> bool:
        return True  # Its options may name any measure.

    def call(self, given: Run) -> Any:
        return self.step.keep(given.result, self.context())


class MeasureTrial(RunTrial):
    def takes(self) -> tuple[type, ...]:
        return (self.subject.takes,)

    def needs_values(self) -> bool:
        return bool(self.subject.needs_values)

    def pipelines(self) -> list[tuple[dict[str, Any], Any]]:
        extra = {"validate": "holdout"} if self.subject.held_out else {}
        return [(pipeline | extra, data) for pipeline, data in super().pipelines()]

    def call(self, given: Run) -> Any:
        context = Context(measures={self.subject.name: self.subject})
        return context.measure(given.result, self.subject.name)


class ReporterTrial(RunTrial):
    def pipelines(self) -> list[tuple[dict[str, Any], Any]]:
        """Also the first of them with two branches."""
        single = super().pipelines()
        return single + [
            ({"mine": [pipeline["mine"] | {"label": label} for label in ("one", "two")]}, data)
            for pipeline, data in single[:1]
        ]

    @cached_property
    def step(self) -> Any:
        return self.configured(self.settings, self.folder)

    def call(self, given: Run) -> dict[str, bytes]:
        """What was printed, and each file. Drafts are never put in place."""
        context = self.context()
        try:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                self.step.write(given, context)
            drafts = context.outputs.pending()
            files = [file for draft in drafts for file in files_in(draft)]
            written = {f"file {number}": _content(file) for number, file in enumerate(files, 1)}
            return {"printed": printed.getvalue().encode(), **written}
        finally:
            context.outputs.discard()


def _content(file: Path) -> bytes:
    """Of an archive such as a workbook, its members, without the times at which it was made."""
    if not zipfile.is_zipfile(file):
        return file.read_bytes()
    with zipfile.ZipFile(file) as archive:
        names = sorted(set(archive.namelist()) - {"docProps/core.xml"})
        return b"".join(map(archive.read, names))


def files_in(path: Path) -> list[Path]:
    """The file itself, or all those under a folder."""
    return [file for file in [path, *sorted(path.rglob("*"))] if file.is_file()]


class ViewTrial(ReporterTrial):
    """The view is drawn by the `html` reporter, on a page of its own."""

    def takes(self) -> tuple[type, ...]:
        return tuple(self.subject.takes)

    def pipelines(self) -> list[tuple[dict[str, Any], Any]]:
        if self.options is None:
            return super().pipelines()
        miner = self.registry.steps["mine"][self.options["use"]]
        return [({"mine": dict(self.options)}, raw) for raw in _raw_inputs(miner, self.data)]

    def context(self) -> Context:
        return replace(super().context(), views={self.subject.name: self.subject})

    @cached_property
    def step(self) -> Any:
        html = self.registry.steps["report"]["html"]
        return html.model_validate({"path": self.folder / "view.html"})


class LoaderTrial(Trial):
    """An input is a configured loader, whose file is in place."""

    def candidates(self) -> list[Source]:
        return [self._loader]

    def call(self, given: Any) -> Any:
        try:
            return given.load(self.context())
        except FileNotFoundError as error:  # The runner takes this for wrong input too.
            raise WorkbenchError(str(error)) from error

    def _loader(self, _change: Change) -> Any:
        if self.data is None:
            return self.step
        return self.reading(self.data.encode() if isinstance(self.data, str) else self.data)

    def reading(self, content: bytes) -> Any:
        """The loader, on a file in the trial's own folder that holds `content`."""
        options = dict(self.settings)
        if "path" in self.subject.model_fields:
            default = "sample" + "".join(self.subject.suffixes[:1])
            options["path"] = Path(options.get("path", default)).name.replace("*", "")
        loader = self.configured(options, self.folder)
        own = [path for path in loader.paths() if path.parent == self.folder]
        require(own, "no option names a file for `data`. Put a file's bare name in `options`.")
        own[0].write_bytes(content)
        return loader

    @property
    def has_sample(self) -> bool:
        """Whether the kit can put another file in place of the one that is read."""
        return self.data is not None or "path" in self.subject.model_fields
