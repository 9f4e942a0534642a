"""The engine's options. The modules that do its work are imported only when it starts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, ClassVar, Self

from pydantic import ByteSize, Field, model_validator

from workbench import Context, Encoder, Engine, Loader, Reader, Step, Transactions
from workbench.options import Positive
from workbench_plugins.encoders.base import BasketEncoder
from workbench_plugins.loaders.baskets import Baskets

_LOCAL_OPTIONS = ("workers", "memory_limit", "spill_to")


class Dask(Engine):
    """Load, encode and mine on a Dask cluster, for data that does not fit in memory."""

    name: ClassVar[str] = "dask"
    example: ClassVar = {"workers": 2}
    scheduler: Annotated[str, Field(pattern=r"^((tcp|tls)://)?[^\s/@]+:\d+$")] | None = None
    """The address of a scheduler that you trust. If not given, a cluster starts on this machine."""
    workers: Annotated[Positive, Field(le=1024)] | None = None
    """For a cluster on this machine: how many processes. One for each core if not given."""
    memory_limit: Annotated[ByteSize, Field(gt=0)] | None = None
    """For a cluster on this machine: each process's memory, as `2GB`. An equal share if not."""
    spill_to: Path | None = None
    """For a cluster on this machine: the folder for what does not fit. The temporary one if not."""
    partition_size: Annotated[ByteSize, Field(gt=0)] = ByteSize(32_000_000)
    """How much of a file one task reads. A task needs about ten times as much memory."""

    @model_validator(mode="after")
    def _can_start(self) -> Self:
        if not find_spec("distributed"):
            raise ValueError('Dask is not installed. In a clone, run: pip install ".[dask]"')
        given = [option for option in _LOCAL_OPTIONS if getattr(self, option) is not None]
        if self.scheduler and given:
            raise ValueError(
                f"`{given[0]}` is for a cluster that this run starts. With `scheduler`, "
                "give it to `dask worker`."
            )
        return self

    def paths(self) -> list[Path]:
        return []  # `spill_to` is no input.

    def refusal(self, step: Step) -> str | None:
        makes_baskets = isinstance(step, Loader | Encoder) and step.gives(object) is Transactions
        if makes_baskets and not isinstance(step, BasketEncoder | Baskets):
            return "its labels cannot be settled over the parts of the data."
        return super().refusal(step)

    @contextmanager
    def started(self, steps: Sequence[Step], context: Context) -> Iterator[Reader]:
        from workbench_plugins.engines import clusters, spreading

        if self.scheduler:
            connecting = clusters.joined(self.scheduler)
        else:
            workers = self.workers or context.threads
            connecting = clusters.local(workers, self.memory_limit, self.spill_to)
        with connecting as client:
            modules = {spreading.__name__, *(type(step).__module__ for step in steps)}
            clusters.check_workers(client, sorted(modules - {"__main__"}))
            yield partial(spreading.spread, client, int(self.partition_size))
