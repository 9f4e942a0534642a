"""The seven kinds of step. A step is one class, and its typed fields are its options.

What a step takes and gives is read from the annotations of its main method, so that a chain
that cannot work is refused before any data is read.
"""

import functools
import inspect
import typing
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import pandas as pd
from pydantic import (
    BaseModel,
    ConfigDict,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)
from pydantic.fields import FieldInfo

from workbench.constraints import Constraint
from workbench.context import Context
from workbench.data.cases import Cases, Fold
from workbench.data.labels import Labels
from workbench.data.result import Result
from workbench.data.rules import Rules
from workbench.data.transactions import Transactions
from workbench.docstrings import Definition, definition_under_way, field_docstrings
from workbench.kernels import Ids
from workbench.options import Null
from workbench.outputs import obstacle
from workbench.record import Run
from workbench.wording import quoted


def _classes_in(annotation: Any) -> tuple[type, ...]:
    """The classes that an annotation admits, or none if it does not say."""
    if isinstance(annotation, typing.TypeVar):
        members = annotation.__constraints__ or (annotation.__bound__,)
    else:
        members = typing.get_args(annotation)
    if members:
        return tuple(found for member in members for found in _classes_in(member))
    return (annotation,) if isinstance(annotation, type) and annotation is not Any else ()


@functools.cache
def _declared(method: Any) -> tuple[tuple[type, ...], tuple[type, ...]]:
    """The classes of a method's first argument and of its return value."""
    hints = typing.get_type_hints(method)
    first_argument = list(inspect.signature(method).parameters)[1]
    return _classes_in(hints.get(first_argument)), _classes_in(hints.get("return"))


def _anchored(path: Path, folder: Path) -> Path:
    try:
        anchored = folder / path.expanduser()
    except RuntimeError:  # Excel's `~$book.xlsx` names nobody's home.
        anchored = folder / path
    try:
        anchored.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise ValueError(f"{quoted(path)} cannot be used: {reason}.") from error
    return anchored


