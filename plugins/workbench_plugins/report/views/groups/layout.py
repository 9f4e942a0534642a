"""Groups as a grid: a step for each value of one attribute, and a lane for each of the others'."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import TypeVar

from workbench import Groups

_FEWEST_IN_TREND = 3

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
        bool(scale) and many >= _FEWEST_IN_TREND
        for scale, many in zip(groups.scales, variety, strict=True)
    ]
    along = max(range(len(variety)), key=lambda place: (trending[place], variety[place]))

    def beside(values: Sequence[str]) -> tuple[str, ...]:
        return (*values[:along], *values[along + 1 :])

    group_at = {(own[along], beside(own)): group for group, own in enumerate(groups.values)}
    steps = _in_order(group_at)
    lanes = _in_order((lane, step) for step, lane in group_at)
    breaks: list[int] = []
    if trending[along]:
        places = sorted(map(groups.scales[along].index, steps))
        steps = [groups.scales[along][place] for place in places]
        breaks = [row for row, (low, high) in enumerate(pairwise(places), 1) if high > low + 1]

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
        steps=[
            groups.in_words(groups.by[along], step).removeprefix(f"{groups.by[along]} ")
            for step in steps
        ],
        lanes=[" / ".join(map(groups.in_words, beside(groups.by), lane)) for lane in lanes],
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
