"""Filtering patterns that were mined by group.

A filter judges each group's own patterns by that group's counts, as a separate run would. A
pattern stays, with its counts in all the groups, while any group keeps it.
"""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from workbench.context import Context
from workbench.data.patterns import Patterns
from workbench.errors import PipelineError
from workbench.kernels import NONE
from workbench.steps import Filter


def keep_in_each_group(step: Filter, patterns: Patterns, context: Context) -> Patterns:
    """What `step` keeps of any group. If it orders them, each group's first comes first."""
    groups = patterns.groups
    assert groups is not None
    keys, places, in_order = patterns.keys(), np.full_like(groups.places, NONE), False
    for group, title in enumerate(groups.titles):
        own = replace(context, branch=", ".join(filter(None, [context.branch, title])))
        kept = step.keep(patterns.found_in(group), own)
        found = np.flatnonzero(groups.places[:, group] != NONE)
        rows = pc.index_in(kept.keys(), keys.take(found)) if type(kept) is type(patterns) else None
        if rows is None or rows.null_count:
            raise PipelineError(
                f"it makes new {kept.kind}, which the other groups have not counted."
            )
        assert isinstance(kept, Patterns)
        places[found[rows], group] = np.arange(len(kept))
        in_order |= kept.ordered
    patterns = replace(patterns, groups=replace(groups, places=places, in_order=in_order))
    rows = np.flatnonzero((places != NONE).any(axis=1))
    if not in_order:
        return patterns[rows]
    turns = np.where(places == NONE, places.size, places * len(groups) + np.arange(len(groups)))
    return patterns.reordered(rows[np.argsort(turns[rows].min(axis=1))])
