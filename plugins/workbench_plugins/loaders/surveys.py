"""What only all the rows of a sheet can tell, though they may be read a part at a time.

Where exports were pasted together, some rows hold the header's names, which no other row does.
A separator at the end of each line makes a column with no name and no cells.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench import tables
from workbench.kernels import Flags
from workbench_plugins.loaders.header import Header


class Layout(NamedTuple):
    """Where a sheet's cells are."""

    file: str
    header: Header
    names: list[str]
    """A name for every column, made up where the header has none."""
    wanted: dict[int, str]
    """The places and names of the columns to read."""

    @property
    def unnamed(self) -> dict[int, str]:
        """Those of `wanted` that the header does not name."""
        return {place: name for place, name in self.wanted.items() if not self.header.names[place]}

    @property
    def telling_names(self) -> list[str]:
        """The names by which to know the header again. One alone could be a value."""
        names = [name for place, name in self.wanted.items() if self.header.names[place]]
        return names if len(names) > 1 else []


class Survey(NamedTuple):
    """Of some rows, among which the suspects are those that begin as the header does."""

    rows: int
    suspects: int
    only_suspects_hold_names: bool
    """Whether they hold all the names, and the other rows hold none."""
    filled: frozenset[str]
    """The unnamed columns that hold something."""
    filled_by_others: frozenset[str]


class Verdict(NamedTuple):
    suspects_are_headers: bool = False
    void: frozenset[str] = frozenset()
    """The columns with no name and no cells."""


def holds(column: pa.ChunkedArray, text: str) -> Flags:
    return np.asarray(pc.equal(tables.trim_all(column), text).fill_null(not text))


def suspects_among(cells: pa.Table, layout: Layout) -> Flags:
    names = layout.telling_names
    return holds(cells[names[0]], names[0]) if names else np.zeros(len(cells), np.bool_)


def survey_of(cells: pa.Table, layout: Layout, *, is_whole: bool) -> Survey:
    suspects = suspects_among(cells, layout)
    alike = (is_whole and not suspects.any()) or all(
        (holds(cells[name], name) == suspects).all() for name in layout.telling_names[1:]
    )
    blanks = {name: holds(cells[name], "") for name in layout.unnamed.values()}
    return Survey(
        len(cells),
        int(suspects.sum()),
        alike,
        frozenset(name for name, blank in blanks.items() if not blank.all()),
        frozenset(name for name, blank in blanks.items() if not (blank | suspects).all()),
    )


def verdict_on(surveys: Sequence[Survey], layout: Layout) -> Verdict:
    some = 0 < sum(one.suspects for one in surveys) < sum(one.rows for one in surveys)
    headers = some and all(one.only_suspects_hold_names for one in surveys)
    filled = (one.filled_by_others if headers else one.filled for one in surveys)
    return Verdict(headers, frozenset(layout.unnamed.values()).difference(*filled))
