"""What the views of groups all need, worked out once for a result."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench import Context, Differences, Groups, Patterns
from workbench.kernels import NONE, Counts
from workbench_plugins.report.columns import embedded
from workbench_plugins.report.views.groups.layout import Layout, layout_of


@dataclass(frozen=True)
class Study:
    """A result's groups, their differences and their places on the page."""

    patterns: Patterns
    shown: Patterns
    """The patterns that the page holds, in the order of its rows."""
    groups: Groups
    differences: Differences
    layout: Layout

    @property
    def two_halves(self) -> bool:
        """Whether each of two groups is the other's rest, so that only leads are listed."""
        return self.groups.are_halves(self.patterns.total)

    @cached_property
    def others(self) -> list[str]:
        """What each group is compared with."""
        if self.two_halves:
            return self.groups.titles[::-1]
        return [self.differences.others] * len(self.groups)

    def page_rows(self, some: Patterns) -> Counts:
        """Where the page holds each of `some` patterns, or `NONE`."""
        return places_in(self._keys, some.keys())

    def page_rows_of(self, differences: Differences) -> Counts:
        """Where the page holds the pattern behind each difference, or `NONE`."""
        of_patterns = differences.rows != NONE
        rows = np.full(len(differences), NONE)
        bare = replace(self.patterns, groups=None)
        rows[of_patterns] = self.page_rows(bare[differences.rows[of_patterns]])
        return rows

    @cached_property
    def _keys(self) -> pa.Array:
        return self.shown.keys()


def places_in(keys: pa.Array, wanted: pa.Array) -> Counts:
    """The first place of each of `wanted` among `keys`, or `NONE`."""
    return np.asarray(pc.index_in(wanted, keys).fill_null(NONE), np.int64)


_STUDIES: WeakKeyDictionary[Patterns, Study] = WeakKeyDictionary()


def study_of(patterns: Patterns, context: Context) -> Study:
    """Remembered while the result lives, since testing millions of counts takes seconds."""
    if patterns not in _STUDIES:
        own = replace(patterns)  # A study that held its own key would keep it alive.
        assert own.groups is not None
        differences, layout = own.differences(context), layout_of(own.groups)
        _STUDIES[patterns] = Study(own, embedded(own, context), own.groups, differences, layout)
    return _STUDIES[patterns]