class Step(BaseModel):
    """A configured step. Subclass one of the seven kinds below, not this."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,  # A run pays only for the steps that it uses.
    )

    name: ClassVar[str]
    """What a pipeline writes after `use:`. Unique within the stage."""
    example: ClassVar[Mapping[str, Any]] = {}
    """Options with which the step runs, for its help and for `workbench.testing`."""
    stage: ClassVar[str]
    main_method: ClassVar[str]
    takes_by_default: ClassVar[tuple[type, ...]] = (pd.DataFrame, Transactions)
    prefers_rules: ClassVar[bool] = False
    """Whether a result that has `as_rules` is given as rules, though this step could take it."""
    _definition: ClassVar[Definition]

    def __init_subclass__(cls, **arguments: Any) -> None:
        super().__init_subclass__(**arguments)
        cls._definition = definition_under_way(cls)

    @classmethod
    def takes(cls) -> tuple[type, ...]:
        """The types that may come before this step."""
        return _declared(getattr(cls, cls.main_method))[0] or cls.takes_by_default

    @classmethod
    def reads_as_rules(cls, taken: type) -> bool:
        """Whether this step is to be given the `as_rules()` of a `taken`."""
        possible = hasattr(taken, "as_rules") and issubclass(Rules, cls.takes())
        return possible and (cls.prefers_rules or not issubclass(taken, cls.takes()))

    def gives(self, taken: type) -> type:
        """The type that this step makes of a `taken`. Override it if options decide."""
        declared = _declared(getattr(type(self), self.main_method))[1]
        return taken if not declared or issubclass(taken, declared) else declared[0]

    def columns_read(self, read_later: frozenset[str] | None) -> Collection[str] | None:
        """The columns that this step and those after it use, or None if they may use any."""
        return None

    def needs_whole(self) -> str | None:
        """Why this step cannot work on its input a part at a time, as the end of a sentence."""
        return "it needs all the data in one place."

    def paths(self) -> list[Path]:
        """The files that this step's options name."""
        values = (value if isinstance(value, list) else [value] for _, value in self)
        return [one for several in values for one in several if isinstance(one, Path)]

    @classmethod
    def redacted(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """Options as they were written, without their secrets: what a `Run` may keep."""
        return options

    @model_serializer(mode="wrap")
    def _dump_redacted(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return dict(self.redacted(dump(self)))

    @model_validator(mode="before")
    @classmethod
    def _read_nulls(cls, options: Any) -> Any:
        if not isinstance(options, dict):
            return options
        nullable = [
            name
            for name, field in options_of(cls).items()
            if type(None) in typing.get_args(field.annotation)
        ]
        return options | {name: None for name in nullable if isinstance(options.get(name), Null)}

    @field_validator("*")
    @classmethod
    def _anchor_paths(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, list):
            return [cls._anchor_paths(one, info) for one in value]
        if isinstance(value, Path) and info.context:
            return _anchored(value, info.context["folder"])
        return value


class Loader(Step):
    """Reads the input."""

    stage: ClassVar[str] = "load"
    main_method: ClassVar[str] = "load"
    suffixes: ClassVar[tuple[str, ...]] = ()
    """The files that `workbench mine` gives this loader as `path`; "" is any that none claims."""

    def recognises(self, context: Context, /) -> bool:
        """For a loader of transactions: whether its file holds baskets, and not a table."""
        return True

    @abstractmethod
    def load(self, context: Context, /) -> Any:
        """A table or transactions. Only `context.columns` need be read."""

    def partitions(self, size: int, context: Context, /) -> Sequence[Callable[[Context], Any]]:
        """For an engine: picklable functions that each read about `size` bytes of the input.

        `context.map` runs where the files are. Override `needs_whole` too.
        """
        raise NotImplementedError

    def load_new(self, context: Context, /) -> Any:
        """`load`, for data that a finished run is applied to."""
        return self.load(context)

    def gives(self, taken: type) -> type:
        declared = _declared(type(self).load)[1]
        return declared[0] if declared else pd.DataFrame


class RunLoader(Loader):
    """Reads an earlier run. Its pipeline has filters and reporters, and no encoder or miner."""

    @abstractmethod
    def result_types(self, known: Mapping[str, type[Result]], /) -> dict[str, type] | None:
        """Which of the `known` types each branch holds, by label; None if that is not known yet."""

    @abstractmethod
    def load(self, context: Context, /) -> Run:
        """The run, with results of the types in `context.results`."""


class Encoder(Step):
    """Turns a table into another table or into transactions."""

    stage: ClassVar[str] = "encode"
    main_method: ClassVar[str] = "transform"
    learns: ClassVar[bool] = True
    """False if no row's outcome depends on other rows, so that it may run before data is split."""

    def needs_whole(self) -> str | None:
        return super().needs_whole() if self.learns else None

    def fit(self, data: Any, context: Context, /) -> Any:
        """What to remember of the training data, as plain JSON."""
        return None

    @abstractmethod
    def transform(self, data: Any, state: Any, context: Context, /) -> Any:
        """Encode `data`, which may be new, using the `state` that `fit` gave."""

    def fit_transform(self, data: Any, context: Context, /) -> tuple[Any, Any]:
        """The state and the encoded training data.

        Override it to save a pass, or to choose or weight rows, which only training does.
        """
        state = self.fit(data, context)
        return state, self.transform(data, state, context)

    def transform_held_out(self, data: Any, state: Any, context: Context, /) -> Any:
        """As `transform`, but choosing and weighting rows as training does."""
        return self.transform(data, state, context)

    def baskets_of_rows(self, table: pd.DataFrame, /) -> Ids | None:
        """If several rows make one basket: a number for each row's basket, or `NONE`."""
        return None

    def gives_attributes(self, taken: Collection[str] | None, /) -> Collection[str] | None:
        """The columns of `Transactions.attributes`, given those before. None is for not known."""
        return None

    def gives_values(self) -> bool:
        """Whether this step sets `Transactions.item_values`, which some measures need."""
        return False

    def weighted_by(self) -> str | None:
        """The column that says how many cases each row stands for."""
        return None


class Miner(Step):
    """Finds a result in the data. Miners of itemsets subclass `ItemsetMiner`."""

    stage: ClassVar[str] = "mine"
    main_method: ClassVar[str] = "mine"

    @abstractmethod
    def mine(self, data: Any, context: Context, /) -> Result:
        """The complete result."""

    def gives(self, taken: type) -> type:
        declared = _declared(type(self).mine)[1]
        return declared[0] if declared else Result

    def predicts(self) -> str | None:
        """The column of classes, whose shares validation keeps in every part."""
        return None

    def weighted_by(self) -> str | None:
        """The column that says how many cases each row stands for."""
        return None

    def prepare(self, data: Any, context: Context, /) -> Any:
        """The same rows in a form that is quicker to mine, made once if the folds can share it."""
        return data

    def mine_prepared(self, data: Any, context: Context, /) -> Result:
        """`mine`, for some rows of what `prepare` gave. The result is only evaluated."""
        return self.mine(data, context)


class Validator(Step):
    """Chooses the cases that the miner is not to see."""

    stage: ClassVar[str] = "validate"
    splits_once: ClassVar[bool] = False
    """Whether there is always one fold, as itemsets and rules need."""

    @abstractmethod
    def folds(self, cases: Cases, context: Context, /) -> Iterator[Fold]:
        """What to hold out each time."""

    @classmethod
    def takes(cls) -> tuple[type, ...]:
        return cls.takes_by_default

    def gives(self, taken: type) -> type:
        return taken

    def columns_read(self, read_later: frozenset[str] | None) -> Collection[str] | None:
        return read_later


class Filter(Step):
    """Keeps or reorders part of a result."""

    stage: ClassVar[str] = "filter"
    main_method: ClassVar[str] = "keep"
    takes_by_default: ClassVar[tuple[type, ...]] = (Result,)

    @abstractmethod
    def keep(self, result: Any, context: Context, /) -> Result:
        """The part of `result` to pass on."""

    def constraint(self, labels: Labels) -> Constraint | None:
        """What the miner of rules need not find, because this filter would drop it."""
        return None

    def judges_each_alone(self) -> bool:
        """Whether no pattern's fate depends on another, so that later filters may go first."""
        return False


class Reporter(Step):
    """Shows or writes a run."""

    stage: ClassVar[str] = "report"
    result_types: ClassVar[tuple[type, ...]] = (Result,)
    """The results that this reporter can write."""

    @abstractmethod
    def write(self, run: Run, context: Context, /) -> None:
        """Write the run. Get each file's path from `context.output`."""

    def obstacle(self, path: Path, inputs: Iterable[Path], outputs: Iterable[Path]) -> str | None:
        """A sentence on why one of `paths()` may not be written, if it may not."""
        return obstacle(path, inputs, outputs)

    @classmethod
    def takes(cls) -> tuple[type, ...]:
        return cls.result_types

    def gives(self, taken: type) -> type:
        return taken


class Link(NamedTuple):
    """One step of the chain from a file to transactions, as an engine is given it."""

    step: Step
    context: Context
    """For the step's notes, and the rows that it leaves out."""
    blame: Callable[[], AbstractContextManager[None]]
    """What is raised within this names the step."""


Reader = Callable[[Sequence[Link]], tuple[Transactions, list[tuple[int, Any]]]]
"""Runs a loader and its encoders. Gives a `mining.Spread`, and each step's rows and state."""


class Engine(Step):
    """Runs the loader, the encoders and the search where the data is."""

    stage: ClassVar[str] = "engine"

    def refusal(self, step: Step) -> str | None:
        """Why this engine cannot run a loader, encoder or miner, as the end of a sentence."""
        return step.needs_whole()

    @abstractmethod
    def started(self, steps: Sequence[Step], context: Context, /) -> AbstractContextManager[Reader]:
        """Ready to run `steps`, until the last miner is done."""

    @classmethod
    def takes(cls) -> tuple[type, ...]:
        return cls.takes_by_default

    def gives(self, taken: type) -> type:
        return taken


STAGES = tuple(kind.stage for kind in (Loader, Encoder, Miner, Validator, Filter, Reporter, Engine))


def title_of(step: type[Step]) -> str:
    """`mine (eclat)`."""
    return f"{step.stage} ({step.name})"


@functools.cache
def options_of(step: type[Step]) -> dict[str, FieldInfo]:
    """The options as a pipeline spells them: the required, the step's own, then the inherited."""
    own_first = [name for base in step.__mro__ for name in inspect.get_annotations(base)]
    fields = sorted(
        step.model_fields.items(),
        key=lambda entry: (not entry[1].is_required(), own_first.index(entry[0])),
    )
    return {field.alias or name: field for name, field in fields}


def option_help(step: type[Step]) -> dict[str, str]:
    """For each of `options_of`: its `description`, or else the docstring under it, or nothing."""
    texts: dict[str, str] = {}
    for base in reversed(step.__mro__):
        own = field_docstrings(vars(base)["_definition"]) if "_definition" in vars(base) else {}
        texts |= {name: own.get(name, "") for name in inspect.get_annotations(base)}
    fields = step.model_fields.items()
    return {field.alias or name: field.description or texts[name] for name, field in fields}
