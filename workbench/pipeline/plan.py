"""A checked pipeline: configured steps whose types fit."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

import pandas as pd

from workbench.data.result import Result
from workbench.data.transactions import Transactions
from workbench.pipeline.source import Source
from workbench.registry import Registry
from workbench.steps import (
    Encoder,
    Engine,
    Filter,
    Loader,
    Miner,
    Reporter,
    Step,
    Validator,
    title_of,
)

AnyStep = TypeVar("AnyStep", bound=Step, covariant=True)


def type_name(kind: type) -> str:
    """What messages call a type that flows between steps."""
    if issubclass(kind, Result):
        return str(getattr(kind, "kind", "itemsets or rules" if kind is not Result else "a result"))
    known: dict[type, str] = {pd.DataFrame: "a table", Transactions: "transactions"}
    return known.get(kind, kind.__name__)


@dataclass(frozen=True)
class Placed(Generic[AnyStep]):
    """A step, where it was written, and the type that it gives there."""

    step: AnyStep
    place: str
    gives: type

    @property
    def title(self) -> str:
        return title_of(type(self.step))

    @property
    def where(self) -> str:
        return f"{self.place}: {self.title}" if self.place else self.title


@dataclass(frozen=True)
class Route:
    """What one branch does after the shared encoders."""

    label: str
    encoders: list[Placed[Encoder]]
    miner: Placed[Miner]
    filters: list[Placed[Filter]]


@dataclass(frozen=True)
class Plan:
    """All that the runner needs."""

    title: str
    loader: Placed[Loader] | None
    encoders: list[Placed[Encoder]]
    routes: list[Route]
    reporters: list[Placed[Reporter]]
    source: Source
    registry: Registry
    refilters: list[Placed[Filter]] = field(default_factory=list)
    """The filters for each branch of an earlier run, which the loader gives."""
    validator: Placed[Validator] | None = None
    engine: Placed[Engine] | None = None
    describes_data: bool = True
    """False if only the results are wanted, and not the profile of what was mined."""

    def steps(self) -> list[Placed[Step]]:
        """Every step, from the loader to the reporters."""
        steps: list[Placed[Step]] = [*filter(None, [self.loader, self.validator]), *self.encoders]
        for route in self.routes:
            steps += [*route.encoders, route.miner, *route.filters]
        return [*steps, *self.refilters, *self.reporters, *filter(None, [self.engine])]

    def inputs(self) -> list[Path]:
        """The files that the run reads, the pipeline's own and its plugins included."""
        steps = (placed.step for placed in self.steps() if placed.step.stage != "report")
        paths = [path for step in steps for path in step.paths()]
        return list(
            dict.fromkeys([*paths, *self.registry.files, *filter(None, [self.source.path])])
        )

    def columns(self) -> frozenset[str] | None:
        """The columns that the loader must read, or None for all."""
        if not self.routes:
            return _columns_read([*self.encoders])
        wanted = [_columns_read(self.up_to_miner(route)) for route in self.routes]
        known = [columns for columns in wanted if columns is not None]
        return frozenset().union(*known) if known and known == wanted else None

    def up_to_miner(self, route: Route) -> list[Placed[Step]]:
        """The steps between the loader and a branch's filters, in the order in which they run."""
        before, after = around_split([*self.encoders, *route.encoders])
        return [*before, *filter(None, [self.validator]), *after, route.miner]


def around_split(
    encoders: list[Placed[Encoder]],
) -> tuple[list[Placed[Encoder]], list[Placed[Encoder]]]:
    """Validation splits the data just before the first encoder that learns from it."""
    first = next((place for place, one in enumerate(encoders) if one.step.learns), len(encoders))
    return encoders[:first], encoders[first:]


def _columns_read(chain: list[Placed[Step]]) -> frozenset[str] | None:
    wanted: frozenset[str] | None = None
    for placed in reversed(chain):
        read = placed.step.columns_read(wanted)
        wanted = None if read is None else frozenset(read)
    return wanted
