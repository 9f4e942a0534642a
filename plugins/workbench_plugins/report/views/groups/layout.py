"""Groups as a grid: a step for each value of one attribute, and a lane for each of the others'."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import TypeVar

import numpy as np

from workbench import Groups

_FEWEST_IN_TREND = 3
_NUMBERED = re.compile(r"(\d+)(?::00|-[^\W\d]+)")  # As `derive` writes: 09:00, 2-morning.
_LONGEST_STRIDE = 1.5  # In usual strides. Months are not all as long as the shortest.

Value = TypeVar("Value", bound=Hashable)


@dataclass(frozen=True)
class Layout:
    """Where each group stands, among the cards and in a trend."""

    along: str
    """The attribute whose values are the steps."""
    steps: list[str]
    lanes: list[str]
    cells: list[list[int | None]]
    """For each step, its group in each lane."""
    vacancies: dict[tuple[int, int], tuple[str, int]]
    """By step and lane: the title and size of a group that is absent or too small."""
    is_trend: bool
    breaks: list[int]
    """The steps that a line must not join to the step before."""


def layout_of(groups: Groups) -> Layout:
    """The steps are those of an ordered attribute if there is one, and of the most varied."""
    variety = [len(set(values)) for values in zip(*groups.values, strict=True)]
    trending = [
        ordered and many >= _FEWEST_IN_TREND
        for ordered, many in zip(groups.ordered, variety, strict=True)
    ]
    along = max(range(len(variety)), key=lambda place: (trending[place], variety[place]))

    def beside(values: Sequence[str]) -> tuple[str, ...]:
        return (*values[:along], *values[along + 1 :])

    group_at = {(own[along], beside(own)): group for group, own in enumerate(groups.values)}
    steps = _in_order(group_at)
    lanes = _in_order((lane, step) for step, lane in group_at)
    breaks: list[int] = []
    if trending[along]:
        steps, breaks = _broken(steps, _unjudged_values(groups, along) - set(steps))

    empty = {
        (row, column): [*lane[:along], step, *lane[along:]]
        for row, step in enumerate(steps)
        for column, lane in enumerate(lanes)
        if (step, lane) not in group_at
    }
    unjudged = replace(groups, values=list(empty.values()))
    sizes = (groups.too_small.get(name, 0) for name in unjudged.names)
    return Layout(
        along=groups.by[along],
        steps=steps,
        lanes=replace(groups, by=beside(groups.by), values=lanes).titles,
        cells=[[group_at.get((step, lane)) for lane in lanes] for step in steps],
        vacancies=dict(zip(empty, zip(unjudged.titles, sizes, strict=True), strict=True)),
        is_trend=trending[along],
        breaks=breaks,
    )


def _in_order(pairs: Iterable[tuple[Value, Hashable]]) -> list[Value]:
    """The first parts of `pairs`, in an order that agrees with theirs beside each second part."""
    runs: dict[Hashable, list[Value]] = defaultdict(list)
    order: TopologicalSorter[Value] = TopologicalSorter()
    for value, other in pairs:
        order.add(value, *runs[other][-1:])
        runs[other].append(value)
    return list(order.static_order())


def _unjudged_values(groups: Groups, attribute: int) -> set[str]:
    """One attribute's values in the groups that were too small."""
    return {name.split(" / ", len(groups.by) - 1)[attribute] for name in groups.too_small}


def _broken(steps: list[str], unjudged: set[str]) -> tuple[list[str], list[int]]:
    """The steps in order, and those before which a value is absent or too small."""
    every = [*steps, *unjudged]
    if (scale := _scale(every, len(steps))) is None:  # An unjudged value might lie between any two.
        return steps, list(range(1, len(steps))) if unjudged else []
    positions, stride = scale
    order = np.argsort(positions, kind="stable").tolist()
    apart = {
        every[after]
        for before, after in pairwise(order)
        if every[before] in unjudged
        or positions[after] - positions[before] > stride * _LONGEST_STRIDE
    }
    steps = [every[place] for place in order if place < len(steps)]
    return steps, [place for place, step in enumerate(steps) if place and step in apart]


def _scale(values: list[str], judged: int) -> tuple[list[float], float] | None:
    """Where the values lie, if their text says, and the stride of the first `judged` of them."""
    numbered = [float(found[1]) for found in map(_NUMBERED.fullmatch, values) if found]
    if len(numbered) == len(values):
        return numbered, 1
    for kind in ("float64", "datetime64"):
        with suppress(ValueError):
            positions = np.array(values, kind).astype(np.float64)
            strides = np.diff(np.unique(positions[:judged]))
            return positions.tolist(), float(strides.min(initial=np.inf))
    return None
