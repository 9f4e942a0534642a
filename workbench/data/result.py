"""What every miner's output can do, whatever it is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from workbench.data import notebook
from workbench.errors import PipelineError
from workbench.wording import counted

ROWS_IN_REPR = 10

Selection = slice | Sequence[int] | NDArray[Any]
"""Some rows: a slice, their numbers, or a flag for each row."""


def rows_of(selection: Selection, size: int) -> NDArray[np.int64]:
    """The row numbers that `selection` picks out of `size` rows."""
    if isinstance(selection, slice):
        return np.arange(*selection.indices(size))
    rows = np.atleast_1d(selection)
    # A few rows of many should cost only those few.
    if rows.dtype.kind == "i" and len(rows) and 0 <= rows.min() <= rows.max() < size:
        return rows.astype(np.int64, copy=False)
    return np.atleast_1d(np.arange(size)[selection])


class Result(ABC):
    """The outcome of mining. Reporters that know no more than this can still write it."""

    kind: ClassVar[str]
    """The name of this type of result in messages and saved files."""
    refitted: ClassVar[bool] = True
    """Under `validate`: whether the user gets a fit on all the data, the folds only judging the
    miner. If not, there is one split, and the user gets what was found in its training part."""

    @property
    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """The headline figures, as plain JSON values."""

    @abstractmethod
    def to_pandas(self) -> pd.DataFrame:
        """The result as one table."""

    @abstractmethod
    def to_tables(self) -> dict[str, pa.Table]:
        """All that `from_tables` needs to make this result again."""

    @classmethod
    @abstractmethod
    def from_tables(cls, tables: Mapping[str, pa.Table]) -> Self:
        """The result that gave `tables`."""

    @property
    def headline(self) -> dict[str, Any]:
        """The part of `summary` by which branches are compared."""
        return self.summary

    def describe(self, most: int, /) -> list[str]:
        """What `console` prints: the figures, and at most `most` rows of the result."""
        lines = [f"{name}: {value}" for name, value in self.summary.items()]
        frame = self.to_pandas()
        if len(frame) and most:
            lines += ["", *frame.head(most).to_string(index=False).split("\n")]
        if 0 < most < len(frame):
            lines.append(f"and {counted(len(frame) - most, 'more row')}")
        return lines

    def evaluate(self, held_out: Any, /) -> Any:
        """How this result does on data that it was not fitted on, in any form."""
        raise NotImplementedError

    def validated(self, evaluations: Sequence[Any], /) -> Self:
        """This result, carrying what `evaluate` gave in each fold."""
        raise NotImplementedError

    def verify(self) -> None:  # noqa: B027 - optional.
        """Raise ValueError if this result, which was read from a folder, is not sound."""

    def apply(self, data: Any, /) -> pd.DataFrame:
        """What this result says of new data, which is encoded as the miner's input was."""
        raise PipelineError(f"{self.kind} cannot be applied to new data. Mine rules instead.")

    def _repr_html_(self) -> str:
        frame = self.to_pandas()
        figures = (f"{name}: {value}" for name, value in self.summary.items() if name != "kind")
        cut = f"Showing {ROWS_IN_REPR} of {len(frame):,} rows. to_pandas() gives them all."
        return notebook.block(
            self.kind.capitalize(),
            notebook.remark(", ".join(figures)),
            frame.head(ROWS_IN_REPR).to_html(index=False, border=0),
            notebook.remark(cut) if len(frame) > ROWS_IN_REPR else "",
        )
